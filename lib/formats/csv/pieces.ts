// The rows of a large CSV file, in several threads. Each splits a piece and counts its spellings, as the reader does.
import { ClasslabError } from "../../core/errors.ts";
import { runPieces } from "../../core/parallel.ts";
import type { Reporter } from "../../core/reporter.ts";
import type { PieceRunner } from "../../core/workers.ts";
import { CellSpace, ROW_WORDS } from "../../data/reading/cell_space.ts";
import { type ColumnPart, type ColumnTarget, PartReader } from "../../data/reading/column_part.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { type FileCut, MOST_OVERHANG, PIECE_BYTES, PieceReader } from "../file_pieces.ts";
import type { ParallelReading } from "../file_source.ts";
import type { Layout } from "./layout.ts";
import { type RowOptions, RowPicker } from "./rows.ts";
import { type Dialect, RECORD, type Records, Tokenizer } from "./tokenizer.ts";

interface Shared {
  readonly cut: FileCut;
  readonly dialect: Dialect;
  readonly layout: Layout;
  readonly options: RowOptions;
  readonly targets: readonly ColumnTarget[];
}

/** Lines are counted as if the piece came right after the header. */
interface Piece {
  readonly bytes: number;
  readonly rows: number;
  /** The line of each row, if they do not simply follow each other. */
  readonly lines?: Uint32Array;
  readonly lineCount: number;
  readonly columns: readonly ColumnPart[];
}

/** The records of some lines, if each is a row and none needs a look at what came before or comes after. */
function plainRecords(
  lines: Uint8Array,
  space: CellSpace,
  { cut, dialect, layout, options }: Shared,
): { records: Records; nextLine: number } | undefined {
  const tokenizer = new Tokenizer(cut.path, space, dialect, layout.lastLineAbove + 1);
  const picker = new RowPicker(cut.path, space, dialect, layout, options);
  tokenizer.add(lines);
  try {
    const { value: records } = tokenizer.split(false, PIECE_BYTES + MOST_OVERHANG).next();
    const isWhole = records?.bytes === lines.length && tokenizer.dialect === dialect;
    return isWhole && picker.areAllRows(records) ? { records, nextLine: tokenizer.line } : undefined;
  } catch (error) {
    if (error instanceof ClasslabError) return undefined;
    throw error;
  }
}

/** What each thread does. */
export function csvRunner(shared: Shared, reporter: Reporter): PieceRunner<object, Piece | undefined> {
  const reader = new PieceReader(shared.cut, reporter);
  const space = new CellSpace(new Workspace());
  const parts = shared.targets.map((target) => new PartReader(space, target));
  return {
    run(_, piece): Piece | undefined {
      const text = reader.lines(piece);
      const plain = text && plainRecords(text, space, shared);
      const firstRow = reader.place(piece, plain?.records.count);
      if (!plain || firstRow === undefined) return undefined;
      const { first, count, bytes } = plain.records;
      const columns = shared.targets.map(({ place }, j) =>
        parts[j].read({ rows: 4 * first, count, column: place, bytes }, firstRow)
      );
      if (columns.includes(undefined)) return undefined;
      const lineCount = plain.nextLine - shared.layout.lastLineAbove - 1;
      const lineOf = (_: number, row: number): number => space.words[first + ROW_WORDS * row + RECORD.line];
      const lines = lineCount === count ? undefined : new Uint32Array(count).map(lineOf);
      return { bytes, rows: count, lines, lineCount, columns: columns as ColumnPart[] };
    },
    close: () => reader.close(),
  };
}

/** Reads up to the first piece that is not plain, from line `line` on. Returns where the reader is to go on. */
export function readPieces(
  shared: Shared,
  line: number,
  { table, reporter, countBytes }: ParallelReading,
): { position: number; line: number } {
  const { cut, layout } = shared;
  const runner = csvRunner(shared, reporter);
  const job = { name: "csv", runner, data: () => shared } as const;
  let position = cut.start;
  let left = cut.count;
  for (const piece of runPieces(job, cut.count, reporter)) {
    if (!piece) break;
    const { rows, lines, columns } = piece;
    const firstLine = line;
    const lineShift = line - layout.lastLineAbove - 1;
    const lineOf = (row: number): number => lines ? lines[row] + lineShift : firstLine + row;
    const maySuitMore = table.adopt({ rows, lineOf, columns, lineShift });
    position += piece.bytes;
    line += piece.lineCount;
    left--;
    countBytes(piece.bytes);
    if (!maySuitMore) break;
  }
  if (left > 0) table.unshare();
  return { position, line };
}
