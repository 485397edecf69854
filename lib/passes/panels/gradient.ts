// The log-likelihood of a linear model, and its gradient, by the kernels. lib/lab/gradient_ascent.ts has the same sums
// plainly, and is the one to read first.
//
//   scores      Z = X W'                      rows × outputs
//   residuals   R = row weight * (Y - P)      rows × outputs, where P is the sigmoid or softmax of Z
//   gradient    G = R' X                      outputs × (encoded columns + 1), like the weights W
//
// X is never written out. A panel is a block of rows small enough for the processor's cache, and all three steps are
// done on one panel before the next. For a number, R' X is a dot product. For a label, whose columns are 0 or 1, it is
// the sum of the residuals of the rows that have that label; words and knots are summed likewise.
import type { Reporter } from "../../core/reporter.ts";
import type { Codes } from "../../data/columns.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { rowOf } from "../../math/vectors.ts";
import { addTermGradient } from "../../predict/linear.ts";
import type { Additive, Term } from "../../predict/terms.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { Encoding } from "../../recipe/encoding.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { GridTables } from "./grid_terms.ts";
import { CodeTables } from "./joint_codes.ts";
import type { Panel } from "./panels.ts";
import { Scorer, type TermsByKernel } from "./scorer.ts";
import { sparseGradient } from "./sparse_terms.ts";

/** What a linear model's rows of weights stand for: one of `classes` each. */
export interface Outputs {
  /** "sigmoid": each class against all others. "softmax": all of them together. */
  readonly link: "sigmoid" | "softmax";
  readonly classes: readonly number[];
}

export interface Likelihood {
  /** That of each sigmoid or, in the first cell, of the one softmax. */
  readonly logLikelihoods: Float64Array;
  /** Shaped like the weights. */
  readonly gradient: Float64Array;
}

/** What stays the same from one iteration to the next. */
export interface LinearModel {
  readonly encoding: Encoding;
  readonly outputs: Outputs;
}

/** Each row's class as the kernels want it: for a softmax, as the place of its output. */
function targetsOf({ encoding, outputs: { link, classes } }: LinearModel, batch: TrainingBatch): Codes {
  const classCount = encoding.recipe.classes.length;
  if (link === "sigmoid" || classes.length === classCount) return batch.classes;
  const outputOf = new Uint16Array(classCount);
  classes.forEach((k, output) => outputOf[k] = output);
  return batch.classes.map((k) => outputOf[k]);
}

/** One batch in the kernels' memory, with room for the sums of its residuals. */
class LoadedBatch {
  readonly #space: Workspace;
  readonly #batch: TrainingBatch;
  readonly #model: LinearModel;
  readonly #scorer: Scorer;
  /** How many of a panel's numeric columns are features. The classes and the row weights come after them. */
  readonly #numberCount: number;
  /** The sums of the residuals: times each number, within each label, at each knot, and over all rows. */
  readonly #byNumber: Address;
  readonly #byLabel: CodeTables;
  readonly #byKnot: GridTables;
  readonly #overAll: Address;
  /** The bias's column of X. */
  readonly #ones: Address;
  readonly #scratch: Address;

  constructor(space: Workspace, batch: TrainingBatch, model: LinearModel, score: Additive, keep: boolean) {
    const outputs = model.outputs.classes.length;
    const targets = targetsOf(model, batch);
    const extras = batch.weights ? [targets, batch.weights] : [targets];
    const scorer = new Scorer(space, batch, score, { extras, keep });
    this.#space = space;
    this.#batch = batch;
    this.#model = model;
    this.#scorer = scorer;
    this.#numberCount = scorer.byKernel(score).slopes.length;
    this.#byLabel = new CodeTables(space, scorer.joints, outputs);
    this.#byKnot = scorer.newGridTables();
    for (const table of scorer.wordTables) table.reserveSums();
    this.#byNumber = space.reserve(8 * this.#numberCount * outputs);
    this.#overAll = space.reserve(8 * outputs);
    this.#ones = space.put(new Float64Array(scorer.panels.pitch).fill(1));
    this.#scratch = scorer.panels.reserve(2);
  }

