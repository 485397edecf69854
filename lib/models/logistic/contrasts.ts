// What each line of the table of coefficients compares. A contrast is a sum of weights, each times a factor.
import { distinctNames, grouped } from "../../core/text.ts";
import { indicesWhere, sum } from "../../math/vectors.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { kindOf } from "../../recipe/recipe.ts";
import type { CodesStep, NumbersStep } from "../../recipe/step.ts";
import { isProduct } from "../../recipe/steps/product.ts";
import { unitOf } from "../../recipe/units.ts";
import { labelShares } from "./baselines.ts";

export interface Contrast {
  readonly name: string;
  /** The encoded column that it belongs to, under which its standard error is kept. The bias is last. */
  readonly column: number;
  readonly factors: readonly (readonly [column: number, factor: number])[];
  /** The odds ratio is for so many of the data's own units. */
  readonly step: number;
  /** What the odds ratio is against, in words. */
  readonly against: string;
}

/** A number whose deviation is in this range has a readable odds ratio for each unit. */
const READABLE_DEVIATIONS = [0.2, 100] as const;
/** In days, from the longest. */
const DATE_STEPS = [[365.25, "1 year"], [30, "30 days"], [1, "1 day"], [1 / 24, "1 hour"], [1 / 1440, "1 minute"], [
  1 / 86_400,
  "1 second",
]] as const;

function numberContrast(step: NumbersStep, column: number): Contrast {
  const scale = step.scale * unitOf(step);
  const deviation = 1 / scale;
  const base = { name: step.name, column, factors: [[column, scale]] as const };
  if (kindOf(step).isTime) {
    const [days, words] = DATE_STEPS.find(([days]) => deviation >= days / 2) ?? DATE_STEPS.at(-1)!;
    return { ...base, step: days, against: `${words} earlier` };
  }
  const isOfLabels = isProduct(step) && step.factors.every(({ label }) => label !== undefined);
  if (isOfLabels) return { ...base, step: 1, against: "the two apart" };
  const isReadable = scale === 0 || (deviation >= READABLE_DEVIATIONS[0] && deviation < READABLE_DEVIATIONS[1]);
  const size = isReadable ? 1 : Number(`1e${Math.floor(Math.log10(deviation))}`);
  return { ...base, step: size, against: `${size > 1 && size < 1e15 ? grouped(size) : size} less` };
}

/** The weight of a label, which is none if it has no column. */
function ofLabel({ firstEncoded }: CodesStep, first: number, label: number, factor: number): [number, number][] {
  return label < firstEncoded ? [] : [[first + label - firstEncoded, factor]];
}

/** Each label that has rows against its baseline, each number per unit, each word, and last the row of all baselines and zeros. */
export function contrastsOf({ recipe: { steps }, spans, width }: Encoding, baselines: readonly number[]): Contrast[] {
  const ofBias: (readonly [number, number])[] = [[width, 1]];
  const contrasts = steps.flatMap((step, j): Contrast[] => {
    const { first } = spans[j];
    if (step.form === "bag") {
      return kindOf(step).columnNames(step).map((name, i) => ({
        name,
        column: first + i,
        factors: [[first + i, 1]],
        step: Math.LN2,
        against: "not once",
      }));
    }
    if (step.form === "numbers") {
      ofBias.push([first, -step.center * step.scale]);
      return [numberContrast(step, first)];
    }
    const baseline = baselines[j];
    const shares = labelShares(step);
    if (shares.length > 0) ofBias.push(...ofLabel(step, first, baseline, 1));
    return indicesWhere(shares.length, (label) => shares[label] > 0 && label !== baseline).map((label) => ({
      name: `${step.name}=${step.labels[label]}`,
      column: first + Math.max(0, label - step.firstEncoded),
      factors: [...ofLabel(step, first, label, 1), ...ofLabel(step, first, baseline, -1)],
      step: 1,
      against: step.labels[baseline],
    }));
  });
  const [bias, ...names] = distinctNames(["bias", ...contrasts.map(({ name }) => name)]);
  return [...contrasts.map((contrast, i) => ({ ...contrast, name: names[i] })), {
    name: bias,
    column: width,
    factors: ofBias,
    step: 1,
    against: "",
  }];
}

export function estimateOf({ factors }: Contrast, weights: Float64Array): number {
  return sum(factors.map(([column, factor]) => factor * weights[column]));
}
