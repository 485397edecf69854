// Kernels over a panel: columns of `rows` doubles, `stride` bytes apart. `rows` is a multiple of 8.

export function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

function addTo(at: usize, value: f64): void {
  store<f64>(at, load<f64>(at) + value);
}

/**
 * x = (x - center) * scale, held within 1e100 so that squares stay finite; NaN becomes `gap`.
 * Returns whether the column had an infinite value.
 */
export function standardise(column: usize, rows: usize, center: f64, scale: f64, gap: f64): bool {
  const c = f64x2.splat(center);
  const s = f64x2.splat(scale);
  const end = column + rows * 8;
  const high = f64x2.splat(1e100);
  for (let at = column; at < end; at += 32) {
    const z0 = f64x2.mul(f64x2.sub(v128.load(at), c), s);
    const z1 = f64x2.mul(f64x2.sub(v128.load(at, 16), c), s);
    if (i64x2.all_true(f64x2.lt(f64x2.add(f64x2.abs(z0), f64x2.abs(z1)), high))) {
      v128.store(at, z0);
      v128.store(at, z1, 16);
      continue;
    }
    for (let cell = at; cell < at + 32; cell += 8) {
      const x = load<f64>(cell);
      if (abs(x) == Infinity) return true;
      store<f64>(cell, isNaN(x) ? gap : max(-1e100, min(1e100, (x * 0.5 - center * 0.5) * scale * 2)));
    }
  }
  return false;
}

/** out[j] = x[j] * factor, cell by cell, for each of `count` columns. */
export function scaleBy(out: usize, x: usize, count: usize, factor: usize, rows: usize, stride: usize): void {
  for (let j: usize = 0; j < count; j++, out += stride, x += stride) {
    for (let r: usize = 0; r < rows * 8; r += 16) {
      v128.store(out + r, f64x2.mul(v128.load(x + r), v128.load(factor + r)));
    }
  }
}

function multiplyBlock(out: usize, x: usize, count: usize, w: usize, step: usize, stride: usize, pair: bool): void {
  const next = out + stride;
  let a0 = v128.load(out);
  let a1 = v128.load(out, 16);
  let a2 = v128.load(out, 32);
  let a3 = v128.load(out, 48);
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  if (pair) b0 = v128.load(next), b1 = v128.load(next, 16), b2 = v128.load(next, 32), b3 = v128.load(next, 48);
  for (const end = x + count * stride; x < end; x += stride, w += step) {
    const u = v128.load64_splat(w);
    const v = pair ? v128.load64_splat(w, 8) : u;
    let cell = v128.load(x);
    a0 = addProduct(a0, cell, u);
    if (pair) b0 = addProduct(b0, cell, v);
    cell = v128.load(x, 16);
    a1 = addProduct(a1, cell, u);
    if (pair) b1 = addProduct(b1, cell, v);
    cell = v128.load(x, 32);
    a2 = addProduct(a2, cell, u);
    if (pair) b2 = addProduct(b2, cell, v);
    cell = v128.load(x, 48);
    a3 = addProduct(a3, cell, u);
    if (pair) b3 = addProduct(b3, cell, v);
  }
  v128.store(out, a0), v128.store(out, a1, 16), v128.store(out, a2, 32), v128.store(out, a3, 48);
  if (pair) v128.store(next, b0), v128.store(next, b1, 16), v128.store(next, b2, 32), v128.store(next, b3, 48);
}

/** For one output, memory is the limit, and it is fastest read straight through. */
function addColumn(out: usize, x: usize, w: v128, rows: usize): void {
  for (const end = x + rows * 8; x < end; x += 64, out += 64) {
    v128.store(out, f64x2.add(v128.load(out), f64x2.mul(v128.load(x), w)));
    v128.store(out, f64x2.add(v128.load(out, 16), f64x2.mul(v128.load(x, 16), w)), 16);
    v128.store(out, f64x2.add(v128.load(out, 32), f64x2.mul(v128.load(x, 32), w)), 32);
    v128.store(out, f64x2.add(v128.load(out, 48), f64x2.mul(v128.load(x, 48), w)), 48);
  }
}

