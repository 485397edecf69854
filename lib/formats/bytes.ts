// A file as chunks of bytes: decompressed if its name ends in .gz, and as UTF-8 if an encoding is named.
import { concatBytes, utf8Bytes } from "../core/bytes.ts";
import { ContentError } from "../core/errors.ts";
import { host } from "../core/host.ts";
import { checkLimit } from "../core/limits.ts";
import { type Rule, rule } from "../core/options.ts";
import { quote } from "../core/text.ts";
import type { InputFile } from "./input_file.ts";

/** Small files may be as repetitive as they like. */
const RATIO_APPLIES_ABOVE = 64 * 2 ** 20;

export const ENCODING_ADVICE = 'Save the file as UTF-8, or name its encoding: { encoding: "windows-1252" } or ' +
  '--encoding windows-1252 ("utf-16le" for Excel\'s Unicode text).';

export const ENCODING_RULE: Rule = rule('an encoding such as "windows-1252"', (value) => {
  try {
    return typeof value === "string" && Boolean(new TextDecoder(value));
  } catch {
    return false;
  }
});

/** By its ending or, for contents without a name, its first two bytes. */
function isGzip(file: InputFile): boolean {
  return /\.gz$/i.test(file.path) || (!file.isOnDisk && String(file.range(0, 2)) === "31,139");
}

/** The size of the contents. A gzip file states its own modulo 2^32, so for one this is a hint. */
export function expectedSize(file: InputFile): number {
  const { size } = file;
  if (!isGzip(file) || size < 18) return size;
  const stated = new DataView(file.range(size - 4, size).buffer).getUint32(0, true);
  return Math.max(size, Math.min(stated, 1032 * size)); // Deflate cannot do better than 1032 to 1.
}

/** Throws if so many bytes have come out of too few. */
export function checkRatio(size: number, compressed: number): void {
  if (size > RATIO_APPLIES_ABOVE) {
    checkLimit("bytes after decompression per compressed byte", size / compressed, "the file");
  }
}

async function* gunzippedChunks(file: InputFile): AsyncGenerator<Uint8Array> {
  let compressed = 0;
  function* copies(): Generator<Uint8Array> {
    for (const chunk of file.chunks()) {
      compressed += chunk.length;
      yield chunk.slice();
    }
  }
  let size = 0;
  for await (const chunk of host.gunzip(copies())) {
    size += chunk.length;
    checkRatio(size, compressed);
    yield chunk;
  }
}

/** The file's bytes. A chunk is valid until the next is asked for. */
function fileChunks(file: InputFile): Iterable<Uint8Array> | AsyncIterable<Uint8Array> {
  return isGzip(file) ? gunzippedChunks(file) : file.chunks();
}

/** The file's text. Bytes that do not fit the encoding are an error, since replacing them could merge labels. */
async function* textChunks(file: InputFile, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new ContentError(
        `the text is not valid ${quote(encoding.toUpperCase())}. It has another encoding, or is no text.`,
      );
    }
  };
  for await (const chunk of fileChunks(file)) yield decode(chunk);
  yield decode();
}

/** Is told how many bytes of a file have been given, may read more by other means, and says where to go on. */
export type ReadAhead = (file: InputFile, position: number) => Promise<number>;

/** After so many bytes a reader knows what the rows are like. */
const READ_AHEAD = { after: 2 ** 21, leastFile: 2 ** 23 };

/** The file's text as UTF-8. Without an encoding, the bytes pass through unread. */
export async function* utf8Chunks(
  file: InputFile,
  encoding?: string,
  readAhead?: ReadAhead,
): AsyncGenerator<Uint8Array> {
  if (encoding !== undefined) {
    for await (const text of textChunks(file, encoding)) {
      if (text.includes("\0")) {
        throw new ContentError(`it has a zero byte, so it is not ${quote(encoding.toUpperCase())} text.`);
      }
      yield utf8Bytes(text);
    }
    return;
  }
  const isLarge = file.size >= READ_AHEAD.leastFile && file.isOnDisk && !isGzip(file);
  const hasWorkers = isLarge && host.workers !== undefined && host.workers.threadLimit() > 1;
  if (!readAhead || !hasWorkers) return yield* fileChunks(file);
  // Whatever kept it from reading ahead may pass, so it tries again, ever less often.
  let position = 0;
  for (let alone = READ_AHEAD.after;; alone *= 2) {
    const due = position + alone;
    for (const chunk of file.chunks(position)) {
      yield chunk;
      position += chunk.length;
      if (position >= due) break;
    }
    if (position < due) return;
    position = await readAhead(file, position);
  }
}

/** The first `size` bytes, and whether they are all. */
export async function firstBytes(
  chunks: AsyncIterable<Uint8Array>,
  size: number,
): Promise<{ bytes: Uint8Array; isWhole: boolean }> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    pieces.push(new Uint8Array(chunk.subarray(0, size - length)));
    length += chunk.length;
    if (length > size) break;
  }
  return { bytes: concatBytes(pieces), isWhole: length <= size };
}
