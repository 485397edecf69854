// One way in for a file of any format.
import { ArgumentError } from "../core/errors.ts";
import { aboutFile } from "../core/files.ts";
import { consoleReporter } from "../core/job.ts";
import { checkOptions, is } from "../core/options.ts";
import { quote } from "../core/text.ts";
import type { Dataset } from "../data/dataset.ts";
import { readArffFile } from "./arff/read.ts";
import { CSV_RULES, type CsvOptions } from "./csv/options.ts";
import { checkFitsInMemory, type FileSource, readSource } from "./file_source.ts";
import { type Format, formatOf } from "./format_of.ts";
import { type FileInput, InputFile } from "./input_file.ts";

/** Options of {@linkcode readTable}. Those about a text file's layout count only for such a file. */
export interface TableOptions extends CsvOptions {
  /** The sheet of a workbook, by its name. By default it is the first. */
  sheet?: string;
}

export const TABLE_RULES = { ...CSV_RULES, sheet: is.text };

/** A file and its format. */
export async function openFile(file: FileInput, { encoding, sheet, like }: TableOptions): Promise<[InputFile, Format]> {
  const input = await InputFile.open(file);
  const format = await formatOf(input, encoding);
  if (sheet === undefined || format === "workbook" || like) return [input, format];
  throw new ArgumentError(`sheet: ${quote(input.path, 300)} is no workbook.`);
}

/** Each format's code loads only for those who read it. With `keepsEmptyRows`, a row of empty cells is a row. */
export function openSource(
  input: InputFile,
  format: Exclude<Format, "arff">,
  options: TableOptions & { mayLackSheet?: boolean },
  keepsEmptyRows = options.like !== undefined,
): Promise<FileSource> {
  return aboutFile(input.path, async () => {
    switch (format) {
      case "csv":
        return await (await import("./csv/read.ts")).openCsv(input, options, keepsEmptyRows);
      case "json":
        return await (await import("./json/source.ts")).jsonSource(input, options.encoding);
      case "parquet":
        return await (await import("./parquet/read.ts")).openParquet(input);
      case "workbook":
        return await (await import("./workbook/source.ts")).workbookSource(input, { ...options, keepsEmptyRows });
    }
  });
}

/**
 * Reads a table in any format: ARFF, CSV or TSV, an Excel workbook, JSON lines or an array of records, a Parquet file or
 * a folder of them. The same table gives the same Dataset in each.
 *
 * @example
 * ```ts
 * import { readTable } from "classlab";
 *
 * const train = await readTable("input/seedlings.csv", { features: ["soil", "height_cm"] });
 * console.log(train, await readTable("input/seedlings_new.csv", { like: train }));
 * ```
 */
export async function readTable(file: FileInput, options: TableOptions = {}): Promise<Dataset> {
  const checked = checkOptions("readTable", options, TABLE_RULES);
  const [input, format] = await openFile(file, checked);
  if (format === "arff") return await readArffFile(input, checked, consoleReporter());
  const source = await openSource(input, format, checked);
  const bytes = format === "parquet" ? source.memoryNeeded : source.size;
  await aboutFile(input.path, () => checkFitsInMemory(bytes, "a stream"));
  return await readSource(source, checked, consoleReporter());
}
