import { aboutFile } from "../../core/files.ts";
import { consoleReporter } from "../../core/job.ts";
import { checkOptions } from "../../core/options.ts";
import type { Dataset } from "../../data/dataset.ts";
import { A_TEMPLATE, type Template, TYPE_RULES, type TypeOptions } from "../../data/roles.ts";
import type { DatasetStream } from "../../data/stream.ts";
import { checkFitsInMemory, type FileSource, readSource, streamSource } from "../file_source.ts";
import { type FileInput, InputFile } from "../input_file.ts";

/** Options of {@linkcode readParquet}. */
export interface ParquetOptions extends TypeOptions {
  /** For a test file: the training data or the model, which says what each column is and how it is written. */
  like?: Template;
}

const RULES = { ...TYPE_RULES, like: A_TEMPLATE };

/** The decoder loads only for those who read Parquet. */
export async function openParquet(input: InputFile): Promise<FileSource> {
  return await aboutFile(input.path, async () => {
    if (input.isFolder) return await (await import("./folder.ts")).parquetFolderSource(input.path);
    return await (await import("./source.ts")).parquetSource(input);
  });
}

/**
 * Reads a Parquet file, or a folder of them. Its strings are judged as those of a CSV file are, and a pandas index is a
 * column only if it has a name.
 *
 * @example
 * ```ts
 * import { readArff, readParquet } from "classlab";
 *
 * await Deno.mkdir("output", { recursive: true });
 * (await readArff("input/iris_train.arff")).df.writeParquet("output/iris.parquet");
 * console.log(await readParquet("output/iris.parquet"));
 * ```
 */
export async function readParquet(file: FileInput, options: ParquetOptions = {}): Promise<Dataset> {
  const checked = checkOptions("readParquet", options, RULES);
  const source = await openParquet(await InputFile.open(file, "readParquet"));
  await aboutFile(source.file, () => checkFitsInMemory(source.memoryNeeded, "streamParquet"));
  return await readSource(source, checked, consoleReporter());
}

/**
 * Opens a Parquet file to be read a row group at a time, for files larger than memory. It reads the file once now, to
 * judge the types on whole columns as {@linkcode readParquet} does.
 *
 * @example
 * ```ts
 * import { LDA, readArff, streamParquet } from "classlab";
 *
 * await Deno.mkdir("output", { recursive: true });
 * (await readArff("input/iris_train.arff")).df.writeParquet("output/flowers.parquet");
 * console.log(await new LDA().trainStream(await streamParquet("output/flowers.parquet")));
 * ```
 */
export async function streamParquet(file: FileInput, options: ParquetOptions = {}): Promise<DatasetStream> {
  const checked = checkOptions("streamParquet", options, RULES);
  return await streamSource(await openParquet(await InputFile.open(file, "streamParquet")), checked, consoleReporter());
}
