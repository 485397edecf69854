// Reading the files that a call names, with the options that it gives.
import { ArgumentError } from "../core/errors.ts";
import { checkOptions, oneOf } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { quote } from "../core/text.ts";
import { ATTRIBUTE_TYPES } from "../data/attribute.ts";
import { Dataset } from "../data/dataset.ts";
import type { Template, TypeOptions } from "../data/roles.ts";
import { changedRows, headerOf, type Rows } from "../data/rows.ts";
import type { DatasetStream } from "../data/stream.ts";
import {
  type ArffOptions,
  memoryNeeded,
  readArffFile,
  streamArffFile,
  streamArffWithCopies,
} from "../formats/arff/read.ts";
import { ENCODING_RULE } from "../formats/bytes.ts";
import type { CsvOptions } from "../formats/csv/read.ts";
import { type FileSource, readSource, streamSource } from "../formats/file_source.ts";
import { formatOf } from "../formats/format_of.ts";
import { InputFile } from "../formats/input_file.ts";
import { type Call, type Flags, optionValue } from "./arguments.ts";
import { tell } from "./output.ts";

export const FORMAT_FLAGS: Flags = {
  "encoding": ["NAME", "the files' encoding, if it is not UTF-8"],
  "delimiter": ["CHAR", "what separates the fields"],
  "quote": ["MARK", `what stands around a field: ", ' or none`],
  "escape": ["KIND", "what makes a quote text: backslash or none"],
  "header": [undefined, "exactly one line names the columns"],
  "no-header": [undefined, "no line does; they are column 1, column 2..."],
  "decimal": ["MARK", "the decimal mark, . or ,"],
  "date-format": ["PATTERN", "such as dd/MM/yyyy, or COLUMN=dd/MM/yyyy for one column"],
  "missing": ["A,B", "more spellings of a missing value"],
  "threads": ["N", "the most threads to use, instead of one for each core"],
};

export const COLUMN_FLAGS: Flags = {
  "target": ["NAME", "the class column, instead of the last"],
  "drop": ["A,B", "columns to leave out"],
  ...Object.fromEntries(ATTRIBUTE_TYPES.map((type) => [type, ["A,B", `columns to read as ${type}`]])),
  "merge-labels": [undefined, "make one label of Yes, yes and yes."],
};

/** A file that would take more memory than this is read a chunk at a time. */
const STREAM_ABOVE_BYTES = 400 * 2 ** 20;
const SURELY_SMALL_BYTES = 2 ** 20;

/** What a file is read for. */
export interface Purpose {
  /** Whether a large file may be opened as a stream. */
  mayStream: boolean;
  /** For a test file: the training data or the model, which decides its columns. */
  like?: Template;
  /** Whether its rows get a line each in a file of labels, though it is no test file. */
  isLabelled?: boolean;
  /** For `predict`, which needs no other columns but the model's: those to copy. */
  keep?: readonly string[];
  /** The columns to leave out, instead of those of --drop. */
  drop?: readonly string[];
}

function datePatterns(call: Call): TypeOptions["dateFormat"] {
  const given = call.texts("date-format");
  const pairs = given.map((text) => /^(.+)=(.+)$/s.exec(text)?.slice(1)).filter((pair) => pair !== undefined);
  if (pairs.length === 0) return call.text("date-format");
  if (pairs.length === given.length) return Object.fromEntries(pairs);
  throw new ArgumentError("--date-format is given once for all columns, or each time as COLUMN=PATTERN.");
}

/** The options about cells. A test file has its columns' parts and types from the training data. */
function typeOptions(call: Call, { like, drop = call.list("drop") }: Purpose): TypeOptions {
  const typed = ATTRIBUTE_TYPES.flatMap((type) => (call.list(type) ?? []).map((name) => [name, type] as const));
  const notation = {
    decimal: optionValue("--decimal", call.text("decimal"), oneOf(".", ",")) as "." | "," | undefined,
    dateFormat: datePatterns(call),
    missing: call.list("missing"),
  };
  if (like) return notation;
  const types = typed.length > 0 ? Object.fromEntries(typed) : undefined;
  return {
    ...notation,
    target: call.text("target"),
    drop,
    types,
    mergeLabels: call.has("merge-labels"),
  };
}

