// Likelihood-ratio tests: the model is fitted again without a feature, and twice the fall in its log-likelihood is
// chi-square, with as many degrees of freedom as there are weights fewer.
import type { Cell } from "../../core/cell.ts";
import { ArgumentError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { Table } from "../../data/table.ts";
import { chiSquareTail } from "../../math/probability.ts";
import { indicesWhere } from "../../math/vectors.ts";
import type { Fit } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { RecipeStep } from "../../recipe/step.ts";
import { isProduct } from "../../recipe/steps/product.ts";
import { tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { chooseBaselines } from "./baselines.ts";
import { Objective } from "./objective.ts";
import type { LogisticParameters } from "./parameters.ts";
import { freeUnknowns, maximiseLikelihood } from "./unpenalised.ts";

interface TestedTerm {
  readonly name: string;
  /** The places of its steps. */
  readonly steps: readonly number[];
}

/** A feature goes with its interactions, which mean nothing without it. */
function termsOf({ steps }: Recipe): TestedTerm[] {
  const sourcesOf = (step: RecipeStep): number[] => isProduct(step) ? step.factors.map(({ source }) => source) : [];
  const features = indicesWhere(steps.length, (j) => !isProduct(steps[j]))
    .map((j) => ({
      name: steps[j].name,
      steps: indicesWhere(steps.length, (other) => other === j || sourcesOf(steps[other]).includes(j)),
    }));
  const pairs = [...new Set(steps.map((step) => sourcesOf(step).join()))].filter(Boolean).map((key) => {
    const own = indicesWhere(steps.length, (j) => sourcesOf(steps[j]).join() === key);
    return { name: sourcesOf(steps[own[0]]).map((j) => steps[j].name).join(" × "), steps: own };
  });
  return [...features, ...pairs];
}

export function* ratioTests(model: Fitted<LogisticParameters>, encoding: Encoding, reporter: Reporter): Fit<Table> {
  const tally = yield* tallyRows();
  if (
    tally.rows !== model.rows ||
    tally.classWeights.some((weight, k) => Math.abs(weight - model.classWeights[k]) > 1e-9 * weight)
  ) {
    throw new ArgumentError("tests: these are not the rows that the model was trained on.");
  }
  const objective = new Objective(encoding, orderedClasses(model.recipe, model), 0);
  const baselines = chooseBaselines(model.recipe);
  const gram = yield* objective.gramMatrix();
  function* fitWithout(steps: readonly number[]): Fit<{ logLikelihood: number; weights: number }> {
    const free = freeUnknowns(objective, gram, baselines, reporter, steps);
    const minimum = yield* maximiseLikelihood(objective, free, tally, reporter);
    return { logLikelihood: -(yield* objective.at(minimum.x)).value, weights: free.length };
  }
  const whole = yield* fitWithout([]);
  const rows: Cell[][] = [];
  for (const { name, steps } of termsOf(model.recipe)) {
    reporter.progress(name);
    const reduced = yield* fitWithout(steps);
    const freedom = whole.weights - reduced.weights;
    const chiSquare = Math.max(0, 2 * (whole.logLikelihood - reduced.logLikelihood));
    rows.push([name, freedom, ...freedom > 0 ? [chiSquare, chiSquareTail(chiSquare, freedom)] : [null, null]]);
  }
  const notes = ["Each line compares the model with one that lacks the feature, and any interaction that has it."];
  return Table.fromRows(["feature", "df", "chi-square", "p"], rows, {
    title: "Likelihood-ratio tests",
    notes,
    blank: "undefined",
  });
}
