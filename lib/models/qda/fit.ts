import { takeBatch } from "../../data/schema.ts";
import { indicesWhere } from "../../math/vectors.ts";
import type { Fit, Parameters } from "../contract/classifier.ts";
import type { Statistics } from "../contract/statistics.ts";
import { Encoding } from "../encoded/encoding.ts";
import { checkWidth, ScatterSum } from "../encoded/scatter_sum.ts";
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

  const sums = present.map((k) =>
    new ScatterSum(encoding, totals.map((weight, other) => other === k ? weight : 0), means)
  );
  yield (batch) =>
    present.forEach((k, g) => sums[g].add(takeBatch(batch, indicesWhere(batch.rows, (i) => batch.classes[i] === k))));
  const scatters = present.map((k, g) => ({ weight: totals[k], scatter: sums[g].scatter() }));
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
