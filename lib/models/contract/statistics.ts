import { weighCodes } from "../../data/class_column.ts";
import { type Codes, type Column, grown, isSparse } from "../../data/columns.ts";
import type { Bag, Feature, Schema, TrainingBatch } from "../../data/schema.ts";
import { indicesWhere, range, sum } from "../../math/vectors.ts";
import { ClasslabError } from "../../support/errors.ts";
import { quote } from "../../support/text.ts";
import { classMoments, type ClassRuns, classRuns, type Moments, NO_MOMENTS, pooled } from "./moments.ts";

/**
 * What a fit function yields to be shown every training row, a batch at a time.
 * @internal
 */
export type Pass = (batch: TrainingBatch) => void;

/** The lines in a feature's tally, each of which has one cell per class. */
export function tallyLines({ kind, values }: Feature): number {
  return kind === "numeric" ? 3 : values.length + (kind === "nominal" ? 1 : 0);
}

function countLabels(tally: Float64Array, column: Column, batch: TrainingBatch, totals: Float64Array): void {
  const { classes, weights, rows } = batch, count = totals.length;
  if (isSparse(column)) {
    // Every row starts at the first label, and each stored cell moves one away from it.
    totals.forEach((total, k) => tally[k] += total);
    for (let e = column.start; e < column.end; e++) {
      const row = column.rows[e], code = column.values[e], weight = weights ? weights[row] : 1;
      tally[(code === code ? code * count : tally.length - count) + classes[row]] += weight;
      tally[classes[row]] = Math.max(0, tally[classes[row]] - weight);
    }
    return;
  }
  const codes = column as Codes;
  if (weights) { for (let i = 0; i < rows; i++) tally[codes[i] * count + classes[i]] += weights[i]; }
  else for (let i = 0; i < rows; i++) tally[codes[i] * count + classes[i]]++;
}

function countWords(tally: Float64Array, bag: Bag, { classes, weights }: TrainingBatch, count: number): void {
  for (let j = 0; j < bag.columns.length; j++) {
    const { rows, values, start, end } = bag.columns[j], line = bag.words[j] * count;
    if (weights) { for (let e = start; e < end; e++) tally[line + classes[rows[e]]] += weights[rows[e]] * values[e]; }
    else for (let e = start; e < end; e++) tally[line + classes[rows[e]]] += values[e];
  }
}

/**
 * What one pass learns about each feature within each class. It adds up over batches.
 * @internal
 */
export class Statistics {
  readonly schema: Schema;
  /** The number of rows, whatever their weights. */
  rows: number;
  /** The weight of each class. */
  readonly totals: Float64Array;
  /**
   * Per feature, lines of one cell per class: a count for each label and for missing; a count for each word; or the
   * weight, the mean and the standard deviation.
   */
  readonly tallies: Float64Array[];

  /** Starts from nothing, or from a copy of `earlier`. */
  constructor(schema: Schema, earlier?: Pick<Statistics, "rows" | "totals" | "tallies">) {
    const count = schema.classes.length;
    this.schema = schema;
    this.rows = earlier?.rows ?? 0;
    this.totals = earlier?.totals.slice() ?? new Float64Array(count);
    this.tallies = schema.features.map((feature, j) =>
      earlier?.tallies[j].slice() ?? new Float64Array(tallyLines(feature) * count)
    );
  }

  /** The weight of all rows. */
  get total(): number {
    return sum(this.totals);
  }

  /** The classes that have rows. */
  get present(): number[] {
    return indicesWhere(this.totals.length, (k) => this.totals[k] > 0);
  }

  /** A numeric feature's moments within each class. */
  classMoments(feature: number): Moments[] {
    const tally = this.tallies[feature], count = this.totals.length;
    return range(count).map((k) => ({ weight: tally[k], mean: tally[count + k], deviation: tally[2 * count + k] }));
  }

  /** A numeric feature's moments over all classes. */
  moments(feature: number): Moments {
    return this.classMoments(feature).reduce(pooled, NO_MOMENTS);
  }

  /** The first pass of every fit. `also` sees each batch once it has been counted. */
  *gather(also?: Pass): Generator<Pass, void, unknown> {
    yield (batch) => {
      this.add(batch);
      also?.(batch);
    };
    const { present, schema: { classes, target } } = this;
    if (present.length === 0) {
      throw new ClasslabError(`There are no rows with a class in ${quote(target)} to train on.`);
    }
    if (present.length === 1) {
      throw new ClasslabError(
        `Every training row has the class ${
          quote(classes[present[0]])
        }. A classifier needs rows of at least two classes.`,
      );
    }
  }

  add(batch: TrainingBatch): void {
    const count = this.totals.length, totals = weighCodes(batch.classes, count, batch.weights).subarray(0, count);
    let runs: ClassRuns | undefined;
    this.rows += batch.rows;
    totals.forEach((total, k) => this.totals[k] += total);
    this.schema.features.forEach((feature, j) => {
      const input = batch.inputs[j], size = tallyLines(feature) * count;
      const tally = this.tallies[j] = this.tallies[j].length < size ? grown(this.tallies[j], size) : this.tallies[j];
      if (feature.kind === "nominal") return countLabels(tally, input as Column, batch, totals);
      if (feature.kind === "words") return countWords(tally, input as Bag, batch, count);
      const added = classMoments(feature.name, input as Column, batch, totals, () => runs ??= classRuns(batch, count));
      this.classMoments(j).forEach((earlier, k) => {
        ({ weight: tally[k], mean: tally[count + k], deviation: tally[2 * count + k] } = pooled(earlier, added[k]));
      });
    });
  }
}
