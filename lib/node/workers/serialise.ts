// Plain data on its way to another thread. Deno goes through a typed array in a message cell by cell, so each travels as
// its place in a buffer, and the buffers are shared or handed over.
import type { MessagePort } from "node:worker_threads";
import { isShared, newSharedBuffer, roomFor, type TypedArray, weighDown } from "../../core/shared_arrays.ts";

const TYPES = { Uint8Array, Uint16Array, Int32Array, Uint32Array, Float64Array };

interface ArrayPlace {
  readonly arrayType: keyof typeof TYPES;
  /** Among the message's buffers. */
  readonly buffer: number;
  readonly offset: number;
  readonly length: number;
}

export interface Serialised {
  readonly contents: unknown;
  /** The first has copies of the arrays that were not shared. */
  readonly buffers: readonly ArrayBufferLike[];
}

/** A copy of plain data, with some objects replaced. An object that occurs twice is still one object in the copy. */
function replaced<Leaf>(value: unknown, isLeaf: (item: object) => boolean, change: (leaf: Leaf) => unknown): unknown {
  const copies = new Map<object, unknown>();
  const newCopy = (item: object): unknown => {
    if (Array.isArray(item)) return item.map(copy);
    if (item instanceof Map) return new Map(Array.from(item, ([key, member]) => [key, copy(member)]));
    if (isLeaf(item)) return change(item as Leaf);
    return Object.fromEntries(Object.entries(item).map(([key, member]) => [key, copy(member)]));
  };
  const copy = (item: unknown): unknown => {
    if (typeof item !== "object" || item === null) return item;
    if (!copies.has(item)) copies.set(item, newCopy(item));
    return copies.get(item);
  };
  return copy(value);
}

/** The bytes that `serialise` would copy. */
export function unsharedBytes(value: unknown): number {
  let bytes = 0;
  replaced(value, ArrayBuffer.isView, (array: TypedArray) => bytes += isShared(array) ? 0 : roomFor(array));
  return bytes;
}

/** With `isForMany`, its copies are in shared memory. Otherwise its first buffer is to be handed over. */
export function serialise(value: unknown, isForMany = false): Serialised {
  const bytes = unsharedBytes(value);
  const copies = isForMany ? newSharedBuffer(bytes) : new ArrayBuffer(bytes);
  const buffers = new Map<ArrayBufferLike, number>([[copies, 0]]);
  let used = 0;
  const placeOf = (array: TypedArray): ArrayPlace => {
    const arrayType = array[Symbol.toStringTag];
    const { length } = array;
    if (isShared(array)) {
      if (!buffers.has(array.buffer)) buffers.set(array.buffer, buffers.size);
      return { arrayType, buffer: buffers.get(array.buffer)!, offset: array.byteOffset, length };
    }
    const offset = used;
    new TYPES[arrayType](copies as ArrayBuffer, offset, length).set(array);
    used += roomFor(array);
    return { arrayType, buffer: 0, offset, length };
  };
  const contents = replaced(value, ArrayBuffer.isView, placeOf);
  return { contents, buffers: [...buffers.keys()] };
}

export function deserialise<T>({ contents, buffers }: Serialised): T {
  for (const buffer of buffers) if (buffer instanceof SharedArrayBuffer) weighDown(buffer);
  const isPlace = (item: object): boolean => "arrayType" in item && typeof (item as ArrayPlace).buffer === "number";
  const arrayAt = ({ arrayType, buffer, offset, length }: ArrayPlace): TypedArray =>
    new TYPES[arrayType](buffers[buffer] as ArrayBuffer, offset, length);
  return replaced(contents, isPlace, arrayAt) as T;
}

export function post(port: MessagePort, message: Serialised): void {
  const [copies] = message.buffers;
  port.postMessage(message, copies instanceof ArrayBuffer ? [copies] : []);
}
