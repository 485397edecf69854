// Products with a bag's counts C. A table has a line of `outputs` cells for each word, and `byRow` for each row.
import { Workspace } from "../../math/kernels/workspace.ts";
import type { Bag } from "../../recipe/batch.ts";
import { lanesFor } from "./joint_codes.ts";

/** The kernel gets a bag in portions of this size, which stay in the processor's cache. */
const PORTION = { entries: 2 ** 14, cells: 2 ** 13 };

/** `outputs` cells from place `from` of one array to place `to` of another, for short lines where `set` is slow. */
function copyLine(target: Float64Array, to: number, source: Float64Array, from: number, outputs: number): void {
  for (let k = 0; k < outputs; k++) target[to + k] = source[from + k];
}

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
  for (let i = 0; i < lines; i++) copyLine(target, i * targetPitch, source, i * sourcePitch, outputs);
}

/** byRow += C table or, with `intoTable`, table += C' byRow. */
function multiply(
  space: Workspace,
  bag: Bag,
  table: Float64Array,
  byRow: Float64Array,
  outputs: number,
  intoTable: boolean,
): void {
  const lanes = lanesFor(outputs);
  const height = byRow.length / outputs;
  const mostWords = Math.floor(PORTION.cells / lanes);
  const at = {
    byRow: space.reserve(8 * height * lanes),
    lines: space.reserve(8 * PORTION.cells),
    ends: space.reserve(4 * mostWords),
    rows: space.reserve(4 * PORTION.entries),
    values: space.reserve(8 * PORTION.entries),
  };
  const rowLines = space.doubles(at.byRow, height * lanes);
  const wordLines = space.doubles(at.lines, PORTION.cells);
  const ends = new Uint32Array(space.buffer, at.ends, mostWords);
  const rows = new Uint32Array(space.buffer, at.rows, PORTION.entries);
  const values = space.doubles(at.values, PORTION.entries);
  copyLines(rowLines, lanes, byRow, outputs, outputs);

  // A portion is entries `from` to `to` of the arrays that `source` shares, so it is copied in one piece.
  const linesInTable = new Uint32Array(mostWords);
  let source = bag.columns[0];
  let from = 0;
  let to = 0;
  let words = 0;
  const finishPortion = (): void => {
    if (words === 0) return;
    rows.set(source.rows.subarray(from, to));
    values.set(source.values.subarray(from, to));
    space.kernels.addEntries(at.byRow, lanes, at.lines, at.ends, words, at.rows, at.values, intoTable);
    if (intoTable) {
      for (let w = 0; w < words; w++) copyLine(table, linesInTable[w], wordLines, w * lanes, outputs);
    }
    words = 0;
  };
  for (let j = 0; j < bag.columns.length; j++) {
    const column = bag.columns[j];
    for (let e = column.start; e < column.end; e = to) {
      const isFull = words === mostWords || to - from === PORTION.entries;
      const followsOn = e === to && column.values === source.values;
      if (isFull || !followsOn) finishPortion();
      if (words === 0) {
        source = column;
        from = e;
      }
      to = Math.min(column.end, from + PORTION.entries);
      linesInTable[words] = bag.words[j] * outputs;
      copyLine(wordLines, words * lanes, table, linesInTable[words], outputs);
      ends[words++] = to - from;
    }
  }
  finishPortion();
  if (!intoTable) copyLines(byRow, outputs, rowLines, lanes, outputs);
}

/** scores += C table */
export function addWordScores(bag: Bag, table: Float64Array, scores: Float64Array, outputs: number): void {
  Workspace.borrow((space) => multiply(space, bag, table, scores, outputs, false));
}

/** C' residuals, for a vocabulary of so many words. */
export function wordGradient(bag: Bag, words: number, residuals: Float64Array, outputs: number): Float64Array {
  const gradient = new Float64Array(words * outputs);
  Workspace.borrow((space) => multiply(space, bag, gradient, residuals, outputs, true));
  return gradient;
}
