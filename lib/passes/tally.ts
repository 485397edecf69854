// The first pass of every fit: counts of labels and words, and moments of numbers, within each class.
import { checkLimit } from "../core/limits.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted } from "../core/text.ts";
import { type Column, dense, grown, isSparse, type SparseColumn, weighCodes } from "../data/columns.ts";
import { pooled } from "../math/moments.ts";
import { addScaled, extent, sum } from "../math/vectors.ts";
import type { Bag } from "../recipe/bag.ts";
import type { TrainingBatch } from "../recipe/batch.ts";
import { withInputs } from "../recipe/features.ts";
import { kindOf, type Recipe, type Tally, valuesOf } from "../recipe/recipe.ts";
import type { Interval } from "../recipe/step.ts";
import { classMoments, type FeatureTally, type NumbersTally, numbersTally } from "../recipe/tally.ts";
import { MomentFinder } from "./class_moments.ts";
import { type CodeInput, joinCodes } from "./panels/joint_codes.ts";
import type { Pass } from "./pass.ts";

/** Joined codes are worth their table while it has this many rows for each cell. */
const ROWS_PER_CELL = 32;

/** counts[code][class] += weight */
function countCodes(
  { column, count }: CodeInput,
  { classes, weights, rows }: TrainingBatch,
  classCount: number,
): Float64Array {
  const counts = new Float64Array(count * classCount);
  if (weights) {
    for (let i = 0; i < rows; i++) counts[column[i] * classCount + classes[i]] += weights[i];
  } else {
    for (let i = 0; i < rows; i++) counts[column[i] * classCount + classes[i]]++;
  }
  return counts;
}

/** The counts of several features' labels. Those with few labels are counted together, by their combinations. */
function countLabels(inputs: readonly CodeInput[], batch: TrainingBatch, classCount: number): Float64Array[] {
  const lines = new Float64Array(sum(inputs.map(({ count }) => count)) * classCount);
  for (const joint of joinCodes(inputs, batch.rows / (ROWS_PER_CELL * classCount))) {
    const counts = countCodes(joint, batch, classCount);
    joint.places.forEach((place, at) => {
      const combination = Math.floor(at / joint.members);
      for (let k = 0; k < classCount; k++) lines[place * classCount + k] += counts[combination * classCount + k];
    });
  }
  let end = 0;
  return inputs.map(({ count }) => {
    end += count * classCount;
    return lines.subarray(end - count * classCount, end);
  });
}

/** Every row starts at the first label, and each stored cell moves one away from it. */
function countSparseLabels(
  column: SparseColumn,
  labels: number,
  batch: TrainingBatch,
  classWeights: Float64Array,
): Float64Array {
  const classCount = classWeights.length;
  const counts = grown(classWeights, (labels + 1) * classCount);
  for (let e = column.start; e < column.end; e++) {
    const row = column.rows[e];
    const code = Number.isNaN(column.values[e]) ? labels : column.values[e];
    const k = batch.classes[row];
    const weight = batch.weights ? batch.weights[row] : 1;
    counts[code * classCount + k] += weight;
    counts[k] = Math.max(0, counts[k] - weight);
  }
  return counts;
}

/** counts[word][class] += weight * count */
function countWords(
  { starts, words, counts }: Bag,
  wordCount: number,
  { classes, weights, rows }: TrainingBatch,
  classCount: number,
): Float64Array {
  const table = new Float64Array(wordCount * classCount);
  for (let row = 0; row < rows; row++) {
    const k = classes[row];
    const weight = weights ? weights[row] : 1;
    const end = starts[row + 1];
    for (let e = starts[row]; e < end; e++) table[words[e] * classCount + k] += weight * counts[e];
  }
  return table;
}

function rangeOf(column: Column, rows: number): Interval | undefined {
  const [low, high] = extent(dense(column, rows));
  return low <= high ? [low, high] : undefined;
}

export function tallyBatch(recipe: Recipe, batch: TrainingBatch, reporter: Reporter): Tally {
  const classCount = recipe.classes.length;
  const columns = sum(recipe.steps.map((step) => valuesOf(step)?.length ?? 1));
  checkLimit("encoded columns times classes", columns * classCount, `A model of ${counted(columns, "column")}`);
  const classWeights = weighCodes(batch.classes, classCount, batch.weights).slice(0, classCount);
  const moments = new MomentFinder(batch, classWeights);
  const inputs = withInputs(recipe.steps, batch);
  const denseCodes = inputs.flatMap(({ form, step, input }) => {
    if (form !== "codes" || isSparse(input)) return [];
    return [{ column: dense(input, batch.rows, step.labels.length), count: step.labels.length + 1 }];
  });
  const denseCounts = countLabels(denseCodes, batch, classCount).values();
  const features = inputs.map(({ form, step, input }): FeatureTally => {
    reporter.progress();
    if (form === "bag") {
      return { form, counts: countWords(input, step.words.length, batch, classCount), blankRows: sum(input.blanks) };
    }
    if (form === "numbers") {
      const range = kindOf(step).needsRange ? rangeOf(input, batch.rows) : undefined;
      return numbersTally(moments.of(step.name, input), range);
    }
    if (isSparse(input)) return { form, counts: countSparseLabels(input, step.labels.length, batch, classWeights) };
    return { form, counts: denseCounts.next().value! };
  });
  return { recipe, rows: batch.rows, classWeights, features };
}

/** A range that is not known for one part is not known for both, unless that part has no values. */
function mergeRanges(a: NumbersTally, b: NumbersTally): Interval | undefined {
  if (a.range && b.range) return [Math.min(a.range[0], b.range[0]), Math.max(a.range[1], b.range[1])];
  if (sum(a.weights) === 0) return b.range;
  return sum(b.weights) === 0 ? a.range : undefined;
}

function mergeFeature(earlier: FeatureTally, later: FeatureTally): FeatureTally {
  if (earlier.form === "numbers" && later.form === "numbers") {
    const added = classMoments(later);
    const both = classMoments(earlier).map((moments, k) => pooled(moments, added[k]));
    return numbersTally(both, mergeRanges(earlier, later));
  }
  // A later bag has the earlier one's words, and perhaps more after them.
  if ("counts" in earlier && "counts" in later) {
    addScaled(later.counts.subarray(0, earlier.counts.length), 1, earlier.counts);
  }
  if (earlier.form === "bag" && later.form === "bag") {
    return { ...later, blankRows: later.blankRows + earlier.blankRows };
  }
  return later;
}

/** The tally of both sets of rows. It takes over the arrays of `later`, and leaves `earlier` as it was. */
export function mergeTallies(earlier: Tally, later: Tally): Tally {
  return {
    recipe: later.recipe,
    rows: earlier.rows + later.rows,
    classWeights: addScaled(later.classWeights, 1, earlier.classWeights),
    features: later.features.map((feature, j) => mergeFeature(earlier.features[j], feature)),
  };
}

export const TALLY: Pass<Record<never, never>, Tally> = {
  name: "tally",
  mostPieces: ({ steps }) => steps.some(({ form }) => form === "bag") ? 1 : 4,
  answer: (_question, batch, { recipe, reporter }) => tallyBatch(recipe, batch, reporter),
  merge: mergeTallies,
};
