import { printable } from "../core/text.ts";
import { evenlySpaced, extent, largestSize, range } from "../math/vectors.ts";
import { textWidth, wrapPixels } from "./browser/wrapping.ts";
import {
  type Axis,
  type Chart,
  colorOf,
  FONT,
  INK,
  inkOn,
  isShownUnder,
  labelText,
  legendOf,
  type Mark,
  type Panel,
  panelSize,
  type Regions,
  shadesOf,
  styleOf,
  withShortBottomLabels,
} from "./chart.ts";
import { keptInOrder } from "./direction.ts";
import { escapeHtml } from "./html.ts";
import { positionsOn, unitTicks } from "./ticks.ts";

type Spec = Record<string, unknown>;

const DASHES = [[1, 0], [8, 4], [2, 3], [8, 3, 2, 3]];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];

/** In pixels, at which text wraps. */
const WIDTHS = { title: 460, subtitle: 580, bottomTitle: 420, sideTitle: 260, label: 280, legend: 220 };
const LINE_HEIGHT = 14;
const DAY = 86_400_000;
/** A log axis leaves some of its ticks without a label. */
const TICK_LABEL =
  "datum.label === '' ? '' : datum.value != 0 && (abs(datum.value) < 1e-4 || abs(datum.value) >= 1e7)" +
  " ? format(datum.value, '~e') : datum.label";

function wrapped(text: string, most: number): string[] {
  return wrapPixels(labelText(text), most).map((line) => line.trimEnd());
}

/** Users' text reaches Vega only as the value of a parameter, never inside an expression or as a field name. */
class Parameters {
  readonly list: Spec[] = [];

  /** An expression for `values[datum.value]`. */
  lookup(values: readonly unknown[] | Readonly<Record<number, string>>): string {
    this.list.push({ name: `values${this.list.length}`, value: values });
    return `values${this.list.length - 1}[datum.value]`;
  }
}

function channel(field: "x" | "y", panel: Panel, parameters: Parameters, labelAngle = 0): Spec {
  const axis = panel[field];
  const room = field === "x" ? WIDTHS.bottomTitle : Math.min(WIDTHS.sideTitle, 1.2 * panelSize(panel).height);
  const title = [axis.title, ...axis.key ?? []].flatMap((text) => wrapped(text, room));
  if (axis.labels) {
    const lines = axis.labels.map((label) => wrapped(label, WIDTHS.label));
    const labelExpr = parameters.lookup(lines);
    // Lines hang from the first, so a label of several is moved up to stand in the middle.
    const labelOffset = { expr: parameters.lookup(lines.map(({ length }) => -LINE_HEIGHT * (length - 1) / 2)) };
    const look = { title, labelExpr, labelOffset, labelAngle, ticks: false, domain: false, labelPadding: 6 };
    return { field, type: "ordinal", scale: { domain: range(axis.labels.length) }, axis: look };
  }
  const positions = positionsOn(field, panel.marks);
  if (axis.isTime) {
    const [first, last] = extent(positions);
    const format = last - first > 5 * DAY
      ? "%Y-%m-%d"
      : last - first > DAY / 100
      ? "%Y-%m-%d %H:%M"
      : "%Y-%m-%d %H:%M:%S";
    return {
      field,
      type: "temporal",
      scale: { type: "utc" },
      axis: { title, tickCount: 4, format, labelOverlap: true },
    };
  }
  const ticks = unitTicks(axis, positions);
  const labels = ticks
    ? {
      values: ticks.values,
      labelExpr: parameters.lookup(Object.fromEntries(ticks.values.map((value, i) => [value, ticks.texts[i]]))),
    }
    : { tickCount: 6, format: "~r", labelExpr: TICK_LABEL };
  const span = axis.range ? { domain: axis.range, nice: false } : {};
  const scale = { ...axis.log ? { type: "log" } : { zero: false }, ...span };
  return {
    field,
    type: "quantitative",
    scale,
    axis: { title, ...labels, labelOverlap: true },
  };
}

