import type { Codes } from "../../data/columns.ts";
import { rowOf, sum } from "../../math/vectors.ts";
import { Workspace } from "../../math/workspace.ts";
import { tick } from "../../support/progress.ts";
import { type CodeInput, CodeTables, joinCodes, type Joint } from "../scoring/joint_codes.ts";
import { type NumberInput, Panels } from "../scoring/panels.ts";

/** The products of the numbers with each other. Their sums for each code are added to `byCode`. */
function numberProducts(
  numbers: readonly NumberInput[],
  joints: readonly Joint[],
  rows: number,
  weights: Float64Array | undefined,
  byCode: Float64Array,
): Float64Array {
  return Workspace.borrow((space) => {
    const { kernels } = space, count = numbers.length;
    // Without weights the last column is still needed, because the kernel for codes reads columns in pairs.
    const columns = [...numbers, { column: weights ?? numbers[0].column }];
    const panels = new Panels(space, columns, joints.map(({ column }) => column), rows), { stride, codeSize } = panels;
    const tables = new CodeTables(space, joints, count);
    const square = space.reserve(count * count * 8), scaled = weights && panels.reserve(tables.lanes);
    panels.forEach(({ numbers: x, codes, rows, padded }) => {
      if (scaled) kernels.scaleBy(scaled, x, count, x + count * stride, padded, stride);
      kernels.addProducts(square, scaled ?? x, count, x, count, padded, stride, true);
      if (joints.length) {
        kernels.addByCode(scaled ?? x, tables.lanes, codes, tables.address, joints.length, rows, stride, codeSize);
      }
    });
    tables.drainInto(byCode);
    return space.doubles(square, count * count).slice();
  });
}

function countPairs(pairs: Float64Array, width: number, a: Codes, b: Codes, weights?: Float64Array): void {
  if (weights) { for (let i = 0; i < a.length; i++) pairs[a[i] * width + b[i]] += weights[i]; }
  else for (let i = 0; i < a.length; i++) pairs[a[i] * width + b[i]]++;
}

/** Adds the weight of each pair of combinations to each pair of their members, and leaves `pairs` zero. */
function spreadPairs(matrix: Float64Array, size: number, pairs: Float64Array, a: Joint, b: Joint): void {
  for (let i = 0, at = 0; i < a.count; i++) {
    for (let j = 0; j < b.count; j++, pairs[at++] = 0) {
      for (let m = 0; m < a.members && pairs[at] !== 0; m++) {
        const line = a.places[i * a.members + m] * size;
        for (let n = 0; n < b.members; n++) matrix[line + b.places[j * b.members + n]] += pairs[at];
      }
    }
  }
}

/** Z' W Z, where Z is the numbers, of which there is at least one, and then the codes' columns, which are counted. */
export function crossProducts(
  numbers: readonly NumberInput[],
  codes: readonly CodeInput[],
  rows: number,
  weights?: Float64Array,
): Float64Array {
  const count = numbers.length, labels = sum(codes.map((input) => input.count)), size = count + labels;
  const joints = joinCodes(codes, Math.sqrt(rows / 3)), byCode = new Float64Array(labels * count);
  const square = numberProducts(numbers, joints, rows, weights, byCode), matrix = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    matrix.set(i < count ? rowOf(square, i, count) : rowOf(byCode, i - count, count), i * size);
  }
  const ofCodes = matrix.subarray(count * size + count),
    pairs = new Float64Array(Math.max(0, ...joints.map((joint) => joint.count)) ** 2);
  joints.forEach((a, index) => {
    for (const b of joints.slice(0, index + 1)) {
      countPairs(pairs, b.count, a.column, b.column, weights);
      spreadPairs(ofCodes, size, pairs, a, b);
    }
    tick();
  });
  for (let i = 0; i < size; i++) for (let j = 0; j < i; j++) matrix[j * size + i] = matrix[i * size + j];
  return matrix;
}
