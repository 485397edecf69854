// A string column, as a bag of words.
import * as v from "valibot";
import { DISTINCT_TEXTS, type Schema } from "../../core/stored.ts";
import { rowSums, sum } from "../../math/vectors.ts";
import { type Bag, BagBuilder, dampened } from "../bag.ts";
import { type BagStep, hasMeans, STEP_MEMBERS, type StepContext, type StepKind } from "../step.ts";
import type { BagTally } from "../tally.ts";
import { TokenTable } from "../tokens.ts";

const ROWS_PER_REPORT = 64;

/** Each vocabulary's index, kept while the vocabulary lives so that predicting one row does not build it again. */
const PLACES = new WeakMap<string[], Map<string, number>>();

function placesIn(vocabulary: string[]): Map<string, number> {
  if (!PLACES.has(vocabulary)) PLACES.set(vocabulary, new Map(vocabulary.map((word, place) => [word, place])));
  return PLACES.get(vocabulary)!;
}

/** Counts each text's words. Training appends new words to the vocabulary; otherwise they are passed over. */
function bagOfTexts(
  texts: readonly (string | null)[],
  vocabulary: string[],
  { isTraining, reporter }: StepContext,
): Bag {
  const places = placesIn(vocabulary);
  const tokens = new TokenTable((word) => {
    if (isTraining && !places.has(word)) places.set(word, vocabulary.push(word) - 1);
    return places.get(word);
  });
  const builder = new BagBuilder(texts.length);
  const addWord = (word: number): void => builder.add(word);
  texts.forEach((text, row) => {
    if (text) tokens.forEachWord(text, addWord);
    builder.endRow(!text);
    if (row % ROWS_PER_REPORT === 0) reporter.progress();
  });
  return builder.finish();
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

  apply({ words, isDampened }, [texts], context): Bag {
    const bag = bagOfTexts(texts as (string | null)[], words, context);
    return isDampened ? dampened(bag) : bag;
  },

  columnNames: ({ name, words }) => words.map((word) => `${name}=${word}`),
};
