import { standardised } from "../../math/moments.ts";
import { dot, range, rowSums, sum, transposed } from "../../math/vectors.ts";
import type { EncodedStep, Encoding } from "../../recipe/encoding.ts";
import type { NumbersStep, RecipeStep } from "../../recipe/step.ts";
import { type GridAxis, type GridStep, lineCount } from "../../recipe/steps/grid.ts";
import { type PenaltyGroup, Prior, type StepPrior } from "../evidence/prior.ts";

// The prior of each kind of term, as shapes on its grid's lines. Every shape averages 0 over the training rows.

/** The penalties to start from, by the kind of group. */
const START = {
  line: 1,
  curve: 1,
  labels: 1,
  gap: 1,
  pair: 0.5,
  words: 1,
};
/** A feature with more labels than this has a plain weight for each, since shapes would take their number squared. */
const MOST_SHAPED_LABELS = 48;

/** The share of the rows on each line of one of a grid's axes. */
export function axisShares({ axes, means }: GridStep, a: number): Float64Array {
  if (axes.length === 1) return means;
  const width = lineCount(axes[1]);
  return a === 0 ? rowSums(means, width) : rowSums(transposed(means, width), lineCount(axes[0]));
}

/** The lines that training rows may have, before the one for missing. */
function usedLines(axis: GridAxis, shares: Float64Array): number {
  return "knots" in axis ? axis.knots.length : axis.kept.length + (shares[axis.kept.length] > 0 ? 1 : 0);
}

/** A shape with these values on the first lines and 0 on the others, less its mean. */
function centred(values: readonly number[], shares: Float64Array): number[] {
  const own = shares.subarray(0, values.length);
  const mean = dot(values, own) / sum(own) || 0;
  return Array.from(shares, (_, line) => line < values.length ? values[line] - mean : 0);
}

/**
 * Cosine waves over the lines. At equal sizes they give every label an independent weight. With the r-th divided by r
 * they give a random walk from knot to knot, which is to say a penalty on the rise of each segment.
 */
export function waves(axis: GridAxis, shares: Float64Array): number[][] {
  const lines = usedLines(axis, shares);
  return range(Math.max(0, lines - 1)).map((i) => {
    const r = i + 1;
    const size = "knots" in axis ? 1 / r : Math.sqrt(2 / lines);
    return centred(range(lines).map((line) => size * Math.cos(Math.PI * r * (line + 0.5) / lines)), shares);
  });
}

/** A gap may itself say something. Where training had none, it gets the average. */
function gapShapes(shares: Float64Array, { missingShare }: RecipeStep): number[][] {
  const gap = shares.length - 1;
  return missingShare > 1e-12 ? [Array.from(shares, (_, line) => (line === gap ? 1 : 0) - shares[gap])] : [];
}

function shapesOf(grid: GridStep, steps: readonly RecipeStep[]): Partial<Record<keyof typeof START, number[][]>> {
  const { axes: [axis, second], means } = grid;
  if (second) {
    const across = waves(second, axisShares(grid, 1));
    return {
      pair: waves(axis, axisShares(grid, 0)).flatMap((down) =>
        across.map((wave) => down.flatMap((a) => wave.map((b) => a * b)))
      ),
    };
  }
  const source = steps[axis.source];
  const gap = gapShapes(means, source);
  if (!("knots" in axis)) return { labels: waves(axis, means), gap };
  const { center, scale } = source as NumbersStep;
  const line = centred(Array.from(axis.knots, (knot) => standardised(knot, center, scale)), means);
  return { line: axis.knots.length > 1 ? [line] : [], curve: axis.knots.length > 2 ? waves(axis, means) : [], gap };
}

function stepPrior(step: EncodedStep, steps: readonly RecipeStep[], fixed: number | undefined): StepPrior {
  const groupOf = (kind: keyof typeof START, count: number, key = `${kind} ${step.name}`): PenaltyGroup => (
    { key, kind, count, start: fixed ?? START[kind], isFixed: fixed !== undefined || kind === "words" }
  );
  const width = step.means.length;
  if (step.form === "bag") return { groups: [groupOf("words", width)] };
  if (step.form !== "grid") {
    return { groups: [groupOf("line", step.form === "numbers" && step.scale === 0 ? 0 : width, "plain")] };
  }
  if (step.axes.length === 1 && "kept" in step.axes[0] && width > MOST_SHAPED_LABELS) {
    return { groups: [groupOf("labels", width)] };
  }
  const byKind = Object.entries(shapesOf(step, steps));
  return {
    shapes: Float64Array.from(byKind.flatMap(([, shapes]) => shapes.flat())),
    groups: byKind.map(([kind, { length }]) => groupOf(kind as keyof typeof START, length)),
  };
}

/** With `fixed`, that is every penalty. */
export function additivePrior(encoding: Encoding, fixed?: number): Prior {
  return new Prior(encoding, encoding.steps.map((step) => stepPrior(step, encoding.recipe.steps, fixed)));
}
