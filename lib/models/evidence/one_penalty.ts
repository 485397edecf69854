// Logistic regression's one penalty, from the training rows.
import type { Reporter } from "../../core/reporter.ts";
import { type Fit, onSample } from "../../passes/requests.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Tally } from "../../recipe/recipe.ts";
import { EvidenceFit } from "./evidence.ts";
import { Prior } from "./prior.ts";
import { drawTrainingSample, sampleClassWeights } from "./training_sample.ts";

const ROUNDS = 6;

export function* learnPenalty(tally: Tally, encoding: Encoding, reporter: Reporter): Fit<number> {
  const sample = yield* drawTrainingSample(tally);
  const prior = new Prior(
    encoding,
    encoding.spans.map(({ width }) => ({ groups: [{ key: "all", kind: "all", count: width, start: 1 }] })),
  );
  const fit = new EvidenceFit(prior, sampleClassWeights(sample, tally), sample.rows.rows, reporter);
  for (let round = 0; round < ROUNDS; round++) yield* onSample([sample.rows], fit.round());
  return fit.penalties.get("all") ?? 1;
}
