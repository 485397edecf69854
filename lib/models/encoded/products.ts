import { type Column, dense, type SparseColumn } from "../../data/columns.ts";
import { type Batch, isBag } from "../../data/schema.ts";
import { addScaled, range, rowOf, transposed } from "../../math/vectors.ts";
import type { CodeInput } from "../scoring/joint_codes.ts";
import type { NumberInput } from "../scoring/panels.ts";
import { crossProducts } from "./cross_products.ts";
import type { Encoding } from "./encoding.ts";

/** A feature's column: a label's, a word's, or for a number 0 for its value and 1 for its 0/1 flag of being missing. */
const keyOf = (feature: number, item: number): number => feature * 2 ** 32 + item;
const ONES = -1;
const ZEROS: SparseColumn = {
  rows: new Uint32Array(0),
  values: new Float64Array(0),
  start: 0,
  end: 0,
  areCounts: true,
};

type Combination = (readonly [key: number, factor: number])[];

/**
 * Sums over rows of the product of every two columns. They add up over batches. Gaps have columns of their own, so
 * they can be filled afterwards, with means that were not yet known while the rows went by.
 */
export class Products {
  readonly keys: Float64Array;
  readonly cells: Float64Array;

  constructor(keys: Float64Array = new Float64Array(0), cells: Float64Array = new Float64Array(0)) {
    [this.keys, this.cells] = [keys, cells];
  }

  /** Of one batch. `hasGaps` names the numeric features that need a flag, for a later change of encoding. */
  static of(encoding: Encoding, batch: Batch, hasGaps?: (feature: number) => boolean): Products {
    const numbers: NumberInput[] = [], codes: CodeInput[] = [], numberKeys: number[] = [], codeKeys: number[][] = [];
    const addNumber = (key: number, column: Column, scaling?: NumberInput["scaling"]): void => {
      numbers.push({ column, scaling });
      numberKeys.push(key);
    };
    addNumber(ONES, ZEROS, { name: "", center: -1, scale: 1, gap: 1 });
    batch.inputs.forEach((input, j) => {
      const { name, values } = encoding.schema.features[j], { center, scale } = encoding.spans[j];
      if (isBag(input)) return input.columns.forEach((column, i) => addNumber(keyOf(j, input.words[i]), column));
      if (values) {
        codes.push({ column: dense(input, batch.rows, values.length), count: values.length + 1 });
        return codeKeys.push(range(values.length + 1).map((code) => keyOf(j, code)));
      }
      addNumber(keyOf(j, 0), input, { name, center, scale, gap: 0 });
      if (hasGaps?.(j)) addNumber(keyOf(j, 1), input, { name, center, scale: 0, gap: 1 });
    });
    const keys = Float64Array.from(numberKeys.concat(codeKeys.flat()));
    return new Products(keys, crossProducts(numbers, codes, batch.rows, batch.weights));
  }

  /** The products of both sets of rows. A column that one of them lacks was all zeros there. */
  plus(other: Products): Products {
    if (this.keys.length === 0) return other;
    const keys = Float64Array.from(new Set([...this.keys, ...other.keys]));
    const same = Array.from(keys, (key): Combination => [[key, 1]]);
    return new Products(keys, addScaled(this.#combine(same), 1, other.#combine(same)));
  }

  /** The same rows, with numbers standardised as `to` does it instead of `from`. */
  restandardised(from: Encoding, to: Encoding): Products {
    const combinations = Array.from(this.keys, (key): Combination => {
      const j = key / 2 ** 32;
      if (to.schema.features[j]?.kind !== "numeric") return [[key, 1]];
      const [before, after] = [from.spans[j], to.spans[j]],
        shift = (before.center / 2 - after.center / 2) * after.scale * 2;
      return before.isSeen
        ? [[key, before.scale && after.scale / before.scale], [ONES, shift], [keyOf(j, 1), -shift]]
        : [];
    });
    return new Products(this.keys, this.#combine(combinations));
  }

  /** X' W X for the encoded columns, with the bias last. */
  encoded(encoding: Encoding): Float64Array {
    const columns = encoding.spans.flatMap(({ first, width, firstLabel }, j) =>
      range(width).map((i): Combination => {
        const own = [keyOf(j, firstLabel + i), 1] as const, gaps = keyOf(j, firstLabel + width);
        return encoding.schema.features[j].kind === "nominal" ? [own, [gaps, encoding.means[first + i]]] : [own];
      })
    );
    return this.#combine([...columns, [[ONES, 1]]]);
  }

  /** T M T', where each row of T is a combination of the columns. */
  #combine(combinations: readonly Combination[]): Float64Array {
    const places = new Map(Array.from(this.keys, (key, place) => [key, place]));
    const combineRows = (matrix: Float64Array, width: number): Float64Array => {
      const result = new Float64Array(combinations.length * width);
      combinations.forEach((combination, i) => {
        for (const [key, factor] of combination) {
          if (places.has(key)) addScaled(rowOf(result, i, width), factor, rowOf(matrix, places.get(key)!, width));
        }
      });
      return result;
    };
    return combineRows(transposed(combineRows(this.cells, this.keys.length), this.keys.length), combinations.length);
  }
}
