// Penalties from the training rows alone, by MacKay's rule for the most evidence:
//
//   penalty = (settled weights + 1) / (sum of their squares + 1 / the usual penalty)
//
// It is the inverse of the weights' mean square, counting only the share of each that the rows settle. The 1s are one
// more weight of the usual size, which steadies a small group.
import { dot, sum } from "../../math/vectors.ts";
import type { PenaltyGroup, Prior } from "./prior.ts";

/** In finding the usual penalty, a group counts for at most this many weights, and the starting value for as many. */
const VOICE = 2;
/** A geometric mean is below the mean square that it stands for, so the penalty from it is eased by this factor. */
const EASING = 0.6;
const PENALTY_RANGE = [1e-4, 1e6] as const;

interface Sums {
  readonly group: PenaltyGroup;
  readonly settled: number;
  readonly squares: number;
}

/** The geometric mean of what groups of one kind would choose alone, which one very strong feature cannot sway. */
function usualPenalty(kin: readonly Sums[]): number {
  const heard = kin.filter(({ settled, squares }) => settled > 0 && squares > 0);
  const voices = [VOICE, ...heard.map(({ settled }) => Math.min(VOICE, settled))];
  const logs = [kin[0].group.start, ...heard.map(({ settled, squares }) => settled / squares)].map(Math.log);
  return EASING * Math.exp(dot(voices, logs) / sum(voices));
}

/** By the group's key. `settled` and `squares` have a cell for each unknown, summed over the classes. */
export function mackayPenalties(prior: Prior, settled: Float64Array, squares: Float64Array): Map<string, number> {
  const byKey = new Map<string, Sums>();
  for (const [group, first] of prior.placedGroups()) {
    if (group.isFixed || group.count === 0) continue;
    const sumOf = (values: Float64Array): number => sum(values.subarray(first, first + group.count));
    const earlier = byKey.get(group.key) ?? { settled: 0, squares: 0 };
    byKey.set(group.key, {
      group,
      settled: earlier.settled + sumOf(settled),
      squares: earlier.squares + sumOf(squares),
    });
  }
  const all = [...byKey.values()];
  const kinds = new Set(all.map(({ group }) => group.kind));
  const usual = new Map(
    Array.from(kinds, (kind) => [kind, usualPenalty(all.filter(({ group }) => group.kind === kind))]),
  );
  const [least, most] = PENALTY_RANGE;
  return new Map(all.map((own) => {
    const penalty = (own.settled + 1) / (own.squares + 1 / usual.get(own.group.kind)!);
    return [own.group.key, Math.max(least, Math.min(most, penalty))];
  }));
}
