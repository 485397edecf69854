// A recipe's steps, a batch's inputs and a tally's features are lists in the same order. These functions join them, so
// that the rest of the code has each step together with what belongs to it, and knows both their types from `form`.
import type { Column } from "../data/columns.ts";
import type { Bag } from "./bag.ts";
import type { Batch } from "./batch.ts";
import type { BagStep, CodesStep, NumbersStep, RecipeStep } from "./step.ts";
import type { BagTally, CodesTally, FeatureTally, NumbersTally } from "./tally.ts";

/** A step, and its place in the recipe. */
interface Placed<Step extends RecipeStep> {
  readonly form: Step["form"];
  readonly step: Step;
  readonly place: number;
}

export type StepWithInput =
  | Placed<CodesStep> & { readonly input: Column }
  | Placed<NumbersStep> & { readonly input: Column }
  | Placed<BagStep> & { readonly input: Bag };

export type StepWithTally =
  | Placed<CodesStep> & { readonly tally: CodesTally }
  | Placed<NumbersStep> & { readonly tally: NumbersTally }
  | Placed<BagStep> & { readonly tally: BagTally };

export function withInputs(steps: readonly RecipeStep[], { inputs }: Batch): StepWithInput[] {
  return steps.map((step, place) => ({ form: step.form, step, place, input: inputs[place] }) as StepWithInput);
}

export function withTallies(steps: readonly RecipeStep[], tallies: readonly FeatureTally[]): StepWithTally[] {
  return steps.map((step, place) => ({ form: step.form, step, place, tally: tallies[place] }) as StepWithTally);
}
