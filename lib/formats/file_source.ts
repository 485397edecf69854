// Reading a file that declares no types, whole or as a stream.
import { basename } from "node:path";
import { aboutFile, blameFile } from "../core/files.ts";
import { checkLimit } from "../core/limits.ts";
import type { Reporter } from "../core/reporter.ts";
import { percent } from "../core/text.ts";
import { Dataset, takeRows } from "../data/dataset.ts";
import { rowsLookedAt } from "../data/identifiers.ts";
import type { DatasetParts } from "../data/parts.ts";
import { DatasetStream } from "../data/stream.ts";
import { CellSpace } from "../data/typing/cell_space.ts";
import type { RowSharing } from "../data/typing/column_part.ts";
import type { Block, ReadOptions, Source } from "../data/typing/source.ts";
import { TableReader } from "../data/typing/table_reader.ts";
import { Workspace } from "../math/kernels/workspace.ts";

/** For a table that is read whole. Rows that threads read go to it directly, and are in no block. */
export interface HelpedReading {
  readonly table: RowSharing;
  readonly reporter: Reporter;
  /** To be told of the bytes of those rows. */
  countBytes(bytes: number): void;
}

export interface FileSource extends Source {
  readonly file: string;
  /** About how many bytes its blocks come to. */
  readonly size: number;
  /** About how many bytes the whole table would take. */
  readonly memoryNeeded: number;
  /** The notes that the user should hear even without looking at the Dataset. */
  warnings(): readonly string[];
  /** One pass over the rows, of which only the columns at `wanted` are asked for. */
  blocks(space: CellSpace, wanted: readonly number[], helped?: HelpedReading): AsyncIterable<Block>;
}

/** The bytes of a file that a stream gives at a time. */
export const STREAM_CHUNK_BYTES = 8 * 2 ** 20;
/** The most that is read of a stream to find the columns that only identify a row. */
export const MOST_BYTES_LOOKED_AT = 32 * 2 ** 20;

/** A file's name without its folder and endings. */
export function tableName(file: string): string {
  return basename(file).replace(/(?<=.)(\.\w+)?(\.gz)?$/i, "");
}

export function checkFitsInMemory(bytes: number, streamer: string): void {
  checkLimit("bytes held in memory after decompression", bytes, `use ${streamer}: the file`);
}

/** The size of a compressed file's text is a guess, which the bytes read may pass. */
export function reportReading(reporter: Reporter, bytes: number, size: number): void {
  reporter.progress(bytes <= size ? `${percent(bytes / size)} of the file` : "");
}

/** Shows every row to a reader, and again if it asks. */
function survey(
  source: FileSource,
  options: ReadOptions,
  workspace: Workspace,
  holdsCells: boolean,
  reporter: Reporter,
): Promise<TableReader> {
  return reporter.during(`Reading ${source.file}`, async () => {
    const space = new CellSpace(workspace);
    const reader = new TableReader(source, options, space, holdsCells);
    do {
      let bytes = 0;
      const countBytes = (added: number): void => {
        bytes += added;
        if (holdsCells) checkFitsInMemory(bytes, "a stream");
        reportReading(reporter, bytes, source.size);
      };
      const table = reader.sharing;
      for await (const block of source.blocks(space, reader.wanted, table && { table, reporter, countBytes })) {
        countBytes(block.bytes);
        reader.add(block);
      }
    } while (!reader.endPass());
    reader.reportDoubts(reporter);
    for (const warning of source.warnings()) reporter.warn("lines passed over", `${basename(source.file)}: ${warning}`);
    return reader;
  });
}

export function readSource(source: FileSource, options: ReadOptions, reporter: Reporter): Promise<Dataset> {
  const read = async (workspace: Workspace): Promise<Dataset> => {
    const reader = await survey(source, options, workspace, true, reporter);
    return new Dataset({ ...reader.take(), warnings: [...reporter.warnings] });
  };
  return aboutFile(source.file, () => Workspace.borrow(read));
}

/** The rows in parts, each ending where `isEnough` of its rows and bytes says so. There is always at least one. */
async function* readParts(
  source: FileSource,
  reader: TableReader,
  isEnough: (rows: number, bytes: number) => boolean,
): AsyncGenerator<DatasetParts> {
  const space = new CellSpace(new Workspace());
  const pass = reader.newPass(space);
  let bytes = 0;
  try {
    for await (const block of source.blocks(space, reader.wanted)) {
      pass.add({ ...block, expectedRows: Math.ceil(block.rows * (1 + STREAM_CHUNK_BYTES / block.bytes)) });
      bytes += block.bytes;
      if (!isEnough(pass.rows, bytes)) continue;
      bytes = 0;
      yield pass.take();
    }
    yield pass.take();
  } catch (error) {
    throw blameFile(source.file, error);
  }
}

export async function streamSource(
  source: FileSource,
  options: ReadOptions,
  reporter: Reporter,
): Promise<DatasetStream> {
  const reader = await aboutFile(source.file, () => survey(source, options, new Workspace(), false, reporter));
  const enoughRows = options.like ? 0 : rowsLookedAt(source.columns.length);
  const beginning = readParts(source, reader, (rows, bytes) => rows >= enoughRows || bytes >= MOST_BYTES_LOOKED_AT);
  const { value: first } = await beginning.next();
  await beginning.return(undefined);
  return new DatasetStream(takeRows(new Dataset(first), []), async function* (): AsyncGenerator<Dataset> {
    for await (const parts of readParts(source, reader, (_, bytes) => bytes >= STREAM_CHUNK_BYTES)) {
      yield new Dataset(parts);
    }
  });
}
