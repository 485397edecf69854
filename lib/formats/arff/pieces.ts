// The rows of a large ARFF file, by the scanner's fast lane in several threads.
import { runPieces } from "../../core/parallel.ts";
import type { Reporter } from "../../core/reporter.ts";
import type { PieceRunner } from "../../core/workers.ts";
import type { Codes } from "../../data/columns.ts";
import type { Attribute } from "../../schema/attribute.ts";
import { type FileCut, MOST_OVERHANG, PIECE_BYTES, PieceReader } from "../file_pieces.ts";
import { reportReading } from "../file_source.ts";
import { Scanner } from "./scanner.ts";

interface Shared {
  readonly cut: FileCut;
  readonly attributes: readonly Attribute[];
  readonly columns: readonly (Codes | Float64Array)[];
}

/** How much was read. Each row was one line. */
export interface Scanned {
  readonly rows: number;
  readonly bytes: number;
}

/** A cell takes at least 2 bytes as text, and at most 8 as a number. */
const STAGED_BYTES = 4 * (PIECE_BYTES + MOST_OVERHANG);

/** What each thread does. */
export function arffRunner(
  { cut, attributes, columns }: Shared,
  reporter: Reporter,
): PieceRunner<object, Scanned | undefined> {
  const reader = new PieceReader(cut, reporter);
  const scanner = new Scanner();
  scanner.prepare(attributes, STAGED_BYTES);
  const stage = (lines: Uint8Array): number | undefined => {
    const [start, end] = scanner.load([lines]);
    const [rows, reached] = scanner.scan(start, end, 0);
    return reached === end ? rows : undefined;
  };
  return {
    run(_, piece): Scanned | undefined {
      const lines = reader.lines(piece);
      const rows = lines && stage(lines);
      const first = reader.place(piece, rows);
      if (first === undefined) return undefined;
      scanner.staged.forEach((cells, j) => columns[j].set(cells.subarray(0, rows), first));
      return { rows: rows!, bytes: lines!.length };
    },
    close: () => reader.close(),
  };
}

/** Fills the columns up to the first piece that is not plain. */
export function scanPieces(shared: Shared, size: number, reporter: Reporter): Scanned {
  const job = { name: "arff", runner: arffRunner(shared, reporter), data: () => shared } as const;
  let rows = 0;
  let bytes = 0;
  for (const piece of runPieces(job, shared.cut.count, reporter)) {
    if (!piece) break;
    rows += piece.rows;
    bytes += piece.bytes;
    reportReading(reporter, shared.cut.start + bytes, size);
  }
  return { rows, bytes };
}
