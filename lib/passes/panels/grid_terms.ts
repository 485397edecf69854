// Grid terms by the kernels. A panel has a column of positions for each distinct axis.
import type { Reporter } from "../../core/reporter.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import type { GridTerm } from "../../predict/terms.ts";
import { type Batch, columnAt } from "../../recipe/batch.ts";
import type { RecipeStep } from "../../recipe/step.ts";
import { type GridAxis, type GridStep, nodeCount, sourcesOf } from "../../recipe/steps/grid.ts";
import { lanesFor } from "./joint_codes.ts";
import { type NumberInput, type Panel, Panels } from "./panels.ts";
import { copyLines } from "./word_terms.ts";

/** A grid with the step that each of its axes reads. */
type GridWithSources = Pick<GridTerm, "step" | "sources">;

export function withSources(grids: readonly GridStep[], steps: readonly RecipeStep[]): GridWithSources[] {
  return grids.map((step) => ({ step, sources: sourcesOf(step, steps) }));
}

/** The columns of positions that some grids need, and for each grid the places of its own. */
export function axisColumns(
  grids: readonly GridWithSources[],
  batch: Batch,
): { columns: NumberInput[]; places: number[][] } {
  const columns: NumberInput[] = [];
  const known = new Map<string, number>();
  const placeOf = (axis: GridAxis, source: RecipeStep): number => {
    const key = `${axis.source} ${"knots" in axis ? axis.knots : axis.kept.length}`;
    if (!known.has(key)) {
      known.set(key, columns.length);
      columns.push({ column: columnAt(batch, axis.source), located: { axis, source } });
    }
    return known.get(key)!;
  };
  const places = grids.map(({ step, sources }) => step.axes.map((axis, a) => placeOf(axis, sources[a])));
  return { places, columns };
}

/** The kernels' tables of some grids, with a line of `outputs` cells for each node of a grid. */
export class GridTables {
  readonly #space: Workspace;
  readonly #grids: readonly GridStep[];
  readonly #places: readonly (readonly number[])[];
  readonly #panels: Panels;
  readonly #outputs: number;
  readonly #lanes: number;
  readonly #tables: Address[];
  readonly #byRow: Address;

  /** `places` are those of each grid's axes among the panels' numeric columns. */
  constructor(
    space: Workspace,
    grids: readonly GridStep[],
    places: readonly (readonly number[])[],
    panels: Panels,
    outputs: number,
  ) {
    this.#space = space;
    this.#grids = grids;
    this.#places = places;
    this.#panels = panels;
    this.#outputs = outputs;
    this.#lanes = lanesFor(outputs);
    this.#tables = grids.map((grid) => space.reserve(8 * this.#lanes * (grid.means.length + widthOf(grid) + 1)));
    this.#byRow = grids.length > 0 ? panels.reserve(this.#lanes) : 0;
  }

  #cells(grid: number): Float64Array {
    return this.#space.doubles(this.#tables[grid], this.#lanes * this.#grids[grid].means.length);
  }

  write(grid: number, table: Float64Array): void {
    copyLines(this.#cells(grid), this.#lanes, table, this.#outputs, this.#outputs);
  }

  /** What has been added to a grid's table, which is left zero. */
  drain(grid: number): Float64Array {
    const table = new Float64Array(this.#outputs * this.#grids[grid].means.length);
    copyLines(table, this.#outputs, this.#cells(grid), this.#lanes, this.#outputs);
    this.#cells(grid).fill(0);
    return table;
  }

  #exchange({ numbers, rows }: Panel, scatter: boolean): void {
    const { stride } = this.#panels;
    this.#places.forEach(([a, b], grid) => {
      const second = b === undefined ? 0 : numbers + b * stride;
      this.#space.kernels.addGrid(
        this.#byRow,
        this.#lanes,
        numbers + a * stride,
        second,
        widthOf(this.#grids[grid]),
        this.#tables[grid],
        rows,
        scatter,
      );
    });
  }

  /** Adds every grid's term to a panel's scores, a column per output. */
  addScores(panel: Panel, scores: Float64Array): void {
    const { pitch } = this.#panels;
    const lanes = this.#lanes;
    const byRow = this.#space.doubles(this.#byRow, lanes * panel.rows).fill(0);
    this.#exchange(panel, false);
    for (let k = 0; k < this.#outputs; k++) {
      for (let i = 0; i < panel.rows; i++) scores[k * pitch + i] += byRow[i * lanes + k];
    }
  }

  /** Adds each row's amounts, a column per output, to the nodes that it touches. */
  addByNode(panel: Panel, amounts: Float64Array): void {
    const { pitch } = this.#panels;
    const lanes = this.#lanes;
    const byRow = this.#space.doubles(this.#byRow, lanes * panel.rows);
    for (let k = 0; k < this.#outputs; k++) {
      for (let i = 0; i < panel.rows; i++) byRow[i * lanes + k] = amounts[k * pitch + i];
    }
    this.#exchange(panel, true);
  }
}

/** The nodes of a pair's second axis. */
function widthOf({ axes }: GridStep): number {
  return axes.length > 1 ? nodeCount(axes[1]) : 0;
}

/** For each grid, the sums by node of some amounts of each row. `fill` writes a panel's, a column per output. */
export function sumsByNode(
  grids: readonly GridStep[],
  steps: readonly RecipeStep[],
  batch: Batch,
  outputs: number,
  fill: (amounts: Float64Array, pitch: number, panel: Panel) => void,
  reporter: Reporter,
): Float64Array[] {
  if (grids.length === 0) return [];
  return Workspace.borrow((space) => {
    const { columns, places } = axisColumns(withSources(grids, steps), batch);
    const panels = new Panels(space, columns, [], batch.rows);
    const tables = new GridTables(space, grids, places, panels, outputs);
    const amounts = new Float64Array(outputs * panels.pitch);
    panels.forEach(reporter, (panel) => {
      fill(amounts, panels.pitch, panel);
      tables.addByNode(panel, amounts);
    });
    return grids.map((_, grid) => tables.drain(grid));
  });
}