/** One rectangle for each run of a colour in each row of the grid. */
function regionRuns({ x, y, colors }: Regions): Spec[] {
  const [dx, dy] = [(x[1] - x[0]) / 2, (y[1] - y[0]) / 2];
  return colors.flatMap((row, i) => {
    const starts = range(row.length).filter((j) => row[j] !== row[j - 1]);
    return starts.map((j, run) => {
      const end = (starts[run + 1] ?? row.length) - 1;
      return { x: x[j] - dx, x2: x[end] + dx, y: y[i] - dy, y2: y[i] + dy, fill: colorOf(row[j]) };
    });
  });
}

function toLayers(mark: Mark, panel: Panel, legendColor: (name: string) => Spec): Spec[] {
  const layer = (values: unknown[], look: Spec, encoding: Spec): Spec => ({ data: { values }, mark: look, encoding });
  const x2 = { field: "x2" };
  if (mark.kind === "names") {
    const names = mark.texts.map((text, i) => ({ x: mark.x[i], y: mark.y[i], text: labelText(text) }));
    return [layer(names, { type: "text", fontSize: 12, fontWeight: "bold" }, { text: { field: "text" } })];
  }
  if (mark.kind === "regions") {
    const encoding = { x2, y2: { field: "y2" }, fill: { field: "fill", scale: null } };
    return [layer(regionRuns(mark), { type: "rect", opacity: 0.2, clip: true }, encoding)];
  }
  if (mark.kind === "cells") {
    const cells = mark.shades.flatMap((row, y) =>
      row.map((shade, x) => ({ x, y, shade, text: mark.texts[y][x], ink: inkOn(shade, mark) }))
    );
    const scale = { domain: evenlySpaced(0, 1, shadesOf(mark).length), range: shadesOf(mark), interpolate: "rgb" };
    const fill = { field: "shade", type: "quantitative", scale, legend: null };
    const writing = { text: { field: "text" }, color: { value: { expr: "datum.ink" } } };
    return [
      layer(cells, { type: "rect", stroke: "white" }, { fill }),
      layer(cells.filter(({ text }) => text), { type: "text", fontSize: 11 }, writing),
    ];
  }
  const color = mark.name === undefined ? { value: colorOf(mark.color) } : legendColor(mark.name);
  if (mark.kind === "bars") {
    const bars = mark.y.map((y, i) => ({ y, x: mark.from?.[i] ?? 0, x2: mark.to[i] }));
    return [layer(bars, { type: "bar", height: { band: 0.7 } }, { x2, color })];
  }
  if (mark.kind === "band") {
    const points = mark.x.map((x, i) => ({ x, y: mark.low[i], y2: mark.high[i] }));
    return [layer(points, { type: "area", opacity: 0.19, clip: true }, { y2: { field: "y2" }, color })];
  }
  if (mark.kind === "whiskers") {
    const ends = mark.y.map((y, i) => ({ y, x: mark.from[i], x2: mark.to[i] }));
    return [layer(ends, { type: "rule", color: INK, strokeWidth: 1.5 }, { x2 })];
  }
  const drawable = (value: number, axis: Axis): boolean => Number.isFinite(value) && (!axis.log || value > 0);
  const points = mark.x.map((x, i) => ({ x, y: mark.y[i], i }))
    .filter(({ x, y }) => drawable(x, panel.x) && drawable(y, panel.y));
  if (mark.kind === "ticks") return [layer(points, { type: "tick", orient: "vertical", size: 8 }, { color })];
  const style = styleOf(mark.color);
  const guide = mark.kind === "guide";
  const stroke = { type: "line", strokeWidth: guide ? 1.5 : 2, strokeDash: guide ? [6, 4] : DASHES[style], clip: true };
  const line = layer(points, { ...stroke, opacity: mark.kind === "faint line" ? 0.3 : 1 }, {
    color,
    order: { field: "i" },
  });
  const dots = layer(points, { type: "point", filled: true, size: 40, shape: SYMBOLS[style], opacity: 0.8 }, { color });
  return mark.kind === "points" ? [dots] : mark.kind === "dotted line" ? [line, dots] : [line];
}

