// An additive score by the kernels. Each kind of term has its own kernel, and any mix of them can stand side by side.
import type { Reporter } from "../../core/reporter.ts";
import { type Column, dense, isSparse } from "../../data/columns.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import type { Workspace } from "../../math/kernels/workspace.ts";
import { sum } from "../../math/vectors.ts";
import type { Additive, GaussianTerm, GridTerm, LookupTerm, SlopeTerm, WordTerm } from "../../predict/terms.ts";
import type { Bag } from "../../recipe/bag.ts";
import { type Batch, isBag } from "../../recipe/batch.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { BagStep, CodesStep, NumbersStep, RecipeStep } from "../../recipe/step.ts";
import type { GridStep } from "../../recipe/steps/grid.ts";
import { axisColumns, GridTables } from "./grid_terms.ts";
import { CodeTables, joinCodes, type Joint } from "./joint_codes.ts";
import { type NumberInput, type Panel, Panels } from "./panels.ts";
import { addSparseTerm, suitsSparse } from "./sparse_terms.ts";
import { WordTable } from "./word_terms.ts";

/** A joint table is worth its making while it has this many rows for each of its lines. */
const ROWS_PER_COMBINATION = 32;

/** The places of the terms that go each way. A panel's numeric columns are those of `slopes`, then of `gaussians`. */
export interface Paths {
  readonly slopes: number[];
  readonly gaussians: number[];
  readonly lookups: number[];
  readonly grids: number[];
  readonly bags: number[];
  /** Thin columns, of which only the stored cells are visited. */
  readonly sparse: number[];
}

function choosePaths({ start, terms }: Additive, steps: readonly RecipeStep[], { inputs }: Batch): Paths {
  const paths: Paths = { slopes: [], gaussians: [], lookups: [], grids: [], bags: [], sparse: [] };
  terms.forEach((term, j) => {
    const input = inputs[j];
    if (term.kind === "grid") paths.grids.push(j);
    else if (isBag(input)) paths.bags.push(j);
    else if (isSparse(input) && suitsSparse(term, steps[j], start.length)) paths.sparse.push(j);
    else if (term.kind === "lookup") paths.lookups.push(j);
    else if (term.kind === "slope") paths.slopes.push(j);
    else paths.gaussians.push(j);
  });
  return paths;
}

export interface ScorerOptions {
  /** Columns that follow the terms' own in each panel. */
  readonly extras?: readonly Column[];
  /** Whether the panels are made once and kept. */
  readonly keep?: boolean;
}

/** A batch laid out for scoring, with any terms of the same kinds as those that it was made for. */
export class Scorer {
  readonly paths: Paths;
  readonly panels: Panels;
  readonly joints: readonly Joint[];
  /** One for each of `paths.bags`. */
  readonly words: readonly WordTable[];
  /** A panel's scores, a column per output. */
  readonly scores: Address;
  /** The cells in the tables of all lookup terms together. */
  readonly lookupCells: number;
  /** Empty tables for its grids. */
  readonly newGridTables: () => GridTables;
  readonly #grids: GridTables;
  readonly #space: Workspace;
  readonly #steps: readonly RecipeStep[];
  readonly #batch: Batch;
  readonly #tables: CodeTables;
  readonly #slopes: Address;
  readonly #gaussians: Address;

