import { type Column, firstEntry, isSparse, type SparseColumn } from "../../data/columns.ts";
import { type Batch, isBag, type Schema } from "../../data/schema.ts";
import { range, rowOf, sum } from "../../math/vectors.ts";
import { infiniteValue } from "../contract/moments.ts";
import type { Statistics } from "../contract/statistics.ts";
import { type Additive, standardised, type Term } from "../scoring/terms.ts";

/** Where a feature's encoded columns are, and how they are made. */
export interface Span {
  readonly first: number;
  readonly width: number;
  /** Labels before this one have no column: 1 for a feature of two labels, else 0. */
  readonly firstLabel: number;
  /** A number becomes (x - center) * scale. The scale of a constant is 0. */
  readonly center: number;
  readonly scale: number;
  /** False for a number that every training row lacks. */
  readonly isSeen: boolean;
}

/**
 * The lab's encoding. Two labels are one 0/1 column, more are a column each, numbers are standardised, and a word is
 * ln(1 + count). A missing cell takes its column's training mean. Rows are not expanded: weights become terms instead.
 */
export class Encoding {
  readonly schema: Schema;
  readonly spans: readonly Span[];
  /** The number of columns, without the bias. */
  readonly width: number = 0;
  /** Each column's mean over the training rows. */
  readonly means: Float64Array;
  readonly #statistics: Statistics;

  constructor(statistics: Statistics) {
    const { schema, tallies, totals: { length: classes }, total } = this.#statistics = statistics;
    this.schema = schema;
    let next = 0;
    this.spans = schema.features.map(({ kind, values }, j) => {
      const { weight = 1, mean = 0, deviation = 1 } = values ? {} : statistics.moments(j);
      const firstLabel = kind === "nominal" && values.length === 2 ? 1 : 0, width = (values?.length ?? 1) - firstLabel;
      const scale = deviation > 1e-300 ? 1 / deviation : 0;
      return { first: (next += width) - width, width, firstLabel, center: mean, scale, isSeen: weight > 0 };
    });
    this.width = next;
    this.means = new Float64Array(next);
    schema.features.forEach(({ kind, values = [] }, j) => {
      const { first, firstLabel } = this.spans[j], counts = values.map((_, v) => sum(rowOf(tallies[j], v, classes)));
      const present = kind === "nominal" ? sum(counts) : total;
      counts.slice(firstLabel).forEach((count, i) => this.means[first + i] = present && count / present);
    });
  }

  /** Such as "Outlook=Sunny" and "age". */
  get names(): string[] {
    return this.schema.features.flatMap(({ kind, name, values }, j) => {
      if (kind === "words" && this.schema.counts && j === this.spans.length - 1) return values;
      return values?.slice(this.spans[j].firstLabel).map((value) => `${name}=${value}`) ?? [name];
    });
  }

  /** Each column's center or scale. */
  perColumn(part: "center" | "scale"): Float64Array {
    const values = new Float64Array(this.width);
    for (const span of this.spans) values.fill(span[part], span.first, span.first + span.width);
    return values;
  }

  /** Each column's mean within each class, a row per class. A class without rows gets the overall means. */
  classMeans(): Float64Array {
    const { totals, tallies } = this.#statistics, K = totals.length, means = new Float64Array(K * this.width);
    this.schema.features.forEach(({ kind }, j) => {
      const { first, width, firstLabel, center, scale } = this.spans[j], tally = tallies[j];
      totals.forEach((total, k) => {
        for (let i = 0; i < width; i++) {
          const overall = this.means[first + i], gaps = kind === "nominal" ? tally[tally.length - K + k] : 0;
          const added = kind === "numeric"
            ? tally[k] * standardised(tally[K + k], center, scale)
            : tally[(firstLabel + i) * K + k] + gaps * overall;
          means[k * this.width + first + i] = total > 0 ? added / total : overall;
        }
      });
    });
    return means;
  }

  /** Weights as a score function. `weights` has a row per output: a weight for each column, then the bias. */
  toTerms(weights: Float64Array): Additive {
    const size = this.width + 1, outputs = weights.length / size;
    const terms = this.schema.features.map(({ kind }, j): Term => {
      const { first, width, firstLabel, center, scale } = this.spans[j], gapLine = (firstLabel + width) * outputs;
      const table = new Float64Array(gapLine + (kind === "nominal" ? outputs : 0));
      for (let k = 0; k < outputs; k++) {
        for (let i = 0; i < width; i++) {
          const weight = table[(firstLabel + i) * outputs + k] = weights[k * size + first + i];
          if (kind === "nominal") table[gapLine + k] += weight * this.means[first + i];
        }
      }
      return kind === "numeric"
        ? { kind: "line", table, center, scale }
        : { kind: kind === "words" ? kind : "labels", table };
    });
    return { start: Float64Array.from(range(outputs), (k) => weights[k * size + this.width]), terms };
  }

  /** The way back: adds the gradient of one feature's table to the gradient of the weights. */
  addGradient(gradient: Float64Array, feature: number, table: Float64Array): void {
    const size = this.width + 1, outputs = gradient.length / size, { first, width, firstLabel } = this.spans[feature];
    for (let k = 0; k < outputs; k++) {
      const ofGaps = table[(firstLabel + width) * outputs + k] ?? 0;
      for (let i = 0; i < width; i++) {
        gradient[k * size + first + i] += table[(firstLabel + i) * outputs + k] + ofGaps * this.means[first + i];
      }
    }
  }

  /** Rows `from` to `to` written out in full, for the few jobs that need them so. */
  expand(batch: Batch, from = 0, to = batch.rows): Float64Array {
    const cells = new Float64Array((to - from) * this.width);
    const eachStored = (column: SparseColumn, visit: (row: number, value: number) => void): void => {
      for (let e = firstEntry(column, from); e < column.end && column.rows[e] < to; e++) {
        visit(column.rows[e] - from, column.values[e]);
      }
    };
    const cellsOf = (column: Column): ArrayLike<number> => {
      if (!isSparse(column)) return (column as Float64Array).subarray(from, to);
      const part = new Float64Array(to - from);
      eachStored(column, (row, value) => part[row] = value);
      return part;
    };
    batch.inputs.forEach((input, j) => {
      const { first, width, firstLabel, center, scale } = this.spans[j], { kind, name } = this.schema.features[j];
      if (isBag(input)) {
        return input.columns.forEach((column, i) =>
          eachStored(column, (row, count) => cells[row * this.width + first + input.words[i]] = count)
        );
      }
      const column = cellsOf(input);
      for (let row = 0, at = first; row < column.length; row++, at += this.width) {
        const cell = column[row];
        if (Math.abs(cell) === Infinity) throw infiniteValue(name);
        if (kind === "numeric") cells[at] = Number.isNaN(cell) ? 0 : standardised(cell, center, scale);
        else if (!(cell < firstLabel + width)) cells.set(this.means.subarray(first, first + width), at);
        else if (cell >= firstLabel) cells[at + cell - firstLabel] = 1;
      }
    });
    return cells;
  }

  /** Weights, with the bias last, for columns in the data's own units. */
  inOwnUnits(weights: Float64Array): Float64Array {
    const own = weights.slice();
    this.schema.features.forEach(({ kind }, j) => {
      const { first, center, scale } = this.spans[j];
      if (kind === "numeric") own[this.width] -= (own[first] *= scale) * center;
    });
    return own;
  }
}
