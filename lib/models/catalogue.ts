// The classifiers by subcommand. Each loads when it is wanted, which keeps the lab's runs quick to start.
import { type Dataset, featureFields } from "../data/dataset.ts";
import type { Classifier } from "./contract/classifier.ts";
import type { ModelOptions } from "./contract/kind.ts";

export type ModelClass = new (options?: object) => Classifier;

/** A line here gives a classifier its subcommand, its place in `compare`, and the contract suite. */
export const CATALOGUE: ReadonlyMap<string, () => Promise<ModelClass>> = new Map<string, () => Promise<ModelClass>>([
  ["gam", async () => (await import("./additive/additive_model.ts")).AdditiveModel],
  ["lda", async () => (await import("./lda/lda.ts")).LDA],
  ["lr", async () => (await import("./logistic/logistic_regression.ts")).LogisticRegression],
  ["nb", async () => (await import("./naive_bayes/naive_bayes.ts")).NaiveBayes],
  ["points", async () => (await import("./points/points_model.ts")).PointsModel],
  ["qda", async () => (await import("./qda/qda.ts")).QDA],
]);

/** One untrained model of each kind. A card is among them only if it suits the table that is given. */
export async function everyModel(options: ModelOptions = {}, table?: Dataset): Promise<Classifier[]> {
  const suitsCard = table?.Y.labels.length === 2 && options.numeric !== "counts" &&
    featureFields(table).every(({ attribute }) => attribute.type !== "string");
  const all = await Promise.all([...CATALOGUE.values()].map((load) => load()));
  return all.filter((Model) => suitsCard || !new Model().kind.isCard).map((Model) => new Model(options));
}
