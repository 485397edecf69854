import { basename } from "node:path";
import type { Attribute } from "../../data/attribute.ts";
import { type Dataset, inferred } from "../../data/dataset.ts";
import { dateReader } from "../../data/dates.ts";
import { A_TEMPLATE, resolveRoles, type Template, TYPE_RULES, type TypeOptions } from "../../data/roles.ts";
import { aboutFile, pathArgument } from "../../support/files.ts";
import { checkLimit } from "../../support/limits.ts";
import { checkOptions, is, oneOf, type Rule } from "../../support/options.ts";
import { tick, withProgress } from "../../support/progress.ts";
import { finder } from "../../support/spelling.ts";
import { quote } from "../../support/text.ts";
import { ENCODING_RULE, expectedSize, textChunks } from "../bytes.ts";
import { type DecimalMark, provenMark } from "./numbers.ts";
import type { Sheet } from "./records.ts";
import { type Conventions, TextColumn } from "./typing.ts";

/** Options of {@linkcode readCsv}. Each settles something that the file itself may leave open. */
export interface CsvOptions extends TypeOptions {
  /** Takes the types and the class column from the training data or the model, for a test file. */
  like?: Template;
  /** The file's encoding, such as "windows-1252", if it is not UTF-8. */
  encoding?: string;
  /** What separates the fields; by default whichever of comma, semicolon, tab and | fits. */
  delimiter?: string;
  /** The decimal mark. */
  decimal?: "." | ",";
  /** A pattern such as "dd/MM/yyyy", for dates that do not start with the year. */
  dateFormat?: string;
  /** More spellings of a missing value, such as "-999". */
  missing?: readonly string[];
}

const RULES: Record<string, Rule> = {
  ...TYPE_RULES,
  like: A_TEMPLATE,
  encoding: ENCODING_RULE,
  delimiter: ["one character", (value) => typeof value === "string" && /^[^"\r\n]$/.test(value)],
  decimal: oneOf(".", ","),
  dateFormat: is.text,
  missing: is.texts,
};

async function readText(file: string, encoding: string | undefined): Promise<string> {
  let text = "";
  if (!/\.gz$/i.test(file)) checkLimit("bytes per CSV file", expectedSize(file), "the file");
  for await (const piece of textChunks(file, encoding)) {
    checkLimit("bytes per CSV file", text.length + piece.length, "the file");
    text += piece;
  }
  return text;
}

/** For numbers such as 1,234: the mark that the other columns prove. Commas between fields mean a decimal point. */
function usualDecimal({ columns, delimiter }: Sheet): (text: string) => DecimalMark | undefined {
  let proven: Set<DecimalMark | undefined> | undefined;
  return (text) => {
    proven ??= new Set(columns.flatMap((cells) => cells.find(provenMark) ?? []).map(provenMark));
    if (proven.size === 1) return [...proven][0];
    return delimiter !== ";" && text.includes(".") ? "." : undefined;
  };
}

function toDataset(file: string, sheet: Sheet, options: CsvOptions): Dataset {
  const { names, columns, lines, delimiter } = sheet, { like, decimal, dateFormat, missing } = options;
  const conventions: Conventions = {
    file,
    lines,
    decimal,
    usualDecimal: usualDecimal(sheet),
    readDate: dateFormat === undefined ? undefined : dateReader(dateFormat),
    missing: new Set(missing),
  };
  const roles = resolveRoles(names, options), known = like?.attributes ?? [];
  const findKnown = finder(known.map(({ name }) => name));
  if (like && options.target === undefined) roles.target = finder(names)(like.target ?? "");
  const fields = names.map((name, j) => {
    const column = new TextColumn(name, columns[j], conventions),
      trained: Attribute | undefined = known[findKnown(name)];
    // A column that is dropped, or that the model does not use, stays text: nothing in it can be wrong.
    const type = roles.dropped.has(j) ? "string" : roles.types.get(j) ?? (like && (trained?.type ?? "string"));
    if (type) roles.types.set(j, type);
    tick(`column ${j + 1} of ${names.length}`);
    return !type && j === roles.target ? column.toClass() : column.toField(type, trained?.values);
  });
  const notes = [...sheet.notes, ...delimiter === "," ? [] : [`Fields are separated by ${quote(delimiter)}.`]];
  return inferred(
    { name: basename(file).replace(/(\.\w+)(\.gz)?$/i, ""), fields, rows: lines.length, notes },
    roles,
    true,
  );
}

/**
 * Reads a `.csv` or `.tsv` file as people save them. Types are judged on whole columns, and what is ambiguous is an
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
  const file = pathArgument("readCsv", path), checked = checkOptions("readCsv", options, RULES);
  const { readSheet } = await import("./records.ts"); // The parser loads only for those who read CSV.
  const read = async (): Promise<Dataset> =>
    toDataset(file, readSheet(file, await readText(file, checked.encoding), checked.delimiter), checked);
  return await withProgress(`Reading ${file}`, () => aboutFile(file, read));
}
