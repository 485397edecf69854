import { dot, rowOf, sum } from "../../math/vectors.ts";
import type { Fit } from "../contract/classifier.ts";
import type { Statistics } from "../contract/statistics.ts";
import { Encoding } from "../encoded/encoding.ts";
import { Products } from "../encoded/products.ts";
import { checkWidth, ScatterSum } from "../encoded/scatter_sum.ts";
import { invert } from "../encoded/shrinkage.ts";
import { ClasslabError } from "../../support/errors.ts";

/** @internal */
export type LdaParameters = {
  /** A row per class: a weight for each encoded column, then the bias. */
  weights: Float64Array;
  shrinkage: Float64Array;
  /** The sums of products, which `update` goes on from. Empty for a wide table. */
  productKeys: Float64Array;
  products: Float64Array;
};

/** Up to this many encoded columns, one pass is enough, and the model keeps its sums. */
const NARROW = 1000;

export function tooWideToKeep(what: string): ClasslabError {
  return new ClasslabError(
    `${what} needs the sums that an LDA model keeps for up to ${NARROW} encoded columns, and this one has more.`,
  );
}

/** Counts the rows and, while the table is narrow, sums their products in the same pass. */
function* firstPass(statistics: Statistics, earlier?: LdaParameters): Fit<Products | undefined> {
  let encoding = new Encoding(statistics),
    products: Products | undefined = new Products(earlier?.productKeys, earlier?.products);
  yield* statistics.gather((batch) => {
    const before = encoding, total = statistics.total;
    encoding = new Encoding(statistics);
    if (earlier && encoding.width > NARROW) throw tooWideToKeep("update");
    checkWidth("LDA", encoding, statistics.rows <= 1000 ? 16_000 : 6000);
    const hasGaps = (j: number): boolean => sum(statistics.tallies[j].subarray(0, statistics.totals.length)) < total;
    if (encoding.width > NARROW) products = undefined;
    products = products?.restandardised(before, encoding).plus(Products.of(encoding, batch, hasGaps));
  });
  return products;
}

/**
 * With class means m_k, their overall mean m and the pooled covariance S:
 * w_k = S^-1 (m_k - m) and b_k = ln(N_k / N) - w_k . (m_k + m) / 2.
 */
export function* fitLda(statistics: Statistics, shrinkage?: number, earlier?: LdaParameters): Fit<LdaParameters> {
  const products = yield* firstPass(statistics, earlier), { totals, total, present } = statistics;
  const encoding = new Encoding(statistics), { width, means: overall } = encoding, means = encoding.classMeans();
  const within = new ScatterSum(encoding, totals, means, products);
  if (!products) yield (batch) => within.add(batch);
  const scatter = within.scatter();
  const { columns, units, groups: [pooled] } = invert(
    [{ scatter, weight: total }],
    statistics,
    encoding,
    10,
    shrinkage,
  );
  const weights = new Float64Array(totals.length * (width + 1));
  for (const k of present) {
    const mean = rowOf(means, k, width), w = rowOf(weights, k, width + 1);
    const solved = pooled.inverse.solve(Float64Array.from(columns, (j) => (mean[j] - overall[j]) * units[j]));
    columns.forEach((j, i) => w[j] = solved[i] * units[j]);
    w[width] = Math.log(totals[k] / total) - (dot(mean, w) + dot(overall, w)) / 2;
  }
  const { keys: productKeys, cells } = products ?? new Products();
  return { weights, shrinkage: Float64Array.of(pooled.shrinkage), productKeys, products: cells };
}
