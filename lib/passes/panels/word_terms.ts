// A bag of words in the kernels' memory: a table with a line for each word, and one panel's documents at a time.
import type { Address } from "../../math/kernels/kernels.ts";
import type { Workspace } from "../../math/kernels/workspace.ts";
import type { Bag } from "../../recipe/bag.ts";
import { lanesFor } from "./joint_codes.ts";
import type { Panel, Panels } from "./panels.ts";

/** The first `outputs` cells of every line, between arrays whose lines may differ in length. */
export function copyLines(
  target: Float64Array,
  targetPitch: number,
  source: Float64Array,
  sourcePitch: number,
  outputs: number,
): void {
  if (targetPitch === sourcePitch) return target.set(source);
  const lines = source.length / sourcePitch;
  for (let i = 0; i < lines; i++) {
    for (let k = 0; k < outputs; k++) target[i * targetPitch + k] = source[i * sourcePitch + k];
  }
}

export class WordTable {
  readonly #space: Workspace;
  readonly #bag: Bag;
  readonly #panels: Panels;
  readonly #outputs: number;
  readonly #lanes: number;
  readonly #cells: number;
  readonly #at: Record<"table" | "starts" | "words" | "counts", Address>;
  #sums: Address = 0;

  constructor(space: Workspace, bag: Bag, words: number, panels: Panels, outputs: number) {
    const { starts } = bag;
    const rows = starts.length - 1;
    let mostEntries = 0;
    for (let first = 0; first < rows; first += panels.height) {
      mostEntries = Math.max(mostEntries, starts[Math.min(rows, first + panels.height)] - starts[first]);
    }
    this.#space = space;
    this.#bag = bag;
    this.#panels = panels;
    this.#outputs = outputs;
    this.#lanes = lanesFor(outputs);
    this.#cells = words * this.#lanes;
    this.#at = {
      table: space.reserve(8 * this.#cells),
      starts: space.reserve(4 * (panels.height + 1)),
      words: space.reserve(4 * mostEntries),
      counts: space.reserve(8 * mostEntries),
    };
  }

  /** Makes room for `addByWord`. */
  reserveSums(): void {
    this.#sums = this.#space.reserve(8 * this.#cells);
  }

  write(table: Float64Array): void {
    copyLines(this.#space.doubles(this.#at.table, this.#cells), this.#lanes, table, this.#outputs, this.#outputs);
  }

  /** Loads a panel's documents, and adds their words' lines to its scores. */
  addScores({ first, rows }: Panel, scores: Address): void {
    const { buffer, kernels } = this.#space;
    const { starts, words, counts } = this.#bag;
    const at = this.#at;
    const from = starts[first];
    const to = starts[first + rows];
    new Uint32Array(buffer, at.starts).set(starts.subarray(first, first + rows + 1));
    new Uint32Array(buffer, at.words).set(words.subarray(from, to));
    new Float64Array(buffer, at.counts).set(counts.subarray(from, to));
    kernels.addWordScores(scores, this.#lanes, at.table, at.starts, at.words, at.counts, rows, this.#panels.stride);
  }

  /** For the panel that was last scored: adds each row's residuals, times its counts, to its words' sums. */
  addByWord({ rows }: Panel, residuals: Address): void {
    const { starts, words, counts } = this.#at;
    this.#space.kernels.addByWord(residuals, this.#lanes, this.#sums, starts, words, counts, rows, this.#panels.stride);
  }

  /** Shows the sums, shaped like the table, and then leaves them zero. */
  drain(visit: (sums: Float64Array) => void): void {
    const cells = this.#space.doubles(this.#sums, this.#cells);
    const sums = this.#lanes === this.#outputs ? cells : new Float64Array(cells.length / this.#lanes * this.#outputs);
    if (sums !== cells) copyLines(sums, this.#outputs, cells, this.#lanes, this.#outputs);
    visit(sums);
    cells.fill(0);
  }
}
