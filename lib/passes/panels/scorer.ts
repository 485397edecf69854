// An additive score by the kernels. Each kind of term has its own kernel, and any mix of them can stand side by side.
import type { Reporter } from "../../core/reporter.ts";
import { type Column, dense, isSparse } from "../../data/columns.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import type { Workspace } from "../../math/kernels/workspace.ts";
import { sum } from "../../math/vectors.ts";
import type { Additive, GaussianTerm, GridTerm, LookupTerm, SlopeTerm, WordTerm } from "../../predict/terms.ts";
import { bagAt, type Batch, columnAt } from "../../recipe/batch.ts";
import { axisColumns, GridTables } from "./grid_terms.ts";
import { CodeTables, joinCodes, type Joint } from "./joint_codes.ts";
import { type NumberInput, type Panel, Panels } from "./panels.ts";
import { addSparseTerm, type SparseTerm, suitsSparse } from "./sparse_terms.ts";
import { WordTable } from "./word_terms.ts";

/** A joint table is worth its making while it has this many rows for each of its lines. */
const ROWS_PER_COMBINATION = 32;

/** A score's terms, by the kernel that takes them. A panel's numeric columns are those of `slopes`, then of `gaussians`. */
export interface TermsByKernel {
  readonly slopes: SlopeTerm[];
  readonly gaussians: GaussianTerm[];
  readonly lookups: LookupTerm[];
  readonly grids: GridTerm[];
  readonly words: WordTerm[];
  /** Those of sparse columns, of which only the stored cells are visited. */
  readonly sparse: SparseTerm[];
}

export interface ScorerOptions {
  /** Columns that follow the terms' own in each panel. */
  readonly extras?: readonly Column[];
  /** Whether the panels are made once and kept. */
  readonly keep?: boolean;
}

/** The places of the terms that are summed over their columns' stored cells alone. */
function sparsePlaces({ start, terms }: Additive, batch: Batch): Set<number> {
  const sparse = terms.filter((term) =>
    term.kind !== "grid" && term.kind !== "words" && isSparse(columnAt(batch, term.place)) &&
    suitsSparse(term, start.length)
  );
  return new Set(sparse.map(({ place }) => place));
}

/** A batch laid out for scoring. It takes any score with the same steps and kinds of term as the one that it was made for. */
export class Scorer {
  readonly panels: Panels;
  readonly joints: readonly Joint[];
  /** One for each term of words. */
  readonly wordTables: readonly WordTable[];
  /** A panel's scores, a column per output. */
  readonly scores: Address;
  /** The cells in the tables of all lookup terms together. */
  readonly lookupCells: number;
  /** Empty tables for its grids. */
  readonly newGridTables: () => GridTables;
  readonly #space: Workspace;
  readonly #batch: Batch;
  readonly #sparsePlaces: Set<number>;
  readonly #gridTables: GridTables;
  readonly #codeTables: CodeTables;
  readonly #slopes: Address;
  readonly #gaussians: Address;

