import type { Column } from "../../data/columns.ts";
import type { TrainingBatch } from "../../data/schema.ts";
import { rowOf } from "../../math/vectors.ts";
import { Workspace } from "../../math/workspace.ts";
import type { Fit } from "../contract/classifier.ts";
import type { Encoding } from "../encoded/encoding.ts";
import { CodeTables } from "../scoring/joint_codes.ts";
import type { Panel } from "../scoring/panels.ts";
import { Scorer } from "../scoring/scorer.ts";
import { sparseGradient } from "../scoring/sparse_terms.ts";
import type { Additive } from "../scoring/terms.ts";

/** How scores become probabilities. Each output stands for one of `classes`. */
export interface Link {
  /** "sigmoid": each class against all others. "softmax": all of them together. */
  kind: "sigmoid" | "softmax";
  classes: readonly number[];
}

/** The log-likelihood, of each sigmoid or of the one softmax, and its gradient, shaped like the weights. */
export interface Likelihood {
  logLikelihoods: Float64Array;
  gradient: Float64Array;
}

/** Keeping a large batch in the kernels' layout costs as much as about this many passes gain from it. */
const KEEP_AFTER_PASSES = 6;

/** One batch in the kernels' memory, for as many passes as it is wanted. */
class BatchLikelihood {
  readonly batch: TrainingBatch;
  readonly #space: Workspace;
  readonly #encoding: Encoding;
  readonly #link: Link;
  readonly #scorer: Scorer;
  readonly #tables: CodeTables;
  readonly #at: Record<"slopes" | "biases" | "ones" | "spare", number>;

  constructor(space: Workspace, encoding: Encoding, link: Link, batch: TrainingBatch, shape: Additive, keep: boolean) {
    [this.#space, this.batch, this.#encoding, this.#link] = [space.clear(), batch, encoding, link];
    const outputs = link.classes.length;
    const outputOf = Uint16Array.from(encoding.schema.classes, (_, k) => Math.max(0, link.classes.indexOf(k)));
    const isRenumbered = link.kind === "softmax" && outputs < outputOf.length;
    const classes = isRenumbered ? batch.classes.map((k) => outputOf[k]) : batch.classes;
    const extras: Column[] = batch.weights ? [classes, batch.weights] : [classes];
    const { panels, paths, joints } = this.#scorer = new Scorer(space, encoding.schema, batch, shape, extras, keep);
    this.#tables = new CodeTables(space, joints, outputs);
    this.#at = {
      slopes: space.reserve(paths.numbers.length * outputs * 8),
      biases: space.reserve(outputs * 8),
      ones: space.put(new Float64Array(panels.stride / 8).fill(1)),
      spare: panels.reserve(2),
    };
  }

  /** Turns a panel's scores into residuals, weight * (y - p). */
  #residuals({ numbers, rows }: Panel, logLikelihoods: Float64Array): void {
    const { kernels } = this.#space,
      { scores, panels: { stride }, paths } = this.#scorer,
      { kind, classes } = this.#link;
    const y = numbers + paths.numbers.length * stride,
      weights = this.batch.weights ? y + stride : 0,
      { spare } = this.#at;
    if (kind === "softmax") {
      logLikelihoods[0] += kernels.softmaxResiduals(scores, classes.length, y, weights, spare, rows, stride);
    } else {
      classes.forEach((positive, k) => {
        logLikelihoods[k] += kernels.sigmoidResiduals(scores + k * stride, positive, y, weights, spare, rows, stride);
      });
    }
  }

  /** gradient[j] += the sum over rows of (y - p) x[j] */
  addTo({ logLikelihoods, gradient }: Likelihood, additive: Additive): void {
    const space = this.#space, { kernels } = space, encoding = this.#encoding, tables = this.#tables, at = this.#at;
    const { scores, panels: { stride, codeSize }, paths: { numbers, codes, sparse }, joints, codeCells } = this.#scorer;
    const outputs = additive.start.length, pitch = stride / 8;
    const slopes = space.doubles(at.slopes, numbers.length * outputs).fill(0),
      sums = space.doubles(at.biases, outputs).fill(0);
    const ofRows = new Float64Array(sparse.length && this.batch.rows * outputs);
    this.#scorer.run(additive, (panel, residuals) => {
      const { first, rows, padded } = panel;
      this.#residuals(panel, logLikelihoods);
      for (let k = 0; k < outputs; k++) {
        if (rows < padded) residuals.fill(0, k * pitch + rows, k * pitch + padded);
        if (sparse.length) {
          for (let i = 0; i < rows; i++) ofRows[(first + i) * outputs + k] = residuals[k * pitch + i];
        }
      }
      kernels.addProducts(at.slopes, panel.numbers, numbers.length, scores, outputs, padded, stride, false);
      kernels.addProducts(at.biases, scores, outputs, at.ones, 1, padded, stride, false);
      if (joints.length) {
        kernels.addByCode(scores, tables.lanes, panel.codes, tables.address, joints.length, rows, stride, codeSize);
      }
    });
    numbers.forEach((j, i) => encoding.addGradient(gradient, j, rowOf(slopes, i, outputs)));
    const lines = tables.drainInto(new Float64Array(codeCells));
    let next = 0;
    for (const j of codes) {
      encoding.addGradient(gradient, j, lines.subarray(next, next += additive.terms[j].table.length));
    }
    for (const j of sparse) {
      encoding.addGradient(gradient, j, sparseGradient(this.batch.inputs[j], additive.terms[j], ofRows, sums));
    }
    sums.forEach((sum, k) => gradient[k * (encoding.width + 1) + encoding.width] += sum);
  }
}

/** A function from weights, a row per output, to their likelihood. Each call is one pass over the rows. */
export function likelihoodFunction(
  encoding: Encoding,
  link: Link,
  manyPasses = false,
): (weights: Float64Array) => Fit<Likelihood> {
  const space = new Workspace();
  let loaded: BatchLikelihood | undefined, uses = 0;
  return function* (weights): Fit<Likelihood> {
    const additive = encoding.toTerms(weights);
    const result = {
      logLikelihoods: new Float64Array(link.classes.length),
      gradient: new Float64Array(weights.length),
    };
    yield (batch) => {
      uses = loaded?.batch === batch ? uses + 1 : 0;
      const keepAt = manyPasses || batch.rows * batch.inputs.length < 1e6 ? 0 : KEEP_AFTER_PASSES;
      if (uses === 0 || uses === keepAt) {
        loaded = new BatchLikelihood(space, encoding, link, batch, additive, uses === keepAt);
      }
      loaded!.addTo(result, additive);
    };
    return result;
  };
}
