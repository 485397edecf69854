import type { Bag } from "../../data/schema.ts";
import { Workspace } from "../../math/workspace.ts";

/** The kernel gets a bag in portions of this size, which stay in the processor's cache. */
const PORTION = { entries: 2 ** 14, cells: 2 ** 13 };

/** `outputs` cells from place `from` of one array to place `to` of another, for short lines where `set` is slow. */
function copyLine(target: Float64Array, to: number, source: Float64Array, from: number, outputs: number): void {
  for (let k = 0; k < outputs; k++) target[to + k] = source[from + k];
}

/**
 * With C the bag's counts: byRow += C table or, with `gather`, table += C' byRow. `table` has a line of `outputs` cells
 * for each word, and `byRow` for each row.
 */
export function addWordProducts(
  bag: Bag,
  table: Float64Array,
  byRow: Float64Array,
  outputs: number,
  gather: boolean,
): void {
  Workspace.borrow((space) => {
    const lanes = outputs + outputs % 2, height = byRow.length / outputs, room = Math.floor(PORTION.cells / lanes);
    const sizes = [8 * height * lanes, 8 * PORTION.cells, 4 * room, 4 * PORTION.entries, 8 * PORTION.entries];
    const [denseAt, linesAt, endsAt, rowsAt, valuesAt] = sizes.map((bytes) => space.reserve(bytes));
    const dense = space.doubles(denseAt, height * lanes), lines = space.doubles(linesAt, PORTION.cells);
    const ends = new Uint32Array(space.buffer, endsAt, room), places = new Uint32Array(room);
    const rows = new Uint32Array(space.buffer, rowsAt, PORTION.entries),
      values = space.doubles(valuesAt, PORTION.entries);
    for (let i = 0; i < height; i++) copyLine(dense, i * lanes, byRow, i * outputs, outputs);

    // A portion is a run of entries that lie together in the bag's arrays, so it is copied in one piece.
    let count = 0, from = 0, to = 0, source = bag.columns[0];
    const flush = (): void => {
      if (count === 0) return;
      rows.set(source.rows.subarray(from, to));
      values.set(source.values.subarray(from, to));
      space.kernels.addEntries(denseAt, lanes, linesAt, endsAt, count, rowsAt, valuesAt, gather);
      for (let c = 0; gather && c < count; c++) copyLine(table, places[c], lines, c * lanes, outputs);
      count = 0;
    };
    for (let j = 0; j < bag.columns.length; j++) {
      const column = bag.columns[j];
      for (let e = column.start; e < column.end; e = to) {
        if (count === room || to - from === PORTION.entries || e !== to || column.values !== source.values) flush();
        if (count === 0) [source, from] = [column, e];
        to = Math.min(column.end, from + PORTION.entries);
        copyLine(lines, count * lanes, table, places[count] = bag.words[j] * outputs, outputs);
        ends[count++] = to - from;
      }
    }
    flush();
    for (let i = 0; !gather && i < height; i++) copyLine(byRow, i * outputs, dense, i * lanes, outputs);
  });
}
