import * as v from "valibot";
import { FINITE, indexBelow, inTurn, NOT_NEGATIVE, numbers, type Schema, SHARE } from "../../core/stored.ts";
import { pick, rowOf } from "../../math/vectors.ts";
import type { ClassGaussian, Quadratic } from "../../predict/quadratic.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Totals } from "../../recipe/tally.ts";
import type { Fitted, ModelKind } from "../contract/kind.ts";

/** @internal */
export interface QdaParameters {
  /** The encoded columns in use. */
  readonly columns: readonly number[];
  /** A row per class: its mean in every encoded column. */
  readonly classMeans: Float64Array;
  /** The rest of each class's Gaussian, or null for a class without rows. */
  readonly gaussians: readonly (QdaGaussian | null)[];
}

export interface QdaGaussian extends Omit<ClassGaussian, "mean"> {
  readonly shrinkage: number;
}

function gaussianSchema(size: number): Schema<QdaGaussian> {
  const hasWholeRows = ({ length }: Float64Array): boolean => size === 0 ? length === 0 : length % size === 0;
  return v.strictObject({
    units: numbers(size),
    peak: FINITE,
    ridge: NOT_NEGATIVE,
    factor: v.pipe(numbers(), v.check(hasWholeRows, `Expected rows of ${size} numbers`)),
    shrinkage: SHARE,
  });
}

function schema({ width }: Encoding, { classWeights }: Totals): Schema<QdaParameters> {
  return v.lazy((input) => {
    const size = (input as Partial<QdaParameters> | null)?.columns?.length ?? 0;
    return v.strictObject({
      columns: v.array(indexBelow(width)),
      classMeans: numbers(classWeights.length * width),
      gaussians: inTurn<QdaGaussian | null>(
        Array.from(classWeights, (weight) => weight > 0 ? gaussianSchema(size) : v.null()),
      ),
    });
  });
}

function formula({ parameters }: Fitted<QdaParameters>, { width }: Encoding): Quadratic {
  const { columns, classMeans } = parameters;
  const gaussians = parameters.gaussians.map((gaussian, k) =>
    gaussian && { ...gaussian, mean: pick(rowOf(classMeans, k, width), columns) }
  );
  return { shape: "quadratic", columns, gaussians };
}

export const QDA_KIND: ModelKind<QdaParameters> = {
  command: "qda",
  title: "QDA",
  schema,
  formula,
};
