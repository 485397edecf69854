import { distinctNames, shortenMiddle } from "../core/text.ts";
import { extent, indicesWhere, largestSize, range } from "../math/vectors.ts";
import { arrange, type PlotlyObject, type PlotlySpec } from "./browser/arrange.ts";
import {
  type Axis,
  type Chart,
  FONT,
  INK,
  labelText,
  legendOf,
  type Mark,
  type Panel,
  panelSize,
  type Slider,
  withShortBottomLabels,
} from "./chart.ts";
import { cellTexts, literal, toTrace } from "./plotly_traces.ts";
import { positionsOn, unitTicks } from "./ticks.ts";

/** The width in pixels that a figure is laid out for until it is in a page. */
const USUAL_WIDTH = 860;
/** A menu's text does not wrap, and this many characters fit on a phone. */
const LONGEST_OPTION = 44;

/** On a log axis, labels between the powers of ten would collide, unless there are hardly any powers. */
function logTicks(values: readonly number[]): PlotlyObject {
  const [low, high] = extent(values.filter((value) => value > 0).map(Math.log10));
  const decades = high - low;
  if (decades >= 2) return { dtick: Math.ceil(decades / 5), minexponent: 4 };
  return decades >= 0.8 ? { dtick: "D2" } : {};
}

function toAxis(described: Axis, vertical: boolean, marks: readonly Mark[]): PlotlyObject {
  const { title, key = [], log, isTime, range: span, labels } = described;
  const text = [
    literal(labelText(title)),
    ...key.map((entry) => `<span style="font-size:11px">${literal(entry)}</span>`),
  ].join("<br>");
  const axis = { title: { text, standoff: 8 }, gridcolor: "#e6e6e6" };
  if (isTime) return { ...axis, type: "date" };
  if (!labels) {
    const values = positionsOn(vertical ? "y" : "x", marks);
    const ticks = unitTicks(described, values);
    return {
      ...axis,
      type: log ? "log" : "linear",
      zerolinecolor: "#bbbbbb",
      exponentformat: "e",
      minexponent: largestSize(values) > 1 ? 7 : 4,
      minorloglabels: "complete",
      ...log && logTicks(values),
      ...ticks && { tickvals: ticks.values, ticktext: ticks.texts.map(literal) },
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

/** A mark's place in a chart. */
interface Placed {
  readonly panel: Panel;
  /** Its first trace among all. */
  readonly first: number;
}

/** Each step sets whatever differs between the stops, in the traces of the marks that move. */
function toSlider({ title, chosen, followsAxis, stops }: Slider, places: ReadonlyMap<Mark, Placed>): PlotlyObject {
  const placed = stops[chosen].marks.map((mark) => places.get(mark)!);
  const drawn = stops.map(({ marks }) => marks.map((mark, i) => [toTrace(mark, placed[i].panel), ...cellTexts(mark)]));
  const indices = drawn[chosen].flatMap((own, i) => own.map((_, j) => placed[i].first + j));
  const valuesOf = (stop: number, name: string): unknown[] => drawn[stop].flat().map((trace) => trace[name] ?? null);
  const changing = ["x", "y", "z", "text", "hovertext", "textfont"].filter((name) =>
    new Set(stops.map((_, stop) => JSON.stringify(valuesOf(stop, name)))).size > 1
  );
  return {
    active: chosen,
    y: 0,
    pad: {},
    ticklen: 0,
    minorticklen: 0,
    currentvalue: {
      prefix: `${literal(title)} `,
      ...followsAxis && { xanchor: "right", font: { color: INK, size: 12 } },
    },
    ...followsAxis && { font: { color: "#00000000", size: 1 } },
    steps: stops.map(({ label }, stop) => ({
      label: literal(label),
      method: "restyle",
      args: [Object.fromEntries(changing.map((name) => [name, valuesOf(stop, name)])), indices],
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
  const places = new Map<Mark, Placed>();
  chart.panels.forEach((panel, i) => {
    const suffix = i === 0 ? "" : i + 1;
    const on = { xaxis: `x${suffix}`, yaxis: `y${suffix}` };
    axes[`xaxis${suffix}`] = { ...toAxis(panel.x, false, panel.marks), anchor: on.yaxis, tickangle: 0 };
    axes[`yaxis${suffix}`] = { ...toAxis(panel.y, true, panel.marks), anchor: on.xaxis };
    for (const mark of panel.marks) {
      places.set(mark, { panel, first: data.length });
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
    sliders: chart.slider ? [toSlider(chart.slider, places)] : [],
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
