// A file as chunks of bytes: decompressed if its name ends in .gz, and as UTF-8 if an encoding is named.
import { Buffer } from "node:buffer";
import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { ContentError } from "../core/errors.ts";
import { checkLimit } from "../core/limits.ts";
import { type Rule, rule } from "../core/options.ts";
import { quote } from "../core/text.ts";

const CHUNK_BYTES = 2 ** 19;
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

function isGzip(path: string): boolean {
  return /\.gz$/i.test(path);
}

function withFile<T>(path: string, work: (file: number) => T): T {
  const file = openSync(path, "r");
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}

/** The size of the contents. A gzip file states its own modulo 2^32, so for one this is a hint. */
export function expectedSize(path: string): number {
  return withFile(path, (file) => {
    const { size } = fstatSync(file);
    const trailer = Buffer.alloc(4);
    if (!isGzip(path) || size < 18) return size;
    readSync(file, trailer, 0, 4, size - 4);
    return Math.max(size, Math.min(trailer.readUInt32LE(), 1032 * size)); // Deflate cannot do better than 1032 to 1.
  });
}

/** The bytes from `start` to `end`, or as many of them as the file has. */
export function readRange(path: string, start: number, end: number): ArrayBuffer {
  return withFile(path, (file) => {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, fstatSync(file).size) - start));
    for (let done = 0, size = 1; done < bytes.length && size > 0; done += size) {
      size = readSync(file, bytes, done, bytes.length - done, start + done);
    }
    return bytes.buffer;
  });
}

function* plainChunks(path: string): Generator<Uint8Array> {
  const file = openSync(path, "r");
  const buffer = new Uint8Array(CHUNK_BYTES);
  try {
    for (let size; (size = readSync(file, buffer, 0, buffer.length, null)) > 0;) yield buffer.subarray(0, size);
  } finally {
    closeSync(file);
  }
}

async function* gunzippedChunks(path: string): AsyncGenerator<Uint8Array> {
  const { createGunzip } = await import("node:zlib");
  const input = createReadStream(path);
  const output = createGunzip({ chunkSize: CHUNK_BYTES });
  input.on("error", (error) => output.destroy(error));
  let size = 0;
  try {
    for await (const chunk of input.pipe(output)) {
      size += chunk.length;
      if (size > RATIO_APPLIES_ABOVE) {
        checkLimit("bytes after decompression per compressed byte", size / input.bytesRead, "the file");
      }
      yield chunk;
    }
  } catch (error) {
    const { code = "", message } = error as { code?: string; message: string };
    throw code.startsWith("Z_") ? new ContentError(`this is not a whole gzip file (${message}).`) : error;
  } finally {
    input.destroy();
  }
}

/** The file's bytes. A chunk is valid until the next is asked for. */
function fileChunks(path: string): Iterable<Uint8Array> | AsyncIterable<Uint8Array> {
  return isGzip(path) ? gunzippedChunks(path) : plainChunks(path);
}

/** The file's text. Bytes that do not fit the encoding are an error, since replacing them could merge labels. */
async function* textChunks(path: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new ContentError(`the text is not valid ${quote(encoding.toUpperCase())}. ${ENCODING_ADVICE}`);
    }
  };
  for await (const chunk of fileChunks(path)) yield decode(chunk);
  yield decode();
}

/** The file's text as UTF-8. Without an encoding, the bytes pass through unread. */
export async function* utf8Chunks(path: string, encoding?: string): AsyncGenerator<Uint8Array> {
  if (encoding === undefined) yield* fileChunks(path);
  else for await (const text of textChunks(path, encoding)) yield Buffer.from(text);
}

/** The first `size` bytes, and whether they are all. */
export async function firstBytes(
  chunks: AsyncIterable<Uint8Array>,
  size: number,
): Promise<{ bytes: Buffer; isWhole: boolean }> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    pieces.push(new Uint8Array(chunk.subarray(0, size - length)));
    length += chunk.length;
    if (length > size) break;
  }
  return { bytes: Buffer.concat(pieces), isWhole: length <= size };
}
