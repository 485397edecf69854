// MacKay's rule: the ridge penalties under which the training rows are likeliest, with the weights integrated out. That
// likelihood is called the evidence, or the marginal likelihood. It needs no held-out rows. For each group of weights,
//
//   penalty = (γ + 1) / (the sum of their squares + 1 / the typical penalty)
//
// γ is the group's effective degrees of freedom: how many of its weights the rows decide. MacKay's own rule is γ over the
// sum of squares, which is 1 over the weights' variance. The two added terms are a hyperprior, worth one more weight of
// the typical size, which steadies a small group. (A hyperprior is a prior on the penalty itself.) It is classlab's
// addition, and its two constants below were chosen by trial. Over the groups of one kind, such as all the curves,
//
//   ln(typical penalty / 0.6) = the mean of ln(γ / the sum of squares), in which a group has min(γ, 2) votes,
//                               and the starting penalty has 2
//
// "Weights" here are the coefficients of the basis functions, which prior.ts calls the unknowns.
//
// Source: MacKay, "The evidence framework applied to classification networks", Neural Computation 4 (1992).
import { dot, sum } from "../../math/vectors.ts";
import type { PenaltyGroup, Prior } from "./prior.ts";

/** A group that the rows say little about gets few votes, and no group gets more than this. */
const MOST_VOTES = 2;
/** A geometric mean of variances is below their plain mean, so the penalty from it is too high, and is scaled by this. */
const GEOMETRIC_CORRECTION = 0.6;
/** Only to keep the arithmetic finite. */
const PENALTY_RANGE = { least: 1e-4, most: 1e6 };

interface GroupSums {
  readonly group: PenaltyGroup;
  readonly gamma: number;
  readonly squares: number;
}

/** The weighted geometric mean of what groups of one kind would choose alone, which one strong feature cannot sway. */
function typicalPenalty(groups: readonly GroupSums[]): number {
  const informative = groups.filter(({ gamma, squares }) => gamma > 0 && squares > 0);
  const penalties = [groups[0].group.start, ...informative.map(({ gamma, squares }) => gamma / squares)];
  const votes = [MOST_VOTES, ...informative.map(({ gamma }) => Math.min(MOST_VOTES, gamma))];
  return GEOMETRIC_CORRECTION * Math.exp(dot(votes, penalties.map(Math.log)) / sum(votes));
}

function sumByGroup(prior: Prior, degreesOfFreedom: Float64Array, squares: Float64Array): GroupSums[] {
  const byKey = new Map<string, GroupSums>();
  for (const [group, first] of prior.placedGroups()) {
    if (group.isFixed || group.count === 0) continue;
    const sumOf = (values: Float64Array): number => sum(values.subarray(first, first + group.count));
    const earlier = byKey.get(group.key) ?? { gamma: 0, squares: 0 };
    byKey.set(group.key, {
      group,
      gamma: earlier.gamma + sumOf(degreesOfFreedom),
      squares: earlier.squares + sumOf(squares),
    });
  }
  return [...byKey.values()];
}

/** The new penalties, by the group's key. Both arrays have a cell for each unknown, summed over the classes. */
export function mackayPenalties(
  prior: Prior,
  degreesOfFreedom: Float64Array,
  squares: Float64Array,
): Map<string, number> {
  const all = sumByGroup(prior, degreesOfFreedom, squares);
  const penalties = new Map<string, number>();
  for (const kind of new Set(all.map(({ group }) => group.kind))) {
    const ofKind = all.filter(({ group }) => group.kind === kind);
    const typical = typicalPenalty(ofKind);
    for (const { group, gamma, squares } of ofKind) {
      const penalty = (gamma + 1) / (squares + 1 / typical);
      penalties.set(group.key, Math.max(PENALTY_RANGE.least, Math.min(PENALTY_RANGE.most, penalty)));
    }
  }
  return penalties;
}