/** The same for four columns, which then come from memory side by side. */
function addFourColumns(out: usize, x: usize, w: usize, rows: usize, stride: usize): void {
  const w0 = v128.load64_splat(w);
  const w1 = v128.load64_splat(w, 8);
  const w2 = v128.load64_splat(w, 16);
  const w3 = v128.load64_splat(w, 24);
  for (const end = x + rows * 8; x < end; x += 16, out += 16) {
    const half = addProduct(addProduct(v128.load(out), v128.load(x), w0), v128.load(x + stride), w1);
    v128.store(out, addProduct(addProduct(half, v128.load(x + 2 * stride), w2), v128.load(x + 3 * stride), w3));
  }
}

/** out[k] += sum over j of x[j] * w[j][k]. */
export function multiply(
  out: usize,
  outputs: usize,
  x: usize,
  count: usize,
  w: usize,
  rows: usize,
  stride: usize,
): void {
  if (outputs == 1) {
    let j: usize = 0;
    // Short columns lie so close that the processor only fetches ahead if they are read in order.
    for (; rows > 128 && j + 4 <= count; j += 4) addFourColumns(out, x + j * stride, w + j * 8, rows, stride);
    for (; j < count; j++) addColumn(out, x + j * stride, v128.load64_splat(w + j * 8), rows);
    return;
  }
  for (let r: usize = 0; r < rows * 8; r += 64) {
    for (let k: usize = 0; k < outputs; k += 2) {
      const at = out + k * stride + r;
      if (k + 1 < outputs) inline.always(multiplyBlock(at, x + r, count, w + k * 8, outputs * 8, stride, true));
      else inline.always(multiplyBlock(at, x + r, count, w + k * 8, outputs * 8, stride, false));
    }
  }
}

function addSquare(sum: v128, z: v128, mean: v128, curve: v128, peak: v128, hasGaps: bool): v128 {
  const distance = f64x2.sub(z, mean);
  const term = f64x2.add(peak, f64x2.mul(f64x2.mul(distance, distance), curve));
  return f64x2.add(sum, hasGaps ? v128.and(term, f64x2.eq(z, z)) : term);
}

/** Eight rows of one output. */
function squareBlock(
  out: usize,
  x: usize,
  count: usize,
  gaussians: usize,
  step: usize,
  stride: usize,
  hasGaps: bool,
): void {
  let s0 = v128.load(out);
  let s1 = v128.load(out, 16);
  let s2 = v128.load(out, 32);
  let s3 = v128.load(out, 48);
  for (const end = x + count * stride; x < end; x += stride, gaussians += step) {
    const mean = v128.load64_splat(gaussians);
    const curve = v128.load64_splat(gaussians, 8);
    const peak = v128.load64_splat(gaussians, 16);
    s0 = inline.always(addSquare(s0, v128.load(x), mean, curve, peak, hasGaps));
    s1 = inline.always(addSquare(s1, v128.load(x, 16), mean, curve, peak, hasGaps));
    s2 = inline.always(addSquare(s2, v128.load(x, 32), mean, curve, peak, hasGaps));
    s3 = inline.always(addSquare(s3, v128.load(x, 48), mean, curve, peak, hasGaps));
  }
  v128.store(out, s0), v128.store(out, s1, 16), v128.store(out, s2, 32), v128.store(out, s3, 48);
}

function anyGap(x: usize, count: usize, stride: usize): bool {
  let sum = f64x2.splat(0);
  for (const end = x + count * stride; x < end; x += stride) {
    sum = f64x2.add(
      sum,
      f64x2.add(f64x2.add(v128.load(x), v128.load(x, 16)), f64x2.add(v128.load(x, 32), v128.load(x, 48))),
    );
  }
  return isNaN(sumLanes(sum));
}

/** out[k] += sum over j of peak + curve * (x[j] - mean)^2, where x[j] is not NaN. `gaussians[j][k]` holds those three. */
export function addSquares(
  out: usize,
  outputs: usize,
  x: usize,
  count: usize,
  gaussians: usize,
  rows: usize,
  stride: usize,
): void {
  for (let r: usize = 0; r < rows * 8; r += 64) {
    const hasGaps = anyGap(x + r, count, stride);
    for (let k: usize = 0; k < outputs; k++) {
      const at = out + k * stride + r;
      if (hasGaps) inline.always(squareBlock(at, x + r, count, gaussians + k * 24, outputs * 24, stride, true));
      else inline.always(squareBlock(at, x + r, count, gaussians + k * 24, outputs * 24, stride, false));
    }
  }
}

function dot(a: usize, b: usize, length: usize): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  let r: usize = 0;
  for (; r + 32 <= length * 8; r += 32) {
    even = addProduct(even, v128.load(a + r), v128.load(b + r));
    odd = addProduct(odd, v128.load(a + r, 16), v128.load(b + r, 16));
  }
  let sum = sumLanes(f64x2.add(even, odd));
  for (; r < length * 8; r += 8) sum += load<f64>(a + r) * load<f64>(b + r);
  return sum;
}

