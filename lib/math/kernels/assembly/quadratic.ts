// Squared distances from a Gaussian's mean. A tile is 8 rows: their 8 cells of each column, one column after another.
import { addProduct } from "./dense.ts";

const TILE_BYTES: usize = 64;

function addSquare(at: usize, factor: v128, a: v128): void {
  v128.store(at, addProduct(v128.load(at), factor, f64x2.mul(a, a)));
}

/** d = (x - mean) * unit for one tile, and out = ridge * |d|^2. */
function findOffsets(out: usize, d: usize, tile: usize, size: usize, means: usize, units: usize, ridge: f64): void {
  for (let r: usize = 0; r < TILE_BYTES; r += 16) {
    let squares = f64x2.splat(0);
    for (let j: usize = 0; j < size; j++) {
      const x = v128.load(tile + j * TILE_BYTES + r);
      const offset = f64x2.mul(f64x2.sub(x, v128.load64_splat(means + 8 * j)), v128.load64_splat(units + 8 * j));
      v128.store(d + j * TILE_BYTES + r, offset);
      squares = addProduct(squares, offset, offset);
    }
    v128.store(out + r, ridge > 0 ? f64x2.mul(squares, f64x2.splat(ridge)) : f64x2.splat(0));
  }
}

/** out += sign * ((b . d)^2 + (c . d)^2) for one tile, where only the first `length` cells of b and c are not 0. */
function addTwoSquares(out: usize, d: usize, b: usize, c: usize, length: usize, sign: v128): void {
  let b0 = f64x2.splat(0), b1 = b0, b2 = b0, b3 = b0;
  let c0 = b0, c1 = b0, c2 = b0, c3 = b0;
  for (const end = b + 8 * length; b < end; b += 8, c += 8, d += TILE_BYTES) {
    const u = v128.load64_splat(b);
    const v = v128.load64_splat(c);
    let cell = v128.load(d);
    b0 = addProduct(b0, cell, u), c0 = addProduct(c0, cell, v);
    cell = v128.load(d, 16);
    b1 = addProduct(b1, cell, u), c1 = addProduct(c1, cell, v);
    cell = v128.load(d, 32);
    b2 = addProduct(b2, cell, u), c2 = addProduct(c2, cell, v);
    cell = v128.load(d, 48);
    b3 = addProduct(b3, cell, u), c3 = addProduct(c3, cell, v);
  }
  addSquare(out, sign, b0), addSquare(out + 16, sign, b1), addSquare(out + 32, sign, b2), addSquare(out + 48, sign, b3);
  addSquare(out, sign, c0), addSquare(out + 16, sign, c1), addSquare(out + 32, sign, c2), addSquare(out + 48, sign, c3);
}

/**
 * out[row] = |B d|^2 or, with a ridge, ridge * |d|^2 - |B d|^2. `gaussian` has `size` means, as many units, and then B
 * in `pairs` pairs of rows. `lengths` says where each pair's zeros begin, and `spare` is room for a tile.
 */
export function squaredDistances(
  out: usize,
  tiles: usize,
  tileCount: usize,
  size: usize,
  gaussian: usize,
  ridge: f64,
  lengths: usize,
  pairs: usize,
  spare: usize,
): void {
  const rowBytes = 8 * size;
  const sign = f64x2.splat(ridge > 0 ? -1 : 1);
  for (let tile: usize = 0; tile < tileCount; tile++, out += TILE_BYTES, tiles += size * TILE_BYTES) {
    inline.always(findOffsets(out, spare, tiles, size, gaussian, gaussian + rowBytes, ridge));
    for (let pair: usize = 0; pair < pairs; pair++) {
      const b = gaussian + 2 * (pair + 1) * rowBytes;
      inline.always(addTwoSquares(out, spare, b, b + rowBytes, load<usize>(lengths + 4 * pair), sign));
    }
  }
}
