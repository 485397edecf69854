// An interaction: the product of what two earlier steps give. It is missing where either is, and is then a number like
// any other.
import * as v from "valibot";
import { COUNT, FINITE } from "../../core/stored.ts";
import { dense } from "../../data/columns.ts";
import { DAY_MS } from "../../schema/notation/dates.ts";
import { columnAt, type Input } from "../batch.ts";
import type { NumbersStep, RecipeStep, StepContext, StepKind } from "../step.ts";
import type { NumbersTally } from "../tally.ts";
import { NUMBER, NUMBER_MEMBERS } from "./number.ts";

/** 1 for one label and 0 for the others, or else a number less its origin. A date is in days. */
export interface ProductFactor {
  /** The place of the step that it reads. */
  readonly source: number;
  readonly label?: number;
  readonly origin?: number;
}

export interface ProductStep extends NumbersStep {
  readonly factors: readonly ProductFactor[];
}

export function isProduct(step: { readonly form: string; readonly kind?: string }): step is ProductStep {
  return step.kind === "product";
}

function factorCells({ source, label, origin = 0 }: ProductFactor, { steps, inputs, rows }: StepContext): Float64Array {
  const step = steps[source];
  const cells = columnAt({ inputs }, source);
  if (step.form !== "codes") {
    return dense(cells, rows).map((cell) => (cell - origin) / (step.kind === "date" ? DAY_MS : 1));
  }
  return Float64Array.from(
    dense(cells, rows, step.labels.length),
    (code) => code === step.labels.length ? NaN : code === label ? 1 : 0,
  );
}

export const PRODUCT: StepKind<ProductStep, NumbersTally> = {
  ...NUMBER as unknown as StepKind<ProductStep, NumbersTally>,

  schema: v.strictObject({
    ...NUMBER_MEMBERS,
    kind: v.literal("product"),
    factors: v.pipe(
      v.array(v.strictObject({ source: COUNT, label: v.optional(COUNT), origin: v.optional(FINITE) })),
      v.length(2),
    ),
  }),

  driftAdvice: undefined,

  takes: () => false,

  reads: () => ({ names: [], type: "numeric" }),

  apply({ factors }, _columns, context): Input {
    const [first, second] = factors.map((factor) => factorCells(factor, context));
    return first.map((cell, row) => cell * second[row]);
  },
};

export function newProduct(name: string, factors: readonly ProductFactor[]): ProductStep {
  return {
    ...NUMBER.start([{ name, type: "numeric" }], { numbersAreCounts: false, dampensCounts: true }),
    kind: "product",
    factors,
  };
}

/** Whether a stored step, if it is a product, reads labels or numbers that come before it. */
export function readsEarlierSteps(step: RecipeStep, place: number, steps: readonly RecipeStep[]): boolean {
  return !isProduct(step) || step.factors.every(({ source }) => source < place && steps[source].form !== "bag");
}
