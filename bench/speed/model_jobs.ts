// One model on one table. The peer starts from arrays that are already encoded.
import { basename } from "node:path";
import { l1Norm, sum } from "../../lib/math/vectors.ts";
import { typedPath } from "../../lib/node/cli/places.ts";
import { type Classifier, evaluate, LDA, LogisticRegression, NaiveBayes, QDA, readArff, readCsv } from "../../mod.ts";
import { csvWorkload } from "./csv_workloads.ts";
import { type Job, shareEqual, type Sides, timed } from "./job.ts";
import { ask } from "./peer.ts";
import { RUN } from "./shapes.ts";
import { workload } from "./workloads.ts";

type File = () => Promise<string>;
type Request = { form: string; model: string; options?: { solver: string } };

const [A, B2, B, C, K] = (["A", "B2", "B10", "C", "K"] as const).map((name) => () => workload(name));
const WIDE = () => csvWorkload("wide");

const read = (path: string) => path.endsWith(".csv") ? readCsv(path) : readArff(path);

function training(name: string, file: File, model: Classifier, request?: Request): Job {
  async function prepare(): Promise<Sides> {
    const path = await file();
    const data = await read(path);
    const asked = request ?? await fastestSolver(path);
    return {
      ours: () => timed(() => model.untrained().train(data), (trained) => evaluate(trained, data).logLoss),
      peers: { [asked.options?.solver ?? asked.model]: () => ask("train", path, asked) },
      // With few rows to a class or a column, LDA's shrinking and the peer's tolerance show.
      leeway: file === K || file === WIDE ? 0.02 : undefined,
    };
  }
  return { name, prepare };
}

function predicting(name: string, file: File, model: Classifier, request: Request): Job {
  async function prepare(): Promise<Sides> {
    const path = await file();
    const data = await read(path);
    const trained = model.untrained().train(data);
    return {
      ours: () => timed(() => trained.predictAll(data), (labels) => shareEqual(labels, data)),
      peers: { [request.model]: () => ask("predict", path, request) },
      leeway: file === K ? 0.05 : undefined,
    };
  }
  return { name, prepare };
}

function both(name: string, file: File, model: Classifier, request: Request): Job[] {
  return [training(`${name}: train`, file, model, request), predicting(`${name}: predict`, file, model, request)];
}

/** scikit-learn's quickest way to the optimum, which the peer finds once for each file. */
export function fastestSolver(path: string): Promise<Request> {
  return ask<Request>("fastest_solver", path);
}

function ascent(name: string, file: File): Job {
  async function prepare(): Promise<Sides> {
    const path = await file();
    const data = await readArff(path);
    const eta = 0.2 / data.length;
    const train = (): LogisticRegression => new LogisticRegression({ eta, tolerance: 0 }).train(data);
    return {
      ours: () => timed(train, (model) => sum(model.fitted.parameters.runs.map(({ weights }) => l1Norm(weights)))),
      peers: { numpy: () => ask("ascend", path, { eta }) },
    };
  }
  return { name: `100 ascent steps, ${name}`, prepare };
}

const optimum = (name: string, file: File): Job =>
  training(`Logistic optimum, ${name}`, file, new LogisticRegression());
const GAUSSIAN = { form: "numbers", model: "GaussianNB" };
const LSQR = { form: "numbers", model: "LDA", options: { solver: "lsqr" } };

export const MODEL_JOBS: Job[] = [
  ...both("Nominal Naive Bayes, A", A, new NaiveBayes(), { form: "codes", model: "CategoricalNB" }),
  ...both("Gaussian Naive Bayes, B", B, new NaiveBayes(), GAUSSIAN),
  ...both("Word Naive Bayes, C", C, new NaiveBayes({ numeric: "counts" }), { form: "counts", model: "MultinomialNB" }),
  training("LDA, B", B, new LDA(), LSQR),
  ...both("QDA, B", B, new QDA(), { form: "numbers", model: "QDA" }),
  optimum("A", A),
  optimum("B with 2 classes", B2),
  optimum("B", B),
  ...RUN.files.map((file) => optimum(basename(file, ".arff"), () => Promise.resolve(typedPath(file)))),
  ascent("A", A),
  ascent("B with 2 classes", B2),
  ...both("1,000 classes, Naive Bayes", K, new NaiveBayes(), GAUSSIAN),
  ...both("1,000 classes, LDA", K, new LDA(), LSQR),
  ...RUN.isQuick ? [] : both("1,000 classes, QDA", K, new QDA({ shrinkage: 0 }), { form: "numbers", model: "QDA" }),
  training("5,000 columns, Naive Bayes", WIDE, new NaiveBayes(), GAUSSIAN),
  training("5,000 columns, logistic regression", WIDE, new LogisticRegression()),
];
