import { ArgumentError, FileError } from "../../core/errors.ts";
import { aboutFile, blameFile } from "../../core/files.ts";
import { consoleReporter } from "../../core/job.ts";
import { checkOptions } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { finder } from "../../core/spelling.ts";
import { Dataset, takeRows } from "../../data/dataset.ts";
import type { DatasetParts } from "../../data/parts.ts";
import { identifiersIn } from "../../data/reading/declared.ts";
import { heldColumn, readColumns } from "../../data/reading/in_memory.ts";
import {
  COLUMN_RULES,
  columnFinder,
  type ColumnOptions,
  type Template,
  TYPE_RULES,
  type TypeOptions,
} from "../../data/roles.ts";
import { DatasetStream } from "../../data/stream.ts";
import { ENCODING_RULE, expectedSize, type ReadAhead, utf8Chunks } from "../bytes.ts";
import { checkFitsInMemory, reportReading, STREAM_CHUNK_BYTES } from "../file_source.ts";
import { type FileInput, InputFile } from "../input_file.ts";
import { dateNotations, unsafeIntegerColumns, withNotations } from "./findings.ts";
import type { Header } from "./header.ts";
import { ArffParser } from "./parser.ts";

/** Options for reading an ARFF file. */
export interface ArffOptions extends ColumnOptions {
  /** The file's encoding, such as "windows-1252", if it is not UTF-8. */
  encoding?: string;
  /** Types by column name, instead of the declared ones. A column named here is never taken for an id. */
  types?: TypeOptions["types"];
  /** More spellings of a missing value, such as "-999". */
  missing?: readonly string[];
}

/** The options that any format takes. `like` only says that the file is not for training. */
type AnyOptions = ArffOptions & TypeOptions & { like?: Template };

const RULES = { ...COLUMN_RULES, encoding: ENCODING_RULE, types: TYPE_RULES.types, missing: TYPE_RULES.missing };

/** A stream is not read through before it is used, so its identifiers are found in about this much of its beginning. */
const SAMPLE = { bytes: 32 * 2 ** 20, rows: 100_000, cells: 4_000_000 };

/** How a file is cut into parts. */
interface Cut {
  /** A part ends after about this much text. */
  bytes: number;
  /** Whether it ends sooner, when it has enough rows to show the identifiers. */
  isSample?: boolean;
  /** The places of numbers and dates to be read as strings. */
  asWritten?: ReadonlySet<number>;
  /** For a file that is read whole, which threads then help with. */
  reporter?: Reporter;
}

interface Part {
  parts: DatasetParts;
  header: Header;
}

/** The file in parts. There is always at least one. */
async function* readParts(file: InputFile, { encoding }: ArffOptions, cut: Cut): AsyncGenerator<Part> {
  try {
    const size = expectedSize(file);
    const parser = new ArffParser(file.path, Math.min(size, 1.1 * cut.bytes), cut.asWritten);
    const { header } = parser;
    let read = 0;
    let held = 0;
    const { reporter } = cut;
    const readAhead: ReadAhead = async (_, position) => read = await parser.readAhead(file, position, reporter!);
    for await (const bytes of utf8Chunks(file, encoding, reporter && readAhead)) {
      read += bytes.length;
      held += bytes.length;
      checkFitsInMemory(held, "streamArff");
      parser.push(bytes);
      if (reporter) reportReading(reporter, read, size);
      const isSample = cut.isSample &&
        (parser.rows >= SAMPLE.rows || parser.rows * header.attributes.length >= SAMPLE.cells);
      const isEnough = held >= cut.bytes || isSample;
      if (!isEnough || !parser.inData) continue;
      held = 0;
      yield { parts: parser.take().parts, header };
    }
    parser.end();
    yield { parts: parser.take().parts, header };
  } catch (error) {
    throw blameFile(file.path, error);
  }
}

async function firstPart(file: InputFile, options: ArffOptions, cut: Cut): Promise<Part> {
  const all = readParts(file, options, cut);
  const { value } = await all.next();
  await all.return(undefined);
  return value;
}

/** Integers past 2^53 would merge as numbers, so their columns are read again and judged as text is. */
async function withExactIntegers(file: InputFile, options: ArffOptions, parts: DatasetParts): Promise<DatasetParts> {
  const places = unsafeIntegerColumns(parts);
  if (places.length === 0) return parts;
  const written = (await firstPart(file, options, { bytes: Infinity, asWritten: new Set(places) })).parts.fields;
  const areDigits = (place: number): boolean =>
    (written[place].column as (string | null)[]).every((text) => text === null || /^[+-]?\d+$/.test(text));
  const codes = places.filter(areDigits);
  const read = readColumns(codes.map((place) => heldColumn(written[place], parts.rows)), parts.rows, {
    hasClass: false,
  });
  const fields = parts.fields.map((field, place) => read.fields[codes.indexOf(place)] ?? field);
  return { ...parts, fields, leftOut: read.leftOut };
}

