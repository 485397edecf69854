// A file that can be read more than once, as judging its types needs.
import { concatBytes } from "../core/bytes.ts";
import { aboutFile, pathArgument } from "../core/files.ts";
import { host } from "../core/host.ts";
import { checkLimit } from "../core/limits.ts";

/** A path or a `file:` URL; or the contents, as a File, a Blob or bytes. A page can give only the contents. */
export type FileInput = string | URL | Blob | ArrayBuffer | Uint8Array;

const CHUNK_BYTES = 2 ** 19;

/** What messages and tables call contents that come without a name. */
const NO_NAME = "data";

function* chunksOnDisk(path: string, start: number): Generator<Uint8Array> {
  const file = host.files.open(path);
  const buffer = new Uint8Array(CHUNK_BYTES);
  try {
    for (let position = start;;) {
      const size = file.read(buffer, start > 0 ? position : null); // A pipe has no positions.
      if (size === 0) return;
      position += size;
      yield buffer.subarray(0, size);
    }
  } finally {
    file.close();
  }
}

function drainPipe(path: string): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for (const chunk of chunksOnDisk(path, 0)) {
    size += chunk.length;
    checkLimit("bytes from a pipe", size, "save it as a file first: the input");
    pieces.push(chunk.slice());
  }
  return concatBytes(pieces);
}

export class InputFile {
  /** Its path, or the name of a File. */
  readonly path: string;
  /** The number of bytes. */
  readonly size: number;
  readonly isFolder: boolean;
  /** All its bytes, unless it is on a disk. */
  readonly #held: Uint8Array | undefined;

  private constructor(path: string, contents: Uint8Array | { size: number; isFolder: boolean }) {
    const isHeld = contents instanceof Uint8Array;
    this.path = path;
    this.#held = isHeld ? contents : undefined;
    this.size = isHeld ? contents.length : contents.size;
    this.isFolder = !isHeld && contents.isFolder;
  }

  /** `caller` is for the message about a wrong argument. */
  static async open(input: FileInput, caller = "readTable"): Promise<InputFile> {
    if (input instanceof ArrayBuffer) return new InputFile(NO_NAME, new Uint8Array(input));
    if (input instanceof Uint8Array) {
      return new InputFile(NO_NAME, new Uint8Array(input.buffer, input.byteOffset, input.length));
    }
    if (typeof input === "object" && input instanceof Blob) {
      const name = (input as File).name || NO_NAME;
      await aboutFile(name, () => checkLimit("bytes from a File or Blob", input.size, "the file"));
      return new InputFile(name, new Uint8Array(await input.arrayBuffer()));
    }
    const path = pathArgument(caller, input, "a path, a File, a Blob or bytes");
    return await aboutFile(path, () => {
      const status = host.files.status(path);
      return new InputFile(path, status.isPipe ? drainPipe(path) : status);
    });
  }

  /** Whether other threads can open it too, and read any part of it. */
  get isOnDisk(): boolean {
    return this.#held === undefined;
  }

  /** The bytes from `start` on. A chunk is valid until the next is asked for. */
  *chunks(start = 0): Generator<Uint8Array> {
    if (!this.#held) return yield* chunksOnDisk(this.path, start);
    for (let at = start; at < this.size; at += CHUNK_BYTES) yield this.#held.subarray(at, at + CHUNK_BYTES);
  }

  /** The bytes from `start` to `end`, or as many of them as there are. */
  range(start: number, end: number): Uint8Array<ArrayBuffer> {
    if (this.#held) return this.#held.slice(start, end);
    const file = host.files.open(this.path);
    try {
      const bytes = new Uint8Array(Math.max(0, Math.min(end, this.size) - start));
      for (let done = 0, size = 1; done < bytes.length && size > 0; done += size) {
        size = file.read(bytes.subarray(done), start + done);
      }
      return bytes;
    } finally {
      file.close();
    }
  }
}
