import type { Codes } from "../../data/columns.ts";
import { sum } from "../../math/vectors.ts";
import { Workspace } from "../../math/workspace.ts";
import { tick } from "../../support/progress.ts";
import { type NumberInput, Panels } from "../scoring/panels.ts";
import { CodeTables } from "../scoring/scorer.ts";

/** Codes below `count`, which stand for as many 0/1 columns. */
export interface CodeInput {
  column: Codes;
  count: number;
}

/** The products of the numbers with each other, and their sums for each code. */
function numberProducts(
  numbers: readonly NumberInput[],
  codes: readonly CodeInput[],
  rows: number,
  weights: Float64Array | undefined,
): { square: Float64Array; byCode: Float64Array[] } {
  return Workspace.borrow((space) => {
    const { kernels } = space, count = numbers.length;
    // Without weights the last column is still needed, because the kernel for codes reads columns in pairs.
    const columns = [...numbers, { column: weights ?? numbers[0].column }];
    const panels = new Panels(space, columns, codes.map(({ column }) => column), rows), { stride, codeSize } = panels;
    const tables = new CodeTables(space, codes.map((input) => input.count), count);
    const square = space.reserve(count * count * 8), scaled = weights && panels.reserve(tables.lanes);
    panels.forEach(({ numbers: x, codes: cells, rows, padded }) => {
      if (scaled) kernels.scaleBy(scaled, x, count, x + count * stride, padded, stride);
      kernels.addProducts(square, scaled ?? x, count, x, count, padded, stride, true);
      if (codes.length) {
        kernels.addByCode(scaled ?? x, tables.lanes, cells, tables.address, codes.length, rows, stride, codeSize);
      }
    });
    return { square: space.doubles(square, count * count).slice(), byCode: codes.map((_, i) => tables.take(i)) };
  });
}

function countPairs(
  matrix: Float64Array,
  corner: number,
  size: number,
  a: Codes,
  b: Codes,
  weights?: Float64Array,
): void {
  if (weights) { for (let i = 0; i < a.length; i++) matrix[corner + a[i] * size + b[i]] += weights[i]; }
  else for (let i = 0; i < a.length; i++) matrix[corner + a[i] * size + b[i]]++;
  tick();
}

/** Z' W Z, where Z is the numbers, of which there is at least one, and then the codes' columns, which are counted. */
export function crossProducts(
  numbers: readonly NumberInput[],
  codes: readonly CodeInput[],
  rows: number,
  weights?: Float64Array,
): Float64Array {
  const count = numbers.length, size = count + sum(codes.map((input) => input.count));
  const { square, byCode } = numberProducts(numbers, codes, rows, weights), matrix = new Float64Array(size * size);
  for (let i = 0; i < count; i++) matrix.set(square.subarray(i * count, i * count + i + 1), i * size);
  for (let a = 0, top = count; a < codes.length; top += codes[a++].count) {
    byCode[a].forEach((total, at) => matrix[(top + Math.floor(at / count)) * size + at % count] = total);
    for (let b = 0, left = count; b <= a; left += codes[b++].count) {
      countPairs(matrix, top * size + left, size, codes[a].column, codes[b].column, weights);
    }
  }
  for (let i = 0; i < size; i++) for (let j = 0; j < i; j++) matrix[j * size + i] = matrix[i * size + j];
  return matrix;
}
