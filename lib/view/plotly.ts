import { printable } from "../core/text.ts";
import { range, sum } from "../math/vectors.ts";
import {
  type Axis,
  type Bars,
  type Chart,
  colorOf,
  FONT,
  inkOn,
  labelText,
  labelWidth,
  legendOf,
  type Mark,
  panelSize,
  SHADES,
  styleOf,
  wrapped,
} from "./chart.ts";

/**
 * Part of a plotly.js figure. Its fields are plotly's, and open to change.
 * @internal
 */
// deno-lint-ignore no-explicit-any
export type PlotlyObject = Record<string, any>;

/** The arguments of `Plotly.newPlot`. */
export interface PlotlySpec {
  /** The traces. */
  data: PlotlyObject[];
  /** Titles, axes, sizes and sliders. */
  layout: PlotlyObject;
  /** How the figure behaves. */
  config: PlotlyObject;
}

const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];
const GAP_BELOW = 62;
const SLIDER_HEIGHT = 80;

/** Plotly reads tags, entities and $math$ in its text. */
function literal(text: string): string {
  return printable(text).replace(/[&<>$]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Six digits draw the same picture as seventeen in a third of the bytes, unless the values are close together. */
function compact(values: readonly number[]): (number | null)[] {
  const first = values.find(Number.isFinite) ?? 0;
  const spread = values.some((value) => Number.isFinite(value) && Math.abs(value - first) > Math.abs(first) / 100);
  return values.map((value) => !Number.isFinite(value) ? null : spread ? Number(value.toPrecision(6)) : value);
}

function barLengths(bars: Bars, to: readonly number[]): (number | null)[] {
  return compact(to.map((end, i) => end - (bars.from?.[i] ?? 0)));
}

function toTrace(mark: Mark): PlotlyObject {
  if (mark.kind === "cells") {
    return {
      type: "heatmap",
      z: mark.shades.map(compact),
      zmin: 0,
      zmax: 1,
      colorscale: SHADES.map((color, i) => [i, color]),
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
  if (mark.kind === "bars") {
    const place = { x: barLengths(mark, mark.to), y: mark.y, ...mark.from && { base: compact(mark.from) } };
    return { type: "bar", orientation: "h", width: 0.7, marker: { color }, ...place, ...common };
  }
  const guide = mark.kind === "guide";
  const points = mark.kind === "points";
  return {
    type: "scatter",
    mode: points ? "markers" : mark.kind === "dotted line" ? "lines+markers" : "lines",
    x: compact(mark.x),
    y: compact(mark.y),
    line: { color, width: guide ? 1.5 : 2, dash: guide ? "dash" : DASHES[styleOf(mark.color)] },
    marker: { color, size: 7, symbol: SYMBOLS[styleOf(mark.color)], opacity: points ? 0.75 : 1 },
    hoverlabel: { namelength: -1 },
    ...common,
  };
}

/** The writing in a shaded table, as a trace so that each cell has its own ink. */
function cellTexts(mark: Mark): PlotlyObject[] {
  if (mark.kind !== "cells") return [];
  const cells = mark.texts.flatMap((row, y) => row.map((text, x) => ({ text, x, y }))).filter(({ text }) => text);
  return [{
    type: "scatter",
    mode: "text",
    x: cells.map(({ x }) => x),
    y: cells.map(({ y }) => y),
    text: cells.map(({ text }) => literal(text)),
    textfont: { size: 11, color: cells.map(({ x, y }) => inkOn(mark.shades[y][x])) },
    hoverinfo: "skip",
    showlegend: false,
  }];
}

function toAxis({ title, log, range: span, labels }: Axis, vertical: boolean): PlotlyObject {
  const axis = { title: { text: literal(labelText(title)), standoff: 10 }, automargin: true, gridcolor: "#e6e6e6" };
  if (!labels) {
    const shown = span && { range: log ? span.map(Math.log10) : span };
    return {
      ...axis,
      type: log ? "log" : "linear",
      zerolinecolor: "#bbbbbb",
      exponentformat: "e",
      minexponent: 6,
      minorloglabels: "complete",
      ...shown,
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
    pad: { t: GAP_BELOW - 8 },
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

/** A chart as a plotly.js figure. */
export function toPlotly(chart: Chart): PlotlySpec {
  const { panels } = chart;
  const sizes = panels.map(panelSize);
  const legend = legendOf(chart);
  const height = sum(sizes.map((size) => size.height)) + GAP_BELOW * (panels.length - 1);
  const data: PlotlyObject[] = [];
  const axes: PlotlyObject = {};
  const sliders: PlotlyObject[] = [];
  let top = height;
  panels.forEach((panel, i) => {
    const suffix = i ? i + 1 : "";
    const on = { xaxis: `x${suffix}`, yaxis: `y${suffix}` };
    const domain = [Math.max(0, top - sizes[i].height) / height, top / height];
    top -= sizes[i].height + GAP_BELOW;
    axes[`xaxis${suffix}`] = { ...toAxis(panel.x, false), anchor: on.yaxis, tickangle: sizes[i].upright ? -90 : 0 };
    axes[`yaxis${suffix}`] = { ...toAxis(panel.y, true), anchor: on.xaxis, domain };
    for (const mark of panel.marks) {
      if (mark.kind === "bars" && mark.slider) sliders.push(toSlider(mark, data.length));
      const main = { ...toTrace(mark), showlegend: legend.some((entry) => entry === mark) };
      data.push(...[main, ...cellTexts(mark)].map((trace) => ({ ...trace, ...on })));
    }
  });
  const title = wrapped(chart.title, 66).map(literal);
  const subtitle = wrapped(chart.subtitle ?? "", 90).map(literal);
  const margin = {
    l: Math.max(76, 48 + labelWidth(panels.flatMap((panel) => panel.y.labels ?? []))),
    r: legend.length ? 70 + labelWidth(legend.map((mark) => mark.name!)) : 24,
    t: 42 + 20 * title.length + 17 * subtitle.length,
    b: GAP_BELOW + (sizes.at(-1)!.upright ? labelWidth(panels.at(-1)!.x.labels!) : 0) + sliders.length * SLIDER_HEIGHT,
  };
  const width = margin.l + Math.max(...sizes.map((size) => size.width)) + margin.r;
  margin.r += Math.max(0, 600 - width); // Room for the titles.
  return {
    data,
    layout: {
      // The first line is set at a fixed depth, under plotly's tool bar; more lines hang below it.
      title: {
        text: [...title, ...subtitle.map((line) => `<span style="font-size:12px;color:#555555">${line}</span>`)]
          .join("<br>"),
        font: { size: 15 },
        x: 0.015,
        y: 1 - 36 / (margin.t + height + margin.b),
        yanchor: "bottom",
      },
      width: Math.round(Math.max(600, width)),
      height: Math.round(margin.t + height + margin.b),
      margin,
      font: { family: FONT, size: 12, color: "#222222" },
      paper_bgcolor: "#ffffff",
      plot_bgcolor: "#ffffff",
      showlegend: legend.length > 0,
      legend: { tracegroupgap: 0 },
      hovermode: "closest",
      barmode: "overlay",
      sliders,
      ...axes,
    },
    // Plotly's cloud button would upload the user's data.
    config: { displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["select2d", "lasso2d"] },
  };
}
