// The one description of a chart, from which both the plotly figure and the SVG are derived. All text is plain.
import { printable, shorten } from "../core/text.ts";
import { displayWidth } from "./plain_text.ts";

/** A numeric axis or, with `labels`, one whose positions 0, 1, 2... stand for those labels. */
export interface Axis {
  /** What the axis measures. */
  title: string;
  /** Whether the scale is logarithmic. */
  log?: boolean;
  /** The span shown, instead of the data's. */
  range?: readonly [number, number];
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
}

/** A line, a line with dots, a dashed guide, or points alone. */
export interface Trace extends Series {
  /** How the points are drawn. */
  kind: "line" | "dotted line" | "guide" | "points";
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
  /** Other ends for the same bars, to scrub through; the last is the one shown first. */
  slider?: { title: string; stops: readonly { label: string; to: readonly number[] }[] };
}

/** A shaded table on two axes of labels, indexed [y][x]. */
export interface Cells {
  /** The kind of mark. */
  kind: "cells";
  /** From 0, lightest, to 1, darkest. */
  shades: readonly (readonly number[])[];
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

/** Anything drawn in a panel. */
export type Mark = Trace | Bars | Cells | Regions;

/** One pair of axes. */
export interface Panel {
  /** The horizontal axis. */
  x: Axis;
  /** The vertical axis. */
  y: Axis;
  /** Drawn in order. */
  marks: readonly Mark[];
  /** In pixels, for a numeric vertical axis. */
  height?: number;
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
  /** From the top down. */
  panels: readonly Panel[];
}

/** Okabe and Ito's colour-blind-safe set, without the yellow that fades on white. */
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"];
export const SHADES = ["#f7fbff", "#08306b"];
export const FONT = "Arial, Helvetica, sans-serif";

export function colorOf(place: number | undefined): string {
  return place === undefined ? "#888888" : PALETTE[place % PALETTE.length];
}

/** Once the palette has been gone through, dashes and symbols tell series apart: 0, 1, 2 or 3. */
export function styleOf(place: number | undefined): number {
  return Math.floor((place ?? 0) / PALETTE.length) % 4;
}

/** Text that stays legible on a shade. */
export function inkOn(shade: number): string {
  return shade > 0.55 ? "#ffffff" : "#222222";
}

/** A label as a chart shows it. A long one loses its middle, since labels often differ at either end. */
export function labelText(label: string): string {
  const characters = [...label];
  return printable(characters.length > 84 ? `${shorten(label, 42)}${characters.slice(-42).join("")}` : label);
}

/** A generous guess at the width of the longest label, in pixels at 12 points. */
export function labelWidth(labels: readonly string[]): number {
  const width = (text: string): number => 6.4 * displayWidth(text) + 3.2 * (text.match(/[A-Zmw@%]/g)?.length ?? 0);
  return labels.reduce((most, label) => Math.max(most, width(labelText(label))), 0);
}

/** Text broken at blanks into lines of about `most` characters. */
export function wrapped(text: string, most: number): string[] {
  return printable(text).match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ?? [];
}

/** The size of a panel's drawing area, and whether its bottom labels must stand upright to fit. */
export function panelSize({ x, y, height }: Panel): { width: number; height: number; upright: boolean } {
  const cell = x.labels && Math.max(26, Math.min(84, 480 / x.labels.length));
  const pitch = cell ? Math.min(cell, Math.max(22, 340 / y.labels!.length)) : 22;
  return {
    width: cell ? cell * x.labels!.length : 480,
    height: y.labels ? Math.max(60, pitch * y.labels.length) : height ?? 300,
    upright: cell !== undefined && labelWidth(x.labels!) > cell - 4,
  };
}

/** The marks that have a legend entry: the first of each name. */
export function legendOf(chart: Chart): (Trace | Bars)[] {
  const named = chart.panels.flatMap((panel) => panel.marks).filter((mark) =>
    "name" in mark && mark.name !== undefined
  );
  return (named as (Trace | Bars)[]).filter((mark, i, all) => all.findIndex(({ name }) => name === mark.name) === i);
}
