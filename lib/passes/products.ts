// Sums over rows of the product of every two columns, from which come covariances and Hessians.
//
// Gaps have columns of their own, so that they can be filled afterwards, with means that were not yet known while the
// rows went by. Each column has a key, and one that a set of rows lacks was all zeros there.
import type { Reporter } from "../core/reporter.ts";
import { type Column, dense, type SparseColumn } from "../data/columns.ts";
import { standardised } from "../math/moments.ts";
import { addScaled, range, rowOf, transposed } from "../math/vectors.ts";
import { wordColumns } from "../recipe/bag.ts";
import type { Batch } from "../recipe/batch.ts";
import { Encoding } from "../recipe/encoding.ts";
import { withInputs } from "../recipe/features.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { NumbersStep } from "../recipe/step.ts";
import { crossProducts } from "./panels/cross_products.ts";
import type { CodeInput } from "./panels/joint_codes.ts";
import type { NumberInput, Scaling } from "./panels/panels.ts";
import type { Pass } from "./pass.ts";

/** @internal */
export interface Products {
  readonly keys: Float64Array;
  /** A square matrix, in the order of the keys. */
  readonly cells: Float64Array;
}

/** The key of the column of ones. */
export const ONES = -1;
const KEYS_PER_STEP = 2 ** 32;
/** A number has a column for its value, and may have one that is 1 where it is missing. */
const VALUE = 0;
const IS_MISSING = 1;

/** `item` is a label's code, a word's place, or one of a number's two columns. */
export function keyOf(step: number, item: number): number {
  return step * KEYS_PER_STEP + item;
}

const ZEROS: SparseColumn = {
  rows: new Uint32Array(0),
  values: new Float64Array(0),
  start: 0,
  end: 0,
};

export interface ProductOptions {
  /** Whether numbers get the column for their gaps, which `restandardised` needs. */
  readonly flagsGaps?: boolean;
  /** For each encoded column, what to take from it if it is a number. Products about the mean keep more digits. */
  readonly origin?: Float64Array;
}

/** The columns of the number at place `j`, whose encoded column is `first`. */
export function productScalings(
  step: NumbersStep,
  j: number,
  first: number,
  options: ProductOptions,
): { key: number; scaling: Scaling }[] {
  const { name, scale, center: mean, missingShare } = step;
  const origin = options.origin?.[first];
  const center = origin ? 2 * (mean / 2 + origin / (2 * scale)) : mean;
  const value = { key: keyOf(j, VALUE), scaling: { name, center, scale, gap: standardised(mean, center, scale) } };
  if (!options.flagsGaps || missingShare === 0) return [value];
  return [value, { key: keyOf(j, IS_MISSING), scaling: { name, center, scale: 0, gap: 1 } }];
}

/** The products of one batch, with its weights. */
export function productsOf(
  encoding: Encoding,
  batch: Batch,
  reporter: Reporter,
  options: ProductOptions = {},
): Products {
  const numbers: NumberInput[] = [];
  const numberKeys: number[] = [];
  const codes: CodeInput[] = [];
  const codeKeys: number[] = [];
  const addNumber = (key: number, column: Column, scaling?: Scaling): void => {
    numbers.push({ column, scaling });
    numberKeys.push(key);
  };
  addNumber(ONES, ZEROS, { name: "", center: -1, scale: 1, gap: 1 });
  for (const { form, step, input, place } of withInputs(encoding.recipe.steps, batch)) {
    if (form === "bag") {
      const { words, columns } = wordColumns(input);
      columns.forEach((column, i) => addNumber(keyOf(place, words[i]), column));
    } else if (form === "codes") {
      const count = step.labels.length + 1;
      codes.push({ column: dense(input, batch.rows, step.labels.length), count });
      for (let code = 0; code < count; code++) codeKeys.push(keyOf(place, code));
    } else {
      const scalings = productScalings(step, place, encoding.spans[place].first, options);
      for (const { key, scaling } of scalings) addNumber(key, input, scaling);
    }
  }
  return {
    keys: Float64Array.from(numberKeys.concat(codeKeys)),
    cells: crossProducts(numbers, codes, batch, reporter),
  };
}

/** A new column, as a sum of multiples of those that have these keys. */
type Combination = readonly (readonly [key: number, factor: number])[];

/** T M T', where each row of T is a combination. */
function combine({ keys, cells }: Products, combinations: readonly Combination[]): Float64Array {
  const places = new Map(Array.from(keys, (key, place) => [key, place]));
  const combineRows = (matrix: Float64Array, width: number): Float64Array => {
    const result = new Float64Array(combinations.length * width);
    combinations.forEach((combination, i) => {
      for (const [key, factor] of combination) {
        if (places.has(key)) addScaled(rowOf(result, i, width), factor, rowOf(matrix, places.get(key)!, width));
      }
    });
    return result;
  };
  const half = combineRows(cells, keys.length);
  return combineRows(transposed(half, keys.length), combinations.length);
}

/** The products of both sets of rows, which must have been standardised alike. */
export function addProducts(a: Products, b: Products): Products {
  if (a.keys.length === b.keys.length && a.keys.every((key, i) => key === b.keys[i])) {
    return { keys: a.keys, cells: addScaled(a.cells.slice(), 1, b.cells) };
  }
  const keys = Float64Array.from(new Set([...a.keys, ...b.keys]));
  const unchanged = Array.from(keys, (key): Combination => [[key, 1]]);
  return { keys, cells: addScaled(combine(a, unchanged), 1, combine(b, unchanged)) };
}

/** The same rows, with numbers standardised as `to` does it instead of `from`: z' = ratio * z + shift, or 0 in a gap. */
export function restandardised(products: Products, from: Recipe, to: Recipe): Products {
  const combinations = Array.from(products.keys, (key): Combination => {
    const j = key / KEYS_PER_STEP;
    const before = from.steps[j];
    const after = to.steps[j];
    if (before?.form !== "numbers" || after.form !== "numbers") return [[key, 1]];
    if (before.missingShare === 1) return [];
    const ratio = before.scale > 0 ? after.scale / before.scale : 0;
    const shift = standardised(before.center, after.center, after.scale);
    return [[key, ratio], [ONES, shift], [keyOf(j, IS_MISSING), -shift]];
  });
  return { keys: products.keys, cells: combine(products, combinations) };
}

/** X' W X for the encoded columns, with the bias last. */
export function encodedProducts(products: Products, { spans }: Encoding): Float64Array {
  const columns = spans.flatMap(({ step, width }, j) =>
    range(width).map((i): Combination => {
      if (step.form !== "codes") return [[keyOf(j, i), 1]];
      return [[keyOf(j, step.firstEncoded + i), 1], [keyOf(j, step.labels.length), step.means[i]]];
    })
  );
  return combine(products, [...columns, [[ONES, 1]]]);
}

export const GRAM: Pass<{ recipe: Recipe }, Products> = {
  name: "gram",
  answer: ({ recipe }, batch, { reporter }) => productsOf(new Encoding(recipe), batch, reporter),
  merge: addProducts,
};
