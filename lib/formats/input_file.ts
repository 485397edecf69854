// A file that can be read more than once, as judging its types needs.
import { Buffer } from "node:buffer";
import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { aboutFile } from "../core/files.ts";
import { checkLimit } from "../core/limits.ts";

export const CHUNK_BYTES = 2 ** 19;

export class InputFile {
  readonly path: string;
  /** The number of bytes. */
  readonly size: number;
  readonly isFolder: boolean;
  /** All of a pipe's bytes, since it gives them only once. */
  readonly #held: Buffer | undefined;

  private constructor(path: string) {
    const status = statSync(path);
    this.path = path;
    this.isFolder = status.isDirectory();
    if (status.isFIFO()) this.#held = this.#drain();
    this.size = this.#held?.length ?? status.size;
  }

  static open(path: string): Promise<InputFile> {
    return aboutFile(path, () => new InputFile(path));
  }

  #drain(): Buffer {
    const pieces: Buffer[] = [];
    let size = 0;
    for (const chunk of this.chunks()) {
      size += chunk.length;
      checkLimit("bytes from a pipe", size, "save it as a file first: the input");
      pieces.push(Buffer.from(chunk));
    }
    return Buffer.concat(pieces);
  }

  /** Whether other threads can open it too, and read any part of it. */
  get isOnDisk(): boolean {
    return this.#held === undefined;
  }

  /** The bytes from `start` on. A chunk is valid until the next is asked for. */
  *chunks(start = 0): Generator<Uint8Array> {
    if (this.#held) {
      for (let at = start; at < this.size; at += CHUNK_BYTES) yield this.#held.subarray(at, at + CHUNK_BYTES);
      return;
    }
    const file = openSync(this.path, "r");
    const buffer = new Uint8Array(CHUNK_BYTES);
    try {
      for (let position = start;;) {
        // A pipe has no positions.
        const size = readSync(file, buffer, 0, buffer.length, start > 0 ? position : null);
        if (size === 0) return;
        position += size;
        yield buffer.subarray(0, size);
      }
    } finally {
      closeSync(file);
    }
  }

  /** The bytes from `start` to `end`, or as many of them as there are. */
  range(start: number, end: number): ArrayBuffer {
    if (this.#held) return new Uint8Array(this.#held.subarray(start, end)).buffer;
    const file = openSync(this.path, "r");
    try {
      const bytes = new Uint8Array(Math.max(0, Math.min(end, fstatSync(file).size) - start));
      for (let done = 0, size = 1; done < bytes.length && size > 0; done += size) {
        size = readSync(file, bytes, done, bytes.length - done, start + done);
      }
      return bytes.buffer;
    } finally {
      closeSync(file);
    }
  }
}
