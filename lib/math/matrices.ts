// Matrices are Float64Arrays, row after row.
import type { Reporter } from "../core/reporter.ts";
import type { Address } from "./kernels/kernels.ts";
import { Workspace } from "./kernels/workspace.ts";
import { addScaled, rowOf, sum, transposed } from "./vectors.ts";

/** How many rows a kernel is given between two reports of progress. */
const ROWS_AT_ONCE = 64;

/** Rounds up to the multiple of 8 that the kernels work in. */
export function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

/** Copies a matrix into the kernels' memory, with zeros after each row. */
function putPadded(space: Workspace, matrix: Float64Array, width: number): Address {
  const rows = matrix.length / width;
  const pitch = padded(width);
  const address = space.reserve(rows * pitch * 8);
  const cells = space.doubles(address, rows * pitch);
  for (let i = 0; i < rows; i++) cells.set(rowOf(matrix, i, width), i * pitch);
  return address;
}

/** A B' for matrices with `width` columns: the dot product of each row of `a` with each row of `b`. */
export function rowProducts(a: Float64Array, b: Float64Array, width: number, reporter?: Reporter): Float64Array {
  if (width === 0) return new Float64Array(0);
  return Workspace.borrow((space) => {
    const aRows = a.length / width;
    const bRows = b.length / width;
    const stride = 8 * padded(width);
    const left = putPadded(space, a, width);
    const right = putPadded(space, b, width);
    const out = space.reserve(aRows * bRows * 8);
    for (let i = 0; i < aRows; i += ROWS_AT_ONCE) {
      const count = Math.min(ROWS_AT_ONCE, aRows - i);
      space.kernels.addProducts(
        out + i * bRows * 8,
        left + i * stride,
        count,
        right,
        bRows,
        padded(width),
        stride,
        false,
      );
      reporter?.progress();
    }
    return space.doubles(out, aRows * bRows).slice();
  });
}

/** The rows and columns `keep` of a square matrix. */
export function submatrix(matrix: Float64Array, size: number, keep: readonly number[]): Float64Array {
  const result = new Float64Array(keep.length ** 2);
  for (let i = 0, at = 0; i < keep.length; i++) {
    for (let j = 0; j < keep.length; j++) result[at++] = matrix[keep[i] * size + keep[j]];
  }
  return result;
}

/** Adds `amount` to the diagonal of a square matrix, in place. */
export function addToDiagonal(matrix: Float64Array, amount: number): Float64Array {
  const size = Math.sqrt(matrix.length);
  for (let i = 0; i < size; i++) matrix[i * size + i] += amount;
  return matrix;
}

/** matrix += factor * v v', in place. */
export function addOuterProduct(matrix: Float64Array, factor: number, v: Float64Array): void {
  for (let i = 0; i < v.length; i++) addScaled(rowOf(matrix, i, v.length), factor * v[i], v);
}

/** All zeros but for a 1 at `index`. */
export function unitVector(size: number, index: number): Float64Array {
  return new Float64Array(size).fill(1, index, index + 1);
}

/** A block on the diagonal of a matrix, with `rows` rows. Without cells, it is the identity. */
export interface DiagonalBlock {
  readonly cells?: Float64Array;
  readonly rows: number;
}

/** S M S' for a symmetric M, of which only the lower triangle is read, and an S that has these blocks on its diagonal. */
export function sandwiched(matrix: Float64Array, blocks: readonly DiagonalBlock[]): Float64Array {
  const size = Math.sqrt(matrix.length);
  const height = sum(blocks.map(({ rows }) => rows));
  const pitch = padded(Math.max(size, height));
  return Workspace.borrow((space) => {
    const [input, output] = [0, 1].map(() => space.reserve(8 * pitch * pitch));
    const factors = blocks.map(({ cells, rows }) => cells && space.put(transposed(cells, cells.length / rows)));
    const from = space.doubles(input, pitch * pitch);
    const to = space.doubles(output, pitch * pitch);
    const multiplyByBlocks = (length: number): void => {
      let row = 0;
      let column = 0;
      blocks.forEach(({ cells, rows }, b) => {
        const width = cells ? cells.length / rows : rows;
        if (cells) {
          space.kernels.multiply(
            output + 8 * pitch * row,
            rows,
            input + 8 * pitch * column,
            width,
            factors[b]!,
            padded(length),
            8 * pitch,
          );
        } else to.set(from.subarray(pitch * column, pitch * (column + width)), pitch * row);
        row += rows;
        column += width;
      });
    };
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) from[i * pitch + j] = from[j * pitch + i] = matrix[i * size + j];
    }
    multiplyByBlocks(size);
    for (let i = 0; i < height; i++) {
      for (let j = 0; j < size; j++) from[j * pitch + i] = to[i * pitch + j];
    }
    to.fill(0);
    multiplyByBlocks(height);
    const result = new Float64Array(height * height);
    for (let i = 0; i < height; i++) result.set(to.subarray(i * pitch, i * pitch + height), i * height);
    return result;
  });
}
