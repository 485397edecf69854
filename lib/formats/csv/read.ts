import { FileError } from "../../core/errors.ts";
import { aboutFile } from "../../core/files.ts";
import { consoleReporter } from "../../core/job.ts";
import { checkOptions } from "../../core/options.ts";
import type { Dataset } from "../../data/dataset.ts";
import type { DatasetStream } from "../../data/stream.ts";
import { expectedSize, type ReadAhead, utf8Chunks } from "../bytes.ts";
import { checkFitsInMemory, type FileSource, readSource, streamSource } from "../file_source.ts";
import { formatOf } from "../format_of.ts";
import { type FileInput, InputFile } from "../input_file.ts";
import { CSV_RULES, type CsvOptions } from "./options.ts";
import { csvSource } from "./source.ts";

/** Opens a file. With `keepsEmptyRows`, as for a test file, each row of the sheet has its place among the predictions. */
export function openCsv(
  input: InputFile,
  options: CsvOptions,
  keepsEmptyRows = options.like !== undefined,
): Promise<FileSource> {
  const { delimiter, quote, escape, header, encoding, like, missing } = options;
  return aboutFile(input.path, () => {
    const text = {
      file: input.path,
      size: expectedSize(input),
      chunks: (ahead?: ReadAhead) => utf8Chunks(input, encoding, ahead),
    };
    return csvSource(text, { delimiter, quote, escape, header, like, missing, keepsEmptyRows });
  });
}

/** A file that is not plainly of another format. */
async function openText(caller: string, file: FileInput, { encoding }: CsvOptions): Promise<InputFile> {
  const input = await InputFile.open(file, caller);
  const format = input.isFolder ? "csv" : await formatOf(input, encoding);
  if (format === "csv" || format === "arff") return input;
  throw new FileError(input.path, "this is not a CSV file. readTable reads it.");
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
export async function readCsv(file: FileInput, options: CsvOptions = {}): Promise<Dataset> {
  const checked = checkOptions("readCsv", options, CSV_RULES);
  const input = await openText("readCsv", file, checked);
  await aboutFile(input.path, () => checkFitsInMemory(expectedSize(input), "streamCsv"));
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
export async function streamCsv(file: FileInput, options: CsvOptions = {}): Promise<DatasetStream> {
  const checked = checkOptions("streamCsv", options, CSV_RULES);
  return await streamSource(
    await openCsv(await openText("streamCsv", file, checked), checked),
    checked,
    consoleReporter(),
  );
}
