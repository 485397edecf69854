// Evaluation a chunk at a time, for files larger than memory.
import { type Dataset, takeRows } from "../data/dataset.ts";
import { A_STREAM, type DatasetStream, streamWhere } from "../data/stream.ts";
import { scrambled } from "../math/random.ts";
import { indicesWhere, range } from "../math/vectors.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { checkArgument } from "../support/options.ts";
import { withProgress } from "../support/progress.ts";
import { hasKnownClass, reportUnknownClasses, testOutcomes, verdictsOf } from "./evaluate.ts";
import { Evaluation } from "./evaluation.ts";
import { addTallies, type Outcomes, outcomesOf, type Tally, tallyOf } from "./outcomes.ts";
import { gatherVerdicts } from "./cross_validation.ts";

/** A trained model's outcomes on each chunk. */
export async function* testChunks(
  model: Classifier,
  chunks: AsyncIterable<Dataset> | Iterable<Dataset>,
): AsyncGenerator<Outcomes> {
  const matcher = model.matcher(), classes = new Set(model.classes);
  let hasKnown = false;
  for await (const chunk of chunks) {
    const outcomes = testOutcomes(model, chunk, matcher);
    hasKnown ||= hasKnownClass(outcomes);
    outcomes.classes.forEach((label) => classes.add(label));
    yield outcomes;
  }
  matcher.reportUnseen();
  reportUnknownClasses([...classes], model.classes.length, hasKnown);
}

/** Cross-validation's outcomes on each chunk. A row's fold depends on its place and the seed, not on its class. */
export async function* crossValidateChunks(
  model: Classifier,
  stream: DatasetStream,
  folds: number,
  seed: number,
): AsyncGenerator<Outcomes> {
  const offset = scrambled(seed) * 2 ** 32,
    foldOf = (row: number): number => Math.floor(folds * scrambled(row + offset));
  const models: Classifier[] = [], { labels } = stream.header.Y;
  for (const f of range(folds)) {
    models.push(await model.untrained().trainStream(streamWhere(stream, (row) => foldOf(row) !== f)));
  }
  let first = 0;
  for await (const chunk of stream) {
    const tests = range(folds).map((f) => indicesWhere(chunk.length, (row) => foldOf(first + row) === f));
    const verdicts = gatherVerdicts(tests, labels.length, (f) => verdictsOf(models[f], takeRows(chunk, tests[f])));
    first += chunk.length;
    yield outcomesOf(chunk, verdicts);
  }
}

/** Adds up chunks' outcomes, and shows each to `visit`. */
export async function tallyChunks(
  chunks: AsyncIterable<Outcomes>,
  withLoss: boolean,
  visit?: (chunk: Outcomes) => void,
): Promise<Tally> {
  let tally: Tally | undefined;
  for await (const outcomes of chunks) {
    tally = addTallies(tally, tallyOf(outcomes), withLoss);
    visit?.(outcomes);
  }
  return tally ?? { classes: [], confusion: [], unlabelled: 0, loss: () => 0 };
}

/**
 * Tests a trained model on a stream. No rows are kept, so the result has every figure but the AUC, and no curves.
 * To label a stream's rows, call `predictAll` on each chunk.
 *
 * @example
 * ```ts
 * import { evaluateStream, NaiveBayes, streamArff } from "classlab";
 *
 * const nb = await new NaiveBayes().trainStream(await streamArff("input/zoo_train.arff"));
 * const test = await streamArff("input/zoo_test.arff");
 * console.log((await evaluateStream(nb, test)).accuracy);
 * for await (const chunk of test) console.log(nb.predictAll(chunk));
 * ```
 */
export async function evaluateStream(model: Classifier, stream: DatasetStream): Promise<Evaluation> {
  checkArgument("evaluateStream", "the first argument", model, A_MODEL);
  checkArgument("evaluateStream", "the data", stream, A_STREAM);
  const tally = await withProgress("Evaluating", () => tallyChunks(testChunks(model, stream), true));
  return new Evaluation(model.name, `tested on ${stream.header.name}`, tally);
}
