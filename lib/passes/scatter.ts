// What a covariance needs: the rows themselves while they are fewer than the columns, and from then on their products.
import type { Reporter } from "../core/reporter.ts";
import { range, rowOf, sum } from "../math/vectors.ts";
import { takeBatch, type TrainingBatch } from "../recipe/batch.ts";
import { Encoding } from "../recipe/encoding.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { Pass } from "./pass.ts";
import { addProducts, type Products, productsOf } from "./products.ts";

export interface ScatterQuestion {
  readonly recipe: Recipe;
  /** With each class's mean of each encoded column, there is an answer per class, about that mean. Otherwise, one. */
  readonly classMeans?: Float64Array;
}

export type ScatterSums =
  | { readonly products: Products; readonly batches?: undefined }
  | { readonly batches: readonly TrainingBatch[]; readonly products?: undefined };

/** A matrix of up to this many columns is cheap, however few the rows. */
const SMALL = 200;

function splitByClass(batch: TrainingBatch, classCount: number): TrainingBatch[] {
  const groups = range(classCount).map((): number[] => []);
  for (let row = 0; row < batch.rows; row++) groups[batch.classes[row]].push(row);
  return groups.map((rows) => takeBatch(batch, rows));
}

/** Joins parts of group `group`, and turns their rows into products once those are the smaller. */
function gatherSums(
  parts: readonly ScatterSums[],
  group: number,
  question: ScatterQuestion,
  reporter: Reporter,
): ScatterSums {
  const encoding = new Encoding(question.recipe);
  const batches = parts.flatMap((part) => part.batches ?? []).filter(({ rows }) => rows > 0);
  const products = parts.flatMap((part) => part.products ?? []);
  const rows = sum(batches.map((batch) => batch.rows));
  const areRowsSmaller = rows === 0 || (rows < encoding.width && encoding.width > SMALL);
  if (products.length === 0 && areRowsSmaller) return { batches };
  const origin = question.classMeans && rowOf(question.classMeans, group, encoding.width);
  let total = products.length > 0 ? products.reduce(addProducts) : undefined;
  for (const batch of batches) {
    const own = productsOf(encoding, batch, reporter, { origin });
    total = total ? addProducts(total, own) : own;
  }
  return { products: total! };
}

export const SCATTER: Pass<ScatterQuestion, ScatterSums[]> = {
  name: "scatter",
  answer(question, batch, { reporter }): ScatterSums[] {
    const groups = question.classMeans ? splitByClass(batch, question.recipe.classes.length) : [batch];
    return groups.map((rows, group) => gatherSums([{ batches: [rows] }], group, question, reporter));
  },
  merge: (earlier, later, question, { reporter }) =>
    earlier.map((sums, group) => gatherSums([sums, later[group]], group, question, reporter)),
};
