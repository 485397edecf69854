// Grids, as in lib/recipe/steps/grid.ts. `byRow` has `lanes` doubles (an even number) for each row, and a table has as
// many for each line.

/** Turns numbers into positions among `count` knots, in place. NaN becomes `count`. Returns whether one was infinite. */
export function locate(column: usize, rows: usize, knots: usize, count: usize): bool {
  const low = load<f64>(knots);
  const high = load<f64>(knots + (count - 1) * 8);
  for (let at = column, end = column + rows * 8; at < end; at += 8) {
    const x = load<f64>(at);
    if (!(x > low && x < high)) {
      if (abs(x) == Infinity) return true;
      store<f64>(at, isNaN(x) ? <f64> count : x <= low ? 0 : <f64> (count - 1));
      continue;
    }
    // Bisection without branches, for the last knot that is at most x.
    let lower: usize = 0;
    for (let size = count - 1; size > 1;) {
      const half = size >> 1;
      lower += half & (0 - <usize> (load<f64>(knots + (lower + half) * 8) <= x));
      size -= half;
    }
    const below = load<f64>(knots + lower * 8) * 0.5;
    store<f64>(at, <f64> <i32> lower + (x * 0.5 - below) / (load<f64>(knots + lower * 8, 8) * 0.5 - below));
  }
  return false;
}

function addPair(to: usize, amount: v128): void {
  v128.store(to, f64x2.add(v128.load(to), amount));
}

/** Adding 2^52 to a whole number leaves it in the low bits, which is faster than a conversion. */
function asInteger(whole: v128): usize {
  return <usize> i32x4.extract_lane(f64x2.add(whole, f64x2.splat(4503599627370496)), 0);
}

/** low + share * (high - low) */
function between(low: v128, high: v128, share: v128): v128 {
  return f64x2.add(low, f64x2.mul(share, f64x2.sub(high, low)));
}

/** The way back: shares `amount` between a line and the next. */
function spread(line: usize, next: usize, amount: v128, share: v128): void {
  const upper = f64x2.mul(amount, share);
  inline.always(addPair(line, f64x2.sub(amount, upper)));
  inline.always(addPair(line + next, upper));
}

function exchange(
  byRow: usize,
  bytes: usize,
  a: usize,
  b: usize,
  width: usize,
  table: usize,
  rows: usize,
  isPair: bool,
  scatter: bool,
): void {
  const stepA = isPair ? width * bytes : bytes;
  for (let r: usize = 0; r < rows * 8; r += 8, byRow += bytes) {
    const positionA = v128.load64_splat(a + r);
    const positionB = isPair ? v128.load64_splat(b + r) : positionA;
    const lineA = f64x2.floor(positionA);
    const lineB = f64x2.floor(positionB);
    const shareA = f64x2.sub(positionA, lineA);
    const shareB = f64x2.sub(positionB, lineB);
    const corner = table + asInteger(lineA) * stepA + (isPair ? asInteger(lineB) * bytes : 0);
    let lane: usize = 0;
    do {
      const at = corner + lane;
      if (scatter) {
        const amount = v128.load(byRow + lane);
        const upper = f64x2.mul(amount, shareA);
        if (isPair) {
          inline.always(spread(at, bytes, f64x2.sub(amount, upper), shareB));
          inline.always(spread(at + stepA, bytes, upper, shareB));
        } else inline.always(spread(at, stepA, amount, shareA));
      } else {
        const lower = isPair ? between(v128.load(at), v128.load(at + bytes), shareB) : v128.load(at);
        const upper = isPair
          ? between(v128.load(at + stepA), v128.load(at + stepA + bytes), shareB)
          : v128.load(at + stepA);
        inline.always(addPair(byRow + lane, between(lower, upper, shareA)));
      }
      lane += 16;
    } while (lane < bytes);
  }
}

/**
 * byRow += the table at each row's positions `a` and, unless it is 0, `b`, whose axis has `width` lines. With `scatter`,
 * the table gets each row's shares of byRow instead. The table must be followed by room for `width` + 1 more lines.
 */
export function addGrid(
  byRow: usize,
  lanes: usize,
  a: usize,
  b: usize,
  width: usize,
  table: usize,
  rows: usize,
  scatter: bool,
): void {
  const bytes = lanes * 8;
  if (b && scatter) inline.always(exchange(byRow, bytes, a, b, width, table, rows, true, true));
  else if (b) inline.always(exchange(byRow, bytes, a, b, width, table, rows, true, false));
  else if (scatter) inline.always(exchange(byRow, bytes, a, b, width, table, rows, false, true));
  else inline.always(exchange(byRow, bytes, a, b, width, table, rows, false, false));
}

/**
 * Each row has `count` entries, whose `lines` (u32) ascend where their `values` (f64) are not 0. This moves those that
 * are not 0 to the front of their row, and writes how many they are in `lengths` (u32).
 */
export function dropZeroEntries(lines: usize, values: usize, count: usize, rows: usize, lengths: usize): void {
  for (let r: usize = 0; r < rows; r++, lines += count * 4, values += count * 8) {
    let kept: usize = 0;
    for (let i: usize = 0; i < count; i++) {
      const value = load<f64>(values + i * 8);
      store<u32>(lines + kept * 4, load<u32>(lines + i * 4));
      store<f64>(values + kept * 8, value);
      kept += <usize> (value != 0);
    }
    store<usize>(lengths + r * 4, kept);
  }
}

function addProduct(matrixRow: usize, factor: f64, lines: usize, values: usize, j: usize): void {
  const at = matrixRow + load<usize>(lines + j * 4) * 8;
  store<f64>(at, load<f64>(at) + factor * load<f64>(values + j * 8));
}

/** The lower triangle of matrix += weight * x x', for each row's entries x. */
export function addEntryProducts(
  matrix: usize,
  size: usize,
  weights: usize,
  lines: usize,
  values: usize,
  count: usize,
  rows: usize,
  lengths: usize,
): void {
  for (let r: usize = 0; r < rows; r++, lines += count * 4, values += count * 8) {
    const weight = load<f64>(weights + r * 8);
    const length: usize = weight == 0 ? 0 : load<usize>(lengths + r * 4);
    let i: usize = 0;
    // Two lines of the matrix at a time, which share their reading of the entries.
    for (; i + 1 < length; i += 2) {
      const first = matrix + load<usize>(lines + i * 4) * size * 8;
      const second = matrix + load<usize>(lines + i * 4, 4) * size * 8;
      const firstFactor = weight * load<f64>(values + i * 8);
      const secondFactor = weight * load<f64>(values + i * 8, 8);
      for (let j: usize = 0; j <= i; j++) {
        const column = load<usize>(lines + j * 4) * 8;
        const value = load<f64>(values + j * 8);
        store<f64>(first + column, load<f64>(first + column) + firstFactor * value);
        store<f64>(second + column, load<f64>(second + column) + secondFactor * value);
      }
      inline.always(addProduct(second, secondFactor, lines, values, i + 1));
    }
    if (i == length) continue;
    const last = matrix + load<usize>(lines + i * 4) * size * 8;
    for (let j: usize = 0; j <= i; j++) {
      inline.always(addProduct(last, weight * load<f64>(values + i * 8), lines, values, j));
    }
  }
}
