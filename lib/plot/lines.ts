// Telling apart the lines of several models and classes.
import { greatest } from "../math/vectors.ts";
import { COLOURS } from "../view/chart.ts";
import { leftOut, MOST_POINTS } from "./common.ts";

/** A line of one model, for one class. */
export interface Line {
  /** The model's place among them. */
  readonly model: number;
  readonly label: string;
}

export interface LineStyle {
  readonly name: string;
  readonly color: number;
  readonly option?: number;
}

/** The most classes that a menu offers, and the most points in all lines together. */
export const MOST_OPTIONS = 60;
const POINTS = { inAll: 4000, least: 30 };

/**
 * Every model is always drawn. So is every class of one model, while each can have its own colour. Otherwise the reader
 * chooses a class, the largest first.
 */
export function styleLines<T extends Line>(
  all: readonly T[],
  models: readonly string[],
  sizeOf: (label: string) => number,
): { lines: (T & LineStyle)[]; options?: string[]; points: number; note: string } {
  const labels = [...new Set(all.map(({ label }) => label))];
  const pointsFor = (lines: number): number =>
    Math.max(POINTS.least, Math.min(MOST_POINTS, Math.floor(POINTS.inAll / lines)));
  if (new Set(all.map(({ model }) => model)).size === all.length) {
    const nameOf = ({ model, label }: Line): string =>
      labels.length === 1 ? models[model] : `${models[model]}: ${label}`;
    return {
      lines: all.map((line) => ({ ...line, name: nameOf(line), color: line.model })),
      points: MOST_POINTS,
      note: "",
    };
  }
  if (models.length === 1 && labels.length <= COLOURS) {
    return { lines: all.map((line, color) => ({ ...line, name: line.label, color })), points: MOST_POINTS, note: "" };
  }
  const offered = greatest(labels.map(sizeOf), MOST_OPTIONS).map((i) => labels[i]);
  const lines = offered.flatMap((label, option) =>
    all.filter((line) => line.label === label).map((line) => ({
      ...line,
      name: models[line.model],
      color: line.model,
      option,
    }))
  );
  const note = leftOut(labels.length - offered.length, "class", "classes");
  return { lines, options: offered.map((label) => `class ${label}`), points: pointsFor(lines.length), note };
}
