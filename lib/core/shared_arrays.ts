// Arrays that other threads can reach where they are.

export type TypedArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float64Array;
type ArrayType<T> = new (buffer: ArrayBufferLike, offset: number, length: number) => T;

/** An array of fewer bytes than this is quick to copy. */
const LEAST_SHARED_BYTES = 2 ** 18;

/**
 * The garbage collector does not count shared memory, and would let it pile up. So for every so many bytes of it, there
 * is ballast that it does count. Ballast this large takes no real memory, since it is never written.
 */
const LEAST_BALLAST_BYTES = 2 ** 26;
const BALLAST = new WeakMap<ArrayBufferLike, ArrayBuffer | undefined>();
let uncountedBytes = 0;

/** Most web pages have none. */
export const HAS_SHARED_MEMORY: boolean = typeof SharedArrayBuffer !== "undefined";

export function isShared(array: TypedArray): boolean {
  return HAS_SHARED_MEMORY && array.buffer instanceof SharedArrayBuffer;
}

export function weighDown(buffer: ArrayBufferLike): ArrayBufferLike {
  if (BALLAST.has(buffer)) return buffer;
  uncountedBytes += buffer.byteLength;
  const isDue = uncountedBytes >= LEAST_BALLAST_BYTES;
  BALLAST.set(buffer, isDue ? new ArrayBuffer(uncountedBytes) : undefined);
  if (isDue) uncountedBytes = 0;
  return buffer;
}

export function newSharedBuffer(bytes: number): ArrayBufferLike {
  return weighDown(new SharedArrayBuffer(bytes));
}

/** The bytes from an array to the next one in a buffer, which may be of doubles. */
export function roomFor({ BYTES_PER_ELEMENT, length }: Pick<TypedArray, "BYTES_PER_ELEMENT" | "length">): number {
  return 8 * Math.ceil(length * BYTES_PER_ELEMENT / 8);
}

/** A new array of the same type as `like`. If it is long, other threads can read it where it is. */
export function newShared<T extends TypedArray>(like: T, length: number): T {
  const bytes = length * like.BYTES_PER_ELEMENT;
  const isPrivate = bytes < LEAST_SHARED_BYTES || !HAS_SHARED_MEMORY;
  const buffer = isPrivate ? new ArrayBuffer(bytes) : newSharedBuffer(bytes);
  return new (like.constructor as ArrayType<T>)(buffer, 0, length);
}

/** Longer copies of some arrays, which other threads can write to. */
export function grownShared<T extends TypedArray>(arrays: readonly T[], length: number): T[] {
  const roomOf = ({ BYTES_PER_ELEMENT }: T): number => roomFor({ BYTES_PER_ELEMENT, length });
  const buffer = newSharedBuffer(arrays.reduce((bytes, array) => bytes + roomOf(array), 0));
  let offset = 0;
  return arrays.map((array) => {
    const longer = new (array.constructor as ArrayType<T>)(buffer, offset, length);
    longer.set(array);
    offset += roomOf(array);
    return longer;
  });
}

/** A thread that sleeps tends to be woken on the core of the one that wakes it, so short waits are spent awake. */
const AWAKE_MS = 10;

/** Waits up to `ms` for a cell to stop being `value`, and says whether it has. */
export function waitForChange(cells: Int32Array, index: number, value: number, ms: number): boolean {
  const sleepAt = performance.now() + AWAKE_MS;
  while (performance.now() < sleepAt) if (Atomics.load(cells, index) !== value) return true;
  return Atomics.wait(cells, index, value, ms) !== "timed-out";
}
