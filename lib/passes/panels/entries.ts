// X' D X for steps whose rows each touch a few columns. A row is written as its entries: a column and a value each.
import type { Reporter } from "../../core/reporter.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { standardised } from "../../math/moments.ts";
import { sum } from "../../math/vectors.ts";
import { type Batch, columnAt } from "../../recipe/batch.ts";
import type { EncodedStep, Encoding } from "../../recipe/encoding.ts";
import type { CodesStep, NumbersStep } from "../../recipe/step.ts";
import { type GridStep, nodeCount } from "../../recipe/steps/grid.ts";
import { axisColumns, withSources } from "./grid_terms.ts";
import { Panels } from "./panels.ts";

/** The columns that a step may touch in one row. */
export function entryCount(step: EncodedStep): number {
  return step.form === "grid" ? 2 ** step.axes.filter((axis) => "knots" in axis).length : 1;
}

/** Row after row, `count` entries each. */
interface Entries {
  readonly lines: Uint32Array;
  readonly values: Float64Array;
  readonly count: number;
}

/** Where one step's entries go: from place `at` of each row, for columns from `first` on. */
interface Slot {
  readonly at: number;
  readonly first: number;
}

/** Each entry so far becomes two, which share its value as the row is shared between two knots. */
function writeGridEntries(
  { lines, values, count }: Entries,
  { at, first }: Slot,
  grid: GridStep,
  positions: readonly Float64Array[],
): void {
  const rows = positions[0].length;
  for (let row = 0; row < rows; row++) {
    lines[row * count + at] = first;
    values[row * count + at] = 1;
  }
  let written = 1;
  let stride = grid.means.length;
  grid.axes.forEach((axis, a) => {
    const isShared = "knots" in axis;
    const own = positions[a];
    stride /= nodeCount(axis);
    // From the last, so that none is written over before it is read, and the lines stay in ascending order.
    for (let e = written - 1; e >= 0; e--) {
      for (let row = 0; row < rows; row++) {
        const lower = own[row] | 0;
        const from = row * count + at + e;
        const line = lines[from] + lower * stride;
        if (!isShared) {
          lines[from] = line;
          continue;
        }
        const upper = values[from] * (own[row] - lower);
        values[from + e] = values[from] - upper;
        values[from + e + 1] = upper;
        lines[from + e] = line;
        lines[from + e + 1] = line + stride;
      }
    }
    if (isShared) written *= 2;
  });
}

/** A missing cell, and a label without a column, is an entry of 0. */
export function plainEntry(step: CodesStep | NumbersStep, cell: number): { column: number; value: number } {
  if (step.form === "numbers") return { column: 0, value: standardised(cell, step.center, step.scale) || 0 };
  const hasColumn = cell >= step.firstEncoded && cell < step.labels.length;
  return hasColumn ? { column: cell - step.firstEncoded, value: 1 } : { column: 0, value: 0 };
}

function writePlainEntries(
  { lines, values, count }: Entries,
  { at, first }: Slot,
  step: CodesStep | NumbersStep,
  cells: Float64Array,
): void {
  for (let row = 0; row < cells.length; row++) {
    const { column, value } = plainEntry(step, cells[row]);
    lines[row * count + at] = first + column;
    values[row * count + at] = value;
  }
}

/**
 * For each output, the lower triangle of X' D X, where X is a column of ones and then those of the steps at `places`.
 * `D` has one output after another.
 */
export function entryProducts(
  places: readonly number[],
  encoding: Encoding,
  batch: Batch,
  D: Float64Array,
  reporter: Reporter,
): Float64Array {
  const steps = places.map((j) => encoding.steps[j]);
  const outputs = D.length / batch.rows;
  const size = 1 + sum(steps.map(({ means }) => means.length));
  const count = 1 + sum(steps.map(entryCount));
  const grids = steps.filter((step) => step.form === "grid");
  const axes = axisColumns(withSources(grids, encoding.recipe.steps), batch);
  const plain = places.filter((j) => encoding.steps[j].form !== "grid").map((j) => ({
    column: columnAt(batch, j),
  }));
  return Workspace.borrow((space) => {
    const panels = new Panels(space, [...axes.columns, ...plain], [], batch.rows);
    const { pitch, stride } = panels;
    const at = {
      matrices: space.reserve(8 * outputs * size ** 2),
      weights: space.put(D),
      lines: space.reserve(4 * count * pitch),
      values: space.reserve(8 * count * pitch),
      lengths: space.reserve(4 * pitch),
    };
    const entries = {
      lines: new Uint32Array(space.buffer, at.lines, count * pitch),
      values: space.doubles(at.values, count * pitch),
      count,
    };
    panels.forEach(reporter, ({ first, rows, numbers }) => {
      const panelColumn = (place: number): Float64Array => space.doubles(numbers + place * stride, rows);
      for (let row = 0; row < rows; row++) entries.values[row * count] = 1;
      let slot = { at: 1, first: 1 };
      let nextGrid = 0;
      let nextPlain = axes.columns.length;
      for (const step of steps) {
        if (step.form === "grid") writeGridEntries(entries, slot, step, axes.places[nextGrid++].map(panelColumn));
        else if (step.form !== "bag") writePlainEntries(entries, slot, step, panelColumn(nextPlain++));
        slot = { at: slot.at + entryCount(step), first: slot.first + step.means.length };
      }
      space.kernels.dropZeroEntries(at.lines, at.values, count, rows, at.lengths);
      for (let k = 0; k < outputs; k++) {
        const weights = at.weights + 8 * (k * batch.rows + first);
        space.kernels.addEntryProducts(
          at.matrices + 8 * k * size ** 2,
          size,
          weights,
          at.lines,
          at.values,
          count,
          rows,
          at.lengths,
        );
      }
    });
    return space.doubles(at.matrices, outputs * size ** 2).slice();
  });
}
