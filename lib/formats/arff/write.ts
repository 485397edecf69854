import type { Cell } from "../../core/cell.ts";
import { ArgumentError } from "../../core/errors.ts";
import { pathArgument } from "../../core/files.ts";
import { host } from "../../core/host.ts";
import { runJob } from "../../core/job.ts";
import { cellAt, type Field, isSparse, SparseBuilder } from "../../data/columns.ts";
import { type Data, Dataset } from "../../data/dataset.ts";
import type { Attribute } from "../../schema/attribute.ts";
import { needsNoQuotes } from "./tokenizer.ts";

const DATE_PATTERN = "yyyy-MM-dd'T'HH:mm:ss.SSSZ";
const ESCAPES = new Map([["\n", "n"], ["\r", "r"], ["\t", "t"], ["\\", "\\"], ["'", "'"]]);

function spell(text: string): string {
  if (needsNoQuotes(text)) return text;
  const escape = (code: string): string => `\\${ESCAPES.get(code) ?? code.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `'${text.replace(/[^ -\u{10ffff}]|[\\']/gu, escape)}'`;
}

function spellCell(cell: Cell): string {
  if (cell instanceof Date) return cell.toISOString().replace("Z", "+0000");
  return cell === null ? "?" : typeof cell === "string" ? spell(cell) : String(cell);
}

function declaration({ name, type, values }: Attribute): string {
  const written = values ? `{${values.map(spell).join(",")}}` : type === "date" ? `date "${DATE_PATTERN}"` : type;
  return `@attribute ${spell(name)} ${written}`;
}

/** A function from a row to its text. Sparse columns are turned about first, so that only stored cells cost time. */
function rowWriter(fields: readonly Field[], rows: number): (row: number) => string {
  if (!fields.some(({ column }) => isSparse(column))) {
    return (row) => fields.map((field) => spellCell(cellAt(field, row))).join(",");
  }
  const stored = new SparseBuilder();
  fields.forEach(({ column }, j) => {
    if (isSparse(column)) { for (let e = column.start; e < column.end; e++) stored.add(j, column.rows[e], 1); }
    else for (let row = 0; row < rows; row++) stored.add(j, row, 1);
  });
  const byRow = stored.finish(rows);
  return (row) => {
    const { rows: columns, start, end } = byRow[row];
    return `{${
      Array.from(columns.subarray(start, end), (j) => `${j} ${spellCell(cellAt(fields[j], row))}`).join(",")
    }}`;
  };
}

/**
 * Writes a Dataset, a DataFrame or records as ARFF in UTF-8, with labels, weights and sparse rows as they are.
 *
 * @example
 * ```ts
 * import { readArff, writeArff } from "classlab";
 *
 * const iris = await readArff("input/iris_train.arff");
 * await writeArff(iris.head(10), "output/ten_flowers.arff");
 * ```
 */
export async function writeArff(data: Data, path: string | URL): Promise<void> {
  const { name, fields, rows, weights } = Dataset.from(data).parts;
  const file = pathArgument("writeArff", path);
  if (fields.length === 0) throw new ArgumentError("writeArff: the table has no columns.");
  if (/\.gz$/i.test(file)) throw new ArgumentError("writeArff writes plain text: leave .gz off the name.");
  const declarations = fields.map(({ attribute }) => declaration(attribute)).join("\n");
  const text = rowWriter(fields, rows);
  await runJob(`Writing ${file}`, (reporter) =>
    host.replaceFiles(async (write) => {
      let pending = `@relation ${spell(name)}\n\n${declarations}\n\n@data\n`;
      for (let row = 0; row < rows; row++) {
        pending += `${text(row)}${weights && weights[row] !== 1 ? `,{${weights[row]}}` : ""}\n`;
        if (pending.length < 2 ** 20) continue;
        await write(file, pending);
        pending = "";
        reporter.progress();
      }
      await write(file, pending);
    }));
}
