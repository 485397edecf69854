// The basis of each kind of term, and its penalty groups. A basis function is given by its value on each of a grid's
// nodes (lib/recipe/steps/grid.ts). Each has a mean of 0 over the training rows, so that only the bias moves them all.
//
//   a number   "line": the standardised number; "curve": cosines over its knots; "gap": 1 where it is missing
//   labels     "labels": cosines over the labels; "gap"
//   a pair     "pair": each cosine of one feature times each of the other
//
// A monotone feature has "ramps" in place of cosines, alone and in its pairs (monotone_basis.ts).
//
// For example, with knots at 10, 20 and 30, the number 15 lies half on the first node and half on the second. Before
// centring, the two cosines are (0.87, 0, -0.87) and (0.25, -0.5, 0.25) on the three nodes, so at 15 they are 0.43 and
// -0.125. With coefficients u1 and u2, the curve adds 0.43 u1 - 0.125 u2 to the score, and costs penalty (u1^2 + u2^2) / 2.
import { standardised } from "../../math/moments.ts";
import { dot, range, rowSums, sum, transposed } from "../../math/vectors.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { RecipeStep } from "../../recipe/step.ts";
import { type GridAxis, type GridStep, nodeCount } from "../../recipe/steps/grid.ts";
import { type PenaltyGroup, Prior, type StepPrior } from "../evidence/prior.ts";
import { type Direction, directionsOf, type Monotone } from "../selection/monotone.ts";
import { monotonePairBasis, rampBasis } from "./monotone_basis.ts";

/** The penalties to start from, by the kind of group: about logistic regression's default. That of words stays as it is. */
const START = { line: 1, curve: 1, labels: 1, gap: 1, pair: 0.5, words: 1, ramps: 1, "pair of ramps": 1 };
type GroupKind = keyof typeof START;

/** A feature with more labels than this has a plain weight for each, since a basis would take their number squared. */
const MOST_LABELS_WITH_BASIS = 48;

/** The share of the rows on each node of one of a grid's axes. */
export function axisShares({ axes, means }: GridStep, a: number): Float64Array {
  if (axes.length === 1) return means;
  const width = nodeCount(axes[1]);
  return a === 0 ? rowSums(means, width) : rowSums(transposed(means, width), nodeCount(axes[0]));
}

/** The nodes that training rows may have, before the one for missing. */
function usedNodes(axis: GridAxis, shares: Float64Array): number {
  if ("knots" in axis) return axis.knots.length;
  const hasOtherLabels = shares[axis.kept.length] > 0;
  return axis.kept.length + (hasOtherLabels ? 1 : 0);
}

/** A function with these values on the first nodes, less their mean, and 0 on the others. */
function centred(values: readonly number[], shares: Float64Array): number[] {
  const own = shares.subarray(0, values.length);
  const mean = dot(values, own) / sum(own) || 0;
  return Array.from(shares, (_, node) => node < values.length ? values[node] - mean : 0);
}

/**
 * The discrete cosine basis over an axis's nodes, from the slowest cosine. For knots the r-th is divided by r, so that
 * wiggles cost more: that is like a penalty on the rise from each knot to the next. Labels have no order, so all theirs
 * have one size. That only rotates a weight for each label, and leaves out the one direction that the bias covers.
 */
export function cosineBasis(axis: GridAxis, shares: Float64Array): number[][] {
  const nodes = usedNodes(axis, shares);
  return range(Math.max(0, nodes - 1)).map((i) => {
    const r = i + 1;
    const size = "knots" in axis ? 1 / r : Math.sqrt(2 / nodes);
    return centred(range(nodes).map((node) => size * Math.cos(Math.PI * r * (node + 0.5) / nodes)), shares);
  });
}

/** That a value is missing may itself say something. Where training had none missing, it gets the average. */
function gapBasis(shares: Float64Array, { missingShare }: RecipeStep): number[][] {
  const gap = shares.length - 1;
  return missingShare > 1e-12 ? [Array.from(shares, (_, node) => (node === gap ? 1 : 0) - shares[gap])] : [];
}

function pairBasis(grid: GridStep): number[][] {
  const [firsts, seconds] = grid.axes.map((axis, a) => cosineBasis(axis, axisShares(grid, a)));
  return firsts.flatMap((first) => seconds.map((second) => first.flatMap((a) => second.map((b) => a * b))));
}

/** A grid's basis functions, by the kind of their group, with the bound on their coefficients. */
function basisOf(
  grid: GridStep,
  steps: readonly RecipeStep[],
  directions: readonly Direction[],
): [kind: GroupKind, functions: number[][], bound?: number][] {
  const own = grid.axes.map(({ source }) => directions[source]);
  if (grid.axes.length === 2) {
    if (!own.some(Boolean)) return [["pair", pairBasis(grid)]];
    return [["pair of ramps", monotonePairBasis(grid, [axisShares(grid, 0), axisShares(grid, 1)], own), 1]];
  }
  const { axes: [axis], means: shares } = grid;
  const [direction] = own;
  const source = steps[axis.source];
  const gap = gapBasis(shares, source);
  if (!("knots" in axis) || source.form !== "numbers") {
    return [direction ? ["ramps", rampBasis(axis, shares, direction), 1] : ["labels", cosineBasis(axis, shares)], [
      "gap",
      gap,
    ]];
  }
  const { knots } = axis;
  const straight = centred(Array.from(knots, (knot) => standardised(knot, source.center, source.scale)), shares);
  const bends = knots.length <= 2 ? [] : direction ? rampBasis(axis, shares, direction) : cosineBasis(axis, shares);
  return [
    ["line", knots.length > 1 ? [straight] : [], direction],
    direction ? ["ramps", bends, 1] : ["curve", bends],
    ["gap", gap],
  ];
}

function stepPrior(
  { steps: encoded, recipe: { steps } }: Encoding,
  j: number,
  fixed: number | undefined,
  directions: readonly Direction[],
): StepPrior {
  const step = encoded[j];
  const groupOf = (kind: GroupKind, count: number, key = `${kind} ${step.name}`): PenaltyGroup => (
    { key, kind, count, start: fixed ?? START[kind], isFixed: fixed !== undefined || kind === "words" }
  );
  const width = step.means.length;
  if (step.form === "bag") return { groups: [groupOf("words", width)] };
  if (step.form !== "grid") {
    // The features of a wide table that get no grid are all one group.
    const isConstant = step.form === "numbers" && step.scale === 0;
    return { groups: [{ ...groupOf("line", isConstant ? 0 : width, "plain"), bound: directions[j] }] };
  }
  const hasManyLabels = step.axes.length === 1 && "kept" in step.axes[0] && width > MOST_LABELS_WITH_BASIS;
  if (hasManyLabels) return { groups: [groupOf("labels", width)] };
  const byKind = basisOf(step, steps, directions);
  return {
    basis: Float64Array.from(byKind.flatMap(([, functions]) => functions.flat())),
    groups: byKind.map(([kind, functions, bound]) => ({ ...groupOf(kind, functions.length), bound })),
  };
}

/** With `l2`, that is every penalty. */
export function additivePrior(encoding: Encoding, { l2, monotone }: { l2?: number; monotone?: Monotone }): Prior {
  const directions = directionsOf(encoding.recipe, monotone);
  return new Prior(encoding, encoding.steps.map((_, j) => stepPrior(encoding, j, l2, directions)));
}
