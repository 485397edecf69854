import { distinctNames, printable, shortenMiddle } from "../core/text.ts";
import { extent, indicesWhere, largestSize, range } from "../math/vectors.ts";
import { arrange, type PlotlyObject, type PlotlySpec } from "./browser/arrange.ts";
import { textWidth } from "./browser/wrapping.ts";
import {
  type Axis,
  type Bars,
  type Chart,
  colorOf,
  FONT,
  INK,
  inkOn,
  labelText,
  legendOf,
  type Mark,
  type Panel,
  panelSize,
  shadesOf,
  styleOf,
  withShortBottomLabels,
} from "./chart.ts";

const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];
/** The width in pixels that a figure is laid out for until it is in a page. */
const USUAL_WIDTH = 860;
/** A menu's text does not wrap, and this many characters fit on a phone. */
const LONGEST_OPTION = 44;

/** Plotly reads tags, entities, $math$ and %{templates} in its text. */
function literal(text: string): string {
  return printable(text).replace(/[&<>${]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Six digits draw the same picture as seventeen in a third of the bytes, unless the values are close together. */
function compact(values: readonly number[]): (number | null)[] {
  const first = values.find(Number.isFinite) ?? 0;
  const spread = values.some((value) => Number.isFinite(value) && Math.abs(value - first) > Math.abs(first) / 100);
  return values.map((value) => !Number.isFinite(value) ? null : spread ? Number(value.toPrecision(6)) : value);
}

/** plotly would take a number on an axis of dates for local time. */
function positions(values: readonly number[], { isTime }: Axis): (number | string | null)[] {
  return isTime ? values.map((time) => new Date(time).toJSON()?.slice(0, -1) ?? null) : compact(values);
}

function barLengths(bars: Bars, to: readonly number[]): (number | null)[] {
  return compact(to.map((end, i) => end - (bars.from?.[i] ?? 0)));
}

function toTrace(mark: Mark, panel: Panel): PlotlyObject {
  if (mark.kind === "names") {
    const textfont = { weight: "bold", shadow: "auto" };
    return {
      type: "scatter",
      mode: "text",
      x: mark.x,
      y: mark.y,
      text: mark.texts.map(literal),
      textfont,
      hoverinfo: "skip",
    };
  }
  if (mark.kind === "cells") {
    return {
      type: "heatmap",
      z: mark.shades.map(compact),
      zmin: 0,
      zmax: 1,
      colorscale: shadesOf(mark).map((color, i, all) => [i / (all.length - 1), color]),
      showscale: false,
      xgap: 1,
      ygap: 1,
      hovertext: mark.notes.map((row) => row.map(literal)),
      hoverinfo: "text",
    };
  }
  if (mark.kind === "regions") {
    const last = Math.max(1, ...mark.colors.map((row) => Math.max(...row)));
    const colorscale = range(last + 1).map((place) => [place / last, colorOf(place)]);
    const look = { zmin: 0, zmax: last, colorscale, showscale: false, opacity: 0.2, hoverinfo: "skip" };
    return { type: "heatmap", x: mark.x, y: mark.y, z: mark.colors, ...look };
  }
  const color = colorOf(mark.color);
  const name = literal(labelText(mark.name ?? ""));
  const common = {
    name,
    legendgroup: name,
    ...mark.notes && { hovertext: mark.notes.map(literal), hoverinfo: "text" },
  };
  if (mark.kind === "band") {
    const outline = {
      x: positions([...mark.x, ...mark.x.toReversed()], panel.x),
      y: compact([...mark.high, ...mark.low.toReversed()]),
    };
    return {
      type: "scatter",
      mode: "lines",
      ...outline,
      fill: "toself",
      fillcolor: `${color}30`,
      line: { width: 0 },
      hoverinfo: "skip",
    };
  }
  if (mark.kind === "whiskers") {
    const ends = {
      x: compact(mark.y.flatMap((_, i) => [mark.from[i], mark.to[i], NaN])),
      y: mark.y.flatMap((y) => [y, y, null]),
    };
    return { type: "scatter", mode: "lines", ...ends, line: { color: INK, width: 1.5 }, hoverinfo: "skip" };
  }
  if (mark.kind === "ticks") {
    const marker = { color, size: 8, symbol: "line-ns-open" };
    return {
      type: "scatter",
      mode: "markers",
      x: positions(mark.x, panel.x),
      y: compact(mark.y),
      marker,
      hoverinfo: "skip",
    };
  }
  if (mark.kind === "bars") {
    const place = { x: barLengths(mark, mark.to), y: mark.y, ...mark.from && { base: compact(mark.from) } };
    return { type: "bar", orientation: "h", width: 0.7, marker: { color }, ...place, ...common };
  }
  const guide = mark.kind === "guide";
  const points = mark.kind === "points";
  return {
    type: "scatter",
    mode: points ? "markers" : mark.kind === "dotted line" ? "lines+markers" : "lines",
    x: positions(mark.x, panel.x),
    y: compact(mark.y),
    line: { color, width: guide ? 1.5 : 2, dash: guide ? "dash" : DASHES[styleOf(mark.color)] },
    marker: { color, size: 7, symbol: SYMBOLS[styleOf(mark.color)], opacity: points ? 0.75 : 1 },
    ...mark.kind === "faint line" && { opacity: 0.3, hoverinfo: "skip" },
    hoverlabel: { namelength: -1 },
    ...common,
  };
}

/** The writing in a shaded table, as a trace so that each cell has its own ink. */
function cellTexts(mark: Mark): PlotlyObject[] {
  if (mark.kind !== "cells") return [];
  const cells = mark.texts.flatMap((row, y) => row.map((text, x) => ({ text, x, y }))).filter(({ text }) => text);
  if (cells.length === 0) return [];
  return [{
    type: "scatter",
    mode: "text",
    x: cells.map(({ x }) => x),
    y: cells.map(({ y }) => y),
    text: cells.map(({ text }) => literal(text)),
    textfont: { size: 11, color: cells.map(({ x, y }) => inkOn(mark.shades[y][x], mark)) },
    hoverinfo: "skip",
    showlegend: false,
    meta: { width: mark.texts[0].length * largestSize(cells.map(({ text }) => textWidth(text))) },
  }];
}

/** On a log axis, labels between the powers of ten would collide, unless there are hardly any powers. */
function logTicks(values: readonly number[]): PlotlyObject {
  const [low, high] = extent(values.filter((value) => value > 0).map(Math.log10));
  const decades = high - low;
  if (decades >= 2) return { dtick: Math.ceil(decades / 5), minexponent: 4 };
  return decades >= 0.8 ? { dtick: "D2" } : {};
}

function toAxis(
  { title, log, isTime, range: span, labels }: Axis,
  vertical: boolean,
  marks: readonly Mark[],
): PlotlyObject {
  const axis = { title: { text: literal(labelText(title)), standoff: 8 }, gridcolor: "#e6e6e6" };
  if (isTime) return { ...axis, type: "date" };
  if (!labels) {
    const values = marks.flatMap((mark) => vertical ? "y" in mark ? mark.y : [] : "x" in mark ? mark.x : []);
    return {
      ...axis,
      type: log ? "log" : "linear",
      zerolinecolor: "#bbbbbb",
      exponentformat: "e",
      minexponent: largestSize(values) > 1 ? 7 : 4,
      minorloglabels: "complete",
      ...log && logTicks(values),
      ...span && { range: log ? span.map(Math.log10) : span },
    };
  }
  const ends = [-0.5, labels.length - 0.5];
  return {
    ...axis,
    tickvals: range(labels.length),
    ticktext: labels.map((label) => literal(labelText(label))),
    ticklabelstandoff: 4,
    range: vertical ? ends.reverse() : ends,
    showgrid: false,
    zeroline: false,
  };
}

function toSlider(bars: Bars, trace: number): PlotlyObject {
  const { title, stops } = bars.slider!;
  return {
    active: stops.length - 1,
    y: 0,
    pad: {},
    ticklen: 0,
    minorticklen: 0,
    currentvalue: { prefix: `${literal(title)} ` },
    steps: stops.map(({ label, to }) => ({
      label: literal(label),
      method: "restyle",
      args: [{ x: [barLengths(bars, to)] }, [trace]],
    })),
  };
}

function toMenu(options: readonly string[], data: readonly PlotlyObject[]): PlotlyObject {
  const traces = indicesWhere(data.length, (i) => data[i].meta?.option !== undefined);
  const labels = distinctNames(options.map((option) => shortenMiddle(option, LONGEST_OPTION)));
  return {
    xanchor: "left",
    yanchor: "bottom",
    buttons: labels.map((label, option) => ({
      label: literal(label),
      method: "restyle",
      args: [{ visible: traces.map((i) => data[i].meta.option === option) }, traces],
    })),
  };
}

/** A chart as a plotly.js figure. */
export function toPlotly(described: Chart): PlotlySpec {
  const chart = withShortBottomLabels(described);
  const legend = new Set<Mark>(legendOf(chart));
  const data: PlotlyObject[] = [];
  const axes: PlotlyObject = {};
  const sliders: PlotlyObject[] = [];
  chart.panels.forEach((panel, i) => {
    const suffix = i === 0 ? "" : i + 1;
    const on = { xaxis: `x${suffix}`, yaxis: `y${suffix}` };
    axes[`xaxis${suffix}`] = { ...toAxis(panel.x, false, panel.marks), anchor: on.yaxis, tickangle: 0 };
    axes[`yaxis${suffix}`] = { ...toAxis(panel.y, true, panel.marks), anchor: on.xaxis };
    for (const mark of panel.marks) {
      if (mark.kind === "bars" && mark.slider) sliders.push(toSlider(mark, data.length));
      const option = "option" in mark && mark.option !== undefined &&
        { meta: { option: mark.option }, visible: mark.option === 0 };
      const main = { ...toTrace(mark, panel), ...option, showlegend: legend.has(mark) };
      data.push(...[main, ...cellTexts(mark)].map((trace) => ({ ...trace, ...on })));
    }
  });
  const subtitle = chart.subtitle && `<br><span style="font-size:12px;color:#555555">${literal(chart.subtitle)}</span>`;
  const layout = {
    title: { text: literal(chart.title) + subtitle, font: { size: 15 } },
    font: { family: FONT, size: 12, color: "#222222" },
    paper_bgcolor: "#ffffff",
    plot_bgcolor: "#ffffff",
    showlegend: legend.size > 0,
    legend: { tracegroupgap: 0 },
    hovermode: "closest",
    barmode: "overlay",
    sliders,
    updatemenus: chart.options ? [toMenu(chart.options, data)] : [],
    meta: { panels: chart.panels.map(panelSize) },
    ...axes,
  };
  // Plotly's cloud button would upload the user's data.
  const config = { displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["select2d", "lasso2d"] };
  const spec = { data, layout, config };
  arrange(spec, USUAL_WIDTH);
  return spec;
}
