// Reading a file that declares no types, whole or as a stream.
import { aboutFile, blameFile } from "../core/files.ts";
import { host } from "../core/host.ts";
import { checkLimit } from "../core/limits.ts";
import type { Reporter } from "../core/reporter.ts";
import { percent } from "../core/text.ts";
import { Dataset } from "../data/dataset.ts";
import type { DatasetParts } from "../data/parts.ts";
import { CellSpace } from "../data/reading/cell_space.ts";
import type { RowSharing } from "../data/reading/column_part.ts";
import type { Block, ReadOptions, Source } from "../data/reading/source.ts";
import { TableReader } from "../data/reading/table_reader.ts";
import { DatasetStream } from "../data/stream.ts";
import { Workspace } from "../math/kernels/workspace.ts";

/** For a table that is read whole. Rows that threads read go to it directly, and are in no block. */
export interface ParallelReading {
  readonly table: RowSharing;
  readonly reporter: Reporter;
  /** To be told of the bytes of those rows. */
  countBytes(bytes: number): void;
}

export interface FileSource extends Source {
  readonly file: string;
  /** About how many bytes its blocks come to. */
  readonly size: number;
  /** About how many more bytes the whole table would take than a stream of it. */
  readonly memoryNeeded: number;
  /** The notes that the user should hear even without looking at the Dataset. */
  warnings(): readonly string[];
  /** One pass over the rows, of which only the columns at `wanted` are asked for. */
  blocks(space: CellSpace, wanted: readonly number[], parallel?: ParallelReading): AsyncIterable<Block>;
}

/** The bytes of a file that a stream gives at a time. */
export const STREAM_CHUNK_BYTES = 8 * 2 ** 20;

/** A file's name without its folder and endings. */
export function tableName(file: string): string {
  return host.files.baseName(file).replace(/(?<=.)(\.\w+)?(\.gz)?$/i, "");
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
  const warn = (): void => {
    for (const warning of source.warnings()) {
      reporter.warn("lines passed over", `${host.files.baseName(source.file)}: ${warning}`);
    }
  };
  return reporter.during(`Reading ${source.file}`, async () => {
    warn(); // What was taken for a title may be why a column is not found.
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
    warn();
    return reader;
  });
}

export function readSource(source: FileSource, options: ReadOptions, reporter: Reporter): Promise<Dataset> {
  const read = async (workspace: Workspace): Promise<Dataset> => {
    const reader = await survey(source, options, workspace, true, reporter);
    const parts = reader.take();
    reader.reportDoubts(reporter);
    return new Dataset({ ...parts, warnings: [...reporter.warnings] });
  };
  return aboutFile(source.file, () => Workspace.borrow(read));
}

/** The rows in parts. There is always at least one. */
async function* readParts(source: FileSource, reader: TableReader): AsyncGenerator<DatasetParts> {
  const space = new CellSpace(new Workspace());
  const pass = reader.newPass(space);
  let bytes = 0;
  try {
    for await (const block of source.blocks(space, reader.wanted)) {
      pass.add({ ...block, expectedRows: Math.ceil(block.rows * (1 + STREAM_CHUNK_BYTES / block.bytes)) });
      bytes += block.bytes;
      if (bytes < STREAM_CHUNK_BYTES) continue;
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
  reader.reportDoubts(reporter);
  const header = Workspace.borrow((workspace) => reader.newPass(new CellSpace(workspace)).take());
  return new DatasetStream(new Dataset(header), async function* (): AsyncGenerator<Dataset> {
    for await (const parts of readParts(source, reader)) yield new Dataset(parts);
  });
}
