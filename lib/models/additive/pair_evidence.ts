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
// A pair's is the sum of that over its basis functions and the outputs, as if they were independent.
import { addScaled, dot, rowOf, sum, transposed } from "../../math/vectors.ts";
import { type GridStep, lineCount } from "../../recipe/steps/grid.ts";
import { axisShares, cosineBasis } from "./basis.ts";

// "Measured" below is on 36 public tables. Each constant moves the log-loss of some of them by at least the amount given.

/** Of a number, only the slowest cosines are tested, which saves a quarter of the whole fit's time. */
const TESTED_COSINES = 3;
/** Backfitting takes the two features' own effects out. Measured: 0.03 for the first sweep, and 0.003 for the second. */
const BACKFITTING_SWEEPS = 2;
/** It shrinks the mean of a strip that has hardly any rows. Measured: 0.003. */
const BACKFITTING_PENALTY = 0.1;
/** The pair's penalty is not known yet, so the best of these counts. Measured: 0.015. */
const PENALTIES = [0.25, 1, 4, 16];
/** The median of g^2 / h is 0.455 where there is no effect and h is right, as for chi-square with 1 degree of freedom. */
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

/** `sums` has, for each of the grid's lines, each output's sum of y - p and then each output's variance of that sum. */
function scoreStatistics(grid: GridStep, sums: Float64Array, outputs: number): ScoreStatistics {
  const lines = lineCount(grid.axes[0]) * lineCount(grid.axes[1]);
  const byOutput = transposed(sums, 2 * outputs);
  const residualsOf = (k: number): Float64Array => rowOf(byOutput, k, lines);
  const variancesOf = (k: number): Float64Array => rowOf(byOutput, outputs + k, lines);

  const lineWeights = new Float64Array(lines);
  for (let k = 0; k < outputs; k++) addScaled(lineWeights, 1, variancesOf(k));
  const [firsts, seconds] = grid.axes.map((axis, a) => {
    const cosines = cosineBasis(axis, axisShares({ ...grid, means: lineWeights }, a));
    return "knots" in axis ? cosines.slice(0, TESTED_COSINES) : cosines;
  });

  const statistics: ScoreStatistics = { squaredGradients: [], informations: [] };
  const f = new Float64Array(lines);
  for (let k = 0; k < outputs; k++) {
    const residuals = residualsOf(k);
    const variances = variancesOf(k);
    for (const first of firsts) {
      for (const second of seconds) {
        pureInteraction(f, first, second, variances);
        let information = 0;
        for (let line = 0; line < lines; line++) information += variances[line] * f[line] ** 2;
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
 * what factor, as in genomic control. Measured: 0.012.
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

/** Each candidate's ln(Bayes factor), from the sums of a LINE_RESIDUALS pass. */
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
