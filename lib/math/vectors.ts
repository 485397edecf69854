export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** to += factor * from, in place. Returns `to`. */
export function addScaled(to: Float64Array, factor: number, from: Float64Array): Float64Array {
  for (let i = 0; i < to.length; i++) to[i] += factor * from[i];
  return to;
}

/** factor * values, as a new array. */
export function scaled(values: Float64Array, factor: number): Float64Array {
  return addScaled(new Float64Array(values.length), factor, values);
}

/** a - b, as a new array. */
export function difference(a: Float64Array, b: Float64Array): Float64Array {
  return addScaled(a.slice(), -1, b);
}

/** The cells at some places. */
export function pick(values: ArrayLike<number>, places: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(places.length);
  for (let i = 0; i < places.length; i++) picked[i] = values[places[i]];
  return picked;
}

/** The first place from `start` to `end` of ascending values whose value is at least `value`, by bisection. */
export function firstAtLeast(values: ArrayLike<number>, value: number, start = 0, end = values.length): number {
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (values[middle] < value) start = middle + 1;
    else end = middle;
  }
  return start;
}

/** The sum of the absolute values. */
export function l1Norm(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += Math.abs(values[i]);
  return total;
}

/** The L1 norm of a - b. */
export function l1Distance(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += Math.abs(a[i] - b[i]);
  return total;
}

/** The largest absolute value, passing over NaN. */
export function largestSize(values: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  return largest;
}

/** The least and greatest finite values; [Infinity, -Infinity] if there are none. */
export function extent(values: Iterable<number>): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** 0, 1, ... length - 1. */
export function range(length: number): number[] {
  const numbers = new Array<number>(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

/** The numbers under `length` that pass `test`. */
export function indicesWhere(length: number, test: (index: number) => unknown): number[] {
  const indices: number[] = [];
  for (let i = 0; i < length; i++) if (test(i)) indices.push(i);
  return indices;
}

/** The indices of the `count` greatest of `sizes`, greatest first. */
export function greatest(sizes: ArrayLike<number>, count: number): number[] {
  return range(sizes.length).sort((a, b) => sizes[b] - sizes[a] || a - b).slice(0, count);
}

/** `count` evenly spaced numbers from `low` to `high`. */
export function evenlySpaced(low: number, high: number, count: number): number[] {
  return range(count).map((i) => low + (high - low) * i / Math.max(1, count - 1));
}

/** At most `most` evenly spread items, always with the first and the last. */
export function thinned<T>(items: readonly T[], most: number): readonly T[] {
  return items.length <= most ? items : evenlySpaced(0, items.length - 1, most).map((at) => items[Math.round(at)]);
}

/** Row `index` of a matrix stored row after row, as a view. */
export function rowOf(matrix: Float64Array, index: number, width: number): Float64Array {
  return matrix.subarray(index * width, (index + 1) * width);
}

/** Column `index` of a matrix stored row after row, as a copy. */
export function columnOf(matrix: Float64Array, index: number, width: number): Float64Array {
  const column = new Float64Array(matrix.length / width);
  for (let i = 0; i < column.length; i++) column[i] = matrix[i * width + index];
  return column;
}

/** The sum of each row of a matrix with `width` columns. */
export function rowSums(matrix: Float64Array, width: number): Float64Array {
  const sums = new Float64Array(matrix.length / width);
  for (let i = 0; i < sums.length; i++) {
    let total = 0;
    for (let j = 0; j < width; j++) total += matrix[i * width + j];
    sums[i] = total;
  }
  return sums;
}

/** The transpose of a matrix with `width` columns. */
export function transposed(matrix: Float64Array, width: number): Float64Array {
  const result = new Float64Array(matrix.length);
  const height = matrix.length / width;
  for (let i = 0; i < height; i++) for (let j = 0; j < width; j++) result[j * height + i] = matrix[i * width + j];
  return result;
}

export function squaredLength(values: Float64Array): number {
  return dot(values, values);
}