function csvOptions(call: Call): CsvOptions {
  if (call.has("header") && call.has("no-header")) throw new ArgumentError("give --header or --no-header, not both.");
  const mark = optionValue("--quote", call.text("quote"), oneOf('"', "'", "none")) as '"' | "'" | "none" | undefined;
  const escape = optionValue("--escape", call.text("escape"), oneOf("backslash", "none"));
  return {
    encoding: call.text("encoding"),
    delimiter: call.text("delimiter")?.replace("\\t", "\t"),
    quote: mark === "none" ? null : mark,
    escape: escape === undefined ? undefined : escape === "none" ? null : "\\",
    header: call.has("header") ? true : call.has("no-header") ? false : undefined,
  };
}

/** Whether an ARFF file is too large to hold, and can be streamed. Only a declared class is known before its rows. */
async function largeArff(
  file: InputFile,
  options: ArffOptions,
  like: Template | undefined,
): Promise<DatasetStream | undefined> {
  if (file.size <= SURELY_SMALL_BYTES || await memoryNeeded(file, options) <= STREAM_ABOVE_BYTES) return undefined;
  const stream = await streamArffFile(file, options);
  const { attributes, target } = stream.header;
  return like || attributes.some(({ name, values }) => name === target && values) ? stream : undefined;
}

async function readArffTable(file: InputFile, call: Call, purpose: Purpose, reporter: Reporter): Promise<Rows> {
  const { mayStream, like, keep = [] } = purpose;
  const encoding = call.text("encoding");
  const { target, drop, ...cells } = typeOptions(call, purpose);
  const changesCells = cells.types !== undefined || cells.missing !== undefined;
  // A training file's labels would then differ from chunk to chunk.
  if (changesCells && !like) {
    return Dataset.from(await readArffFile(file, { encoding }, reporter), { target, drop, ...cells });
  }
  const options = { encoding, target, drop };
  let stream: DatasetStream | undefined;
  if (keep.length > 0) stream = await streamArffWithCopies(file, options, keep);
  else if (mayStream) stream = await largeArff(file, options, like);
  const rows = stream ?? await readArffFile(file, options, reporter);
  return changesCells ? changedRows(rows, (chunk) => Dataset.from(chunk, cells)) : rows;
}

async function openCsvFile(file: InputFile, call: Call, { like, isLabelled }: Purpose): Promise<FileSource> {
  const { CSV_RULES, openCsv } = await import("../formats/csv/read.ts");
  const options = checkOptions("the call", { ...csvOptions(call), like }, CSV_RULES);
  return await openCsv(file, options, like !== undefined || isLabelled);
}

/** Reads a file of any format, whole or as a stream. */
export async function readTable(path: string, call: Call, purpose: Purpose, reporter: Reporter): Promise<Rows> {
  const { mayStream, like, keep } = purpose;
  optionValue("--encoding", call.text("encoding"), ENCODING_RULE);
  const file = await InputFile.open(path);
  const format = await formatOf(file, call.text("encoding"));
  if (format === "arff") return await readArffTable(file, call, purpose, reporter);
  const options = { ...typeOptions(call, purpose), like, keep, onlyKnown: keep !== undefined };
  const source = format === "csv"
    ? await openCsvFile(file, call, purpose)
    : await (await import("../formats/parquet/read.ts")).openParquet(file);
  const read = mayStream && source.memoryNeeded > STREAM_ABOVE_BYTES ? streamSource : readSource;
  const table = await read(source, options, reporter);
  const { target } = headerOf(table);
  if (!like && !call.has("target") && target !== undefined) {
    tell(`The class is the last column, ${quote(target)}. --target chooses another.`);
  }
  return table;
}
