// The weight, mean and standard deviation of some numbers, in a form that merges.

/** Deviations are kept, not variances, because the square of a very large or very small number does not fit. */
export interface Moments {
  readonly weight: number;
  readonly mean: number;
  readonly deviation: number;
}

export const NO_MOMENTS: Moments = { weight: 0, mean: 0, deviation: 0 };

/** The moments of two groups together (Chan, Golub and LeVeque). */
export function pooled(a: Moments, b: Moments): Moments {
  if (a.weight === 0) return b;
  if (b.weight === 0) return a;
  const weight = a.weight + b.weight;
  const rootA = Math.sqrt(a.weight / weight);
  const rootB = Math.sqrt(b.weight / weight);
  // In halves, since the gap between two finite means may not be finite.
  const halfGap = b.mean / 2 - a.mean / 2;
  const halfMove = halfGap * (b.weight / weight);
  return {
    weight,
    mean: a.mean + halfMove + halfMove,
    deviation: Math.hypot(a.deviation * rootA, b.deviation * rootB, 2 * rootA * rootB * halfGap),
  };
}

/** So that the square of a standardised number is finite. */
const MOST_DEVIATIONS = 1e100;

/** z = (x - center) * scale, as the kernels work it out. */
export function standardised(x: number, center: number, scale: number): number {
  const z = (x / 2 - center / 2) * scale * 2;
  return Math.max(-MOST_DEVIATIONS, Math.min(MOST_DEVIATIONS, z));
}
