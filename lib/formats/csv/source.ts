// A CSV file as a source of rows.
import { binaryString } from "../../core/bytes.ts";
import { FileError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { counted, quote } from "../../core/text.ts";
import { CellSpace, ROW_WORDS, type StagedCells } from "../../data/reading/cell_space.ts";
import type { Block } from "../../data/reading/source.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { firstBytes, type ReadAhead } from "../bytes.ts";
import { type FileSource, type ParallelReading, tableName } from "../file_source.ts";
import { type DialectOptions, findDialect, type Head } from "./dialect.ts";
import type { Line } from "./header.ts";
import { findLayout, type LayoutOptions, sampleLines } from "./layout.ts";
import { RowPicker } from "./rows.ts";
import { type Dialect, RECORD, Tokenizer } from "./tokenizer.ts";

/** A file's text as UTF-8. */
export interface Text {
  readonly file: string;
  /** A guess at its bytes. */
  readonly size: number;
  /** One reading of it. A chunk is valid until the next is asked for. */
  chunks(readAhead?: ReadAhead): AsyncIterable<Uint8Array>;
  /** The bytes to gather before they are split. By default it suits the width of the rows. */
  readonly blockBytes?: number;
}

export interface CsvSourceOptions extends DialectOptions, LayoutOptions {
  keepsEmptyRows?: boolean;
}

const HEAD_BYTES = 2 ** 17;
/** A block stays in the processor's cache where it can, but each column needs some rows to make a call worth while. */
const BLOCK = { leastBytes: 2 ** 18, mostBytes: 2 ** 23, rows: 128 };
const COLUMNS_FETCHED = 64;
/** A byte order mark, and the line with which Excel is told the delimiter. */
const PREAMBLE = /^(?:\xef\xbb\xbf)?(?:"?sep=(.)"?[,;\t]*(?:\r\n?|\n))?/i;

interface Beginning {
  /** The bytes before the first line of the head. */
  readonly preamble: number;
  readonly firstLine: number;
  readonly dialect: Dialect;
  readonly sample: readonly Line[];
}

/** Reads ever more of the file's beginning until it has a few whole lines. */
async function readBeginning(text: Text, options: DialectOptions): Promise<Beginning> {
  for (let size = HEAD_BYTES;; size = Math.min(4 * size, LIMITS["bytes per line"] + HEAD_BYTES)) {
    const { bytes, isWhole } = await firstBytes(text.chunks(), size);
    const characters = binaryString(bytes);
    const [preamble, hint] = PREAMBLE.exec(characters)!;
    const head: Head = {
      file: text.file,
      bytes: bytes.subarray(preamble.length),
      characters,
      firstLine: hint ? 2 : 1,
      isWhole,
    };
    const [dialect, sample] = Workspace.borrow((workspace) => {
      const space = new CellSpace(workspace);
      const found = findDialect(head, space, { ...options, delimiter: options.delimiter ?? hint });
      return [found, sampleLines(head, space, found)] as const;
    });
    const isEnough = isWhole || sample.length >= 4 || size > LIMITS["bytes per line"];
    if (isEnough) return { preamble: preamble.length, firstLine: head.firstLine, dialect, sample };
  }
}

function describeDialect({ delimiter }: Dialect): string[] {
  if (delimiter === ",") return [];
  return [`Fields are separated by ${delimiter === " " ? "blanks" : delimiter === "\t" ? "tabs" : quote(delimiter)}.`];
}

function keptNote({ count, firstLine }: NonNullable<RowPicker["kept"]>): string {
  const others = count > 1 ? `, and so is the like of it ${counted(count - 1, "more time")}` : "";
  return `Line ${firstLine} is empty or looks like a comment or totals, but it fits the model, so it is a row${others}.`;
}

/** Finds the dialect and the header. No more than the file's beginning is read. */
export async function csvSource(text: Text, options: CsvSourceOptions): Promise<FileSource> {
  const { file, size } = text;
  const { preamble, firstLine, dialect, sample } = await readBeginning(text, options);
  const layout = findLayout(file, sample, dialect.delimiter, options);
  const rowOptions = { keepsEmptyRows: options.keepsEmptyRows ?? false, trustsQuotes: options.quote !== undefined };
  const lastLine = sample.at(-1)!;
  const rowBytes = lastLine.cells.reduce((total, { length }) => total + length + 1, 0);
  const blockBytes = text.blockBytes ?? Math.min(BLOCK.mostBytes, Math.max(BLOCK.leastBytes, BLOCK.rows * rowBytes));
  const isWide = layout.columns.length > 2 * COLUMNS_FETCHED;
  let kept: RowPicker["kept"];
  let endsInGaps = false;
  let skipped = { comments: 0, headers: 0, totals: 0 };

  async function* blocks(space: CellSpace, _wanted: unknown, parallel?: ParallelReading): AsyncGenerator<Block> {
    const tokenizer = new Tokenizer(file, space, dialect, firstLine, Math.min(size, 2 * blockBytes) + 2 ** 10);
    const picker = new RowPicker(file, space, dialect, layout, rowOptions);
    const done = { rows: 0, bytes: 0 };
    function* split(isLast: boolean): Generator<Block> {
      for (const records of tokenizer.split(isLast)) {
        const [rows, count] = picker.pick(records);
        const { bytes } = records;
        done.rows += count;
        done.bytes += bytes;
        if (count === 0) continue;
        yield {
          rows: count,
          bytes,
          expectedRows: Math.ceil(1.05 * done.rows * size / done.bytes),
          lineOf: (row) => space.words[rows / 4 + ROW_WORDS * row + RECORD.line],
          cellsOf(column): StagedCells {
            if (isWide && column % COLUMNS_FETCHED === 0) {
              space.kernels.fetchColumns(rows, count, column, COLUMNS_FETCHED);
            }
            return { rows, count, column, bytes };
          },
        };
      }
    }
    const readAhead: ReadAhead = async (input, position) => {
      const { table } = parallel!;
      const { cutFile } = await import("../file_pieces.ts");
      const { readPieces } = await import("./pieces.ts");
      const cut = isWide || picker.isUndecided ? undefined : cutFile(input, position - tokenizer.waiting, table.count);
      const targets = cut && table.share(cut.room);
      if (!targets) return position;
      const shared = { cut, dialect: tokenizer.dialect, layout, options: rowOptions, targets };
      const next = readPieces(shared, tokenizer.line, parallel!);
      tokenizer.skipTo(next.line);
      return next.position;
    };
    let toSkip = preamble;
    let enough = blockBytes;
    for await (const chunk of text.chunks(parallel && readAhead)) {
      tokenizer.add(chunk.subarray(toSkip));
      toSkip = Math.max(0, toSkip - chunk.length);
      if (tokenizer.waiting < enough) continue;
      yield* split(false);
      // A long record is tried again only when there is twice as much, so that its time does not grow as its square.
      enough = Math.max(blockBytes, Math.min(2 * tokenizer.waiting, LIMITS["bytes per line"] + 1));
    }
    yield* split(true);
    ({ skipped, kept } = picker);
    endsInGaps = picker.isUndecided && layout.columns.length === 1;
  }

  const lineNotes = (): string[] => [
    ...layout.notes,
    ...skipped.comments > 0 ? [`Passed over: ${counted(skipped.comments, "comment")} among or below the rows.`] : [],
    ...skipped.headers > 0 ? [`Passed over: ${counted(skipped.headers, "repeat")} of the header.`] : [],
    ...skipped.totals > 0 ? [`Passed over: ${counted(skipped.totals, "row")} of totals.`] : [],
    ...endsInGaps ? ['The empty lines at the end are no rows. For a row whose only cell is missing, write "?".'] : [],
    ...kept ? [keptNote(kept)] : [],
  ];
  return {
    file,
    name: tableName(file),
    columns: layout.columns,
    delimiter: dialect.delimiter,
    // A number takes 9 bytes while it is read, and a string about twice its text.
    size,
    memoryNeeded: size * Math.max(2, 9 * layout.columns.length / rowBytes),
    notes: () => [...lineNotes(), ...describeDialect(dialect)],
    warnings: lineNotes,
    locate: (problem, line) => new FileError(file, problem, line),
    blocks,
  };
}
