// Z' W Z, where Z is some numeric columns and then the 0/1 columns of some codes, whose products are only counted.
import type { Reporter } from "../../core/reporter.ts";
import type { Codes } from "../../data/columns.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { largestSize, rowOf, sum } from "../../math/vectors.ts";
import type { Batch } from "../../recipe/batch.ts";
import { type CodeInput, CodeTables, joinCodes, type Joint } from "./joint_codes.ts";
import { type NumberInput, Panels } from "./panels.ts";

/** Every two joints have a table of their pairs, which is worth its making with this many rows for each cell. */
const ROWS_PER_PAIR = 3;

/** The products of the numbers with each other. Their sums for each code are added to `byCode`. */
function numberProducts(
  numbers: readonly NumberInput[],
  joints: readonly Joint[],
  { rows, weights }: Batch,
  byCode: Float64Array,
  reporter: Reporter,
): Float64Array {
  return Workspace.borrow((space) => {
    const { kernels } = space;
    const count = numbers.length;
    // Without weights the last column is still needed, because the kernel for codes reads columns in pairs.
    const columns = [...numbers, { column: weights ?? numbers[0].column }];
    const panels = new Panels(space, columns, joints.map(({ column }) => column), rows);
    const { stride, codeSize } = panels;
    const tables = new CodeTables(space, joints, count);
    const square = space.reserve(count * count * 8);
    const weighted = weights && panels.reserve(tables.lanes);
    panels.forEach(reporter, ({ numbers: z, codes, rows, padded }) => {
      if (weighted) kernels.scaleBy(weighted, z, count, z + count * stride, padded, stride);
      kernels.addProducts(square, weighted ?? z, count, z, count, padded, stride, true);
      if (joints.length === 0) return;
      kernels.addByCode(weighted ?? z, tables.lanes, codes, tables.address, joints.length, rows, stride, codeSize);
    });
    tables.drainInto(byCode);
    return space.doubles(square, count * count).slice();
  });
}

function countPairs(pairs: Float64Array, width: number, a: Codes, b: Codes, weights?: Float64Array): void {
  if (weights) {
    for (let i = 0; i < a.length; i++) pairs[a[i] * width + b[i]] += weights[i];
  } else {
    for (let i = 0; i < a.length; i++) pairs[a[i] * width + b[i]]++;
  }
}

/** Adds the weight of each pair of combinations to each pair of their members, and leaves `pairs` zero. */
function spreadPairs(matrix: Float64Array, size: number, pairs: Float64Array, a: Joint, b: Joint): void {
  for (let i = 0; i < a.count; i++) {
    for (let j = 0; j < b.count; j++) {
      const weight = pairs[i * b.count + j];
      if (weight === 0) continue;
      pairs[i * b.count + j] = 0;
      for (let m = 0; m < a.members; m++) {
        const line = a.places[i * a.members + m] * size;
        for (let n = 0; n < b.members; n++) matrix[line + b.places[j * b.members + n]] += weight;
      }
    }
  }
}

/** There must be at least one number. The weights are the batch's. */
export function crossProducts(
  numbers: readonly NumberInput[],
  codes: readonly CodeInput[],
  batch: Batch,
  reporter: Reporter,
): Float64Array {
  const count = numbers.length;
  const labels = sum(codes.map((input) => input.count));
  const size = count + labels;
  const joints = joinCodes(codes, Math.sqrt(batch.rows / ROWS_PER_PAIR));
  const byCode = new Float64Array(labels * count);
  const square = numberProducts(numbers, joints, batch, byCode, reporter);

  // The lower triangle is filled, and then mirrored.
  const matrix = new Float64Array(size * size);
  for (let i = 0; i < count; i++) matrix.set(rowOf(square, i, count), i * size);
  for (let i = 0; i < labels; i++) matrix.set(rowOf(byCode, i, count), (count + i) * size);
  const ofCodes = matrix.subarray(count * size + count);
  const pairs = new Float64Array(largestSize(joints.map((joint) => joint.count)) ** 2);
  joints.forEach((a, index) => {
    for (const b of joints.slice(0, index + 1)) {
      countPairs(pairs, b.count, a.column, b.column, batch.weights);
      spreadPairs(ofCodes, size, pairs, a, b);
    }
    reporter.progress();
  });
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) matrix[j * size + i] = matrix[i * size + j];
  }
  return matrix;
}
