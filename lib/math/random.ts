import { checkArgument, rule } from "../core/options.ts";

const A_NUMBER = rule("a finite number", Number.isFinite);

/** A number in [0, 1) that depends on `n` alone: the 32-bit finaliser of MurmurHash3. */
export function scrambled(n: number): number {
  n = Math.imul(n ^ (n >>> 16), 0x85ebca6b);
  n = Math.imul(n ^ (n >>> 13), 0xc2b2ae35);
  return ((n ^ (n >>> 16)) >>> 0) / 2 ** 32;
}

/** Seeded random numbers. */
export interface Random {
  /** Uniform in [0, 1). */
  uniform(): number;
  /** Normal, with mean 0 and standard deviation 1. */
  normal(): number;
}

/**
 * Random numbers that are the same for the same seed, for simulated data.
 *
 * @example
 * ```ts
 * import { seededRandom } from "classlab";
 *
 * const random = seededRandom(1);
 * console.log(170 + 10 * random.normal());
 * ```
 */
export function seededRandom(seed: number): Random {
  checkArgument("seededRandom", "the seed", seed, A_NUMBER);
  let state = scrambled(seed) * 2 ** 32;
  const uniform = (): number => {
    state = (state + 0x9e3779b9) | 0;
    return scrambled(state);
  };
  // Box-Muller
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

/** Shuffles in place (Fisher-Yates). */
export function shuffle<T>(items: T[], random: Random): T[] {
  for (let i = items.length - 1; i > 0; i--) {
    const j = Math.floor(random.uniform() * (i + 1));
    const item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
  return items;
}
