import { addScaled, dot, greatest, rowOf, sum, transposed } from "../../math/vectors.ts";
import { LINE_RESIDUALS, type ModelQuestion } from "../../passes/lines.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { type GridAxis, type GridStep, lineCount, newGrid } from "../../recipe/steps/grid.ts";
import type { Totals } from "../../recipe/tally.ts";
import type { AxisChooser } from "./axes.ts";
import { axisShares, waves } from "./shapes.ts";

// Finding the pairs of features that act together, by a score test on what the model has left unexplained.

/** Candidates times rows times classes, and the cells of all their sums. Beyond these, only the strongest features are tried. */
const AFFORDABLE = { work: 2e8, cells: 4e6 };
/** The lines of a pair's grid, for that estimate. */
const USUAL_LINES = 50;
/** Of a number, only the slowest waves are tested. */
const TESTED_WAVES = 3;
/** A feature's own term is taken out in so many sweeps, and held back by this penalty. */
const OWN_TERMS = { sweeps: 2, penalty: 0.1 };
/** The share of their curvature that pairs' shapes keep, beside the other features: see `usualShare`. */
const SHARE = { least: 0.1, overMedian: 2.2, leastCandidates: 10 };
/** A pair's evidence is the best under any of these penalties. */
const PENALTIES = [0.25, 1, 4, 16, 64];
/**
 * The first pair must have this much evidence, beyond the odds against it of one to the number of candidates. Once the
 * rows are known to have pairs, another needs only to be likelier than not, and to matter. A strong pair that is still
 * lacking makes others seem to be there, so those far behind it wait for the next search.
 */
const LEAST_EVIDENCE = { first: 3, later: 1, perRow: 5e-4, ofBest: 0.2 };

/** Takes from a shape its weighted mean along each of `count` strips, whose cells are `step` apart and start `gap` apart. */
function removeMeans(shape: Float64Array, weights: Float64Array, count: number, gap: number, step: number): void {
  const length = shape.length / count;
  for (let strip = 0; strip < count; strip++) {
    const end = strip * gap + length * step;
    let total = 0;
    let weight = 0;
    for (let at = strip * gap; at < end; at += step) {
      total += weights[at] * shape[at];
      weight += weights[at];
    }
    const mean = total / (weight + OWN_TERMS.penalty);
    for (let at = strip * gap; at < end; at += step) shape[at] -= mean;
  }
}

/** For each output and shape of a pair: the square of the log-likelihood's gradient, and its curvature. */
interface Scores {
  readonly squares: number[];
  readonly curvatures: number[];
}

/** What the two features can do apart is first taken out of each shape. */
function scoresOf(grid: GridStep, sums: Float64Array, outputs: number): Scores {
  const lines = grid.means.length;
  const [height, width] = grid.axes.map(lineCount);
  const ofLines = transposed(sums, 2 * outputs);
  const pooled = new Float64Array(lines);
  for (let k = 0; k < outputs; k++) addScaled(pooled, 1, rowOf(ofLines, outputs + k, lines));
  const [downs, acrosses] = [0, 1].map((a) =>
    waves(grid.axes[a], axisShares({ ...grid, means: pooled }, a)).slice(
      0,
      "knots" in grid.axes[a] ? TESTED_WAVES : Infinity,
    )
  );
  const scores: Scores = { squares: [], curvatures: [] };
  const shape = new Float64Array(lines);
  for (let k = 0; k < outputs; k++) {
    const residuals = rowOf(ofLines, k, lines);
    const variances = rowOf(ofLines, outputs + k, lines);
    for (const down of downs) {
      for (const across of acrosses) {
        for (let a = 0; a < height; a++) {
          for (let b = 0; b < width; b++) shape[a * width + b] = down[a] * across[b];
        }
        for (let sweep = 0; sweep < OWN_TERMS.sweeps; sweep++) {
          removeMeans(shape, variances, height, width, 1);
          removeMeans(shape, variances, width, 1, width);
        }
        let curvature = 0;
        for (let line = 0; line < lines; line++) curvature += variances[line] * shape[line] ** 2;
        scores.squares.push(dot(shape, residuals) ** 2);
        scores.curvatures.push(curvature);
      }
    }
  }
  return scores;
}

/**
 * With no pair at work, a gradient's square is on average its curvature. It is less where the other features can mimic
 * a pair's shapes, and the middle candidate shows by how much.
 */
function usualShare(all: readonly Scores[]): number {
  if (all.length < SHARE.leastCandidates) return 1;
  const shares = all.map(({ squares, curvatures }) => sum(squares) / sum(curvatures) || 0).sort((a, b) => a - b);
  return Math.max(SHARE.least, Math.min(1, SHARE.overMedian * shares[all.length >> 1]));
}

/**
 * ln of how much likelier the rows are with a pair than without. For each shape, with gradient g and curvature h, that
 * is (g^2 / (h + penalty) - ln(1 + h / penalty)) / 2.
 */
function evidenceOf({ squares, curvatures }: Scores, share: number): number {
  const under = (penalty: number): number =>
    sum(
      squares.map((square, i) =>
        square / (share * curvatures[i] + penalty) - Math.log1p(share * curvatures[i] / penalty)
      ),
    ) / 2;
  return Math.max(...PENALTIES.map(under));
}

/** The best new pairs, at most `most` of them. One pass. */
export function* findPairs(
  model: ModelQuestion,
  chooser: AxisChooser,
  { rows, classWeights }: Totals,
  most: number,
): Fit<GridStep[]> {
  const { steps, grids = [] } = model.recipe;
  const outputs = model.outputs.classes.length;
  const mostCandidates = Math.min(AFFORDABLE.work / (rows * outputs), AFFORDABLE.cells / (2 * outputs * USUAL_LINES));
  const varies = (axis: GridAxis): boolean => ("knots" in axis ? axis.knots : axis.kept).length > 1;
  const axes = chooser.features.map((j) => chooser.coarse(j)).filter(varies)
    .slice(0, Math.max(4, Math.sqrt(2 * mostCandidates))).sort((a, b) => a.source - b.source);
  const isNew = (pair: GridStep): boolean =>
    !grids.some((grid) => grid.axes.length === 2 && grid.axes.every(({ source }, a) => source === pair.axes[a].source));
  const candidates = axes.flatMap((first, i) => axes.slice(i + 1).map((second) => newGrid(steps, [first, second])))
    .filter(isNew);
  if (candidates.length === 0) return [];
  const sums = yield* ask(LINE_RESIDUALS, { ...model, grids: candidates });
  const scores = candidates.map((grid, i) => scoresOf(grid, sums[i], outputs));
  const share = usualShare(scores);
  const freeShare = outputs === 1 ? 1 : (outputs - 1) / outputs;
  const evidences = scores.map((own) => freeShare * evidenceOf(own, share));
  const hasPairs = grids.some(({ axes }) => axes.length === 2) ||
    Math.max(...evidences) > LEAST_EVIDENCE.first + Math.log(candidates.length);
  if (!hasPairs) return [];
  const best = greatest(evidences, most);
  const least = Math.max(
    LEAST_EVIDENCE.later,
    LEAST_EVIDENCE.perRow * sum(classWeights),
    LEAST_EVIDENCE.ofBest * evidences[best[0]],
  );
  return best.filter((i) => evidences[i] > least).map((i) => candidates[i]);
}
