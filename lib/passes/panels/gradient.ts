// The gradient of a linear model's log-likelihood, by the kernels. lib/lab/gradient_ascent.ts has the same sums plainly.
import type { Reporter } from "../../core/reporter.ts";
import type { Codes } from "../../data/columns.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { rowOf } from "../../math/vectors.ts";
import { addTermGradient } from "../../predict/linear.ts";
import type { Additive, LookupTerm } from "../../predict/terms.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { Encoding } from "../../recipe/encoding.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { GridTables } from "./grid_terms.ts";
import { CodeTables } from "./joint_codes.ts";
import type { Panel } from "./panels.ts";
import { Scorer } from "./scorer.ts";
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

/** Keeping a large batch in the kernels' layout costs as much as about this many passes gain from it. */
const KEEP_AFTER_PASSES = 6;
const SMALL_BATCH_CELLS = 2 ** 19;
/** A table with more columns takes many passes, and its short panels are slow to make. */
const WIDE_COLUMNS = 500;

/** Each row's class as the kernels want it: for a softmax, as the place of its output. */
function targetsOf({ link, classes }: Outputs, batch: TrainingBatch, classCount: number): Codes {
  if (link === "sigmoid" || classes.length === classCount) return batch.classes;
  const outputOf = new Uint16Array(classCount);
  classes.forEach((k, output) => outputOf[k] = output);
  return batch.classes.map((k) => outputOf[k]);
}

/** One batch in the kernels' memory, for as many passes as it is wanted. */
class LoadedBatch {
  readonly batch: TrainingBatch;
  readonly encoding: Encoding;
  readonly outputs: Outputs;
  readonly #space: Workspace;
  readonly #scorer: Scorer;
  readonly #byCode: CodeTables;
  readonly #byLine: GridTables;
  readonly #at: Record<"bySlope" | "residualSums" | "ones" | "spare", Address>;

