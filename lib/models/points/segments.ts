// Joining a feature's many narrow bins into the few ranges that fit best, by dynamic programming.
//
// By Newton's approximation, rows whose pulls sum to Z and whose curvatures sum to H are best given the score Z / (H + 1),
// which lowers the loss by Z^2 / (2 (H + 1)). The 1 is a ridge penalty.
//
// Source: Fisher, "On grouping for maximum homogeneity", Journal of the American Statistical Association 53 (1958).
import { pick, sum } from "../../math/vectors.ts";
import type { Direction } from "../selection/monotone.ts";

export const RIDGE = 1;

/** Sums over the rows of each bin. */
export interface BinSums {
  /** Z: weight × (y - p), plus curvature × the score that the bin has now. */
  readonly pulls: Float64Array;
  /** H: weight × p (1 - p). */
  readonly curvatures: Float64Array;
  readonly weights: Float64Array;
}

export interface SegmentRules {
  readonly mostSegments: number;
  readonly leastWeight: number;
  /** What each segment must gain. */
  readonly charge: number;
  readonly direction: Direction;
}

/** A run of neighbouring bins, and the best way to cut those before it. */
interface Segment {
  readonly bins: readonly number[];
  readonly score: number;
  /** Of this segment and all those before it. */
  readonly gain: number;
  readonly count: number;
  readonly previous?: Segment;
}

export function scoreOf({ pulls, curvatures }: BinSums, bins: readonly number[]): number {
  return sum(pick(pulls, bins)) / (sum(pick(curvatures, bins)) + RIDGE);
}

function withMostGain(segments: readonly Segment[]): Segment | undefined {
  return segments.reduce<Segment | undefined>((best, own) => !best || own.gain > best.gain ? own : best, undefined);
}

/** The bins of each segment. `order` has the bins in the order in which they may be joined. */
export function bestSegments(sums: BinSums, order: readonly number[], rules: SegmentRules): (readonly number[])[] {
  const { mostSegments, leastWeight, charge, direction } = rules;
  /** For each place, the segments that end there: for each start, the best for each count of segments. */
  const endingAt: Segment[][] = [[]];
  for (let end = 1; end <= order.length; end++) {
    endingAt[end] = [];
    let [pull, curvature, weight] = [0, RIDGE, 0];
    for (let start = end - 1; start >= 0; start--) {
      pull += sums.pulls[order[start]];
      curvature += sums.curvatures[order[start]];
      weight += sums.weights[order[start]];
      if (weight < leastWeight && end - start < order.length) continue;
      const bins = order.slice(start, end);
      const score = pull / curvature;
      const gain = pull * score / 2 - charge;
      if (start === 0) endingAt[end].push({ bins, score, gain, count: 1 });
      const bestByCount: Segment[] = [];
      for (const previous of endingAt[start]) {
        const mayPrecede = previous.count < mostSegments && direction * (score - previous.score) >= 0;
        if (mayPrecede && !(bestByCount[previous.count]?.gain >= previous.gain)) bestByCount[previous.count] = previous;
      }
      bestByCount.forEach((previous) =>
        endingAt[end].push({ bins, score, gain: previous.gain + gain, count: previous.count + 1, previous })
      );
    }
  }
  const found: (readonly number[])[] = [];
  for (let segment = withMostGain(endingAt[order.length]); segment; segment = segment.previous) {
    found.unshift(segment.bins);
  }
  return found;
}
