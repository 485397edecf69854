// A string column, as a bag of words.
import * as v from "valibot";
import { DISTINCT_TEXTS, type Schema } from "../../core/stored.ts";
import { SparseBuilder } from "../../data/columns.ts";
import { wordsIn } from "../../data/words.ts";
import { rowSums, sum } from "../../math/vectors.ts";
import type { Bag } from "../batch.ts";
import { type BagStep, hasMeans, type Occasion, STEP_MEMBERS, type StepKind } from "../step.ts";
import type { BagTally } from "../tally.ts";

/** Each vocabulary's index, kept while the vocabulary lives so that predicting one row does not build it again. */
const PLACES = new WeakMap<string[], Map<string, number>>();

function placesIn(vocabulary: string[]): Map<string, number> {
  if (!PLACES.has(vocabulary)) PLACES.set(vocabulary, new Map(vocabulary.map((word, place) => [word, place])));
  return PLACES.get(vocabulary)!;
}

/** Counts each text's words. Training appends new words to the vocabulary; otherwise they are passed over. */
function bagOfTexts(texts: readonly (string | null)[], vocabulary: string[], { isTraining, reporter }: Occasion): Bag {
  const places = placesIn(vocabulary);
  const builder = new SparseBuilder();
  const columnOfPlace = new Map<number, number>();
  const counts = new Map<number, number>();
  let blankRows = 0;
  texts.forEach((text, row) => {
    if (!text) blankRows++;
    counts.clear();
    for (const word of wordsIn(text ?? "")) {
      let place = places.get(word);
      if (place === undefined) {
        if (!isTraining) continue;
        place = vocabulary.length;
        vocabulary.push(word);
        places.set(word, place);
      }
      counts.set(place, (counts.get(place) ?? 0) + 1);
    }
    counts.forEach((count, place) => {
      if (!columnOfPlace.has(place)) columnOfPlace.set(place, columnOfPlace.size);
      builder.add(row, columnOfPlace.get(place)!, count);
    });
    reporter.progress();
  });
  return { words: [...columnOfPlace.keys()], columns: builder.finish(columnOfPlace.size), blankRows };
}

/** The same bag with ln(1 + count) for each count. */
export function dampened(bag: Bag): Bag {
  const logs = new Map<Float64Array, Float64Array>(); // Many columns share one array of values.
  const columns = bag.columns.map(({ rows, values, start, end }) => {
    if (!logs.has(values)) logs.set(values, values.map(Math.log1p));
    return { rows, values: logs.get(values)!, start, end, areCounts: true };
  });
  return { ...bag, columns };
}

export function bagSchema(kind: string): Schema<BagStep> {
  const members = { kind: v.literal(kind), form: v.literal("bag"), words: DISTINCT_TEXTS, isDampened: v.boolean() };
  return v.pipe(
    v.strictObject({ ...STEP_MEMBERS, ...members }) as Schema<BagStep>,
    hasMeans<BagStep>(({ words }) => words.length),
  );
}

export const TEXT: StepKind<BagStep, BagTally> = {
  schema: bagSchema("text"),

  takes: (type) => type === "string",

  start([{ name }], { dampensCounts }): BagStep {
    const means = new Float64Array(0);
    return { kind: "text", form: "bag", name, words: [], isDampened: dampensCounts, means, missingShare: 0 };
  },

  learn(step, { counts, blankRows }, { rows, classWeights }): BagStep {
    const means = rowSums(counts, classWeights.length);
    const total = sum(classWeights);
    for (let word = 0; word < means.length; word++) means[word] /= total;
    return { ...step, means, missingShare: Math.min(1, blankRows / rows) };
  },

  reads: ({ name }) => ({ names: [name], type: "string" }),

  apply({ words, isDampened }, [texts], occasion): Bag {
    const bag = bagOfTexts(texts as (string | null)[], words, occasion);
    return isDampened ? dampened(bag) : bag;
  },

  columnNames: ({ name, words }) => words.map((word) => `${name}=${word}`),
};
