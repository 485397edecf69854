// Marks as plotly traces.
import { printable } from "../core/text.ts";
import { largestSize, range } from "../math/vectors.ts";
import type { PlotlyObject } from "./browser/arrange.ts";
import { textWidth } from "./browser/wrapping.ts";
import { type Axis, colorOf, INK, inkOn, labelText, type Mark, type Panel, shadesOf, styleOf } from "./chart.ts";
import { keptInOrder } from "./direction.ts";

const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];

/** Plotly reads tags, entities, $math$ and %{templates} in its text. */
export function literal(text: string): string {
  return keptInOrder(printable(text)).replace(/[&<>${]/g, (character) => `&#${character.charCodeAt(0)};`);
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

export function toTrace(mark: Mark, panel: Panel): PlotlyObject {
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
    const lengths = mark.to.map((end, i) => end - (mark.from?.[i] ?? 0));
    const place = { x: compact(lengths), y: mark.y, ...mark.from && { base: compact(mark.from) } };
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
export function cellTexts(mark: Mark): PlotlyObject[] {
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
