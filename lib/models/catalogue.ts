// The classifiers by subcommand. Each loads when it is wanted, which keeps the lab's runs quick to start.
import type { Classifier } from "./contract/classifier.ts";
import type { ModelOptions } from "./contract/kind.ts";

export type ModelClass = new (options?: object) => Classifier;

/** A line here gives a classifier its subcommand, its place in `compare`, and the contract suite. */
export const CATALOGUE: ReadonlyMap<string, () => Promise<ModelClass>> = new Map<string, () => Promise<ModelClass>>([
  ["gam", async () => (await import("./additive/additive_model.ts")).AdditiveModel],
  ["lda", async () => (await import("./lda/lda.ts")).LDA],
  ["lr", async () => (await import("./logistic/logistic_regression.ts")).LogisticRegression],
  ["nb", async () => (await import("./naive_bayes/naive_bayes.ts")).NaiveBayes],
  ["qda", async () => (await import("./qda/qda.ts")).QDA],
]);

/** One untrained model of each kind. */
export function everyModel(options?: ModelOptions): Promise<Classifier[]> {
  return Promise.all([...CATALOGUE.values()].map(async (load) => new (await load())(options)));
}
