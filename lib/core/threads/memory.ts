// Getting typed arrays from one thread to another. Inside a message they are slow, so they are shared or handed over.

type TypedArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float64Array;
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

export function isShared(array: TypedArray): boolean {
  return array.buffer instanceof SharedArrayBuffer;
}

function weighDown(buffer: ArrayBufferLike): ArrayBufferLike {
  if (BALLAST.has(buffer)) return buffer;
  uncountedBytes += buffer.byteLength;
  const isDue = uncountedBytes >= LEAST_BALLAST_BYTES;
  BALLAST.set(buffer, isDue ? new ArrayBuffer(uncountedBytes) : undefined);
  if (isDue) uncountedBytes = 0;
  return buffer;
}

/** A new array of the same type as `like`. If it is long, other threads can read it where it is. */
export function newShared<T extends TypedArray>(like: T, length: number): T {
  const bytes = length * like.BYTES_PER_ELEMENT;
  const buffer = bytes < LEAST_SHARED_BYTES ? new ArrayBuffer(bytes) : weighDown(new SharedArrayBuffer(bytes));
  return new (like.constructor as ArrayType<T>)(buffer, 0, length);
}

/** Longer copies of some arrays, which other threads can write to. */
export function grownShared<T extends TypedArray>(arrays: readonly T[], length: number): T[] {
  const roomOf = ({ BYTES_PER_ELEMENT }: T): number => 8 * Math.ceil(length * BYTES_PER_ELEMENT / 8);
  const buffer = weighDown(new SharedArrayBuffer(arrays.reduce((bytes, array) => bytes + roomOf(array), 0)));
  let offset = 0;
  return arrays.map((array) => {
    const longer = new (array.constructor as ArrayType<T>)(buffer, offset, length);
    longer.set(array);
    offset += roomOf(array);
    return longer;
  });
}

/** A copy of plain data with each typed array changed. */
function mapArrays<T>(value: T, change: (array: TypedArray) => TypedArray): T {
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return change(value as unknown as TypedArray) as T;
  if (Array.isArray(value)) return value.map((item) => mapArrays(item, change)) as T;
  if (value instanceof Map) return new Map(mapArrays([...value], change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapArrays(item, change)])) as T;
}

function arraysIn(value: unknown): TypedArray[] {
  const arrays = new Set<TypedArray>();
  mapArrays(value, (array) => {
    arrays.add(array);
    return array;
  });
  return [...arrays];
}

function roomFor({ byteLength }: TypedArray): number {
  return 8 * Math.ceil(byteLength / 8);
}

/** The bytes that `inSharedMemory` would have to copy. */
export function unsharedBytes(value: unknown): number {
  return arraysIn(value).reduce((bytes, array) => bytes + (isShared(array) ? 0 : roomFor(array)), 0);
}

/** The same data, for several threads to read. */
export function inSharedMemory<T>(value: T): T {
  const buffer = weighDown(new SharedArrayBuffer(unsharedBytes(value)));
  const copies = new Map<TypedArray, TypedArray>();
  let offset = 0;
  for (const array of arraysIn(value).filter((array) => !isShared(array))) {
    const copy = new (array.constructor as ArrayType<TypedArray>)(buffer, offset, array.length);
    copy.set(array);
    copies.set(array, copy);
    offset += roomFor(array);
  }
  return mapArrays(value, (array) => copies.get(array) ?? array);
}

/** For the thread that has been sent such data. */
export function adoptShared(value: unknown): void {
  for (const array of arraysIn(value)) weighDown(array.buffer);
}

/** A copy of plain data that has arrays of its own. */
export function copied<T>(value: T): T {
  return mapArrays(value, (array) => array.slice());
}

/** The arguments of `postMessage` that hand over copies of a message's arrays. */
export function handedOver<T>(message: T): [T, ArrayBuffer[]] {
  const buffers: ArrayBuffer[] = [];
  const copy = mapArrays(message, (array) => {
    const own = array.slice();
    buffers.push(own.buffer);
    return own;
  });
  return [copy, buffers];
}