  constructor(
    space: Workspace,
    batch: TrainingBatch,
    encoding: Encoding,
    outputs: Outputs,
    score: Additive,
    keep: boolean,
  ) {
    const { classes } = encoding.recipe;
    const count = outputs.classes.length;
    const targets = targetsOf(outputs, batch, classes.length);
    const extras = batch.weights ? [targets, batch.weights] : [targets];
    const scorer = new Scorer(space, encoding, batch, score, { extras, keep });
    this.batch = batch;
    this.encoding = encoding;
    this.outputs = outputs;
    this.#space = space;
    this.#scorer = scorer;
    this.#byCode = new CodeTables(space, scorer.joints, count);
    this.#byLine = scorer.newGridTables();
    for (const table of scorer.words) table.reserveSums();
    this.#at = {
      bySlope: space.reserve(8 * scorer.paths.slopes.length * count),
      residualSums: space.reserve(8 * count),
      ones: space.put(new Float64Array(scorer.panels.pitch).fill(1)),
      spare: scorer.panels.reserve(2),
    };
  }

  /** Turns a panel's scores into residuals, weight * (y - p). */
  #findResiduals({ numbers, rows }: Panel, logLikelihoods: Float64Array): void {
    const { kernels } = this.#space;
    const { scores, paths, panels: { stride } } = this.#scorer;
    const { link, classes } = this.outputs;
    const { spare } = this.#at;
    const targets = numbers + paths.slopes.length * stride;
    const weights = this.batch.weights ? targets + stride : 0;
    if (link === "softmax") {
      logLikelihoods[0] += kernels.softmaxResiduals(scores, classes.length, targets, weights, spare, rows, stride);
      return;
    }
    classes.forEach((positive, k) => {
      logLikelihoods[k] += kernels.sigmoidResiduals(
        scores + k * stride,
        positive,
        targets,
        weights,
        spare,
        rows,
        stride,
      );
    });
  }

  /** Adds a panel's residuals, times each numeric column and each word, and within each code. */
  #sumResiduals(panel: Panel): void {
    const { numbers, codes, rows, padded } = panel;
    const { kernels } = this.#space;
    const { scores: residuals, paths, joints, panels: { stride, codeSize } } = this.#scorer;
    const { bySlope, residualSums, ones } = this.#at;
    const count = this.outputs.classes.length;
    kernels.addProducts(bySlope, numbers, paths.slopes.length, residuals, count, padded, stride, false);
    kernels.addProducts(residualSums, residuals, count, ones, 1, padded, stride, false);
    for (const table of this.#scorer.words) table.addByWord(panel, residuals);
    if (joints.length === 0) return;
    kernels.addByCode(
      residuals,
      this.#byCode.lanes,
      codes,
      this.#byCode.address,
      joints.length,
      rows,
      stride,
      codeSize,
    );
  }

  /** gradient[j] += the sum over rows of (y - p) x[j] */
  addTo({ logLikelihoods, gradient }: Likelihood, score: Additive, reporter: Reporter): void {
    const { paths: { slopes, lookups, grids, bags, sparse }, panels: { pitch }, words, lookupCells } = this.#scorer;
    const { spans, width } = this.encoding;
    const count = this.outputs.classes.length;
    const bySlope = this.#space.doubles(this.#at.bySlope, slopes.length * count).fill(0);
    const residualSums = this.#space.doubles(this.#at.residualSums, count).fill(0);
    const rowResiduals = new Float64Array(sparse.length > 0 ? this.batch.rows * count : 0);
    this.#scorer.run(score, reporter, (panel, residuals) => {
      const { first, rows, padded } = panel;
      this.#findResiduals(panel, logLikelihoods);
      for (let k = 0; k < count; k++) {
        if (rows < padded) residuals.fill(0, k * pitch + rows, k * pitch + padded);
        if (sparse.length === 0) continue;
        for (let i = 0; i < rows; i++) rowResiduals[(first + i) * count + k] = residuals[k * pitch + i];
      }
      this.#sumResiduals(panel);
      if (grids.length > 0) this.#byLine.addByLine(panel, residuals);
    });

    const add = (j: number, ofTerm: Float64Array): void => addTermGradient(gradient, width + 1, spans[j], ofTerm);
    slopes.forEach((j, i) => add(j, rowOf(bySlope, i, count)));
    const byCode = this.#byCode.drainInto(new Float64Array(lookupCells));
    let next = 0;
    for (const j of lookups) {
      const cells = (score.terms[j] as LookupTerm).table.length;
      add(j, byCode.subarray(next, next + cells));
      next += cells;
    }
    grids.forEach((j, i) => add(j, this.#byLine.drain(i)));
    bags.forEach((j, i) => words[i].drain((sums) => add(j, sums)));
    for (const j of sparse) {
      add(j, sparseGradient(this.encoding.recipe.steps[j], this.batch.inputs[j], rowResiduals, residualSums));
    }
    residualSums.forEach((total, k) => gradient[k * (width + 1) + width] += total);
  }
}

/** Holds the pieces of one batch, for as long as passes ask about the same model. */
export class GradientCache {
  #space: Workspace | undefined;
  readonly #held = new Map<TrainingBatch, { loaded: LoadedBatch; uses: number }>();

  encodingOf(recipe: Recipe): Encoding {
    const [held] = this.#held.values();
    return held?.loaded.encoding.recipe === recipe ? held.loaded.encoding : new Encoding(recipe);
  }

  load(batch: TrainingBatch, encoding: Encoding, outputs: Outputs, score: Additive, isOneOfMany: boolean): LoadedBatch {
    const [other] = this.#held.values();
    const isSameModel = other?.loaded.encoding.recipe === encoding.recipe &&
      JSON.stringify(other.loaded.outputs) === JSON.stringify(outputs);
    if (!isSameModel) this.release();
    const last = this.#held.get(batch);
    const uses = last ? last.uses + 1 : 0;
    const columns = batch.inputs.length;
    const keepsAtOnce = isOneOfMany || columns > WIDE_COLUMNS || batch.rows * columns < SMALL_BATCH_CELLS;
    const startsKeeping = uses === (keepsAtOnce ? 0 : KEEP_AFTER_PASSES);
    this.#space ??= Workspace.take();
    const loaded = last && !startsKeeping
      ? last.loaded
      : new LoadedBatch(this.#space, batch, encoding, outputs, score, startsKeeping);
    this.#held.set(batch, { loaded, uses });
    return loaded;
  }

  /** To be called after the last pass. */
  release(): void {
    this.#space?.giveBack();
    this.#space = undefined;
    this.#held.clear();
  }
}
