import { FileError } from "../core/errors.ts";
import { aboutFile } from "../core/files.ts";
import { firstBytes, utf8Chunks } from "./bytes.ts";
import type { InputFile } from "./input_file.ts";

export type Format = "arff" | "csv" | "parquet";

const LOOKED_AT_BYTES = 2 ** 16;

/** A file's format: by its ending, or else by its beginning. Any text that is not ARFF is taken for CSV. */
export async function formatOf(input: InputFile, encoding: string | undefined): Promise<Format> {
  const file = input.path;
  if (/\.arff(\.gz)?$/i.test(file)) return "arff";
  if (/\.[ct]sv(\.gz)?$/i.test(file)) return "csv";
  if (/\.parquet$/i.test(file)) return "parquet";
  if (/\.(xls[xm]?|ods|jsonl?|zip)$/i.test(file)) {
    throw new FileError(file, "classlab reads ARFF, CSV, TSV and Parquet. Save the table as one of those.");
  }
  const { bytes } = await aboutFile(file, () => firstBytes(utf8Chunks(input, encoding), LOOKED_AT_BYTES));
  const start = bytes.toString();
  if (start.startsWith("PAR1")) return "parquet";
  const lines = start.split(/[\r\n]+/).map((line) => line.trim());
  const first = lines.find((line) => line !== "" && !line.startsWith("%"));
  return first === undefined || /^@relation/i.test(first) ? "arff" : "csv";
}
