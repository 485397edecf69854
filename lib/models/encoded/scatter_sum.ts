import type { TrainingBatch } from "../../data/schema.ts";
import { submatrix } from "../../math/matrices.ts";
import { addScaled, greatest, range, rowOf, sum } from "../../math/vectors.ts";
import { TooWideError } from "../../support/errors.ts";
import { grouped, quote } from "../../support/text.ts";
import type { Encoding } from "./encoding.ts";
import { Products } from "./products.ts";
import { matrixScatter, rowScatter, type Scatter } from "./scatter.ts";

/** A matrix of up to this many columns is cheap, however few the rows. */
const SMALL = 200;

/** Gathers the covariance within some classes. It keeps the rows while they are fewer than the columns, then products. */
export class ScatterSum {
  readonly #encoding: Encoding;
  readonly #totals: Float64Array;
  readonly #means: Float64Array;
  readonly #batches: TrainingBatch[] = [];
  #rows = 0;
  #products: Products | undefined;

  /** `totals` is each class's weight, 0 for those left out, and `means` has a row per class. */
  constructor(encoding: Encoding, totals: Float64Array, means: Float64Array, products?: Products) {
    [this.#encoding, this.#totals, this.#means, this.#products] = [encoding, totals, means, products];
  }

  add(batch: TrainingBatch): void {
    const { width } = this.#encoding;
    this.#batches.push(batch);
    if ((this.#rows += batch.rows) < width && width > SMALL) return;
    for (const held of this.#batches.splice(0)) {
      this.#products = (this.#products ?? new Products()).plus(Products.of(this.#encoding, held));
    }
  }

  scatter(): Scatter {
    return this.#products ? this.#ofProducts(this.#products) : this.#ofRows();
  }

  /** (X' W X - the sum of N_k m_k m_k') / N */
  #ofProducts(products: Products): Scatter {
    const { width } = this.#encoding, total = sum(this.#totals);
    const matrix = submatrix(products.encoded(this.#encoding), width + 1, range(width));
    this.#totals.forEach((weight, k) => {
      const mean = rowOf(this.#means, k, width);
      if (weight > 0) mean.forEach((cell, i) => addScaled(rowOf(matrix, i, width), -weight * cell, mean));
    });
    return matrixScatter(matrix.map((cell) => cell / total));
  }

  #ofRows(): Scatter {
    const { width } = this.#encoding, total = sum(this.#totals), z = new Float64Array(this.#rows * width);
    let next = 0;
    for (const batch of this.#batches) {
      z.set(this.#encoding.expand(batch), next * width);
      batch.classes.forEach((k, i) => {
        const row = addScaled(rowOf(z, next++, width), -1, rowOf(this.#means, k, width));
        row.set(row.map((cell) => cell * Math.sqrt((batch.weights?.[i] ?? 1) / total)));
      });
    }
    return rowScatter(z, width);
  }
}

/** Refuses more than `most` encoded columns, naming the features that give the most. */
export function checkWidth(title: string, { width, spans, schema }: Encoding, most: number): void {
  if (width <= most) return;
  const widest = greatest(spans.map((span) => span.width), 5).filter((j) => spans[j].width > Math.max(2, width / 100));
  const causes = widest.map((j) => `${quote(schema.features[j].name)} gives ${grouped(spans[j].width)}`).join(", ");
  throw new TooWideError(
    `${title} needs a covariance matrix, and ${grouped(width)} encoded columns are over its limit of ${
      grouped(most)
    } for this ` +
      `table: ${
        causes || `there are ${grouped(spans.length)} features`
      }. Drop some, or use Naive Bayes or logistic regression.`,
  );
}
