// What every fit starts and ends with.
import { ClasslabError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { mergeTallies, TALLY } from "../../passes/tally.ts";
import type { Recipe, Tally } from "../../recipe/recipe.ts";
import { presentClasses, type Totals } from "../../recipe/tally.ts";
import type { Fitted } from "./kind.ts";

/** The training rows have no class, or only one. */
export class TooFewClassesError extends ClasslabError {
  readonly classWeights: Float64Array;

  constructor(message: string, classWeights: Float64Array) {
    super(message);
    this.classWeights = classWeights;
  }
}

export function checkClasses(
  { target, classes }: Pick<Recipe, "target" | "classes">,
  classWeights: Float64Array,
): void {
  const present = presentClasses({ classWeights });
  if (present.length >= 2) return;
  const message = present.length === 0
    ? `There are no rows with a class in ${quote(target)} to train on.`
    : `Every training row has the class ${
      quote(classes[present[0]])
    }. A classifier needs rows of at least two classes.`;
  throw new TooFewClassesError(message, classWeights);
}

/** The first pass. With `earlier`, the tally is of those rows too. */
export function* tallyRows(earlier?: Tally): Fit<Tally> {
  const added = yield* ask(TALLY, {});
  const tally = earlier ? mergeTallies(earlier, added) : added;
  checkClasses(tally.recipe, tally.classWeights);
  return tally;
}

export function fittedModel<Parameters>(
  recipe: Recipe,
  { rows, classWeights }: Totals,
  parameters: Parameters,
): Fitted<Parameters> {
  return { recipe, rows, classWeights, parameters };
}
