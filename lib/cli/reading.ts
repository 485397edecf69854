import { statSync } from "node:fs";
import { ATTRIBUTE_TYPES } from "../data/attribute.ts";
import { Dataset } from "../data/dataset.ts";
import type { Template } from "../data/roles.ts";
import type { DatasetStream } from "../data/stream.ts";
import { memoryNeeded, readArff, streamArff } from "../formats/arff/read.ts";
import { FileError } from "../support/errors.ts";
import { oneOf } from "../support/options.ts";
import { type Call, type Flags, optionValue } from "./arguments.ts";

export const FORMAT_FLAGS: Flags = {
  "encoding": ["NAME", "the files' encoding, if it is not UTF-8"],
  "delimiter": ["CHAR", "CSV: what separates the fields"],
  "decimal": ["MARK", "CSV: the decimal mark, . or ,"],
  "date-format": ["PATTERN", "CSV: such as dd/MM/yyyy"],
  "missing": ["A,B", "CSV: more spellings of a missing value"],
};

export const COLUMN_FLAGS: Flags = {
  target: ["NAME", "the class column, instead of the last"],
  drop: ["A,B", "columns to leave out"],
  ...Object.fromEntries(ATTRIBUTE_TYPES.map((type) => [type, ["A,B", `columns to read as ${type}`]])),
};

/** An ARFF file that would take more memory than this is read a chunk at a time. */
const STREAM_ABOVE_BYTES = 400 * 2 ** 20;
const SURELY_SMALL_BYTES = 2 ** 20;

/**
 * Reads a file by its ending. With `like`, it is a test file, whose columns the training data decides. With
 * `mayStream`, a large ARFF file is opened as a stream.
 */
export async function readTable(
  file: string,
  call: Call,
  mayStream: boolean,
  like?: Template,
): Promise<Dataset | DatasetStream> {
  const typed = ATTRIBUTE_TYPES.flatMap((type) => (call.list(type) ?? []).map((name) => [name, type] as const));
  const columns = like ? {} : { target: call.text("target"), drop: call.list("drop") },
    encoding = call.text("encoding");
  const types = like || typed.length === 0 ? undefined : Object.fromEntries(typed);
  if (/\.(csv|tsv)(\.gz)?$/i.test(file)) {
    const { readCsv } = await import("../formats/csv/read.ts");
    const decimal = optionValue("--decimal", call.text("decimal"), oneOf(".", ",")) as "." | ",";
    const format = {
      delimiter: call.text("delimiter")?.replace("\\t", "\t"),
      decimal,
      dateFormat: call.text("date-format"),
      missing: call.list("missing"),
    };
    return await readCsv(file, { ...columns, ...format, types, encoding, like });
  }
  if (/\.parquet$/i.test(file)) {
    const { readParquet } = await import("../formats/parquet.ts");
    return await readParquet(file, { ...columns, types, like });
  }
  if (/\.(xlsx?|ods|json|zip)$/i.test(file)) {
    throw new FileError(file, "classlab reads ARFF, CSV, TSV and Parquet. Save the table as one of those.");
  }
  const options = { ...columns, encoding };
  if (
    mayStream && !types && statSync(file).size > SURELY_SMALL_BYTES &&
    await memoryNeeded(file, options) > STREAM_ABOVE_BYTES
  ) {
    const stream = await streamArff(file, options);
    // Only a declared class is known before all the rows have been seen.
    if (like || stream.header.attributes.some(({ name, values }) => name === stream.header.target && values)) {
      return stream;
    }
  }
  return types
    ? Dataset.from(await readArff(file, { encoding }), { ...columns, types })
    : await readArff(file, options);
}

/** A stream's columns, or the table itself. */
export function headerOf(table: Dataset | DatasetStream): Dataset {
  return table instanceof Dataset ? table : table.header;
}

export function chunksOf(table: Dataset | DatasetStream): Dataset[] | DatasetStream {
  return table instanceof Dataset ? [table] : table;
}
