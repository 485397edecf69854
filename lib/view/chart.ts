// The one description of a chart, from which both the plotly figure and the SVG are derived. All text is plain.
import { printable, shortenMiddle } from "../core/text.ts";
import type { Grid } from "./blocks.ts";
import { textWidth } from "./browser/wrapping.ts";
import { keptInOrder } from "./direction.ts";

/** A numeric axis or, with `labels`, one whose positions 0, 1, 2... stand for those labels. */
export interface Axis {
  /** What the axis measures. */
  title: string;
  /** Whether the scale is logarithmic. */
  log?: boolean;
  /** Whether the positions are times, in milliseconds. */
  isTime?: boolean;
  /** What the numbers are in, such as "$", "%" or "s". */
  unit?: string;
  /** The span shown, instead of the data's. */
  range?: readonly [number, number];
  /** What the numbers among `labels` stand for, which is written under the title. */
  key?: readonly string[];
  /** The categories: left to right, or top to bottom. */
  labels?: readonly string[];
}

/** What marks with a colour share. */
export interface Series {
  /** The legend entry. Marks of one name share it. */
  name?: string;
  /** A place in the palette; grey if left out. */
  color?: number;
  /** What hovering shows, one text for each point or bar. */
  notes?: readonly string[];
  /** The one of the chart's `options` that shows it. Without, it is always shown. */
  option?: number;
}

/** A line, a line with dots, a dashed guide, a line in the background, points alone, or short upright ticks. */
export interface Trace extends Series {
  /** How the points are drawn. */
  kind: "line" | "dotted line" | "guide" | "faint line" | "points" | "ticks";
  /** The horizontal positions. */
  x: readonly number[];
  /** The vertical positions. */
  y: readonly number[];
}

/** Horizontal bars on an axis of labels. */
export interface Bars extends Series {
  /** The kind of mark. */
  kind: "bars";
  /** Each bar's label position. */
  y: readonly number[];
  /** Where each bar starts; 0 by default. */
  from?: readonly number[];
  /** Where each bar ends. */
  to: readonly number[];
}

/** A pale area between two lines. */
export interface Band extends Series {
  /** The kind of mark. */
  kind: "band";
  /** The horizontal positions. */
  x: readonly number[];
  /** The lower line. */
  low: readonly number[];
  /** The upper line. */
  high: readonly number[];
}

/** Thin horizontal lines on an axis of labels. */
export interface Whiskers extends Series {
  /** The kind of mark. */
  kind: "whiskers";
  /** Each one's label position. */
  y: readonly number[];
  /** Where each starts. */
  from: readonly number[];
  /** Where each ends. */
  to: readonly number[];
}

/** A shaded table on two axes of labels, indexed [y][x]. */
export interface Cells {
  /** The kind of mark. */
  kind: "cells";
  /** From 0, lightest, to 1, darkest. */
  shades: readonly (readonly number[])[];
  /** Whether 0.5 is the lightest instead, with one colour below it and another above. */
  isSigned?: boolean;
  /** As of a series. */
  option?: number;
  /** What is written in each cell. */
  texts: readonly (readonly string[])[];
  /** What hovering shows. */
  notes: readonly (readonly string[])[];
}

/** A pale background, coloured on an even grid. */
export interface Regions {
  /** The kind of mark. */
  kind: "regions";
  /** The grid's horizontal centres. */
  x: readonly number[];
  /** The grid's vertical centres. */
  y: readonly number[];
  /** Places in the palette, indexed [y][x]. */
  colors: readonly (readonly number[])[];
}

/** Short names, written at points. */
export interface Names {
  /** The kind of mark. */
  kind: "names";
  /** The horizontal positions. */
  x: readonly number[];
  /** The vertical positions. */
  y: readonly number[];
  /** What is written at each. */
  texts: readonly string[];
}

/** Anything drawn in a panel. */
export type Mark = Trace | Band | Bars | Whiskers | Cells | Regions | Names;

/** One pair of axes. */
export interface Panel {
  /** The horizontal axis. */
  x: Axis;
  /** The vertical axis. */
  y: Axis;
  /** Drawn in order. */
  marks: readonly Mark[];
  /** In pixels, instead of the usual. */
  height?: number;
}