/** The rows with the columns, the types and the class that the options ask for. */
function asAsked(parts: DatasetParts, options: AnyOptions): Dataset {
  const { target, drop, features, weight, types, missing, decimal, dateFormat, mergeLabels } = options;
  return Dataset.from(new Dataset(parts), {
    target,
    drop,
    features,
    weight,
    types,
    missing,
    decimal,
    dateFormat,
    mergeLabels,
  });
}

/** The same without its identifiers in any model. Nothing is judged in a file that is not for training. */
function judged({ parts }: Dataset, file: InputFile, { types = {}, features = [], like }: AnyOptions): Dataset {
  if (like) return new Dataset(parts);
  const find = finder([...Object.keys(types), ...features]);
  const found = identifiersIn(parts, (name) => find(name) >= 0, (problem) => new FileError(file.path, problem));
  return new Dataset({ ...parts, leftOut: new Map([...parts.leftOut ?? [], ...found]) });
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
export async function readArff(file: FileInput, options: ArffOptions = {}): Promise<Dataset> {
  const checked = checkOptions("readArff", options, RULES);
  return await readArffFile(await InputFile.open(file, "readArff"), checked, consoleReporter());
}

export async function readArffFile(file: InputFile, options: AnyOptions, reporter: Reporter): Promise<Dataset> {
  await aboutFile(file.path, () => checkFitsInMemory(expectedSize(file), "streamArff"));
  return await reporter.during(`Reading ${file.path}`, async () => {
    const { parts, header } = await firstPart(file, options, { bytes: Infinity, reporter });
    const whole = await withExactIntegers(file, options, withNotations(parts, dateNotations(parts, header.dates)));
    return judged(asAsked(whole, options), file, options);
  });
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
export async function streamArff(file: FileInput, options: ArffOptions = {}): Promise<DatasetStream> {
  const checked = checkOptions("streamArff", options, RULES);
  return await streamArffFile(await InputFile.open(file, "streamArff"), checked);
}

export async function streamArffFile(file: InputFile, options: AnyOptions): Promise<DatasetStream> {
  if (Object.values(options.types ?? {}).includes("nominal")) {
    throw new ArgumentError("types: the labels of a streamed ARFF file must be declared in its header.");
  }
  const first = await firstPart(file, options, { bytes: SAMPLE.bytes, isSample: true });
  const notations = dateNotations(first.parts, first.header.dates);
  const { leftOut } = judged(asAsked(first.parts, options), file, options);
  const finished = (parts: DatasetParts): Dataset =>
    new Dataset({ ...asAsked(withNotations(parts, notations), options).parts, leftOut });
  return new DatasetStream(takeRows(finished(first.parts), []), async function* (): AsyncGenerator<Dataset> {
    for await (const { parts } of readParts(file, options, { bytes: STREAM_CHUNK_BYTES })) yield finished(parts);
  });
}

/** A stream whose chunks also have copies of some columns as the file writes them, for `predict --keep`. */
export async function streamArffWithCopies(
  file: InputFile,
  options: AnyOptions,
  keep: readonly string[],
): Promise<DatasetStream> {
  const stream = await streamArffFile(file, options);
  const find = columnFinder(stream.header.attributes.map(({ name }) => name));
  const places = keep.map((name) => find(name, "--keep"));
  const withCopies = ({ parts }: Dataset, { fields }: DatasetParts): Dataset =>
    new Dataset({ ...parts, copies: places.map((place) => fields[place]) });
  return new DatasetStream(withCopies(stream.header, stream.header.parts), async function* (): AsyncGenerator<Dataset> {
    const written = readParts(file, options, { bytes: STREAM_CHUNK_BYTES, asWritten: new Set(places) });
    for await (const chunk of stream) yield withCopies(chunk, (await written.next()).value.parts);
    await written.return(undefined);
  });
}

/** About how many bytes of memory the whole file would take, judged from its beginning. */
export async function memoryNeeded(file: InputFile, options: ArffOptions): Promise<number> {
  const sampleBytes = 2 ** 20;
  const { fields, rows } = (await firstPart(file, options, { bytes: sampleBytes })).parts;
  const dense = fields.every(({ column }) => ArrayBuffer.isView(column));
  const held = fields.reduce((total, { column }) => total + (column as Uint8Array).byteLength, 0);
  // Strings and sparse entries take about four times their text, and so may rows that have not been seen yet.
  return expectedSize(file) * (dense && rows >= 10 ? held / sampleBytes : 4);
}

/** The names that the header declares. */
export async function arffNames(file: InputFile, options: ArffOptions): Promise<string[]> {
  return (await firstPart(file, options, { bytes: 0 })).header.attributes.map(({ name }) => name);
}
