// Bags of words, from strings or from columns that already hold counts.
import { range } from "../math/vectors.ts";
import { ClasslabError } from "../support/errors.ts";
import { tick } from "../support/progress.ts";
import { quote } from "../support/text.ts";
import { type Field, isSparse, MOST_COUNT, SparseBuilder, type SparseColumn } from "./columns.ts";
import type { Bag } from "./schema.ts";
import { tokenise } from "./words.ts";

/** Each vocabulary's index, kept while the vocabulary lives so that predicting one row does not build it again. */
const PLACES = new WeakMap<string[], Map<string, number>>();

/** Counts each text's words. New words are appended to `vocabulary` if `learn`, and are otherwise passed over. */
export function bagOfTexts(texts: readonly (string | null)[], vocabulary: string[], learn: boolean): Bag {
  const places = PLACES.get(vocabulary) ?? new Map(vocabulary.map((word, place) => [word, place]));
  PLACES.set(vocabulary, places);
  const builder = new SparseBuilder(), columnOf = new Map<number, number>(), counts = new Map<number, number>();
  texts.forEach((text, row) => {
    counts.clear();
    for (const word of tokenise(text ?? "")) {
      let place = places.get(word);
      if (place === undefined && learn) places.set(word, place = vocabulary.push(word) - 1);
      if (place !== undefined) counts.set(place, (counts.get(place) ?? 0) + 1);
    }
    counts.forEach((count, place) => {
      if (!columnOf.has(place)) columnOf.set(place, columnOf.size);
      builder.add(row, columnOf.get(place)!, count);
    });
    tick();
  });
  return { words: [...columnOf.keys()], columns: builder.finish(columnOf.size) };
}

/** Numeric columns as one bag, without a copy where they are sparse and clean. A missing count is no count. */
export function bagOfCounts(fields: readonly Field[]): Bag {
  const words = range(fields.length), columns = fields.map((field) => field.column as SparseColumn);
  if (columns.every((column) => column.areCounts)) return { words, columns };
  const builder = new SparseBuilder();
  fields.forEach(({ attribute, column }, j) => {
    const add = (count: number, row: number): void => {
      if (count < 0 || count > MOST_COUNT) {
        throw new ClasslabError(`Column ${quote(attribute.name)} should hold counts, but it has the value ${count}.`);
      }
      builder.add(row, j, count || 0);
    };
    if (!isSparse(column)) (column as Float64Array).forEach(add);
    else for (let e = column.start; e < column.end; e++) add(column.values[e], column.rows[e]);
  });
  return { words, columns: builder.finish(fields.length) };
}

/** The same bag with ln(1 + count) for each count, so that one repeated word cannot swamp a linear model. */
export function dampened({ words, columns }: Bag): Bag {
  const logs = new Map<Float64Array, Float64Array>();
  return {
    words,
    columns: columns.map(({ rows, values, start, end }) => {
      if (!logs.has(values)) logs.set(values, values.map(Math.log1p));
      return { rows, values: logs.get(values)!, start, end, areCounts: true };
    }),
  };
}
