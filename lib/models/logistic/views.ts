import { counted, grouped, listOf } from "../../core/text.ts";
import { Table } from "../../data/table.ts";
import { sum } from "../../math/vectors.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Block } from "../../view/blocks.ts";
import type { Weights } from "../contract/weights.ts";
import { directionsOf, type Monotone } from "../selection/monotone.ts";
import type { Stop, WeightRun } from "./parameters.ts";
import type { Run, Step } from "./step.ts";

const ENDINGS: Record<Stop, string> = {
  "converged": "Converged after",
  "iteration limit": "Stopped with the weights still changing, at the limit of",
  "separable": "The classes are separable, so the weights would grow for ever. Stopped after",
  "interrupted": "Training was interrupted after",
  "stalled": "Stopped short of the optimum, with no step that helps, after",
};

/** One sentence if every class ended alike, and otherwise a table. */
export function describeRuns(runs: readonly Run[]): Block[] {
  const [{ stop, iterations }] = runs;
  if (runs.every((run) => run.stop === stop && run.iterations === iterations)) {
    return [{ text: `${ENDINGS[stop]} ${counted(iterations, "iteration")}.` }];
  }
  return Table.fromRows(["class", "iterations", "stop"], runs.map((run) => [run.class, run.iterations, run.stop]))
    .view();
}

/** The lab's debugging quantities for one classifier. */
export function debugBlocks(run: Run, steps: readonly Step[], final: Weights): Block[] {
  const early = steps.slice(0, 2);
  const figures = steps.map((step) => [step.iteration, step.delta, step.l1Norm, step.logLikelihood]);
  const weights = [...final].map(([name, weight], j) => [name, ...early.map((step) => step.values![j]), weight]);
  return [
    { heading: `Classifier for class ${run.class}` },
    { grid: { header: ["iteration", "delta", "L1 norm", "log-likelihood"], rows: figures, digits: 6 } },
    ...describeRuns([run]),
    {
      grid: {
        header: ["weight", ...early.map((step) => `after ${step.iteration}`), "final"],
        rows: weights,
        digits: 6,
      },
    },
  ];
}

export function describeZeros(runs: readonly WeightRun[]): string {
  const kept = sum(runs.map(({ weights }) => weights.subarray(0, -1).filter(Boolean).length));
  const all = runs.length * (runs[0].weights.length - 1);
  return `The lasso kept ${grouped(kept)} of ${counted(all, "weight")}, and the others are exactly 0.`;
}

/** Where `monotone` binds, if it does. */
export function describeHeld(
  [{ weights }]: readonly WeightRun[],
  { recipe, spans }: Encoding,
  monotone?: Monotone,
): string | false {
  const directions = directionsOf(recipe, monotone);
  const held = spans.filter(({ first }, j) => directions[j] !== 0 && weights[first] === 0).map(({ step }) => step.name);
  return held.length > 0 &&
    `Held at 0 by monotone, since the rows alone would have gone the other way: ${listOf(held, 20)}.`;
}