/** The dot products of four columns of `a` with one or two of `b`. */
function productBlock(out: usize, step: usize, a: usize, b: usize, rows: usize, stride: usize, pair: bool): void {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let t0 = s0;
  let t1 = s0;
  let t2 = s0;
  let t3 = s0;
  for (const end = a + rows * 8; a < end; a += 16, b += 16) {
    const u = v128.load(b);
    const v = pair ? v128.load(b + stride) : u;
    let cell = v128.load(a);
    s0 = addProduct(s0, cell, u);
    if (pair) t0 = addProduct(t0, cell, v);
    cell = v128.load(a + stride);
    s1 = addProduct(s1, cell, u);
    if (pair) t1 = addProduct(t1, cell, v);
    cell = v128.load(a + 2 * stride);
    s2 = addProduct(s2, cell, u);
    if (pair) t2 = addProduct(t2, cell, v);
    cell = v128.load(a + 3 * stride);
    s3 = addProduct(s3, cell, u);
    if (pair) t3 = addProduct(t3, cell, v);
  }
  addTo(out, sumLanes(s0)), addTo(out + step, sumLanes(s1));
  addTo(out + 2 * step, sumLanes(s2)), addTo(out + 3 * step, sumLanes(s3));
  if (!pair) return;
  out += 8;
  addTo(out, sumLanes(t0)), addTo(out + step, sumLanes(t1));
  addTo(out + 2 * step, sumLanes(t2)), addTo(out + 3 * step, sumLanes(t3));
}

/** out[i][j] += a[i] . b[j]. With `lower`, only cells with j <= i are sure to be done. */
export function addProducts(
  out: usize,
  a: usize,
  aCount: usize,
  b: usize,
  bCount: usize,
  rows: usize,
  stride: usize,
  lower: bool,
): void {
  const step = bCount * 8;
  let i: usize = 0;
  for (; i + 4 <= aCount; i += 4) {
    const count = lower ? i + 4 : bCount;
    for (let j: usize = 0; j < count; j += 2) {
      const at = out + i * step + j * 8;
      const left = a + i * stride;
      const right = b + j * stride;
      if (j + 1 < count) inline.always(productBlock(at, step, left, right, rows, stride, true));
      else inline.always(productBlock(at, step, left, right, rows, stride, false));
    }
  }
  for (; i < aCount; i++) {
    const count = lower ? i + 1 : bCount;
    for (let j: usize = 0; j < count; j++) addTo(out + i * step + j * 8, dot(a + i * stride, b + j * stride, rows));
  }
}

/**
 * Rows `from` to `to` of the Cholesky factor, in place: L[i][j] = (A[i][j] - L[i] . L[j]) / L[j][j]. A pivot under
 * `tolerance` times its diagonal cell marks a row that earlier rows explain, and becomes 0.
 */
export function cholesky(matrix: usize, size: usize, from: usize, to: usize, tolerance: f64): void {
  for (let j: usize = 0; j < to; j++) {
    const above = matrix + j * size * 8;
    if (j >= from) {
      const diagonal = load<f64>(above + j * 8);
      const rest = diagonal - dot(above, above, j);
      store<f64>(above + j * 8, rest > tolerance * diagonal && rest > 0 ? sqrt(rest) : 0);
    }
    const pivot = load<f64>(above + j * 8);
    for (let i = max(from, j + 1); i < to; i++) {
      const row = matrix + i * size * 8;
      store<f64>(row + j * 8, pivot == 0 ? 0 : (load<f64>(row + j * 8) - dot(row, above, j)) / pivot);
    }
  }
}

/** Row j of `out` becomes column j of the factor's inverse, for j from `from` to `to`. It must start as zeros. */
export function invertFactor(out: usize, factor: usize, size: usize, from: usize, to: usize): void {
  for (let i = from; i < size; i++) {
    const row = factor + i * size * 8;
    const pivot = load<f64>(row + i * 8);
    if (pivot == 0) continue;
    for (let j = from; j < to && j <= i; j++) {
      const x = out + (j * size + j) * 8;
      store<f64>(x + (i - j) * 8, ((i == j ? 1.0 : 0.0) - dot(row + j * 8, x, i - j)) / pivot);
    }
  }
}
