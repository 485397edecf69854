// Sums over the rows on each node of some grids. A row becomes an entry for each grid, and those are grouped by node.
import { addScaled, rowOf } from "../../math/vectors.ts";
import { type GridStep, nodeCount } from "../../recipe/steps/grid.ts";
import { inGroups } from "../syntax.ts";
import { COUNTED } from "../table/scan.ts";
import { forEachGroup, type TrainingScan } from "./training_scan.ts";

/** An array has at most about this many cells in Trino. */
const GRIDS_AT_ONCE = 200;

/** With shares s and t beyond a node on two axes, the four corners get (1 - s)(1 - t), s (1 - t), (1 - s) t and s t. */
const SHARES = ["(1 - down) * (1 - across)", "down * (1 - across)", "(1 - down) * across", "down * across"];

async function sumSomeGrids(
  rows: TrainingScan,
  grids: readonly GridStep[],
  amounts: readonly string[],
): Promise<Float64Array[]> {
  const { query, inputs } = rows;
  const places = grids.map((grid) => inputs.placeIn(grid));
  const beyondOn = (
    axis: number,
  ): string[] => [query.number(0), ...places.map(({ beyonds }) => beyonds[axis] ?? query.number(0))];
  const arrays = new Map([
    ["entry", [COUNTED, ...places.map(({ node }, g) => `${node} * ${grids.length} + ${g}`)]],
    ["down", beyondOn(0)],
    ["across", beyondOn(1)],
  ]);
  const sums = SHARES.flatMap((share) => amounts.map((amount) => `sum(${amount} * ${share})`));
  const [groups] = await rows.scan.sumBy({ purpose: "sums by node", keys: ["entry"], sums, arrays });
  groups.delete(COUNTED);
  const tables = grids.map(({ means }) => new Float64Array(means.length * amounts.length));
  forEachGroup([groups], () => grids.length, (_key, node, g, found) => {
    const { axes } = grids[g];
    const stepDown = axes.length === 1 ? 1 : nodeCount(axes[1]);
    // A corner past the last node has no share, and its view is empty.
    [0, stepDown, 1, stepDown + 1].forEach((offset, corner) =>
      addScaled(rowOf(tables[g], node + offset, amounts.length), 1, rowOf(found, corner, amounts.length))
    );
  });
  return tables;
}

/** For each grid, a table with a cell for each amount in each node. */
export async function sumsByNodeSql(
  rows: TrainingScan,
  grids: readonly GridStep[],
  amounts: readonly string[],
): Promise<Float64Array[]> {
  const tables: Float64Array[] = [];
  for (const some of inGroups(grids, GRIDS_AT_ONCE)) tables.push(...await sumSomeGrids(rows, some, amounts));
  return tables;
}