  /** Z becomes R, in place, and the panel's log-likelihood is added. */
  #findResiduals({ numbers, rows }: Panel, logLikelihoods: Float64Array): void {
    const { kernels } = this.#space;
    const { scores, panels: { stride } } = this.#scorer;
    const { link, classes } = this.#model.outputs;
    const scratch = this.#scratch;
    const targets = numbers + this.#numberCount * stride;
    const weights = this.#batch.weights ? targets + stride : 0;
    if (link === "softmax") {
      logLikelihoods[0] += kernels.softmaxResiduals(scores, classes.length, targets, weights, scratch, rows, stride);
      return;
    }
    classes.forEach((positive, k) => {
      const ofOutput = scores + k * stride;
      logLikelihoods[k] += kernels.sigmoidResiduals(ofOutput, positive, targets, weights, scratch, rows, stride);
    });
  }

  /** Adds one panel's part of R' X to the sums. */
  #sumResiduals(panel: Panel): void {
    const { numbers, codes, rows, padded } = panel;
    const { kernels } = this.#space;
    const { scores: residuals, joints, wordTables, panels: { stride, codeSize } } = this.#scorer;
    const outputs = this.#model.outputs.classes.length;
    kernels.addProducts(this.#byNumber, numbers, this.#numberCount, residuals, outputs, padded, stride, false);
    kernels.addProducts(this.#overAll, residuals, outputs, this.#ones, 1, padded, stride, false);
    for (const table of wordTables) table.addByWord(panel, residuals);
    if (joints.length === 0) return;
    const { lanes, address } = this.#byLabel;
    kernels.addByCode(residuals, lanes, codes, address, joints.length, rows, stride, codeSize);
  }

  /** Moves the sums, which are laid out term by term, into the gradient. */
  #collectSums(gradient: Float64Array, terms: TermsByKernel, rowResiduals: Float64Array): void {
    const { encoding: { spans, width }, outputs: { classes } } = this.#model;
    const outputs = classes.length;
    const add = ({ place }: Term, sums: Float64Array): void => addTermGradient(gradient, width + 1, spans[place], sums);
    const byNumber = this.#space.doubles(this.#byNumber, this.#numberCount * outputs);
    const byLabel = this.#byLabel.drainInto(new Float64Array(this.#scorer.lookupCells));
    const overAll = this.#space.doubles(this.#overAll, outputs);

    terms.slopes.forEach((term, i) => add(term, rowOf(byNumber, i, outputs)));
    let next = 0;
    for (const term of terms.lookups) {
      add(term, byLabel.subarray(next, next + term.table.length));
      next += term.table.length;
    }
    terms.grids.forEach((term, i) => add(term, this.#byKnot.drain(i)));
    terms.words.forEach((term, i) => this.#scorer.wordTables[i].drain((sums) => add(term, sums)));
    for (const sparse of terms.sparse) add(sparse.term, sparseGradient(sparse, rowResiduals, overAll));
    overAll.forEach((total, k) => gradient[k * (width + 1) + width] += total);
  }

  /** Adds this batch's log-likelihood and gradient, at the weights that `score` has. */
  addTo({ logLikelihoods, gradient }: Likelihood, score: Additive, reporter: Reporter): void {
    const terms = this.#scorer.byKernel(score);
    const { pitch } = this.#scorer.panels;
    const outputs = this.#model.outputs.classes.length;
    // Sparse columns are in no panel, so for them all of R is kept until the end.
    const hasSparse = terms.sparse.length > 0;
    const rowResiduals = new Float64Array(hasSparse ? this.#batch.rows * outputs : 0);
    this.#space.doubles(this.#byNumber, this.#numberCount * outputs).fill(0);
    this.#space.doubles(this.#overAll, outputs).fill(0);

    this.#scorer.run(score.start, terms, reporter, (panel, residuals) => {
      const { first, rows, padded } = panel;
      this.#findResiduals(panel, logLikelihoods);
      for (let k = 0; k < outputs; k++) {
        if (rows < padded) residuals.fill(0, k * pitch + rows, k * pitch + padded); // The padding is no rows.
        if (!hasSparse) continue;
        for (let i = 0; i < rows; i++) rowResiduals[(first + i) * outputs + k] = residuals[k * pitch + i];
      }
      this.#sumResiduals(panel);
      if (terms.grids.length > 0) this.#byKnot.addByNode(panel, residuals);
    });
    this.#collectSums(gradient, terms, rowResiduals);
  }
}

/**
 * The pass from which a batch's panels are kept, and not made anew. For a large batch, the memory costs about as much as
 * six passes gain from it, and many fits end sooner. Waiting gains 1.25 times on 200,000 rows of 50 numbers.
 */
function firstPassKept({ rows, inputs }: TrainingBatch): number {
  const isLarge = rows * inputs.length >= 2 ** 19;
  const isWide = inputs.length > 500; // Its panels are short and slow to make, so keeping at once gains 1.2 times.
  return isLarge && !isWide ? 7 : 1;
}

/** A solver asks about the same rows at every iteration, so they stay loaded until it asks about another model. */
export class GradientCache {
  #space: Workspace | undefined;
  #model: LinearModel | undefined;
  readonly #batches = new Map<TrainingBatch, { loaded: LoadedBatch; passes: number }>();

  /** Says which model the next batches are for. */
  select(recipe: Recipe, outputs: Outputs): LinearModel {
    const last = this.#model;
    if (last?.encoding.recipe === recipe && JSON.stringify(last.outputs) === JSON.stringify(outputs)) return last;
    this.release();
    return this.#model = { encoding: new Encoding(recipe), outputs };
  }

  load(batch: TrainingBatch, score: Additive): LoadedBatch {
    this.#space ??= Workspace.take();
    const last = this.#batches.get(batch);
    const passes = (last?.passes ?? 0) + 1;
    const startsKeeping = passes === firstPassKept(batch);
    const loaded = last && !startsKeeping
      ? last.loaded
      : new LoadedBatch(this.#space, batch, this.#model!, score, startsKeeping);
    this.#batches.set(batch, { loaded, passes });
    return loaded;
  }

  /** Frees the batches' memory. */
  release(): void {
    this.#space?.giveBack();
    this.#space = undefined;
    this.#batches.clear();
  }
}
