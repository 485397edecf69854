// Each kernel turns a panel of scores into residuals, weight * (y - p), in place. `classes` holds each row's class as a
// double and `weights` its weight, or is 0 where every weight is 1. Columns have room for one cell past `rows`.

/** e^x for x <= 0: x = n ln 2 + r, with the Taylor series of e^r to r^13. Under -708 it is 0. */
function exp(x: v128): v128 {
  const rounder = f64x2.splat(6755399441055744); // Adding 1.5 * 2^52 leaves the nearest integer in the low bits.
  const shifted = f64x2.add(f64x2.mul(x, f64x2.splat(1.4426950408889634)), rounder);
  const n = f64x2.sub(shifted, rounder);
  const coarse = f64x2.sub(x, f64x2.mul(n, f64x2.splat(6.93147180369123816490e-1)));
  const r = f64x2.sub(coarse, f64x2.mul(n, f64x2.splat(1.90821492927058770002e-10)));
  const r2 = f64x2.mul(r, r);
  const r4 = f64x2.mul(r2, r2);
  const low = mix(line(1.0 / 2, 1.0 / 6, r), line(1.0 / 24, 1.0 / 120, r), r2);
  const middle = mix(line(1.0 / 720, 1.0 / 5040, r), line(1.0 / 40320, 1.0 / 362880, r), r2);
  const high = mix(line(1.0 / 3628800, 1.0 / 39916800, r), line(1.0 / 479001600, 1.0 / 6227020800, r), r2);
  const series = f64x2.add(f64x2.splat(1), mix(r, mix(low, mix(middle, high, r4), r4), r2));
  return v128.and(i64x2.add(series, i64x2.shl(shifted, 52)), f64x2.gt(x, f64x2.splat(-708)));
}

function mix(a: v128, b: v128, x: v128): v128 {
  return f64x2.add(a, f64x2.mul(b, x));
}

function line(a: f64, b: f64, x: v128): v128 {
  return mix(f64x2.splat(a), f64x2.splat(b), x);
}

/** Sum over rows of weight * (margin - ln total). Where weights are 1, one logarithm serves a product of many totals. */
function logLikelihood(margins: usize, totals: usize, weights: usize, rows: usize): f64 {
  let sum = 0.0;
  let product = 1.0;
  for (let r: usize = 0; r < rows * 8; r += 8) {
    const weight = weights ? load<f64>(weights + r) : 1;
    if (weight != 1) {
      if (weight != 0) sum += weight * (load<f64>(margins + r) - Math.log(load<f64>(totals + r)));
      continue;
    }
    sum += load<f64>(margins + r);
    product *= load<f64>(totals + r);
    if (product > 1e300) sum -= Math.log(product), product = 1;
  }
  return sum - Math.log(product);
}

/** One column, with p = 1 / (1 + e^-z) and y = (class == positive). `spare` is two columns. Returns the log-likelihood. */
export function sigmoidResiduals(
  scores: usize,
  positive: f64,
  classes: usize,
  weights: usize,
  spare: usize,
  rows: usize,
  stride: usize,
): f64 {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const sign = f64x2.splat(-0.0);
  const wanted = f64x2.splat(positive);
  for (let r: usize = 0; r < rows * 8; r += 16) {
    const flip = v128.andnot(sign, f64x2.eq(v128.load(classes + r), wanted));
    const margin = v128.xor(v128.load(scores + r), flip); // z for a positive row, -z for a negative one
    const small = inline.always(exp(v128.or(margin, sign)));
    const total = f64x2.add(one, small);
    const error = v128.xor(f64x2.div(v128.bitselect(one, small, f64x2.lt(margin, zero)), total), flip);
    v128.store(scores + r, weights ? f64x2.mul(error, v128.load(weights + r)) : error);
    v128.store(spare + r, f64x2.pmin(margin, zero));
    v128.store(spare + stride + r, total);
  }
  return logLikelihood(spare, spare + stride, weights, rows);
}

/** `outputs` columns, with p = softmax(z) and y = (class == k). `spare` is two columns. Returns the log-likelihood. */
export function softmaxResiduals(
  scores: usize,
  outputs: usize,
  classes: usize,
  weights: usize,
  spare: usize,
  rows: usize,
  stride: usize,
): f64 {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  for (let r: usize = 0; r < rows * 8; r += 16) {
    const first = scores + r;
    const end = first + outputs * stride;
    const actual = v128.load(classes + r);
    let top = v128.load(first);
    let margin = zero;
    let total = zero;
    for (let at = first + stride; at < end; at += stride) top = f64x2.pmax(top, v128.load(at));
    for (let at = first, k = zero; at < end; at += stride, k = f64x2.add(k, one)) {
      const z = f64x2.sub(v128.load(at), top);
      const e = inline.always(exp(z));
      margin = v128.or(margin, v128.and(z, f64x2.eq(actual, k)));
      total = f64x2.add(total, e);
      v128.store(at, e);
    }
    const weight = weights ? v128.load(weights + r) : one;
    const share = f64x2.div(weight, total);
    for (let at = first, k = zero; at < end; at += stride, k = f64x2.add(k, one)) {
      v128.store(at, f64x2.sub(v128.and(weight, f64x2.eq(actual, k)), f64x2.mul(v128.load(at), share)));
    }
    v128.store(spare + r, margin);
    v128.store(spare + stride + r, total);
  }
  return logLikelihood(spare, spare + stride, weights, rows);
}
