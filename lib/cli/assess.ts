import { Dataset } from "../data/dataset.ts";
import { DEFAULT_SEED } from "../data/splits.ts";
import { crossValidate } from "../evaluate/cross_validation.ts";
import { evaluate } from "../evaluate/evaluate.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { DEFAULT_FOLDS } from "../evaluate/folds.ts";
import type { Outcomes } from "../evaluate/outcomes.ts";
import { crossValidateChunks, tallyChunks, testChunks } from "../evaluate/streams.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { withProgress } from "../support/progress.ts";
import { type Job, type Tables, trainOn } from "./job.ts";

/** Trains and tests, or cross-validates, in memory or a chunk at a time. Each chunk's outcomes go to `visit`. */
export async function assess(
  model: Classifier,
  { train, test }: Tables,
  { folding }: Job,
  withLoss: boolean,
  visit: (outcomes: Outcomes) => void,
): Promise<Evaluation> {
  const whole = (result: Evaluation): Evaluation => (visit(result.outcomes), result);
  const chunked = async (method: string, chunks: AsyncIterable<Outcomes>): Promise<Evaluation> =>
    new Evaluation(
      model.name,
      method,
      await withProgress(`Testing ${model.name}`, () => tallyChunks(chunks, withLoss, visit)),
    );
  if (test) {
    await trainOn(model, train);
    return test instanceof Dataset
      ? whole(evaluate(model, test))
      : await chunked(`tested on ${test.header.name}`, testChunks(model, test));
  }
  if (train instanceof Dataset) return whole(crossValidate(model, train, folding));
  const { folds = DEFAULT_FOLDS, seed = DEFAULT_SEED } = folding;
  return await chunked(
    `${folds}-fold cross-validation on ${train.header.name}`,
    crossValidateChunks(model, train, folds, seed),
  );
}