/** Other forms of some marks, to drag through. A picture shows the chosen stop. */
export interface Slider {
  /** What stands before a stop's label. */
  title: string;
  /** The stop whose marks are the ones in the panels. */
  chosen: number;
  /** Whether it runs along the last panel's axis, and so needs no scale of its own. */
  followsAxis?: boolean;
  /** Each has the same kinds of marks, in the same order. */
  stops: readonly { label: string; marks: readonly Mark[] }[];
}

/**
 * Panels, one under another, with one legend.
 * @internal
 */
export interface Chart {
  /** What the chart shows. */
  title: string;
  /** How to read it, and what it leaves out. */
  subtitle?: string;
  /** What it says, for someone who cannot see it. */
  alt: string;
  /** What the reader may choose between, such as classes. A picture shows the first. */
  options?: readonly string[];
  /** It stands under the last panel. */
  slider?: Slider;
  /** The same numbers as a table, which a page offers under the figure. */
  table?: Grid;
  /** From the top down. */
  panels: readonly Panel[];
}

/** Okabe and Ito's colour-blind-safe set, without the yellow that fades on white. */
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"];
export const COLOURS: number = PALETTE.length;
export const INK = "#222222";
export const FONT = "Arial, Helvetica, sans-serif";

export function colorOf(place: number | undefined): string {
  return place === undefined ? "#888888" : PALETTE[place % PALETTE.length];
}

/** Once the palette has been gone through, dashes and symbols tell series apart: 0, 1, 2 or 3. */
export function styleOf(place: number | undefined): number {
  return Math.floor((place ?? 0) / PALETTE.length) % 4;
}

/** The colours of evenly spaced shades, from 0 to 1. */
export function shadesOf({ isSigned }: Cells): string[] {
  return isSigned ? ["#f0955a", "#f7f7f7", "#5aa9d9"] : ["#f7fbff", "#08306b"];
}

/** Text that stays legible on a shade. */
export function inkOn(shade: number, { isSigned }: Cells): string {
  return shade > 0.55 && !isSigned ? "#ffffff" : INK;
}

/** Labels are wrapped, and only beyond this many characters is any of one lost. */
const LONGEST_LABEL = 200;
/** In pixels: wider labels would push a table of cells off the page if they stood under it. */
const WIDEST_BOTTOM_LABEL = 110;

export function labelText(label: string): string {
  return keptInOrder(printable(shortenMiddle(label, LONGEST_LABEL)));
}

/** Numbers stand for long labels under a panel. The key is at its side, if the same labels are there, or under it. */
export function withShortBottomLabels(chart: Chart): Chart {
  const panels = chart.panels.map((panel) => {
    const { labels } = panel.x;
    if (!labels?.some((label) => textWidth(label) > WIDEST_BOTTOM_LABEL)) return panel;
    const x = { ...panel.x, labels: labels.map((_, i) => `(${i + 1})`) };
    const numbered = labels.map((label, i) => `${x.labels[i]} ${labelText(label)}`);
    if (panel.y.labels === labels) return { ...panel, x, y: { ...panel.y, labels: numbered } };
    return { ...panel, x: { ...x, key: numbered } };
  });
  return { ...chart, panels };
}

/** The size that a panel's drawing area would like. */
export function panelSize({ x, y, height }: Panel): { width: number; height: number } {
  const cell = x.labels && Math.max(26, Math.min(84, 480 / x.labels.length));
  const pitch = cell ? Math.min(cell, Math.max(22, 340 / y.labels!.length)) : 22;
  return {
    width: cell ? cell * x.labels!.length : 480,
    height: height ?? (y.labels ? Math.max(60, pitch * y.labels.length) : 300),
  };
}

/** Whether a mark is shown under one of the chart's options. */
export function isShownUnder(mark: Mark, chosen: number): boolean {
  return !("option" in mark) || mark.option === undefined || mark.option === chosen;
}

/** The marks that have a legend entry: the first of each name, under each option. */
export function legendOf(chart: Chart): (Trace | Bars)[] {
  const named = chart.panels.flatMap((panel) => panel.marks).filter((mark) =>
    "name" in mark && mark.name !== undefined
  );
  const seen = new Set<string>();
  return (named as (Trace | Bars)[]).filter(({ name, option }) => {
    const key = `${option} ${name}`;
    return !seen.has(key) && seen.add(key);
  });
}
