// Bases for terms that may only rise or only fall. Each function here is itself monotone, and its coefficient is kept from
// going below 0, so any sum of them is monotone too: in every row, whatever the other features are.
//
// A ramp is 0 up to one knot and 1 from the next on, so its coefficient is how much the curve rises between the two. A
// coefficient that is held at 0 leaves the curve level there.
//
// Source: Ramsay, "Monotone regression splines in action", Statistical Science 3 (1988), whose I-splines these are.
import { dot, indicesWhere, range, sum } from "../../math/vectors.ts";
import type { GridAxis, GridStep } from "../../recipe/steps/grid.ts";
import type { Direction } from "../selection/monotone.ts";

/** A ramp for each pair of neighbouring nodes, which is 1 on the side that `direction` favours. Other nodes get its mean. */
function ramps(axis: GridAxis, shares: Float64Array, direction: Direction): number[][] {
  const nodes = ("knots" in axis ? axis.knots : axis.kept).length;
  return range(Math.max(0, nodes - 1)).map((last) => {
    const values = range(nodes).map((node) => Number(node > last === direction > 0));
    const mean = dot(values, shares) / sum(shares.subarray(0, nodes)) || 0;
    return Array.from(shares, (_, node) => values[node] ?? mean);
  });
}

/** At this size, a ridge penalty on n ramps is about that on as many cosines. */
function rampSize(count: number): number {
  return count > 1 ? Math.PI / Math.sqrt(2 * (count + 1)) : Math.SQRT2;
}

function sizedAndCentred(values: readonly number[], size: number, shares: Float64Array): number[] {
  const mean = dot(values, shares);
  return values.map((value) => size * (value - mean));
}

export function rampBasis(axis: GridAxis, shares: Float64Array, direction: Direction): number[][] {
  const all = ramps(axis, shares, direction);
  return all.map((ramp) => sizedAndCentred(ramp, rampSize(all.length), shares));
}

/** For each node that has rows, a function that is 1 there. A node without rows gets the average. */
function indicators(shares: Float64Array): number[][] {
  return indicesWhere(shares.length, (node) => shares[node] > 0)
    .map((own) => Array.from(shares, (share, node) => share > 0 ? Number(node === own) : shares[own]));
}

function products(firsts: readonly number[][], seconds: readonly number[][]): number[][] {
  return firsts.flatMap((first) => seconds.map((second) => first.flatMap((a) => second.map((b) => a * b))));
}

/**
 * With one monotone feature, each of its ramps is multiplied by each node of the other. With two, each two ramps u and v
 * give u v, for when both are high, and -(1 - u)(1 - v), for when both are low.
 */
export function monotonePairBasis(
  grid: GridStep,
  shares: readonly Float64Array[],
  directions: readonly Direction[],
): number[][] {
  const { axes, means } = grid;
  if (directions.includes(0)) {
    const [firsts, seconds] = axes.map((axis, a) =>
      directions[a] ? rampBasis(axis, shares[a], directions[a]) : indicators(shares[a])
    );
    return products(firsts, seconds).map((values) => sizedAndCentred(values, 1, means));
  }
  const [firsts, seconds] = axes.map((axis, a) => ramps(axis, shares[a], directions[a]));
  const complements = (all: number[][]): number[][] => all.map((ramp) => ramp.map((value) => 1 - value));
  const size = rampSize(firsts.length) * rampSize(seconds.length);
  return [
    ...products(firsts, seconds).map((values) => sizedAndCentred(values, size, means)),
    ...products(complements(firsts), complements(seconds)).map((values) => sizedAndCentred(values, -size, means)),
  ];
}
