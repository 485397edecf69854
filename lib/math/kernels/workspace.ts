import { outOfMemory } from "../../core/errors.ts";
import { andFinally } from "../../core/finally.ts";
import { type Address, type Kernels, loadKernels } from "./kernels.ts";

const PAGE = 65536;
/** The kernels' own constants lie below this address. */
const FIRST_FREE = 16384;
const MOST_BYTES_KEPT = 32 * 2 ** 20;

/** The kernels with a memory of their own. Views are valid until the next `reserve`, which may move that memory. */
export class Workspace {
  readonly kernels: Kernels = loadKernels();
  #top = FIRST_FREE;
  /** Memory above this has never been handed out, and is still zero. */
  #used = FIRST_FREE;
  static #idle: Workspace[] = [];

  /** An empty workspace, which should be given back. */
  static take(): Workspace {
    return Workspace.#idle.pop() ?? new Workspace();
  }

  giveBack(): void {
    if (this.#used <= MOST_BYTES_KEPT) Workspace.#idle.push(this.clear()); // WebAssembly memory never shrinks.
  }

  /** Lends an empty workspace until the work is done, or the promise that it gives has settled. */
  static borrow<T>(work: (space: Workspace) => T): T {
    const space = Workspace.take();
    return andFinally(() => work(space), () => space.giveBack());
  }

  /** Forgets everything that was reserved. */
  clear(): this {
    this.#top = FIRST_FREE;
    return this;
  }

  /** The bytes that are reserved. */
  get size(): number {
    return this.#top;
  }

  get buffer(): ArrayBufferLike {
    return this.kernels.memory.buffer;
  }

  #grow(pages: number): void {
    try {
      this.kernels.memory.grow(pages);
    } catch (error) {
      throw outOfMemory(error);
    }
  }

  /** The address of `bytes` new zero bytes. */
  reserve(bytes: number): Address {
    const address = this.#top;
    this.#top += Math.ceil(bytes / 64) * 64;
    const pages = this.buffer.byteLength / PAGE;
    const lacking = Math.ceil(this.#top / PAGE) - pages;
    if (lacking > 0) this.#grow(Math.max(lacking, Math.min(pages, 1024)));
    new Uint8Array(this.buffer).fill(0, address, Math.min(this.#top, this.#used));
    this.#used = Math.max(this.#used, this.#top);
    return address;
  }

  /** The address of a copy of `values`. */
  put(values: Float64Array | Uint32Array): Address {
    const address = this.reserve(values.byteLength);
    new Uint8Array(this.buffer, address).set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    return address;
  }

  doubles(address: Address, length: number): Float64Array {
    return new Float64Array(this.buffer, address, length);
  }
}
