import * as v from "valibot";
import { numbers, type Schema, SHARE } from "../../core/stored.ts";
import { linearScore } from "../../predict/linear.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { talliesSchema } from "../../recipe/schema.ts";
import type { FeatureTally } from "../../recipe/tally.ts";
import type { ModelKind } from "../contract/kind.ts";

/** @internal */
export interface LdaParameters {
  /** A row per class: a weight for each encoded column, then the bias. */
  readonly weights: Float64Array;
  /** A row per class: its mean in each encoded column. */
  readonly classMeans: Float64Array;
  readonly shrinkage: number;
  /** What `update` and `covariance` go on from. A wide table has none. */
  readonly sums?: {
    readonly tallies: readonly FeatureTally[];
    /** As in lib/passes/products.ts. */
    readonly products: { readonly keys: Float64Array; readonly cells: Float64Array };
  };
}

const PRODUCTS = v.pipe(
  v.strictObject({ keys: numbers(), cells: numbers() }),
  v.check(
    ({ keys, cells }) => keys.length > 0 && cells.length === keys.length ** 2,
    "Expected a cell for every two keys",
  ),
);

function schema({ recipe, width }: Encoding): Schema<LdaParameters> {
  const K = recipe.classes.length;
  return v.strictObject({
    weights: numbers(K * (width + 1)),
    classMeans: numbers(K * width),
    shrinkage: SHARE,
    sums: v.optional(v.strictObject({ tallies: talliesSchema(recipe), products: PRODUCTS })),
  });
}

export const LDA_KIND: ModelKind<LdaParameters> = {
  command: "lda",
  title: "LDA",
  hasSummableStatistics: true,
  schema,
  formula: ({ parameters }, encoding) => linearScore(encoding, parameters.weights),
};
