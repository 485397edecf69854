import { type Column, dense, isSparse } from "../../data/columns.ts";
import { type Batch, isBag, type Schema } from "../../data/schema.ts";
import { sum } from "../../math/vectors.ts";
import { Workspace } from "../../math/workspace.ts";
import type { Scoring } from "../contract/predictions.ts";
import { CodeTables, joinCodes, type Joint } from "./joint_codes.ts";
import { type Panel, Panels } from "./panels.ts";
import { addSparseTerm, suitsSparse } from "./sparse_terms.ts";
import { type Additive, sharesOf, type Term } from "./terms.ts";

/** A batch laid out for scoring, with any terms of the same kinds and scalings as those it was made for. */
export class Scorer {
  readonly panels: Panels;
  /** The address of a panel's scores, a column per output. */
  readonly scores: number;
  /** The features that go through each path. */
  readonly paths: Record<"numbers" | "codes" | "sparse", number[]> = { numbers: [], codes: [], sparse: [] };
  readonly joints: readonly Joint[];
  /** The cells in the terms of the `codes` features together. */
  readonly codeCells: number;
  readonly #space: Workspace;
  readonly #schema: Schema;
  readonly #batch: Batch;
  readonly #tables: CodeTables;
  readonly #coefficients: number;

  /** `extras` follow the numeric columns in each panel. With `keep`, the panels are made once. */
  constructor(
    space: Workspace,
    schema: Schema,
    batch: Batch,
    { start, terms }: Additive,
    extras: Column[] = [],
    keep = false,
  ) {
    [this.#space, this.#schema, this.#batch] = [space, schema, batch];
    const outputs = start.length, { numbers, codes, sparse } = this.paths;
    batch.inputs.forEach((input, j) => {
      const isThin = isBag(input) || (isSparse(input) && suitsSparse(terms[j], outputs));
      (isThin ? sparse : terms[j].kind === "labels" ? codes : numbers).push(j);
    });
    const numberInputs = numbers.map((j) => {
      const { kind, center, scale } = terms[j] as Extract<Term, { scale: number }>, { name } = schema.features[j];
      return { column: batch.inputs[j] as Column, scaling: { name, center, scale, gap: kind === "line" ? 0 : NaN } };
    });
    const codeInputs = codes.map((j) => {
      const count = terms[j].table.length / outputs;
      return { count, column: dense(batch.inputs[j] as Column, batch.rows, count - 1) };
    });
    this.joints = joinCodes(codeInputs, batch.rows / 32);
    this.codeCells = sum(codeInputs.map(({ count }) => count)) * outputs;
    const columns = [...numberInputs, ...extras.map((column) => ({ column }))];
    this.panels = new Panels(space, columns, this.joints.map(({ column }) => column), batch.rows, keep);
    this.#tables = new CodeTables(space, this.joints, outputs);
    this.#coefficients = space.reserve(numbers.length * outputs * 3 * 8);
    this.scores = this.panels.reserve(this.#tables.lanes);
  }

  /** Works out each panel's scores, and calls `visit` while they are at `this.scores`. */
  run({ start, terms }: Additive, visit: (panel: Panel, scores: Float64Array) => void): void {
    const space = this.#space, { kernels } = space, { numbers, codes, sparse } = this.paths, tables = this.#tables;
    const outputs = start.length, { stride, codeSize } = this.panels, pitch = stride / 8;
    const common = start.slice(), ofRows = new Float64Array(sparse.length && this.#batch.rows * outputs);
    for (const j of sparse) {
      addSparseTerm(common, ofRows, this.#schema.features[j].name, this.#batch.inputs[j], terms[j]);
    }
    const lines = new Float64Array(this.codeCells), joints = this.joints.length;
    let next = 0;
    for (const j of codes) {
      lines.set(terms[j].table, next);
      next += terms[j].table.length;
    }
    tables.write(lines);
    const coefficients = space.doubles(this.#coefficients, numbers.length * outputs * 3);
    numbers.forEach((j, i) => coefficients.set(terms[j].table, i * terms[j].table.length));
    const addNumbers = terms[numbers[0]]?.kind === "bell" ? kernels.addSquares : kernels.multiply;
    const scores = space.doubles(this.scores, tables.lanes * pitch);
    this.panels.forEach((panel) => {
      const { first, rows, padded } = panel;
      for (let k = 0; k < outputs; k++) {
        scores.fill(common[k], k * pitch, k * pitch + padded);
        if (sparse.length) {
          for (let i = 0; i < rows; i++) scores[k * pitch + i] += ofRows[(first + i) * outputs + k];
        }
      }
      addNumbers(this.scores, outputs, panel.numbers, numbers.length, this.#coefficients, padded, stride);
      if (joints) {
        kernels.addLookups(this.scores, tables.lanes, panel.codes, tables.address, joints, rows, stride, codeSize);
      }
      visit(panel, scores);
    });
  }
}

/** The scoring of a model whose score is a sum of terms. `startName` is what explanations call the constant. */
export function additiveScoring(schema: Schema, additive: Additive, startName: string): Scoring {
  return {
    score: (batch, emit) =>
      Workspace.borrow((space) => {
        const scorer = new Scorer(space, schema, batch, additive), stride = scorer.panels.stride / 8;
        scorer.run(additive, ({ first, rows }, scores) => emit({ first, rows, stride, scores }));
      }),
    explain: (batch) => sharesOf(additive, startName, schema, batch),
  };
}