  constructor(space: Workspace, batch: Batch, score: Additive, { extras = [], keep }: ScorerOptions = {}) {
    this.#space = space;
    this.#batch = batch;
    this.#sparsePlaces = sparsePlaces(score, batch);
    const outputs = score.start.length;
    const { slopes, gaussians, lookups, grids, words } = this.byKernel(score);

    const standardised = ({ step: { name, center, scale }, place }: SlopeTerm | GaussianTerm, gap: number) => (
      { column: columnAt(batch, place), scaling: { name, center, scale, gap } }
    );
    const numbers: NumberInput[] = [
      ...slopes.map((term) => standardised(term, 0)),
      ...gaussians.map((term) => standardised(term, NaN)),
      ...extras.map((column) => ({ column })),
    ];
    const axes = axisColumns(grids, batch);
    const axisPlaces = axes.places.map((places) => places.map((place) => numbers.length + place));
    const codes = lookups.map(({ step: { labels }, place }) => (
      { count: labels.length + 1, column: dense(columnAt(batch, place), batch.rows, labels.length) }
    ));
    this.joints = joinCodes(codes, batch.rows / ROWS_PER_COMBINATION);
    this.lookupCells = sum(codes.map(({ count }) => count)) * outputs;
    const jointColumns = this.joints.map(({ column }) => column);
    this.panels = new Panels(space, [...numbers, ...axes.columns], jointColumns, batch.rows, keep);

    const gridSteps = grids.map(({ step }) => step);
    this.newGridTables = () => new GridTables(space, gridSteps, axisPlaces, this.panels, outputs);
    this.#gridTables = this.newGridTables();
    this.#codeTables = new CodeTables(space, this.joints, outputs);
    this.wordTables = words.map(({ step, place }) =>
      new WordTable(space, bagAt(batch, place), step.words.length, this.panels, outputs)
    );
    this.#slopes = space.reserve(8 * slopes.length * outputs);
    this.#gaussians = space.reserve(8 * gaussians.length * outputs * 3);
    this.scores = this.panels.reserve(this.#codeTables.lanes);
  }

  byKernel({ terms }: Additive): TermsByKernel {
    const sorted: TermsByKernel = { slopes: [], gaussians: [], lookups: [], grids: [], words: [], sparse: [] };
    for (const term of terms) {
      if (term.kind === "grid") sorted.grids.push(term);
      else if (term.kind === "words") sorted.words.push(term);
      else {
        const column = columnAt(this.#batch, term.place);
        if (isSparse(column) && this.#sparsePlaces.has(term.place)) sorted.sparse.push({ term, column });
        else if (term.kind === "lookup") sorted.lookups.push(term);
        else if (term.kind === "slope") sorted.slopes.push(term);
        else sorted.gaussians.push(term);
      }
    }
    return sorted;
  }

  /** Puts the terms' numbers where the kernels read them. */
  #write({ slopes, gaussians, lookups, grids, words }: TermsByKernel, outputs: number): void {
    const lines = new Float64Array(this.lookupCells);
    let next = 0;
    for (const { table } of lookups) {
      lines.set(table, next);
      next += table.length;
    }
    this.#codeTables.write(lines);
    grids.forEach(({ table }, i) => this.#gridTables.write(i, table));
    words.forEach(({ table }, i) => this.wordTables[i].write(table));

    const allSlopes = this.#space.doubles(this.#slopes, slopes.length * outputs);
    slopes.forEach((term, i) => allSlopes.set(term.slopes, i * outputs));

    const triples = this.#space.doubles(this.#gaussians, gaussians.length * outputs * 3);
    let at = 0;
    for (const { means, curvatures, peaks } of gaussians) {
      for (let k = 0; k < outputs; k++) {
        triples[at++] = means[k];
        triples[at++] = curvatures[k];
        triples[at++] = peaks[k];
      }
    }
  }

  /** Works out each panel's scores, and calls `visit` while they are at `this.scores`. */
  run(
    start: Float64Array,
    terms: TermsByKernel,
    reporter: Reporter,
    visit: (panel: Panel, scores: Float64Array) => void,
  ): void {
    const { kernels } = this.#space;
    const { slopes, gaussians, grids, sparse } = terms;
    const { pitch, stride, codeSize } = this.panels;
    const { lanes, address: tables } = this.#codeTables;
    const outputs = start.length;
    const common = start.slice();
    const ofRows = new Float64Array(sparse.length > 0 ? this.#batch.rows * outputs : 0);
    for (const term of sparse) addSparseTerm(common, ofRows, term);
    this.#write(terms, outputs);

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
      if (grids.length > 0) this.#gridTables.addScores(panel, scores);
      for (const table of this.wordTables) table.addScores(panel, this.scores);
      visit(panel, scores);
    });
  }
}
