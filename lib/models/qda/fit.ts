import { takeBatch, type TrainingBatch } from "../../data/schema.ts";
import { indicesWhere } from "../../math/vectors.ts";
import type { Fit, Parameters } from "../contract/classifier.ts";
import type { Statistics } from "../contract/statistics.ts";
import { Encoding } from "../encoded/encoding.ts";
import { Products } from "../encoded/products.ts";
import { checkWidth, scatterOfProducts, scatterOfRows } from "../encoded/scatter.ts";
import { invert } from "../encoded/shrinkage.ts";

/** The cells of all the classes' covariance factors together. */
const MOST_CELLS = 8e6;

/**
 * The encoded `columns` in use with their `units`; per class its `shrinkage`, `peak` (the score at its mean) and
 * `ridge`; and for class k, `factor k`. Factor and ridge make the inverse covariance, as `Inverse.factors` says.
 */
export function* fitQda(statistics: Statistics, shrinkage?: number): Fit<Parameters> {
  yield* statistics.gather();
  const { present, totals, total, rows } = statistics,
    encoding = new Encoding(statistics),
    means = encoding.classMeans();
  checkWidth("QDA", encoding, Math.floor(Math.max(Math.sqrt(MOST_CELLS / present.length), MOST_CELLS / rows)));
  const fewRows = encoding.width > 200 && rows < encoding.width * present.length;
  const gathered = present.map((k) => ({ k, products: new Products(), batches: [] as TrainingBatch[] }));
  yield (batch) => {
    for (const own of gathered) {
      const part = takeBatch(batch, indicesWhere(batch.rows, (i) => batch.classes[i] === own.k));
      if (fewRows) own.batches.push(part);
      else own.products = own.products.plus(Products.of(encoding, part));
    }
  };
  const scatters = gathered.map(({ k, products, batches }) => ({
    weight: totals[k],
    scatter: fewRows
      ? scatterOfRows(batches, encoding, totals[k], means)
      : scatterOfProducts(products, encoding, totals.map((weight, other) => other === k ? weight : 0), means),
  }));
  const { columns, units, groups } = invert(scatters, statistics, encoding, 5, shrinkage);
  const perClass = (): Float64Array => new Float64Array(totals.length);
  const parameters: Parameters = {
    columns: Float64Array.from(columns),
    units: Float64Array.from(columns, (j) => units[j]),
    shrinkage: perClass(),
    peak: perClass(),
    ridge: perClass(),
  };
  present.forEach((k, g) => {
    const { inverse, shrinkage } = groups[g];
    parameters.shrinkage[k] = shrinkage;
    parameters.peak[k] = Math.log(totals[k] / total) - inverse.logDeterminant / 2;
    ({ ridge: parameters.ridge[k], rows: parameters[`factor ${k}`] } = inverse.factors());
  });
  return parameters;
}
