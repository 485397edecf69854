// The log-loss near a point, as the quadratic that subset_search.ts works on. With more than two classes, each has a
// quadratic of its own, against all the others.
import type { Reporter } from "../../core/reporter.ts";
import type { Point } from "../../math/solvers/problem.ts";
import { addScaled, dot, indicesWhere, pick, range, rowOf, sum } from "../../math/vectors.ts";
import { CLASS_HESSIANS } from "../../passes/class_hessians.ts";
import { ask, type Fit, onSample } from "../../passes/requests.ts";
import { type DenseBlock, type DiagonalBlock, type HessianBlock, isTooWide } from "../evidence/blocks.ts";
import { hessianBlocks } from "../evidence/posterior.ts";
import type { Unknowns } from "../logistic/unknowns.ts";
import { PENALTY, type Subset } from "./subset.ts";
import { type Candidate, evidenceOfOne, type QuadraticLoss } from "./subset_search.ts";

/** One output's unknowns and their gradient, the bias last. */
interface OutputPoint {
  readonly x: Float64Array;
  readonly gradient: Float64Array;
}

/** The solver's unknowns are differences from the first class, whose gradient is minus the sum of the others'. */
function byOutput(unknowns: Unknowns, x: Float64Array, gradient: Float64Array): OutputPoint[] {
  const { size, blocks } = unknowns;
  if (blocks === 1) return [{ x, gradient }];
  const weights = unknowns.centred(x);
  const slopes = unknowns.withBaseline(gradient);
  for (let k = 1; k <= blocks; k++) addScaled(rowOf(slopes, 0, size), -1, rowOf(slopes, k, size));
  return range(blocks + 1).map((k) => ({ x: rowOf(weights, k, size), gradient: rowOf(slopes, k, size) }));
}

/** A block's columns are measured from their means, and those of the gradient are not. */
function centredGradient({ places, means }: HessianBlock, { gradient }: OutputPoint): Float64Array {
  return addScaled(pick(gradient, places), -gradient.at(-1)!, means);
}

/** b = A x - the gradient */
function quadraticLoss(block: DenseBlock, point: OutputPoint): QuadraticLoss {
  const x = pick(point.x, block.places);
  const vector = centredGradient(block, point).map((slope, i) => dot(rowOf(block.precision, i, x.length), x) - slope);
  return { matrix: block.precision, vector };
}

/** The log evidence of each unknown of the terms that keep only their diagonal. */
function diagonalEvidences(blocks: readonly DiagonalBlock[], points: readonly OutputPoint[]): Float64Array {
  const evidences = new Float64Array(points[0].x.length);
  blocks.forEach((block, k) =>
    centredGradient(block, points[k]).forEach((slope, i) => {
      const place = block.places[i];
      const a = block.hessian[i] + PENALTY;
      evidences[place] += evidenceOfOne(a * points[k].x[place] - slope, a);
    })
  );
  return evidences;
}

/** A candidate for each of the pool's features. `point` is that of all features, and its `held` unknowns are left out. One pass. */
export function* approximate(
  { fit: { prior, objective }, rows, places }: Subset,
  point: Point,
  held: ReadonlySet<number>,
  reporter: Reporter,
): Fit<{ losses: QuadraticLoss[]; candidates: Candidate[] }> {
  const { terms } = prior;
  const x = pick(point.x, places);
  const layout = {
    blocks: [indicesWhere(terms.length, (j) => !isTooWide(terms[j]) && terms[j].count > 0)],
    diagonals: indicesWhere(terms.length, (j) => isTooWide(terms[j])),
  };
  const sums = yield* onSample([rows], ask(CLASS_HESSIANS, { ...objective.modelAt(x), ...layout }));
  const blocks = hessianBlocks(sums, layout, prior, prior.penaltiesOf(new Map()), reporter);
  const points = byOutput(objective.unknowns, x, pick(point.gradient, places));

  const evidences = diagonalEvidences(blocks.map(({ diagonal }) => diagonal), points);
  const inMatrix = new Map(Array.from(blocks[0].dense[0].places, (place, i) => [place, i]));
  const candidates = terms.map((term): Candidate => {
    const own = range(term.count).map((r) => term.first + r);
    if (isTooWide(term)) {
      return { places: [], ownEvidence: sum(pick(evidences, own)) };
    }
    const free = own.filter((place) => !held.has(places[place]));
    // A constant, or a feature that would only go the wrong way, comes after all others.
    if (free.length === 0) return { places: [], ownEvidence: -Number.MAX_VALUE };
    return { places: free.map((place) => inMatrix.get(place)!) };
  });
  return { losses: blocks.map(({ dense: [block] }, k) => quadraticLoss(block, points[k])), candidates };
}
