// A grid is a basis for a function of one or two features. It reads what their steps give, and has a node for each basis
// function, which is one encoded column.
//
// A label has a node that is 1 for that label. A number has a node for each knot: a hat function, which is 1 at its knot
// and falls to 0 at the two beside it. So weights on the nodes make a piecewise linear curve, which is level beyond the
// outer knots. Each axis has a last node for missing. Two axes give every product of their nodes: a tensor product.
import * as v from "valibot";
import type { Cell } from "../../core/cell.ts";
import { infiniteValue } from "../../core/errors.ts";
import { COUNT, numbers, type Schema } from "../../core/stored.ts";
import { numberAt } from "../../data/columns.ts";
import { firstAtLeast, rowSums, scaled, sum } from "../../math/vectors.ts";
import { type Batch, columnAt } from "../batch.ts";
import type { RecipeStep } from "../step.ts";

/** Its nodes are the knots, then missing. */
export interface NumberAxis {
  /** The place of the step that it reads. */
  readonly source: number;
  /** Ascending, in the data's own units. */
  readonly knots: Float64Array;
  /** Whether a number lies wholly on the last knot that it has reached, which makes steps in place of straight lines. */
  readonly isStepped?: true;
}

/** Its nodes are the kept labels, then all the others together, then missing. */
export interface LabelAxis {
  readonly source: number;
  /** Places among the source's labels. */
  readonly kept: readonly number[];
}

export type GridAxis = NumberAxis | LabelAxis;

/**
 * Each node is an encoded column. With one axis it stands in for its source; with two it is a pair, whose nodes are
 * every node of the first axis with every node of the second.
 * @internal
 */
export interface GridStep {
  readonly form: "grid";
  readonly name: string;
  readonly axes: readonly GridAxis[];
  /** The share of the training rows on each node. */
  readonly means: Float64Array;
}

export function nodeCount(axis: GridAxis): number {
  return "knots" in axis ? axis.knots.length + 1 : axis.kept.length + 2;
}

/** The step that each axis reads. */
export function sourcesOf({ axes }: GridStep, steps: readonly RecipeStep[]): RecipeStep[] {
  return axes.map(({ source }) => steps[source]);
}

/** The labels of the step that a label axis reads. */
export function labelsOf(source: RecipeStep): readonly string[] {
  return source.form === "codes" ? source.labels : [];
}

/** A grid that has yet to count its rows. */
export function newGrid(steps: readonly RecipeStep[], axes: readonly GridAxis[]): GridStep {
  const name = axes.map(({ source }) => steps[source].name).join(" × ");
  return {
    form: "grid",
    name,
    axes,
    means: new Float64Array(axes.reduce((nodes, axis) => nodes * nodeCount(axis), 1)),
  };
}

/** The same grid with its means, from the weight of each class on each node. */
export function withShares(grid: GridStep, counts: Float64Array): GridStep {
  const nodeWeights = rowSums(counts, counts.length / grid.means.length);
  return { ...grid, means: scaled(nodeWeights, 1 / sum(nodeWeights)) };
}

/** The node of each of the source's codes, missing included. */
const LINES_BY_CODE = new WeakMap<LabelAxis, Uint32Array>();

export function nodesByCode(axis: LabelAxis, source: RecipeStep): Uint32Array {
  if (LINES_BY_CODE.has(axis)) return LINES_BY_CODE.get(axis)!;
  const { kept } = axis;
  const labels = labelsOf(source);
  const nodes = new Uint32Array(labels.length + 1).fill(kept.length);
  kept.forEach((code, node) => nodes[code] = node);
  nodes[labels.length] = kept.length + 1;
  LINES_BY_CODE.set(axis, nodes);
  return nodes;
}

/** Where a cell lies on an axis: 2.25 is three quarters on node 2, and one quarter on node 3. NaN is missing. */
export function positionOf(axis: GridAxis, source: RecipeStep, cell: number): number {
  if (Number.isNaN(cell)) return nodeCount(axis) - 1;
  if (!("knots" in axis)) return nodesByCode(axis, source)[cell];
  if (Math.abs(cell) === Infinity) throw infiniteValue(source.name);
  const { knots } = axis;
  const above = firstAtLeast(knots, cell);
  if (axis.isStepped) return knots[above] === cell ? above : Math.max(0, above - 1);
  if (above === 0 || above === knots.length) return Math.max(0, above - 1);
  // In halves, since the gap between two finite numbers may not be finite.
  const below = knots[above - 1] / 2;
  return above - 1 + (cell / 2 - below) / (knots[above] / 2 - below);
}

/** The nodes that a row touches and its share of each, given its cell of each axis's source. */
export function cornersOf(
  { axes }: GridStep,
  sources: readonly RecipeStep[],
  cells: readonly number[],
): [node: number, share: number][] {
  let corners: [number, number][] = [[0, 1]];
  axes.forEach((axis, a) => {
    const position = positionOf(axis, sources[a], cells[a]);
    const lower = Math.floor(position);
    const beyond = position - lower;
    corners = corners.flatMap(([node, share]): [number, number][] => {
      const first = node * nodeCount(axis) + lower;
      return beyond > 0 ? [[first, share * (1 - beyond)], [first + 1, share * beyond]] : [[first, share]];
    });
  });
  return corners;
}

/** One row's cell of each axis's source. */
export function gridCells({ axes }: GridStep, batch: Batch, row: number): number[] {
  return axes.map(({ source }) => numberAt(columnAt(batch, source), row));
}

/** What each node of an axis stands for. */
export function nodeValues(axis: GridAxis, source: RecipeStep): Cell[] {
  if ("knots" in axis) {
    return [...Array.from(axis.knots, (knot) => source.kind === "date" ? new Date(knot) : knot), null];
  }
  return [...axis.kept.map((code) => labelsOf(source)[code]), "(other)", null];
}

function areAscending(knots: Float64Array): boolean {
  return knots.length > 0 && knots.every((knot, i) => i === 0 || knot / 2 > knots[i - 1] / 2);
}

export const GRID: Schema<GridStep> = v.strictObject({
  form: v.literal("grid"),
  name: v.string(),
  axes: v.pipe(
    v.array(v.union([
      v.strictObject({
        source: COUNT,
        knots: v.pipe(numbers(), v.check(areAscending, "Expected ascending knots")),
        isStepped: v.optional(v.literal(true)),
      }),
      v.strictObject({ source: COUNT, kept: v.array(COUNT) }),
    ])),
    v.minLength(1),
    v.maxLength(2),
  ),
  means: numbers(undefined, 0),
});

/** Whether a stored grid's axes suit the steps that they read, and it has a mean for each node. */
export function fitsSteps({ axes, means }: GridStep, steps: readonly RecipeStep[]): boolean {
  const fits = (axis: GridAxis): boolean => {
    const step = steps[axis.source];
    return "knots" in axis
      ? step?.form === "numbers"
      : step?.form === "codes" && axis.kept.every((code) => code < step.labels.length);
  };
  return axes.every(fits) && means.length === axes.reduce((nodes, axis) => nodes * nodeCount(axis), 1);
}
