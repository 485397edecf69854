// Scoring a batch again with one feature's cells changed, as importance does many times.
import type { Reporter } from "../core/reporter.ts";
import { addScaled, difference } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { allScores } from "../passes/panels/scoring.ts";
import type { Predictor } from "../predict/predictor.ts";
import type { Term } from "../predict/terms.ts";
import type { Batch, Input } from "../recipe/batch.ts";
import { isProduct, PRODUCT } from "../recipe/steps/product.ts";

/** From a feature's input, shuffled, to every row's scores. */
export type Rescorer = (input: Input) => Float64Array;

/** The places of the inputs that a term reads. */
function placesRead(term: Term): number[] {
  return term.kind === "grid" ? term.step.axes.map(({ source }) => source) : [term.place];
}

/** The same term, for a batch that has only the inputs at `places`. */
function renumbered(term: Term, places: readonly number[]): Term {
  if (term.kind !== "grid") return { ...term, place: places.indexOf(term.place) };
  const axes = term.step.axes.map((axis) => ({ ...axis, source: places.indexOf(axis.source) }));
  return { ...term, step: { ...term.step, axes } };
}

/**
 * A sum changes only in the terms that read feature j, so only those are worked out again. Undefined where that cannot
 * be done: an infinite term cannot be taken out of a sum, and an interaction's input is made from other inputs.
 */
function termRescorer(
  { score: { additive }, encoding }: Predictor,
  all: Float64Array,
  batch: Batch,
  reporter: Reporter,
): ((j: number) => Rescorer) | undefined {
  const isInfinite = (term: Term): boolean => "table" in term && !term.table.every(Number.isFinite);
  if (!additive || additive.terms.some(isInfinite) || encoding.recipe.steps.some(isProduct)) return undefined;
  const pairs = additive.terms.slice(encoding.recipe.steps.length);
  return (j) => {
    const terms = [additive.terms[j], ...pairs.filter((pair) => placesRead(pair).includes(j))];
    const places = [...new Set(terms.flatMap(placesRead))];
    const part = { ...additive, terms: terms.map((term) => renumbered(term, places)) };
    const scoresWith: Rescorer = (input) => {
      const inputs = places.map((place) => place === j ? input : batch.inputs[place]);
      return allScores(part, encoding, { rows: batch.rows, inputs }, reporter);
    };
    const ofOthers = difference(all, scoresWith(batch.inputs[j]));
    return (input) => addScaled(scoresWith(input), 1, ofOthers);
  };
}

/** For each feature, its rescorer. `scores` are those of the batch as it is. */
export function rescorers(
  model: Classifier,
  batch: Batch,
  scores: Float64Array,
  reporter: Reporter,
): (j: number) => Rescorer {
  const { steps } = model.recipe;
  const withProducts = (inputs: readonly Input[]): Input[] => {
    const context = { rows: batch.rows, isTraining: false, reporter, steps, inputs };
    return steps.map((step, j) => isProduct(step) ? PRODUCT.apply(step, [], context) : inputs[j]);
  };
  const anew = (j: number): Rescorer => (input) =>
    model.predictions({ ...batch, inputs: withProducts(batch.inputs.with(j, input)) }, reporter).scores();
  return termRescorer(model.predictor, scores, batch, reporter) ?? anew;
}
