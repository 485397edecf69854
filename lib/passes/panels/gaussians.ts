// A quadratic score by the kernels. lib/predict/quadratic.ts has the same sums plainly.
import type { Reporter } from "../../core/reporter.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import type { Workspace } from "../../math/kernels/workspace.ts";
import { padded } from "../../math/matrices.ts";
import type { ClassGaussian, Quadratic } from "../../predict/quadratic.ts";
import type { Batch } from "../../recipe/batch.ts";
import type { Encoding } from "../../recipe/encoding.ts";

const TILE_ROWS = 8;

interface LoadedGaussian extends Pick<ClassGaussian, "peak" | "ridge"> {
  readonly address: Address;
  readonly lengths: Address;
  readonly pairs: number;
}

function loadGaussian(space: Workspace, { mean, units, factor, peak, ridge }: ClassGaussian): LoadedGaussian {
  const size = mean.length;
  const rows = size === 0 ? 0 : factor.length / size;
  const pairs = Math.ceil(rows / 2);
  const address = space.reserve(8 * size * (2 + 2 * pairs));
  const cells = space.doubles(address, size * (2 + 2 * pairs));
  cells.set(mean);
  cells.set(units, size);
  cells.set(factor, 2 * size);
  // A factor is mostly a triangle, whose zeros are half of the work.
  const lengths = new Uint32Array(pairs);
  for (let row = 0; row < rows; row++) {
    let length = size;
    while (length > 0 && factor[row * size + length - 1] === 0) length--;
    lengths[row >> 1] = Math.max(lengths[row >> 1], length);
  }
  return { address, lengths: space.put(lengths), pairs, peak, ridge };
}

/** A function that gives a block's scores, one class after another. */
export function gaussianScorer(
  space: Workspace,
  score: Quadratic,
  encoding: Encoding,
  reporter: Reporter,
): (block: Batch) => Float64Array {
  const { columns } = score;
  const size = columns.length;
  const gaussians = score.gaussians.map((gaussian) => gaussian && loadGaussian(space, gaussian));
  const spare = space.reserve(8 * TILE_ROWS * size);
  let room = { rows: 0, tiles: 0, distances: 0, scores: new Float64Array(0) };
  return (block) => {
    const { rows } = block;
    const height = padded(rows);
    if (rows > room.rows) {
      const scores = new Float64Array(gaussians.length * rows);
      room = { rows, tiles: space.reserve(8 * height * size), distances: space.reserve(8 * height), scores };
    }
    const cells = encoding.expand(block);
    const tiles = space.doubles(room.tiles, height * size);
    for (let row = 0; row < rows; row++) {
      const first = (row - row % TILE_ROWS) * size + row % TILE_ROWS;
      for (let j = 0; j < size; j++) tiles[first + j * TILE_ROWS] = cells[row * encoding.width + columns[j]];
    }
    const distances = space.doubles(room.distances, rows);
    const scores = room.scores.subarray(0, gaussians.length * rows);
    gaussians.forEach((gaussian, k) => {
      if (!gaussian) return;
      const { address, ridge, lengths, pairs, peak } = gaussian;
      space.kernels.squaredDistances(
        room.distances,
        room.tiles,
        height / TILE_ROWS,
        size,
        address,
        ridge,
        lengths,
        pairs,
        spare,
      );
      for (let row = 0; row < rows; row++) scores[k * rows + row] = peak - distances[row] / 2;
    });
    reporter.progress();
    return scores;
  };
}
