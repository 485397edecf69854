// Fitting whole points. They minimise logistic regression's objective, where a row's log-odds are
//
//   intercept + slope × its total of points
//
// Rounding the scores is only the start. From there, the best change of one point is made for as long as any helps, each
// judged with the intercept and the slope fitted again. That is done for several scales, and the best card is kept.
//
// Source of the problem: Ustun and Rudin, "Learning optimized risk scores", Journal of Machine Learning Research 20 (2019).
import { checkStop } from "../../core/stop.ts";
import { weighCodes } from "../../data/columns.ts";
import { addScaled, dot, extent, largestSize, range, rowOf, sum } from "../../math/vectors.ts";
import { asShares } from "../../recipe/histogram.ts";
import { nodeCount } from "../../recipe/steps/grid.ts";
import type { CardRows, GroupedFeature } from "./ranges.ts";
import { RIDGE } from "./segments.ts";

export const MOST_POINTS = 9;
/** How many points the widest feature's scores are spread over at the start. Above the most, its rarest groups are cut short. */
const SCALES = [2, 3, 5, 7, 9, 12, 16];
/** A card with larger numbers must lower the loss by this much, or by a tenth of all that a card gains. */
const LEAST_GAIN_OF_SCALE = 1;
/** A card with any points must lower it by this much. */
const LEAST_GAIN_OF_CARD = 0.05;
const LEAST_GAIN = 1e-3;
const MOST_NEWTON_STEPS = 30;

/** The straight line from the total to the log-odds, and the objective there. */
export interface Line {
  readonly intercept: number;
  readonly slope: number;
  readonly loss: number;
}

export interface WholePoints extends Line {
  /** For each feature, those of each group. The least is 0. */
  readonly points: readonly (readonly number[])[];
}

/** For each total, the weight of its rows and then that times their targets. Place 0 is for a total of -1. */
type TotalCounts = Float64Array;

/** By Newton's method. `squares` is the sum of the squared points, measured from their means, which the ridge is on. */
function fitLine(counts: TotalCounts, squares: number, start: Omit<Line, "loss">): Line {
  let { intercept, slope } = start;
  let best = { intercept, slope, loss: Infinity };
  for (let step = 0; step < MOST_NEWTON_STEPS; step++) {
    let loss = RIDGE * squares * slope ** 2 / 2;
    // The gradient (g0, g1) and the Hessian (h00, h01, h11), by the intercept and the slope.
    let [g0, g1, h00, h01, h11] = [0, RIDGE * squares * slope, 1e-12, 0, RIDGE * squares + 1e-9];
    for (let at = 0, total = -1; at < counts.length; at += 2, total++) {
      const weight = counts[at];
      if (weight <= 0) continue;
      const z = intercept + slope * total;
      const small = Math.exp(-Math.abs(z));
      const p = (z > 0 ? 1 : small) / (1 + small);
      const residual = weight * p - counts[at + 1];
      const curvature = weight * p * (1 - p);
      loss += weight * (Math.max(z, 0) + Math.log1p(small)) - counts[at + 1] * z;
      g0 += residual;
      g1 += residual * total;
      h00 += curvature;
      h01 += curvature * total;
      h11 += curvature * total ** 2;
    }
    if (!(loss <= best.loss)) { // It went too far, so it goes half of the way back.
      [intercept, slope] = [(intercept + best.intercept) / 2, (slope + best.slope) / 2];
      continue;
    }
    best = { intercept, slope, loss };
    const slopeMove = (h00 * g1 - h01 * g0) / (h00 * h11 - h01 ** 2);
    const interceptMove = (g0 - h01 * slopeMove) / h00;
    if (!(g0 * interceptMove + g1 * slopeMove > LEAST_GAIN ** 2)) break;
    intercept -= interceptMove;
    slope -= slopeMove;
  }
  return best;
}

/** One feature in the search. */
class Item {
  readonly feature: GroupedFeature;
  readonly groupOfRow: Uint8Array;
  readonly #shares: Float64Array;
  /** The sets of groups that may gain or lose a point together: each alone, and all from some range on. */
  readonly movable: readonly number[][];

