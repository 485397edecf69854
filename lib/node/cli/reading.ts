// Reading the files that a call names, with the options that it gives.
import { ArgumentError } from "../../core/errors.ts";
import { checkOptions, oneOf } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { finder } from "../../core/spelling.ts";
import { quote } from "../../core/text.ts";
import type { ReadOptions } from "../../data/reading/source.ts";
import type { Template, TypeOptions } from "../../data/roles.ts";
import { headerOf, type Rows } from "../../data/rows.ts";
import type { DatasetStream } from "../../data/stream.ts";
import {
  arffNames,
  memoryNeeded,
  readArffFile,
  streamArffFile,
  streamArffWithCopies,
} from "../../formats/arff/read.ts";
import { ENCODING_RULE } from "../../formats/bytes.ts";
import { readSource, streamSource } from "../../formats/file_source.ts";
import type { InputFile } from "../../formats/input_file.ts";
import { openFile, openSource, TABLE_RULES, type TableOptions } from "../../formats/read_table.ts";
import { ATTRIBUTE_TYPES } from "../../schema/attribute.ts";
import { type Call, type Flags, optionValue } from "./arguments.ts";
import { tell } from "./output.ts";

export const FORMAT_FLAGS: Flags = {
  "sheet": ["NAME", "the sheet of a workbook, instead of the first"],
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
  "features": ["A,B", "the only columns to use besides the class"],
  "weight": ["NAME", "a column of row weights"],
  ...Object.fromEntries(ATTRIBUTE_TYPES.map((type) => [type, ["A,B", `columns to read as ${type}`]])),
  "merge-labels": [undefined, "make one label even of short codes such as NY and ny"],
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
  /** Whether it is for a saved model, which needs no columns but its own and those that the call names. */
  isPredicted?: boolean;
  /** Changes the options about columns, for one who needs more of them. */
  widen?(options: TypeOptions, names: readonly string[]): ReadOptions;
}

function datePatterns(call: Call): TypeOptions["dateFormat"] {
  const given = call.texts("date-format");
  const pairs = given.map((text) => /^(.+)=(.+)$/s.exec(text)?.slice(1)).filter((pair) => pair !== undefined);
  if (pairs.length === 0) return call.text("date-format");
  if (pairs.length === given.length) return Object.fromEntries(pairs);
  throw new ArgumentError("--date-format is given once for all columns, or each time as COLUMN=PATTERN.");
}

/** The options that name columns, which are among `names`. A test file has its columns from the training data. */
function columnOptions(call: Call, names: readonly string[], { like, isPredicted, widen }: Purpose): ReadOptions {
  const weight = call.text("weight");
  if (isPredicted) return { keep: call.names("keep", names), onlyKnown: true, ...widen?.({ weight }, names) };
  if (like) return { weight: weight && finder(names)(weight) >= 0 ? weight : undefined, areTrainingOptions: true };
  const typed = ATTRIBUTE_TYPES.flatMap((type) => (call.names(type, names) ?? []).map((name) => [name, type] as const));
  const options = {
    target: call.text("target"),
    drop: call.names("drop", names),
    features: call.names("features", names),
    weight,
    types: typed.length > 0 ? Object.fromEntries(typed) : undefined,
    mergeLabels: call.has("merge-labels") || undefined,
  };
  return widen?.(options, names) ?? options;
}

/** The options about how a file is laid out and how it writes its cells. */
function fileOptions(call: Call, like: Template | undefined): TableOptions {
  if (call.has("header") && call.has("no-header")) throw new ArgumentError("give --header or --no-header, not both.");
  const mark = optionValue("--quote", call.text("quote"), oneOf('"', "'", "none")) as '"' | "'" | "none" | undefined;
  const escape = optionValue("--escape", call.text("escape"), oneOf("backslash", "none"));
  optionValue("--encoding", call.text("encoding"), ENCODING_RULE);
  const options: TableOptions = {
    like,
    sheet: call.text("sheet"),
    encoding: call.text("encoding"),
    delimiter: call.text("delimiter")?.replace("\\t", "\t"),
    quote: mark === "none" ? null : mark,
    escape: escape === undefined ? undefined : escape === "none" ? null : "\\",
    header: call.has("header") ? true : call.has("no-header") ? false : undefined,
    decimal: optionValue("--decimal", call.text("decimal"), oneOf(".", ",")) as "." | "," | undefined,
    dateFormat: datePatterns(call),
    missing: call.list("missing"),
  };
  return checkOptions("the call", options, TABLE_RULES);
}

/** An ARFF file as a stream, if it is too large to hold. Only labels that its header declares are known before its rows. */
async function largeArff(file: InputFile, options: TableOptions): Promise<DatasetStream | undefined> {
  if (file.size <= SURELY_SMALL_BYTES || Object.values(options.types ?? {}).includes("nominal")) return undefined;
  if (await memoryNeeded(file, options) <= STREAM_ABOVE_BYTES) return undefined;
  const stream = await streamArffFile(file, options);
  const { attributes, target } = stream.header;
  return options.like || attributes.some(({ name, values }) => name === target && values) ? stream : undefined;
}

async function readArffRows(
  file: InputFile,
  call: Call,
  given: TableOptions,
  purpose: Purpose,
  reporter: Reporter,
): Promise<Rows> {
  const needsNames = [...Object.keys(COLUMN_FLAGS), "keep", "segments", "derive"].some((name) => call.has(name));
  const names = needsNames ? await arffNames(file, given) : [];
  const { keep = [], ...options } = { ...given, ...columnOptions(call, names, purpose) };
  if (keep.length > 0) return await streamArffWithCopies(file, options, keep);
  return (purpose.mayStream && await largeArff(file, options)) || await readArffFile(file, options, reporter);
}

/** Reads a file of any format, whole or as a stream. */
export async function readRows(path: string, call: Call, purpose: Purpose, reporter: Reporter): Promise<Rows> {
  const { mayStream, like, isLabelled, isPredicted } = purpose;
  const given = fileOptions(call, like);
  const [file, format] = await openFile(path, given);
  if (format === "arff") return await readArffRows(file, call, given, purpose, reporter);
  const mayLackSheet = like !== undefined && !isPredicted;
  const source = await openSource(file, format, { ...given, mayLackSheet }, like !== undefined || isLabelled);
  const options = { ...given, ...columnOptions(call, source.columns.map(({ name }) => name), purpose) };
  const read = mayStream && source.memoryNeeded > STREAM_ABOVE_BYTES ? streamSource : readSource;
  const table = await read(source, options, reporter);
  const { target } = headerOf(table);
  if (!like && !call.has("target") && target !== undefined) {
    tell(`The class is the last column, ${quote(target)}. --target chooses another.`);
  }
  return table;
}
