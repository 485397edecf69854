// Which format a file has.
import { binaryString, utf8Text } from "../core/bytes.ts";
import { FileError } from "../core/errors.ts";
import { aboutFile } from "../core/files.ts";
import { firstBytes, utf8Chunks } from "./bytes.ts";
import type { InputFile } from "./input_file.ts";

export type Format = "arff" | "csv" | "json" | "parquet" | "workbook";

const ENDINGS: Record<Format, string> = {
  arff: "arff",
  csv: "csv|tsv|tab|psv",
  json: "json|jsonl|ndjson",
  parquet: "parquet|parq|pq",
  workbook: "xlsx|xlsm",
};

/** The formats that are not read: what each is called, its endings, and how its files begin. */
const OTHERS: readonly (readonly [what: string, endings: string, beginning?: RegExp])[] = [
  ["an Excel file of the older kind, or one with a password", "xls", /^\xd0\xcf.\xe0\xa1\xb1/],
  ["a binary Excel workbook", "xlsb"],
  ["an OpenDocument spreadsheet", "ods"],
  ["a Numbers spreadsheet", "numbers"],
  ["an SPSS file", "sav|zsav|por", /^\$FL[23]@/],
  ["a Stata file", "dta", /^<stata_dta>/],
  ["a SAS file", "sas7bdat|xpt"],
  ["an R data file", "rds|rda|rdata"],
  ["an Arrow file", "arrow|feather|ipc", /^ARROW1/],
  ["an ORC or Avro file", "orc|avro"],
  ["a Python, HDF5 or MATLAB file", "pkl|pickle|npy|npz|h5|hdf5|mat", /^(\x93NUMPY|\x89HDF)/],
  ["a database", "db|sqlite|sqlite3|duckdb|mdb|accdb", /^SQLite format 3/],
  ["a document", "pdf|doc|docx|htm|html|xml", /^(%PDF-|<\?xml |<!DOCTYPE html)/i],
  ["an archive", "zip|7z|rar|tar|tgz|bz2|xz|zst"],
];

const LOOKED_AT_BYTES = 2 ** 16;

function endsIn(file: string, endings: string): boolean {
  const [, ending] = /\.(\w+?)(\.gz)?$/.exec(file.toLowerCase()) ?? [];
  return endings.split("|").includes(ending);
}

function notRead(file: string, what: string): FileError {
  return new FileError(
    file,
    `this is ${what}, which classlab does not read. It reads ARFF, CSV, TSV, Excel (.xlsx), JSON and Parquet files.`,
  );
}

/** A file's format: by its first bytes or its ending, or else by how its text begins. Any other text is taken for CSV. */
export function formatOf(input: InputFile, encoding: string | undefined): Promise<Format> {
  const file = input.path;
  return aboutFile(file, async () => {
    if (input.isFolder) return "parquet";
    const first = binaryString(input.range(0, 16));
    const other = OTHERS.find(([, endings]) => endsIn(file, endings)) ??
      OTHERS.find(([, , start]) => start?.test(first));
    if (other) throw notRead(file, other[0]);
    if (first.startsWith("PK\x03\x04")) return "workbook";
    if (first.startsWith("PAR1\x15")) return "parquet";
    const named = (Object.keys(ENDINGS) as Format[]).find((format) => endsIn(file, ENDINGS[format]));
    if (named) return named;

    const start = utf8Text((await firstBytes(utf8Chunks(input, encoding), LOOKED_AT_BYTES)).bytes);
    const isUtf16 = /^(\xff\xfe|\xfe\xff)/.test(first);
    if (start.includes("\0") && !isUtf16) throw notRead(file, "a binary file");
    if (/^\s*(\[\s*)?\{\s*"/.test(start)) return "json";
    const line = start.split(/[\r\n]+/).map((each) => each.trim()).find((each) => each !== "" && !each.startsWith("%"));
    return line === undefined || /^@relation/i.test(line) ? "arff" : "csv";
  });
}
