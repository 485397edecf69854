// What a Gram matrix and a Hessian cost, counted in passes for the gradient. The unit of work is one multiplication in a kernel, and the
// factors were fitted to timings. They steer the plan alone, so a poor one costs time and not accuracy.
import { sum } from "../../math/vectors.ts";
import type { Span } from "../../recipe/encoding.ts";
import type { Objective } from "./objective.ts";

/** The work on one row of a step, in a pass for the gradient and as a number of columns in a matrix of products. */
function rowWork({ step, width }: Span): { gradient: number; columns: number } {
  if (step.form === "numbers") return { gradient: 1, columns: 1 };
  if (step.form === "codes") return { gradient: 2, columns: 3 };
  const wordsPerRow = sum(step.means);
  return { gradient: 4 * wordsPerRow, columns: width };
}

/** The work besides those sums: for a row's probabilities, and in each pass for a weight and for a step. */
const OVERHEAD = { row: 30, weight: 100, step: 3000 };

/** Of a Gram matrix and of a Hessian, with their factoring, over `used` of the `rows` rows. */
export function costsInPasses(
  { encoding, unknowns }: Objective,
  rows: number,
  used: number,
): { gram: number; hessian: number } {
  const { size, blocks, length } = unknowns;
  const work = encoding.spans.map(rowWork);
  const perRow = 1 + sum(work.map(({ gradient }) => gradient));
  const columns = 1 + sum(work.map((each) => each.columns));
  const outputs = blocks === 1 ? 1.5 : blocks + 1;
  const perOutput = rows * (2 * perRow + OVERHEAD.row) + OVERHEAD.weight * size;
  const gradientPass = perOutput * outputs + OVERHEAD.step * work.length;
  const products = used * (columns ** 2 / 2 + 8 * columns) + 40 * size ** 2;
  const hessianBlocks = blocks * (blocks + 1) / 2;
  return {
    gram: (products + size ** 3 / 3) / gradientPass,
    hessian: (products * hessianBlocks + length ** 3 / 3) / gradientPass,
  };
}
