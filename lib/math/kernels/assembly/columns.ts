// Kernels over one whole column x, which has `count` values. `rows` holds the row of each, or is 0 for a dense column, whose
// count is a multiple of 8. `vector` and `factors` have a cell for every row, and `factors` is 0 where all would be 1.
import { addProduct, sumLanes } from "./dense.ts";

function pairAt(values: usize, factors: usize, at: usize): v128 {
  return factors ? f64x2.mul(v128.load(values + at), v128.load(factors + at)) : v128.load(values + at);
}

/** The sum over rows of x * factor * vector. */
export function weightedDot(values: usize, rows: usize, count: usize, vector: usize, factors: usize): f64 {
  if (rows) {
    let sum = 0.0;
    for (let e: usize = 0; e < count; e++) {
      const at = <usize> load<u32>(rows + e * 4) * 8;
      sum += load<f64>(values + e * 8) * load<f64>(vector + at) * (factors ? load<f64>(factors + at) : 1);
    }
    return sum;
  }
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (let at: usize = 0; at < count * 8; at += 64) {
    s0 = addProduct(s0, inline.always(pairAt(values, factors, at)), v128.load(vector + at));
    s1 = addProduct(s1, inline.always(pairAt(values, factors, at + 16)), v128.load(vector + at, 16));
    s2 = addProduct(s2, inline.always(pairAt(values, factors, at + 32)), v128.load(vector + at, 32));
    s3 = addProduct(s3, inline.always(pairAt(values, factors, at + 48)), v128.load(vector + at, 48));
  }
  return sumLanes(f64x2.add(f64x2.add(s0, s1), f64x2.add(s2, s3)));
}

/** vector += amount * x * factor, row by row. */
export function addWeighted(
  values: usize,
  rows: usize,
  count: usize,
  vector: usize,
  factors: usize,
  amount: f64,
): void {
  if (rows) {
    for (let e: usize = 0; e < count; e++) {
      const at = <usize> load<u32>(rows + e * 4) * 8;
      const x = load<f64>(values + e * 8) * (factors ? load<f64>(factors + at) : 1);
      store<f64>(vector + at, load<f64>(vector + at) + amount * x);
    }
    return;
  }
  const amounts = f64x2.splat(amount);
  for (let at: usize = 0; at < count * 8; at += 32) {
    v128.store(vector + at, addProduct(v128.load(vector + at), inline.always(pairAt(values, factors, at)), amounts));
    v128.store(
      vector + at,
      addProduct(v128.load(vector + at, 16), inline.always(pairAt(values, factors, at + 16)), amounts),
      16,
    );
  }
}
