// The rows themselves, for whoever loops over a table.
import { silentReporter } from "../../core/job.ts";
import type { Reporter } from "../../core/reporter.ts";
import { type DenseColumn, type Field, newColumn } from "../../data/columns.ts";
import { Dataset } from "../../data/dataset.ts";
import { HASH_RANGE } from "../dialects/dialect.ts";
import { asNumber } from "./engine.ts";
import { Scan } from "./scan.ts";
import { SelectedRows, type Selection } from "./selection.ts";

const CHUNK_CELLS = 1e6;

async function fetchWhere(
  selection: Selection,
  condition: (scan: Scan) => string,
  reporter: Reporter,
): Promise<Dataset> {
  const selected = new SelectedRows(selection, reporter);
  const { scan, isSelected, weight } = selected;
  const { parts } = selection.header;
  const list = parts.fields.map(({ attribute: { name, values } }) => {
    const column = selected.columnNamed(name);
    return scan.query.column(
      name,
      values ? scan.asDouble(selected.code(name, values, column.notation)) : column.cell,
    );
  });
  const found = await scan.select(
    "its rows",
    [...list, weight],
    `WHERE ${isSelected} AND ${condition(scan)}`,
  );
  const fields = parts.fields.map(({ attribute }, j): Field => {
    const column = newColumn(attribute, found.length) as unknown[];
    found.forEach((cells, row) => column[row] = attribute.type === "string" ? cells[j] : asNumber(cells[j]));
    return { attribute, column: column as DenseColumn };
  });
  const weights = selection.table.weight && Float64Array.from(found, (cells) => asNumber(cells.at(-1)));
  return new Dataset({ ...parts, fields, rows: found.length, weights });
}

/** About `size` rows. They are chosen by their hashes, unless many rows are alike and would share one. */
export function fetchSample(selection: Selection, size: number, reporter: Reporter): Promise<Dataset> {
  const isTaken = ({ hash, query }: Scan): string => {
    const draw = selection.table.areRowsDistinct ? `${hash} / ${query.number(HASH_RANGE)}` : "random()";
    return `${draw} < ${query.number(size / selection.rows)}`;
  };
  return fetchWhere(selection, isTaken, reporter);
}

export async function* download(selection: Selection): AsyncGenerator<Dataset> {
  const reporter = silentReporter();
  const count = Math.ceil(selection.rows * selection.header.attributes.length / CHUNK_CELLS);
  for (let part = 0; part < count; part++) {
    yield await fetchWhere(selection, ({ hash }) => `${hash} % ${count} = ${part}`, reporter);
  }
  await new Scan(selection.table.origin, reporter).total("checking", []);
}
