// Laying a plotly figure out for a width. It is done once when the figure is made, and again in the page.
import { breakLines, textWidth } from "./wrapping.ts";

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

export interface Wrapped {
  readonly text: string;
  readonly lines: number;
  readonly width: number;
}

/** Plotly's text, in which tags take no room. Our own breaks are spelt `<br />`, so that they can be made anew. */
export function wrapMarkup(text: string, most: number): Wrapped {
  const unitsOf = (line: string): string[] => line.match(/<[^>]*>|&#\d+;|[^]/gu) ?? [];
  const widthOf = (unit: string): number => unit[0] === "<" ? 0 : textWidth(unit[0] === "&" ? "&" : unit);
  const paragraphs = text.replaceAll("<br />", "").split("<br>").map((part) =>
    breakLines(unitsOf(part), widthOf, most)
  );
  const widths = paragraphs.flat().map((line) => unitsOf(line).reduce((total, unit) => total + widthOf(unit), 0));
  return {
    text: paragraphs.map((lines) => lines.join("<br />")).join("<br>"),
    lines: widths.length,
    width: Math.max(...widths),
  };
}

/** Wraps the legend's entries. Its height is that of the choice which has most. */
export function arrangeLegend(data: readonly PlotlyObject[], most: number): { width: number; height: number } {
  const heights = new Map<number | undefined, number>();
  let width = 0;
  for (const trace of data.filter(({ showlegend }) => showlegend)) {
    const name = wrapMarkup(trace.name, most);
    const option = trace.meta?.option;
    trace.name = name.text;
    width = Math.max(width, name.width + 56);
    heights.set(option, (heights.get(option) ?? 0) + 4 + 16 * name.lines);
  }
  const always = heights.get(undefined) ?? 0;
  heights.delete(undefined);
  return { width, height: width && 12 + always + Math.max(0, ...heights.values()) };
}

/** Wraps a vertical axis's labels. Gives the margin that it needs, and for labels the height of each. */
export function arrangeLeft(axis: PlotlyObject, height: number, most: number): { margin: number; pitch: number } {
  if (!axis.ticktext) {
    const title = wrapMarkup(axis.title.text, height / 1.2);
    axis.title.text = title.text;
    return { margin: 56 + 18 * title.lines, pitch: 0 };
  }
  const labels: Wrapped[] = axis.ticktext.map((label: string) => wrapMarkup(label, most));
  axis.ticktext = labels.map(({ text }) => text);
  const pitch = 6 + 16 * Math.max(...labels.map(({ lines }) => lines));
  const title = wrapMarkup(axis.title.text, Math.max(height, pitch * labels.length) / 1.2);
  axis.title.text = title.text;
  return { margin: 20 + (title.text ? 18 * title.lines : 0) + Math.max(...labels.map(({ width }) => width)), pitch };
}

/** Turns and shrinks a horizontal axis's labels until they fit, and gives the depth that it needs. */
export function arrangeBottom(axis: PlotlyObject, width: number): number {
  const title = wrapMarkup(axis.title.text, Math.max(200, width) / 1.2);
  axis.title.text = title.text;
  const depth = 44 + 18 * title.lines;
  if (axis.type === "date") axis.nticks = Math.max(2, Math.floor(width / 80));
  if (!axis.ticktext) return depth;
  const cell = width / axis.ticktext.length;
  const longest = Math.max(...axis.ticktext.map((label: string) => wrapMarkup(label, Infinity).width));
  axis.tickangle = longest > cell - 2 ? -90 : 0;
  axis.tickfont = { size: Math.min(12, cell / 1.15) };
  return axis.tickangle ? depth + longest - 12 : depth;
}

/** Wraps the title, whose first paragraph is in larger letters, and gives its height. */
export function arrangeTitle({ title }: PlotlyObject, width: number): number {
  const paragraphs = String(title.text).split("<br>").map((text, i) =>
    wrapMarkup(text, i === 0 ? width * 12 / 15 : width)
  );
  title.text = paragraphs.map(({ text }) => text).join("<br>");
  return 19.5 * paragraphs.reduce((total, { lines }) => total + lines, 0);
}

/** Sets every size for a container of `room` pixels. The legend stands beside the panels if it can, and else below. */
export function arrange({ data, layout }: PlotlySpec, room: number): void {
  const panels: { width: number; height: number }[] = layout.meta.panels;
  const axis = (letter: string, i: number): PlotlyObject => layout[`${letter}axis${i === 0 ? "" : i + 1}`];
  const lefts = panels.map(({ height }, i) => arrangeLeft(axis("y", i), height, Math.min(300, 0.36 * room)));
  const left = Math.max(...lefts.map(({ margin }) => margin));
  const wanted = Math.max(...panels.map(({ width }) => width));
  const beside = arrangeLegend(data, 220);
  const isBeside = left + Math.min(wanted, 380) + beside.width + 16 <= room;
  const legend = isBeside ? beside : arrangeLegend(data, room - 64);
  const right = 16 + (isBeside ? legend.width : 0);
  // The numbers in cells shrink to fit, as far as 7 pixels. Beyond that the figure grows, and scrolls.
  const written = data.filter(({ meta }) => meta?.width);
  const leastWidth = Math.max(80, ...written.map(({ meta }) => meta.width * 7 / 11));
  const plotWidth = Math.max(leastWidth, Math.min(wanted, room - left - right));
  const width = Math.max(Math.min(room, 600), left + plotWidth + right);
  for (const trace of written) trace.textfont.size = Math.min(11, 11 * plotWidth / trace.meta.width);

  const heights = panels.map(({ height }, i) =>
    Math.max(height, lefts[i].pitch * (axis("y", i).ticktext?.length ?? 0))
  );
  const depths = panels.map((_, i) => arrangeBottom(axis("x", i), plotWidth));
  const plotHeight = heights.reduce((total, height, i) => total + height + (i === 0 ? 0 : depths[i - 1]), 0);
  let above = 0;
  heights.forEach((height, i) => {
    axis("y", i).domain = [Math.max(0, 1 - (above + height) / plotHeight), 1 - above / plotHeight];
    above += height + depths[i];
  });

  const menuHeight = layout.updatemenus?.length ? 44 : 0;
  const top = 38 + arrangeTitle(layout, Math.min(room, width) - 20) + menuHeight;
  const under = depths.at(-1)! + 80 * layout.sliders.length;
  const bottom = isBeside ? Math.max(under, legend.height - plotHeight) : under + legend.height;
  const leftEdge = (8 - left) / plotWidth;
  layout.width = Math.floor(width);
  layout.height = Math.ceil(top + plotHeight + bottom);
  layout.margin = { l: left, r: width - left - plotWidth, t: top, b: bottom, autoexpand: false };
  // The first line is set at a fixed depth, under plotly's tool bar; more lines hang below it.
  Object.assign(layout.title, { x: 10 / width, y: 1 - 38 / layout.height, yanchor: "bottom" });
  const place = isBeside ? { x: 1 + 10 / plotWidth, y: 1 } : { x: leftEdge, y: -under / plotHeight };
  Object.assign(layout.legend, { ...place, xanchor: "left", yanchor: "top", maxheight: legend.height + 20 });
  for (const menu of layout.updatemenus ?? []) Object.assign(menu, { x: leftEdge, y: 1 + 10 / plotHeight });
  for (const slider of layout.sliders) slider.pad.t = depths.at(-1)! - 8;
}
