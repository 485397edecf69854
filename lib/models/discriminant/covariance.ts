// Covariances of the encoded columns around their class's mean, from what a pass has gathered.
import type { Cell } from "../../core/cell.ts";
import { TooWideError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { counted, grouped, quote } from "../../core/text.ts";
import { Table } from "../../data/table.ts";
import { addOuterProduct, submatrix } from "../../math/matrices.ts";
import { addScaled, difference, greatest, range, rowOf, sum } from "../../math/vectors.ts";
import { encodedProducts } from "../../passes/products.ts";
import type { ScatterSums } from "../../passes/scatter.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { encodedNames } from "../../recipe/encoded_columns.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { presentClasses } from "../../recipe/tally.ts";
import { shownMean } from "../../recipe/units.ts";
import { matrixScatter, rowScatter, type Scatter } from "./scatter.ts";

/** Where the classes lie. */
export interface ClassLayout {
  readonly encoding: Encoding;
  readonly classWeights: Float64Array;
  /** A row per class. */
  readonly classMeans: Float64Array;
}

/** Each row's offset from its class's mean, times the square root of its share of the weight `total`. */
function scatterOfRows(
  batches: readonly TrainingBatch[],
  layout: ClassLayout,
  total: number,
  reporter: Reporter,
): Scatter {
  const { encoding, classMeans } = layout;
  const { width } = encoding;
  const z = new Float64Array(sum(batches.map(({ rows }) => rows)) * width);
  let next = 0;
  for (const batch of batches) {
    const cells = encoding.expand(batch);
    batch.classes.forEach((k, i) => {
      const offset = difference(rowOf(cells, i, width), rowOf(classMeans, k, width));
      addScaled(rowOf(z, next++, width), Math.sqrt((batch.weights?.[i] ?? 1) / total), offset);
    });
  }
  return rowScatter(z, width, reporter);
}

/** S = (X' W X - the sum of N_k m_k m_k') / N */
export function pooledScatter({ products, batches }: ScatterSums, layout: ClassLayout, reporter: Reporter): Scatter {
  const { encoding, classWeights, classMeans } = layout;
  const { width } = encoding;
  const total = sum(classWeights);
  if (batches) return scatterOfRows(batches, layout, total, reporter);
  const matrix = submatrix(encodedProducts(products, encoding), width + 1, range(width));
  for (const k of presentClasses(layout)) addOuterProduct(matrix, -classWeights[k], rowOf(classMeans, k, width));
  return matrixScatter(matrix.map((cell) => cell / total), reporter);
}

/** S_k = (X' W X - s s' / N_k) / N_k, where s holds the columns' sums. It is the same whatever their origin. */
export function classScatter(
  { products, batches }: ScatterSums,
  k: number,
  layout: ClassLayout,
  reporter: Reporter,
): Scatter {
  const { width } = layout.encoding;
  const total = layout.classWeights[k];
  if (batches) return scatterOfRows(batches, layout, total, reporter);
  const withBias = encodedProducts(products, layout.encoding);
  const mean = rowOf(withBias, width, width + 1).slice(0, width).map((columnSum) => columnSum / total);
  const matrix = submatrix(withBias, width + 1, range(width));
  addOuterProduct(matrix, -total, mean);
  return matrixScatter(matrix.map((cell) => cell / total), reporter);
}

/** Refuses more than `most` encoded columns, naming the features that give the most. */
export function checkWidth(title: string, { width, spans }: Encoding, most: number): void {
  if (width <= most) return;
  const widest = greatest(spans.map((span) => span.width), 5).map((j) => spans[j]);
  const culprits = widest.filter((span) => span.width > Math.max(2, width / 100));
  const causes = culprits.map((span) => `${quote(span.step.name)} gives ${grouped(span.width)}`).join(", ") ||
    `there are ${grouped(spans.length)} features`;
  throw new TooWideError(
    `${title} needs a covariance matrix, and ${counted(width, "encoded column")} are over its limit of ` +
      `${grouped(most)} for this table: ${causes}. Drop some, or use Naive Bayes or logistic regression.`,
  );
}

/** Each class's share of the rows, and its mean in each encoded column, in the data's own units. */
export function classMeanTable({ encoding, classWeights, classMeans }: ClassLayout): Table {
  const total = sum(classWeights);
  const cellsOf = (means: Float64Array): Cell[] =>
    encoding.spans.flatMap(({ step, first, width }) => {
      if (step.form !== "numbers") return Array.from(means.subarray(first, first + width));
      const offset = means[first] === 0 ? 0 : means[first] / step.scale;
      return [shownMean(step, step.center + offset, 1 / step.scale)];
    });
  const columns = encoding.recipe.classes.map((label, k) => {
    const means = classWeights[k] > 0
      ? rowOf(classMeans, k, encoding.width)
      : new Float64Array(encoding.width).fill(NaN);
    return [label, [classWeights[k] / total, ...cellsOf(means)]] as const;
  });
  return new Table([["column", ["(prior)", ...encodedNames(encoding)]], ...columns], { title: "Class means" });
}
