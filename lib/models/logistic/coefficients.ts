// The table of coefficients and odds ratios, with the notes that it needs to be read rightly.
import { counted, formatNumber, grouped, quote, sentences } from "../../core/text.ts";
import { Table } from "../../data/table.ts";
import { twoSidedTail, Z_95 } from "../../math/probability.ts";
import { difference, scaled, sum } from "../../math/vectors.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { isProduct } from "../../recipe/steps/product.ts";
import { presentClasses } from "../../recipe/tally.ts";
import { unitNotes } from "../../recipe/units.ts";
import type { Fitted } from "../contract/kind.ts";
import { chooseBaselines } from "./baselines.ts";
import { contrastsOf, estimateOf } from "./contrasts.ts";
import type { LogisticParameters, WeightRun } from "./parameters.ts";

type Model = Fitted<LogisticParameters>;

const MOST_NAMED = 8;

/** A Wald test and the odds ratio's interval. A coefficient without a standard error is itself undefined. */
function inferenceCells(coefficient: number, error: number, step: number): number[] {
  if (error === 0) return new Array(7).fill(NaN);
  const z = coefficient / error;
  const logOdds = [coefficient, coefficient - Z_95 * error, coefficient + Z_95 * error];
  return [coefficient, error, z, twoSidedTail(z), ...logOdds.map((each) => Math.exp(step * each))];
}

export function hasStandardErrors({ parameters: { runs } }: Model): boolean {
  return runs.every((run) => run.standardErrors);
}

/** A penalised softmax has weights for every class, and only their differences mean anything. */
function againstFirstClass({ parameters: { link, runs }, classWeights }: Model): readonly WeightRun[] {
  if (link !== "softmax" || runs.length < presentClasses({ classWeights }).length) return runs;
  return runs.slice(1).map((run) => ({ ...run, weights: difference(run.weights, runs[0].weights) }));
}

/** The same model of two classes, with the weights as those of the class that had none. */
export function forOtherClass(model: Model): Model {
  const [run] = model.parameters.runs;
  const other = presentClasses(model).find((k) => k !== run.class)!;
  const runs = [{ ...run, class: other, weights: scaled(run.weights, -1) }];
  return { ...model, parameters: { ...model.parameters, runs } };
}

function gapNote({ recipe, classWeights, incompleteRows }: Model): string | false {
  if (incompleteRows !== undefined) return `Left out for a missing cell: ${counted(incompleteRows, "row")}.`;
  const filled = recipe.steps.filter((step) => step.form !== "bag" && !isProduct(step))
    .map(({ name, missingShare }) => ({ name, cells: Math.round(missingShare * sum(classWeights)) })).filter((
      { cells },
    ) => cells > 0);
  const named = filled.slice(0, MOST_NAMED).map(({ name, cells }) => `${grouped(cells)} of ${quote(name)}`).join(", ");
  const more = filled.length > MOST_NAMED ? ", and more" : "";
  return filled.length > 0 &&
    `Filled with their column's mean: ${
        counted(sum(filled.map(({ cells }) => cells)), "missing cell")
      } (${named}${more}). ` +
      `missing: "drop" (--missing drop) leaves those rows out.`;
}

function classNote(model: Model, runs: readonly WeightRun[]): string {
  const { recipe, parameters: { link } } = model;
  const baseline = presentClasses(model).find((k) => !runs.some((run) => run.class === k));
  const own = runs.length === 1 ? quote(recipe.classes[runs[0].class]) : "each class";
  return `The odds are of ${own} against ${
    link === "softmax" && baseline !== undefined ? quote(recipe.classes[baseline]) : "all others"
  }.`;
}

/** -2 ln L + 2 (the weights that were fitted) */
export function aicOf({ logLikelihood, freeWeights }: LogisticParameters): number | undefined {
  return logLikelihood === undefined || freeWeights === undefined ? undefined : 2 * freeWeights - 2 * logLikelihood;
}

export function coefficientTable(model: Model, encoding: Encoding, whyNoErrors: string | undefined): Table {
  const { recipe, parameters } = model;
  const runs = againstFirstClass(model);
  const hasErrors = hasStandardErrors(model);
  const contrasts = contrastsOf(encoding, parameters.baselines ?? chooseBaselines(recipe));
  const rows = runs.flatMap((run) =>
    contrasts.map((contrast) => {
      const estimate = estimateOf(contrast, run.weights);
      const cells = hasErrors
        ? inferenceCells(estimate, run.standardErrors![contrast.column], contrast.step)
        : [estimate, Math.exp(contrast.step * estimate)];
      return [...runs.length > 1 ? [recipe.classes[run.class]] : [], contrast.name, ...cells, contrast.against];
    })
  );
  const figures = hasErrors ? ["standard error", "z", "p", "odds ratio", "95% low", "95% high"] : ["odds ratio"];
  const header = [...runs.length > 1 ? ["class"] : [], "column", "coefficient", ...figures, "against"];
  const aic = aicOf(parameters);
  const hasCentres = recipe.steps.some((step) => isProduct(step) && step.factors.some(({ origin }) => origin));
  const notes = [
    sentences(
      classNote(model, runs),
      "A coefficient is for one unit, and an odds ratio for the step in the last column.",
      ...unitNotes(recipe),
    ),
    hasCentres && "In an interaction, a number is measured from its mean.",
    gapNote(model),
    hasErrors && rows.some((row) => row.some(Number.isNaN)) &&
    "A line is undefined if earlier ones explain it, or if it separates the classes.",
    !hasErrors &&
    (whyNoErrors
      ? `Standard errors and p-values ${whyNoErrors}.`
      : `There are no standard errors: ${parameters.runs[0].stop}.`),
    aic !== undefined &&
    `Log-likelihood ${formatNumber(parameters.logLikelihood!, 7)}, AIC ${formatNumber(aic, 7)}, on ${
      counted(model.rows, "row")
    }.`,
  ];
  return Table.fromRows(header, rows, {
    title: "Coefficients, in the data's own units",
    notes: notes.filter((note) => note !== false),
    blank: "undefined",
  });
}