  constructor(
    space: Workspace,
    encoding: Encoding,
    batch: Batch,
    score: Additive,
    options: ScorerOptions = {},
  ) {
    const { extras = [], keep } = options;
    const { steps } = encoding.recipe;
    const outputs = score.start.length;
    const paths = choosePaths(score, steps, batch);
    const numberInput = (j: number, gap: number): NumberInput => {
      const { name, center, scale } = steps[j] as NumbersStep;
      return { column: batch.inputs[j] as Column, scaling: { name, center, scale, gap } };
    };
    const numbers = [
      ...paths.slopes.map((j) => numberInput(j, 0)),
      ...paths.gaussians.map((j) => numberInput(j, NaN)),
      ...extras.map((column) => ({ column })),
    ];
    const grids = paths.grids.map((j) => encoding.steps[j] as GridStep);
    const axes = axisColumns(grids, steps, batch);
    const axisPlaces = axes.places.map((places) => places.map((place) => numbers.length + place));
    const codes = paths.lookups.map((j) => {
      const labels = (steps[j] as CodesStep).labels.length;
      return { count: labels + 1, column: dense(batch.inputs[j] as Column, batch.rows, labels) };
    });
    this.#space = space;
    this.#steps = steps;
    this.#batch = batch;
    this.paths = paths;
    this.joints = joinCodes(codes, batch.rows / ROWS_PER_COMBINATION);
    this.lookupCells = sum(codes.map(({ count }) => count)) * outputs;
    this.panels = new Panels(
      space,
      [...numbers, ...axes.columns],
      this.joints.map(({ column }) => column),
      batch.rows,
      keep,
    );
    this.newGridTables = () => new GridTables(space, grids, axisPlaces, this.panels, outputs);
    this.#grids = this.newGridTables();
    this.#tables = new CodeTables(space, this.joints, outputs);
    this.words = paths.bags.map((j) =>
      new WordTable(space, batch.inputs[j] as Bag, (steps[j] as BagStep).words.length, this.panels, outputs)
    );
    this.#slopes = space.reserve(8 * paths.slopes.length * outputs);
    this.#gaussians = space.reserve(8 * paths.gaussians.length * outputs * 3);
    this.scores = this.panels.reserve(this.#tables.lanes);
  }

  /** Puts the terms' numbers where the kernels read them. */
  #write({ start, terms }: Additive): void {
    const outputs = start.length;
    const lines = new Float64Array(this.lookupCells);
    let next = 0;
    for (const j of this.paths.lookups) {
      const { table } = terms[j] as LookupTerm;
      lines.set(table, next);
      next += table.length;
    }
    this.#tables.write(lines);
    this.paths.grids.forEach((j, i) => this.#grids.write(i, (terms[j] as GridTerm).table));
    this.paths.bags.forEach((j, i) => this.words[i].write((terms[j] as WordTerm).table));

    const slopes = this.#space.doubles(this.#slopes, this.paths.slopes.length * outputs);
    this.paths.slopes.forEach((j, i) => slopes.set((terms[j] as SlopeTerm).slopes, i * outputs));

    const triples = this.#space.doubles(this.#gaussians, this.paths.gaussians.length * outputs * 3);
    let at = 0;
    for (const j of this.paths.gaussians) {
      const { means, curvatures, peaks } = terms[j] as GaussianTerm;
      for (let k = 0; k < outputs; k++) {
        triples[at++] = means[k];
        triples[at++] = curvatures[k];
        triples[at++] = peaks[k];
      }
    }
  }

  /** Works out each panel's scores, and calls `visit` while they are at `this.scores`. */
  run(score: Additive, reporter: Reporter, visit: (panel: Panel, scores: Float64Array) => void): void {
    const { kernels } = this.#space;
    const { slopes, gaussians, sparse } = this.paths;
    const { pitch, stride, codeSize } = this.panels;
    const { lanes, address: tables } = this.#tables;
    const outputs = score.start.length;
    const common = score.start.slice();
    const ofRows = new Float64Array(sparse.length > 0 ? this.#batch.rows * outputs : 0);
    for (const j of sparse) addSparseTerm(common, ofRows, score.terms[j], this.#steps[j], this.#batch.inputs[j]);
    this.#write(score);

    const scores = this.#space.doubles(this.scores, lanes * pitch);
    this.panels.forEach(reporter, (panel) => {
      const { first, rows, padded, numbers, codes } = panel;
      for (let k = 0; k < outputs; k++) {
        scores.fill(common[k], k * pitch, k * pitch + padded);
        if (sparse.length === 0) continue;
        for (let i = 0; i < rows; i++) scores[k * pitch + i] += ofRows[(first + i) * outputs + k];
      }
      if (slopes.length > 0) {
        kernels.multiply(this.scores, outputs, numbers, slopes.length, this.#slopes, padded, stride);
      }
      if (gaussians.length > 0) {
        const columns = numbers + slopes.length * stride;
        kernels.addSquares(this.scores, outputs, columns, gaussians.length, this.#gaussians, padded, stride);
      }
      if (this.joints.length > 0) {
        kernels.addLookups(this.scores, lanes, codes, tables, this.joints.length, rows, stride, codeSize);
      }
      if (this.paths.grids.length > 0) this.#grids.addScores(panel, scores);
      for (const table of this.words) table.addScores(panel, this.scores);
      visit(panel, scores);
    });
  }
}
