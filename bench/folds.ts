import { range } from "../lib/math/vectors.ts";

/** By a hash of the row's number, since `row % 3` falls in step with files that list every combination in order. */
export function threeFolds(rows: number): number[] {
  return range(rows).map((row) => Math.floor((Math.imul(row, 2654435761) >>> 0) * 3 / 2 ** 32));
}
