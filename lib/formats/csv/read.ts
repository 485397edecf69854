import * as v from "valibot";
import { aboutFile, pathArgument } from "../../core/files.ts";
import { consoleReporter } from "../../core/job.ts";
import { checkOptions, is, type Rules } from "../../core/options.ts";
import type { Dataset } from "../../data/dataset.ts";
import { A_TEMPLATE, type Template, TYPE_RULES, type TypeOptions } from "../../data/roles.ts";
import type { DatasetStream } from "../../data/stream.ts";
import { ENCODING_RULE, expectedSize, type ReadAhead, utf8Chunks } from "../bytes.ts";
import { checkFitsInMemory, type FileSource, readSource, streamSource } from "../file_source.ts";
import { InputFile } from "../input_file.ts";
import { csvSource } from "./source.ts";

/** Options of {@linkcode readCsv}. Each settles something that the file itself may leave open. */
export interface CsvOptions extends TypeOptions {
  /** For a test file: the training data or the model, which says what each column is and how it is written. */
  like?: Template;
  /** The file's encoding, such as "windows-1252", if it is not UTF-8. */
  encoding?: string;
  /** What separates the fields. A blank stands for any run of blanks. */
  delimiter?: string;
  /** What stands around a field, or null if quotes are only text. */
  quote?: '"' | "'" | null;
  /** "\\" if a backslash makes the next character text, as in `\"`, and null if it never does. */
  escape?: "\\" | null;
  /** With true, exactly one line names the columns. With false, none does, and they are "column 1", "column 2"... */
  header?: boolean;
}

export const CSV_RULES: Rules = {
  ...TYPE_RULES,
  like: A_TEMPLATE,
  encoding: ENCODING_RULE,
  delimiter: { expected: "one character", schema: v.pipe(v.string(), v.regex(/^[^"\r\n\0]$/u)) },
  quote: { expected: `'"', "'" or null`, schema: v.nullable(v.picklist(['"', "'"])) },
  escape: { expected: '"\\\\" or null', schema: v.nullable(v.literal("\\")) },
  header: is.flag,
};

/** Opens a file. With `keepsEmptyRows`, as for a test file, each row of the sheet has its place among the predictions. */
export function openCsv(
  input: InputFile,
  options: CsvOptions,
  keepsEmptyRows = options.like !== undefined,
): Promise<FileSource> {
  const { delimiter, quote, escape, header, encoding, like } = options;
  const known = like?.attributes.map(({ name }) => name);
  return aboutFile(input.path, () => {
    const text = {
      file: input.path,
      size: expectedSize(input),
      chunks: (ahead?: ReadAhead) => utf8Chunks(input, encoding, ahead),
    };
    return csvSource(text, { delimiter, quote, escape, header, known, keepsEmptyRows });
  });
}

/**
 * Reads a CSV, TSV or similar file as people save them. Types are judged on whole columns, and what is ambiguous is an
 * error that names the line, the cause and the option that settles it.
 *
 * @example
 * ```ts
 * import { readCsv } from "classlab";
 *
 * const train = await readCsv("input/seedlings.csv", { target: "survived" });
 * const next = await readCsv("input/seedlings_new.csv", { like: train });
 * console.log(train, next.length);
 * ```
 */
export async function readCsv(path: string | URL, options: CsvOptions = {}): Promise<Dataset> {
  const file = pathArgument("readCsv", path);
  const checked = checkOptions("readCsv", options, CSV_RULES);
  const input = await InputFile.open(file);
  await aboutFile(file, () => checkFitsInMemory(expectedSize(input), "streamCsv"));
  return await readSource(await openCsv(input, checked), checked, consoleReporter());
}

/**
 * Opens a CSV file to be read a chunk at a time, for files larger than memory. It reads the file once now, to judge the
 * types on whole columns as {@linkcode readCsv} does.
 *
 * @example
 * ```ts
 * import { evaluateStream, NaiveBayes, streamCsv } from "classlab";
 *
 * const model = await new NaiveBayes().trainStream(await streamCsv("input/seedlings.csv"));
 * console.log(await evaluateStream(model, await streamCsv("input/seedlings.csv", { like: model })));
 * ```
 */
export async function streamCsv(path: string | URL, options: CsvOptions = {}): Promise<DatasetStream> {
  const file = pathArgument("streamCsv", path);
  const checked = checkOptions("streamCsv", options, CSV_RULES);
  return await streamSource(await openCsv(await InputFile.open(file), checked), checked, consoleReporter());
}