  constructor(feature: GroupedFeature, weights: Float64Array) {
    const { groups, binOfRow } = feature;
    const groupOfBin = new Uint8Array(nodeCount(feature.axis));
    groups.forEach((bins, g) => bins.forEach((bin) => groupOfBin[bin] = g));
    this.feature = feature;
    this.groupOfRow = binOfRow.map((bin) => groupOfBin[bin]);
    this.#shares = asShares(weighCodes(this.groupOfRow, groups.length - 1, weights));
    const ranges = range(groups.length - 1);
    const sets = [
      ...groups.map((_, g) => [g]),
      ...ranges.slice(1, -1).flatMap((g) => [ranges.slice(g), ranges.slice(0, g + 1)]),
    ];
    this.movable = sets.filter((set) => this.#shares[set[0]] > 0);
  }

  squares(points: readonly number[]): number {
    const mean = dot(points, this.#shares);
    return sum(points.map((own, g) => this.#shares[g] > 0 ? (own - mean) ** 2 : 0));
  }

  /** The same points from 0 up. A group without rows gets those that are nearest to the mean. */
  tidied(points: readonly number[]): number[] {
    const mean = dot(points, this.#shares);
    const used = points.filter((_, g) => this.#shares[g] > 0);
    const nearest = used.toSorted((a, b) => Math.abs(a - mean) - Math.abs(b - mean))[0];
    return points.map((own, g) => (this.#shares[g] > 0 ? own : nearest) - Math.min(...used));
  }

  allows(points: readonly number[]): boolean {
    const isInOrder = points.slice(1, -1).every((own, g) => this.feature.direction * (own - points[g]) >= 0);
    return isInOrder && Math.max(...points) <= MOST_POINTS;
  }

  rounded(pointsPerScore: number): number[] {
    const exact = Array.from(this.feature.scores, (score) => score * pointsPerScore);
    // The span of the points is laid where most of the rows are.
    const [low, high] = extent(exact);
    const first = Math.max(low, Math.min(high - MOST_POINTS, -MOST_POINTS / 2));
    return this.tidied(exact.map((own) => Math.max(0, Math.min(MOST_POINTS, Math.round(own - first)))));
  }
}

/** The counts of all rows, and for each feature those of each of its groups. */
function countTotals(
  items: readonly Item[],
  points: WholePoints["points"],
  { targets, weights }: CardRows,
): { all: TotalCounts; byGroup: TotalCounts[] } {
  const size = 2 * (MOST_POINTS * items.length + 3);
  const places = new Uint16Array(weights.length).fill(2);
  items.forEach(({ groupOfRow }, f) => {
    const own = points[f];
    for (let row = 0; row < places.length; row++) places[row] += 2 * own[groupOfRow[row]];
  });
  const countBy = (groupOfRow: Uint8Array, groups: number): TotalCounts => {
    const counts = new Float64Array(size * groups);
    for (let row = 0; row < places.length; row++) {
      const at = groupOfRow[row] * size + places[row];
      counts[at] += weights[row];
      counts[at + 1] += weights[row] * targets[row];
    }
    return counts;
  };
  return {
    all: countBy(new Uint8Array(places.length), 1),
    byGroup: items.map(({ groupOfRow }, f) => countBy(groupOfRow, points[f].length)),
  };
}

/** The counts after some groups' rows have moved by `change` points. */
function shifted(all: TotalCounts, byGroup: TotalCounts, groups: readonly number[], change: number): TotalCounts {
  const counts = all.slice();
  for (const g of groups) {
    const own = rowOf(byGroup, g, all.length).subarray(2, -2);
    addScaled(counts.subarray(2, -2), -1, own);
    addScaled(counts.subarray(2 + 2 * change, counts.length - 2 + 2 * change), 1, own);
  }
  return counts;
}

/** Makes the best change of one point, again and again, until none helps. */
function improved(items: readonly Item[], start: WholePoints["points"], rows: CardRows): WholePoints {
  const share = dot(rows.weights, rows.targets) / sum(rows.weights);
  const level = { intercept: Math.log(share / (1 - share)), slope: 0 };
  let points = start;
  while (true) {
    checkStop();
    const { all, byGroup } = countTotals(items, points, rows);
    const squares = items.map((item, f) => item.squares(points[f]));
    const line = fitLine(all, sum(squares), level);
    let best = { points, loss: line.loss - LEAST_GAIN };
    items.forEach((item, f) => {
      for (const groups of item.movable) {
        for (const change of [1, -1]) {
          const own = item.tidied(points[f].map((value, g) => groups.includes(g) ? value + change : value));
          if (!item.allows(own)) continue;
          const tried = fitLine(
            shifted(all, byGroup[f], groups, change),
            sum(squares.with(f, item.squares(own))),
            line,
          );
          if (tried.loss < best.loss && tried.slope > 0) best = { points: points.with(f, own), loss: tried.loss };
        }
      }
    });
    if (best.points === points) return { ...line, points };
    points = best.points;
  }
}

export function fitWholePoints(features: readonly GroupedFeature[], rows: CardRows): WholePoints {
  const items = features.map((feature) => new Item(feature, rows.weights));
  const widest = largestSize(features.map(({ scores }) => Math.max(...scores) - Math.min(...scores)));
  const cards = SCALES.map((scale) =>
    improved(items, items.map((item) => item.rounded(widest > 0 ? scale / widest : 0)), rows)
  );
  const least = Math.min(...cards.map(({ loss }) => loss));
  const empty = improved([], [], rows);
  if (empty.loss < least + LEAST_GAIN_OF_CARD) {
    return {
      ...empty,
      points: features.map(({ groups }) => groups.map(() => 0)),
    };
  }
  return cards.find(({ loss }) => loss <= least + Math.min(LEAST_GAIN_OF_SCALE, (empty.loss - least) / 10))!;
}
