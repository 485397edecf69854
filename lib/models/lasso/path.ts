// What is kept of the lasso's path, to be shown.
import { ClasslabError } from "../../core/errors.ts";
import { Table } from "../../data/table.ts";
import type { Fitted } from "../contract/kind.ts";
import type { LogisticParameters } from "../logistic/parameters.ts";

/** @internal */
export interface PathPoint {
  readonly l1: number;
  /** The weights that are not 0, and their places among those of all the outputs, biases included. */
  readonly places: readonly number[];
  readonly weights: Float64Array;
  /** With `l1: "auto"`, the mean log-loss of the folds' held-out rows. */
  readonly heldOutLoss?: number;
}

export interface Path {
  readonly points: readonly PathPoint[];
  /** The weights of one output, the bias last. */
  readonly size: number;
}

export function pathOf(fitted: Fitted<LogisticParameters> & { path?: readonly PathPoint[] }): Path {
  if (fitted.path) return { points: fitted.path, size: fitted.parameters.runs[0].weights.length };
  throw new ClasslabError("Only a model that was trained with l1 has a path, and a model file does not keep it.");
}

/** The places of the weights that a point has kept, without the biases. */
export function keptAt({ places }: PathPoint, size: number): number[] {
  return places.filter((place) => (place + 1) % size !== 0);
}

export function pathTable({ points, size }: Path): Table {
  const header = ["l1", "weights kept", ...points[0]?.heldOutLoss === undefined ? [] : ["held-out log-loss"]];
  const rows = points.map((point) => [point.l1, keptAt(point, size).length, point.heldOutLoss ?? null]);
  return Table.fromRows(header, rows, { title: "The lasso's path", rows: Infinity });
}
