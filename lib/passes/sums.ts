// The tally and the products in one pass. Each part's numbers are standardised by that part's own moments, and are
// standardised anew when parts merge.
import { Encoding } from "../recipe/encoding.ts";
import { learnRecipe, type Tally } from "../recipe/recipe.ts";
import type { Pass } from "./pass.ts";
import { addProducts, type Products, productsOf, restandardised } from "./products.ts";
import { mergeTallies, tallyBatch } from "./tally.ts";

export interface SumsQuestion {
  /** Beyond this many encoded columns there are no products. */
  readonly mostColumns: number;
}

export interface Sums {
  readonly tally: Tally;
  /** In the encoding that is learnt from the tally. */
  readonly products?: Products;
}

/** It takes over the arrays of `later`, and leaves `earlier` as it was. */
export function mergeSums(earlier: Sums, later: Sums): Sums {
  const before = learnRecipe(earlier.tally);
  const added = learnRecipe(later.tally);
  const tally = mergeTallies(earlier.tally, later.tally);
  if (!earlier.products || !later.products) return { tally };
  const both = learnRecipe(tally);
  const products = addProducts(
    restandardised(earlier.products, before, both),
    restandardised(later.products, added, both),
  );
  return { tally, products };
}

export const SUMS: Pass<SumsQuestion, Sums> = {
  name: "sums",
  answer({ mostColumns }, batch, { recipe, reporter }): Sums {
    const tally = tallyBatch(recipe, batch, reporter);
    const encoding = new Encoding(learnRecipe(tally));
    if (encoding.width > mostColumns) return { tally };
    return { tally, products: productsOf(encoding, batch, reporter, { flagsGaps: true }) };
  },
  merge: mergeSums,
};
