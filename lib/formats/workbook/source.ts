// A sheet of an Excel workbook as a source of rows. hucre reads the workbook. A sheet has titles, headers and totals just
// as a CSV file does, so its cells are written out as CSV, and the same code finds the table among them.
import { unzipSync } from "fflate";
import { cellRef, readXlsx, type Sheet } from "hucre/xlsx";
import { utf8Bytes } from "../../core/bytes.ts";
import { ArgumentError, ClasslabError, ContentError, FileError } from "../../core/errors.ts";
import { checkLimit, overLimit } from "../../core/limits.ts";
import { finder } from "../../core/spelling.ts";
import { listOf, quote } from "../../core/text.ts";
import { firstAtLeast, range } from "../../math/vectors.ts";
import { checkRatio } from "../bytes.ts";
import { TOTAL } from "../csv/layout.ts";
import { csvSource, type CsvSourceOptions } from "../csv/source.ts";
import type { FileSource } from "../file_source.ts";
import type { InputFile } from "../input_file.ts";
import { cellText, type DateSystem, formatsOf, hasFormats, hasOwnMark } from "./cells.ts";

const ROWS_AT_ONCE = 2048;
const LIMIT = "bytes in a workbook after decompression";

/** What goes wrong in a library means that the file is damaged, unless it says otherwise. */
function asDamage(error: unknown): never {
  if (error instanceof ClasslabError) throw error;
  const { message } = error as Error;
  if (/^Sheet .* spans \d+ rows/s.test(message)) throw new ContentError(overLimit("cells per sheet", "the sheet"));
  throw new ContentError(`this is not a whole Excel workbook: ${quote(message, 200)}.`);
}

/** By the sizes that the archive states, with nothing unpacked. hucre then stops at any part that is larger than stated. */
function checkSizes(bytes: Uint8Array): void {
  let total = 0;
  unzipSync(bytes, {
    filter({ name, size, originalSize }): boolean {
      if (originalSize === 0 && (size > 2 || /\.(xml|rels)$/i.test(name))) throw new Error(`${name} states no size`);
      checkLimit("bytes per sheet after decompression", originalSize, "the file");
      checkLimit(LIMIT, total += originalSize, "the file");
      return false;
    },
  });
  checkRatio(total, bytes.length);
}

function partText(bytes: Uint8Array, part: string): string | undefined {
  const [content] = Object.values(unzipSync(bytes, { filter: ({ name }) => name === part }));
  return content && new TextDecoder().decode(content);
}

function isFilled(value: unknown): boolean {
  return value !== null && value !== "";
}

interface Opened {
  readonly sheet: Sheet;
  readonly system: DateSystem;
  /** The names of the other sheets that are not hidden. */
  readonly others: readonly string[];
}

/** A cover or a page of notes has no two rows with several cells. */
function hasTable({ rows }: Sheet): boolean {
  const isWide = (row: readonly unknown[]): boolean => row.filter(isFilled).length >= 2;
  return rows.findIndex(isWide) < rows.findLastIndex(isWide);
}

/** The sheet of this name, or else the first that is not hidden and has a table, or failing that any cells. */
async function openSheet(bytes: Uint8Array, wanted: string | undefined, mayLack: boolean): Promise<Opened> {
  checkSizes(bytes);
  const all: { name: string; isHidden: boolean }[] = [];
  await readXlsx(bytes, {
    sheets: ({ name, hidden, veryHidden }) => !all.push({ name, isHidden: Boolean(hidden || veryHidden) }),
  });
  const names = all.map(({ name }) => name);
  const shown = range(all.length).filter((place) => !all[place].isHidden);
  const named = wanted === undefined ? -1 : finder(names)(wanted);
  if (wanted !== undefined && named < 0 && !(mayLack && shown.length === 1)) {
    throw new ArgumentError(`sheet: no sheet is named ${quote(wanted)}. The sheets are ${listOf(names, 20)}.`);
  }
  // Reading each cell's style takes most of the time and memory, and is seldom needed.
  const styles = partText(bytes, "xl/styles.xml");
  const readStyles = styles === undefined || hasFormats(styles);
  let notes: Opened | undefined;
  for (const place of named < 0 ? shown : [named]) {
    const { sheets: [sheet], dateSystem } = await readXlsx(bytes, { sheets: [place], readStyles });
    const others = named < 0 ? shown.filter((other) => other !== place).map((other) => names[other]) : [];
    const opened = { sheet, system: dateSystem === "1904" ? 1904 : 1900, others } as const;
    if (sheet && hasTable(sheet)) return opened;
    if (sheet?.rows.some((row) => row.some(isFilled))) notes ??= opened;
  }
  if (notes) return notes;
  throw new ContentError(named < 0 ? "the workbook is empty." : `the sheet ${quote(names[named])} is empty.`);
}

/**
 * Some programs leave formulas for Excel to work out. They write no value, or else 0 for all and ask for them to be
 * calculated on opening. A formula's "" is a value, and a row of totals needs none.
 */