/** A picture has no menu, so it shows the first option and names it. */
function withFirstOption(chart: Chart): Chart {
  const panels = chart.panels.map((panel) => ({
    ...panel,
    marks: panel.marks.filter((mark) => isShownUnder(mark, 0)),
  }));
  return chart.options
    ? { ...chart, panels, subtitle: `${chart.subtitle} This picture shows ${chart.options[0]}.` }
    : chart;
}

function toVegaLite(described: Chart): Spec {
  const chart = withShortBottomLabels(withFirstOption(described));
  const parameters = new Parameters();
  const entries = legendOf(chart);
  const scale = { domain: range(entries.length), range: entries.map((mark) => colorOf(mark.color)) };
  const legend = {
    title: null,
    labelExpr: parameters.lookup(entries.map((mark) => wrapped(mark.name!, WIDTHS.legend))),
    symbolLimit: 0,
    symbolOpacity: 1,
    symbolSize: entries.some(({ kind }) => kind === "points" || kind === "bars") ? 90 : 300,
    symbolDash: {
      expr: parameters.lookup(entries.map((mark) => DASHES[mark.kind === "guide" ? 1 : styleOf(mark.color)])),
    },
    symbolType: {
      expr: parameters.lookup(
        entries.map(({ kind, color }) =>
          kind === "points" ? SYMBOLS[styleOf(color)] : kind === "bars" ? "square" : "stroke"
        ),
      ),
    },
  };
  const legendColor = (name: string): Spec => (
    { datum: entries.findIndex((mark) => mark.name === name), type: "nominal", scale, legend }
  );
  const vconcat = chart.panels.map((panel) => {
    const { width, height: least } = panelSize(panel);
    const bottom = panel.x.labels ?? [];
    const side = panel.y.labels ?? [];
    const upright = bottom.some((label) => textWidth(label) > width / bottom.length - 2);
    const lines = largestSize(side.map((label) => wrapped(label, WIDTHS.label).length));
    const height = Math.max(least, side.length * (LINE_HEIGHT * lines + 6));
    const encoding = { x: channel("x", panel, parameters, upright ? -90 : 0), y: channel("y", panel, parameters) };
    return { width, height, encoding, layer: panel.marks.flatMap((mark) => toLayers(mark, panel, legendColor)) };
  });
  const labels = { labelFontSize: 12, labelLimit: 0 };
  return {
    title: {
      text: wrapPixels(keptInOrder(printable(chart.title)), WIDTHS.title),
      subtitle: wrapPixels(keptInOrder(printable(chart.subtitle ?? "")), WIDTHS.subtitle),
      anchor: "start",
      offset: 14,
    },
    background: "white",
    padding: 12,
    params: parameters.list,
    vconcat,
    config: {
      font: FONT,
      aria: false,
      view: { stroke: null },
      title: { fontSize: 15, fontWeight: "normal", subtitleFontSize: 12, subtitleColor: "#555555" },
      axis: {
        ...labels,
        titleFontSize: 13,
        titleFontWeight: "normal",
        titlePadding: 10,
        maxExtent: 700,
        gridColor: "#e6e6e6",
      },
      legend: labels,
    },
  };
}

/** A chart as a static picture, drawn by Vega-Lite, which is loaded on first use. */
export async function toSvg(chart: Chart): Promise<string> {
  const [vega, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
  const { spec } = compile(toVegaLite(chart) as never, { logger: vega.logger(vega.Error) });
  const view = new vega.View(vega.parse(spec), { renderer: "none", logLevel: vega.Error });
  // Hundredths of a pixel are plenty. Only the insides of tags are touched, never the text between them.
  const svg = (await view.toSVG()).replace(/<(path|g|line|text) [^>]*>/g, (tag) => tag.replace(/(\.\d\d)\d+/g, "$1"));
  view.finalize();
  const description = `<title>${escapeHtml(chart.title)}</title><desc>${escapeHtml(chart.alt)}</desc>`;
  return svg.replace(/^<svg([^>]*)>/, (_, attributes) => `<svg${attributes} role="img">${description}`);
}
