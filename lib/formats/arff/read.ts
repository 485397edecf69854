import type { Dataset } from "../../data/dataset.ts";
import { COLUMN_RULES, type ColumnOptions } from "../../data/roles.ts";
import { DatasetStream } from "../../data/stream.ts";
import { aboutFile, blameFile, pathArgument } from "../../support/files.ts";
import { checkLimit } from "../../support/limits.ts";
import { checkOptions } from "../../support/options.ts";
import { tick, withProgress } from "../../support/progress.ts";
import { percent } from "../../support/text.ts";
import { ENCODING_RULE, expectedSize, utf8Chunks } from "../bytes.ts";
import { ArffParser } from "./parser.ts";

/** Options for reading an ARFF file. */
export interface ArffOptions extends ColumnOptions {
  /** The file's encoding, such as "windows-1252", if it is not UTF-8. */
  encoding?: string;
}

const RULES = { ...COLUMN_RULES, encoding: ENCODING_RULE };
const STREAM_CHUNK_BYTES = 8 * 2 ** 20;

/** The file as Datasets of about `chunkBytes` of text each. There is always at least one. */
async function* readChunks(file: string, options: ArffOptions, chunkBytes: number): AsyncGenerator<Dataset> {
  const { encoding, ...columns } = options;
  try {
    const size = expectedSize(file), parser = new ArffParser(file, Math.min(size, 1.1 * chunkBytes));
    let read = 0, held = 0;
    for await (const bytes of utf8Chunks(file, encoding)) {
      checkLimit("bytes held in memory after decompression", held += bytes.length, "use streamArff: the file");
      parser.push(bytes);
      read += bytes.length;
      tick(read <= size ? `${percent(read / size)} of the file` : "");
      if (held < chunkBytes || !parser.inData) continue;
      held = 0;
      yield parser.take().select(columns);
    }
    parser.end();
    yield parser.take().select(columns);
  } catch (error) {
    throw blameFile(file, error);
  }
}

async function firstChunk(file: string, options: ArffOptions, chunkBytes: number): Promise<Dataset> {
  const chunks = readChunks(file, options, chunkBytes), { value } = await chunks.next();
  await chunks.return(undefined);
  return value;
}

/**
 * Reads an `.arff` or `.arff.gz` file whole. A bad file is refused with its line, attribute and value.
 *
 * @example
 * ```ts
 * import { readArff } from "classlab";
 *
 * const titanic = await readArff("input/titanic_train.arff", { drop: ["fare"] });
 * console.log(titanic.attributes, titanic.df.shape);
 * ```
 */
export async function readArff(path: string | URL, options: ArffOptions = {}): Promise<Dataset> {
  const file = pathArgument("readArff", path), checked = checkOptions("readArff", options, RULES);
  await aboutFile(
    file,
    () => checkLimit("bytes held in memory after decompression", expectedSize(file), "use streamArff: the file"),
  );
  return await withProgress(`Reading ${file}`, () => firstChunk(file, checked, Infinity));
}

/**
 * Opens an ARFF file to be read a chunk at a time, for files larger than memory.
 *
 * @example
 * ```ts
 * import { evaluateStream, LDA, streamArff } from "classlab";
 *
 * const lda = await new LDA().trainStream(await streamArff("input/iris_train.arff"));
 * console.log(await evaluateStream(lda, await streamArff("input/iris_test.arff")));
 * ```
 */
export async function streamArff(path: string | URL, options: ArffOptions = {}): Promise<DatasetStream> {
  const file = pathArgument("streamArff", path), checked = checkOptions("streamArff", options, RULES);
  const header = (await firstChunk(file, checked, 1)).filter(() => false);
  return new DatasetStream(header, () => readChunks(file, checked, STREAM_CHUNK_BYTES));
}

/** About how many bytes of memory the whole file would take, judged from its beginning. */
export async function memoryNeeded(file: string, options: ArffOptions): Promise<number> {
  const sampleBytes = 2 ** 20, { fields, rows } = (await firstChunk(file, options, sampleBytes)).parts;
  const dense = fields.every(({ column }) => ArrayBuffer.isView(column));
  const held = fields.reduce((total, { column }) => total + (column as Uint8Array).byteLength, 0);
  // Strings and sparse entries take about four times their text, and so may rows that have not been seen yet.
  return expectedSize(file) * (dense && rows >= 10 ? held / sampleBytes : 4);
}
