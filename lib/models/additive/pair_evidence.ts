// How much evidence there is for a pair, without fitting it: Rao's score test, as a Bayes factor.
//
// For one basis function f of the pair, at a coefficient of 0, the log-likelihood has
//
//   gradient      g = the sum over rows of (y - p) f
//   information   h = the sum over rows of f^2 times the variance of y - p
//
// If the coefficient has a normal prior of variance 1 / penalty, and the log-likelihood is taken to be quadratic, then
//
//   ln(Bayes factor) = (g^2 / (h + penalty) - ln(1 + h / penalty)) / 2
//
// The whole test of a pair is:
//
//   1. take as its basis functions the products of the two features' cosines, less what either feature could do alone;
//   2. find g and h of each, where a row's variance is the mean of p (1 - p) and (y - p)^2 (lib/passes/grid_sums.ts);
//   3. multiply every h by min(1, 2.2 × the median over all candidates of (the sum of g^2) / (the sum of h));
//   4. sum ln(Bayes factor) over the basis functions and the outputs, as if they were independent;
//   5. keep the best such sum of four penalties.
import { addScaled, dot, rowOf, sum, transposed } from "../../math/vectors.ts";
import { type GridStep, nodeCount } from "../../recipe/steps/grid.ts";
import { axisShares, cosineBasis } from "./basis.ts";

// The constants were chosen by trial. The log-losses below are on the UCI files of docs/performance.md.

/** Of a number, only the slowest cosines are tested, which saves a quarter of the whole fit's time. */
const TESTED_COSINES = 3;
/**
 * Backfitting takes out each feature's own effect in turn, here by centring the grid's rows and then its columns. Without
 * it the mean log-loss rises by 0.001, and with one sweep that of phoneme rises by 0.003.
 */
const BACKFITTING_SWEEPS = 2;
/** It shrinks the mean of a strip that has hardly any rows, and keeps an empty one from dividing by 0. */
const BACKFITTING_PENALTY = 0.1;
/** The pair's penalty is not known yet, so the best of these counts. With 4 alone, the mean log-loss rises by 0.0003. */
const PENALTIES = [0.25, 1, 4, 16];
/**
 * 1 / 0.455, the mean of chi-square with 1 degree of freedom over its median. A sum of many has a median nearer its mean,
 * so this errs towards leaving h as it is. With 1 here, 9 of 60 simulated tables that had no interaction got a pair.
 */
const MEDIAN_TO_MEAN = 2.2;
/** A median of fewer candidates than this is too unsure, and lets noise through. */
const LEAST_FOR_MEDIAN = 10;

/** For each output and basis function of one pair. */
interface ScoreStatistics {
  /** g^2 */
  readonly squaredGradients: number[];
  /** h */
  readonly informations: number[];
}

/** `count` strips of a grid's cells: its rows, or its columns. Strips start `start` apart, and their cells are `step` apart. */
interface Strips {
  readonly count: number;
  readonly start: number;
  readonly step: number;
}

/** Takes from each strip of `values` its weighted mean, in place. */
function centreStrips(values: Float64Array, weights: Float64Array, { count, start, step }: Strips): void {
  const length = values.length / count;
  for (let strip = 0; strip < count; strip++) {
    const first = strip * start;
    const end = first + length * step;
    let total = 0;
    let weight = 0;
    for (let at = first; at < end; at += step) {
      total += weights[at] * values[at];
      weight += weights[at];
    }
    const mean = total / (weight + BACKFITTING_PENALTY);
    for (let at = first; at < end; at += step) values[at] -= mean;
  }
}

/** Sets `values` to first × second, less what a function of each feature alone could do. The model has those already. */
function pureInteraction(values: Float64Array, first: number[], second: number[], weights: Float64Array): void {
  const height = first.length;
  const width = second.length;
  for (let a = 0; a < height; a++) {
    for (let b = 0; b < width; b++) values[a * width + b] = first[a] * second[b];
  }
  for (let sweep = 0; sweep < BACKFITTING_SWEEPS; sweep++) {
    centreStrips(values, weights, { count: height, start: width, step: 1 });
    centreStrips(values, weights, { count: width, start: 1, step: width });
  }
}

/** `sums` has, for each of the grid's nodes, each output's sum of y - p and then each output's variance of that sum. */
function scoreStatistics(grid: GridStep, sums: Float64Array, outputs: number): ScoreStatistics {
  const nodes = nodeCount(grid.axes[0]) * nodeCount(grid.axes[1]);
  const byOutput = transposed(sums, 2 * outputs);
  const residualsOf = (k: number): Float64Array => rowOf(byOutput, k, nodes);
  const variancesOf = (k: number): Float64Array => rowOf(byOutput, outputs + k, nodes);

  const nodeWeights = new Float64Array(nodes);
  for (let k = 0; k < outputs; k++) addScaled(nodeWeights, 1, variancesOf(k));
  const [firsts, seconds] = grid.axes.map((axis, a) => {
    const cosines = cosineBasis(axis, axisShares({ ...grid, means: nodeWeights }, a));
    return "knots" in axis ? cosines.slice(0, TESTED_COSINES) : cosines;
  });

  const statistics: ScoreStatistics = { squaredGradients: [], informations: [] };
  const f = new Float64Array(nodes);
  for (let k = 0; k < outputs; k++) {
    const residuals = residualsOf(k);
    const variances = variancesOf(k);
    for (const first of firsts) {
      for (const second of seconds) {
        pureInteraction(f, first, second, variances);
        let information = 0;
        for (let node = 0; node < nodes; node++) information += variances[node] * f[node] ** 2;
        statistics.squaredGradients.push(dot(f, residuals) ** 2);
        statistics.informations.push(information);
      }
    }
  }
  return statistics;
}

/**
 * Where a pair has no effect, the mean of g^2 is h. But the other features can mimic part of f, and the model has fitted
 * that part already, so the true information is less than h. Most candidates have no effect, so their median shows by
 * what factor. (Geneticists correct many tests so: Devlin and Roeder, "Genomic control for association studies", 1999.)
 * Without this, the log-loss of segment rises by 0.012.
 */
function informationScale(all: readonly ScoreStatistics[]): number {
  if (all.length < LEAST_FOR_MEDIAN) return 1;
  const ratios = all.map(({ squaredGradients, informations }) => sum(squaredGradients) / sum(informations) || 0);
  const median = ratios.sort((a, b) => a - b)[all.length >> 1];
  return Math.min(1, MEDIAN_TO_MEAN * median);
}

function logBayesFactor({ squaredGradients, informations }: ScoreStatistics, scale: number, penalty: number): number {
  const terms = squaredGradients.map((square, i) => {
    const h = scale * informations[i];
    return square / (h + penalty) - Math.log1p(h / penalty);
  });
  return sum(terms) / 2;
}

/** Each candidate's ln(Bayes factor), from the sums of a NODE_RESIDUALS pass. */
export function pairEvidence(
  candidates: readonly GridStep[],
  sums: readonly Float64Array[],
  outputs: number,
): number[] {
  const statistics = candidates.map((grid, i) => scoreStatistics(grid, sums[i], outputs));
  const scale = informationScale(statistics);
  // A row's residuals sum to 0 over the classes, so only K - 1 of K outputs say anything new.
  const independentShare = outputs === 1 ? 1 : (outputs - 1) / outputs;
  return statistics.map((own) =>
    independentShare * Math.max(...PENALTIES.map((penalty) => logBayesFactor(own, scale, penalty)))
  );
}