function checkFormulas({ name, rows, cells }: Sheet, bytes: Uint8Array): void {
  const formulas: { row: number; column: number; value: unknown }[] = [];
  for (const [key, { formula, value }] of cells ?? []) {
    if (formula === undefined) continue;
    const [row, column] = key.split(",").map(Number);
    if (!TOTAL.test(String(rows[row].find(isFilled)))) formulas.push({ row, column, value });
  }
  const areStandIns = formulas.length > 0 && formulas.every(({ value }) => value === 0) &&
    /fullCalcOnLoad="(1|true)"/.test(partText(bytes, "xl/workbook.xml") ?? "");
  const unsaved = formulas.find(({ value }) => value === null || areStandIns);
  if (!unsaved) return;
  throw new ContentError(
    `cell ${cellRef(unsaved.row, unsaved.column)} of sheet ${quote(name)} has a formula whose value was never saved. ` +
      `Open the workbook in a spreadsheet, and save it again.`,
  );
}

/** A cell that is merged down a column is a cell of each of those rows. So is a heading of each column under it. */
function fillMerged({ rows, merges = [] }: Sheet): void {
  const filledInRow = new Map(merges.map(({ startRow }) => [startRow, 0]));
  for (const row of filledInRow.keys()) filledInRow.set(row, rows[row]?.filter(isFilled).length ?? 0);
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const value = rows[startRow]?.[startCol] ?? null;
    const isHeading = startRow === endRow && typeof value === "string" && filledInRow.get(startRow)! > 1;
    if (startCol !== endCol && !isHeading) continue;
    for (const row of rows.slice(startRow, endRow + 1)) row.fill(value, startCol, endCol + 1);
  }
}

/** The sheet as CSV, without the empty columns at its sides. `firstLines` has the line on which each row starts. */
function asCsv({ sheet, system }: Opened): { chunks: Uint8Array[]; firstLines: number[]; hasOwnMarks: boolean[] } {
  const rows = sheet.rows.slice(0, sheet.rows.findLastIndex((row) => row.some(isFilled)) + 1);
  const filled = range(rows[0].length).filter((column) => rows.some((row) => isFilled(row[column])));
  const columns = range(filled.at(-1)! + 1).slice(filled[0]);
  const hasOwnMarks = columns.map((column) => rows.some((row) => hasOwnMark(row[column])));
  const formats = formatsOf(sheet);
  const chunks: Uint8Array[] = [];
  const firstLines: number[] = [];
  let lines = "";
  let line = 1;
  rows.forEach((values, row) => {
    firstLines.push(line++);
    const fields = columns.map((column, j) => {
      const value = values[column];
      if (typeof value !== "string") {
        return cellText(value, formats[row]?.[column] ?? "", system, hasOwnMarks[j]);
      }
      line += value.match(/\r\n?|\n/g)?.length ?? 0;
      return `"${value.replaceAll('"', '""')}"`;
    });
    lines += `${fields.join()}\n`;
    if (row % ROWS_AT_ONCE > 0 && row < rows.length - 1) return;
    chunks.push(utf8Bytes(lines));
    lines = "";
  });
  return { chunks, firstLines, hasOwnMarks };
}

/** With `mayLackSheet`, a workbook that has only one sheet is read whatever that is called. */
export async function workbookSource(
  input: InputFile,
  options: CsvSourceOptions & { sheet?: string; mayLackSheet?: boolean },
): Promise<FileSource> {
  const file = input.path;
  if (input.size === 0) throw new ContentError("the file is empty.");
  checkLimit(LIMIT, input.size, "the file");
  const bytes = new Uint8Array(input.range(0, input.size));
  const opened = await openSheet(bytes, options.sheet, options.mayLackSheet ?? false).catch(asDamage);
  checkFormulas(opened.sheet, bytes);
  fillMerged(opened.sheet);
  const { chunks, firstLines, hasOwnMarks } = asCsv(opened);
  const size = chunks.reduce((total, { length }) => total + length, 0);
  async function* each(): AsyncGenerator<Uint8Array> {
    yield* chunks;
  }
  const source = await csvSource({ file, size, chunks: each }, {
    ...options,
    delimiter: ",",
    quote: '"',
    escape: null,
  });

  const sheet = `sheet ${quote(opened.sheet.name)}`;
  const choice = opened.others.length === 0 ? [] : [
    `The ${sheet} is read, and not ${listOf(opened.others)}. To choose another, pass { sheet } or --sheet.`,
  ];
  return {
    ...source,
    columns: source.columns.map((column, j) => ({ ...column, decimal: hasOwnMarks[j] ? undefined : "." })),
    memoryNeeded: 0,
    notes: () => [...choice, ...source.notes()],
    warnings: () => [...choice, ...source.warnings()],
    locate: (problem, line) =>
      new FileError(
        file,
        `${sheet}${line === undefined ? "" : `, row ${firstAtLeast(firstLines, line) + 1}`}: ${problem}`,
      ),
    blocks: (space, wanted) => source.blocks(space, wanted),
  };
}
