// The rows themselves, for whoever loops over a table.
import { silentReporter } from "../../core/job.ts";
import type { Reporter } from "../../core/reporter.ts";
import { type DenseColumn, type Field, newColumn } from "../../data/columns.ts";
import { Dataset } from "../../data/dataset.ts";
import { asNumber } from "./engine.ts";
import { Scan } from "./scan.ts";
import { SelectedRows, type Selection } from "./selection.ts";

const CHUNK_CELLS = 1e6;

/** One of `count` parts of the rows, by their hashes. */
async function fetchPart(selection: Selection, count: number, part: number, reporter: Reporter): Promise<Dataset> {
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
    `WHERE ${isSelected} AND ${scan.hash} % ${count} = ${part}`,
  );
  const fields = parts.fields.map(({ attribute }, j): Field => {
    const column = newColumn(attribute, found.length) as unknown[];
    found.forEach((cells, row) => column[row] = attribute.type === "string" ? cells[j] : asNumber(cells[j]));
    return { attribute, column: column as DenseColumn };
  });
  const weights = selection.table.weight && Float64Array.from(found, (cells) => asNumber(cells.at(-1)));
  return new Dataset({ ...parts, fields, rows: found.length, weights });
}

export async function* download(selection: Selection): AsyncGenerator<Dataset> {
  const reporter = silentReporter();
  const count = Math.ceil(selection.rows * selection.header.attributes.length / CHUNK_CELLS);
  for (let part = 0; part < count; part++) yield await fetchPart(selection, count, part, reporter);
  await new Scan(selection.table.origin, reporter).total("checking", []);
}
