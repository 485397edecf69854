// What a notebook does with a mixed table. The peer starts from a pandas DataFrame, and uses a pipeline.
import { join } from "node:path";
import * as classlab from "../../mod.ts";
import { range, sum } from "../../lib/math/vectors.ts";
import { csvWorkload } from "./csv_workloads.ts";
import { type Job, shareEqual, type Sides, timed } from "./job.ts";
import { ask } from "./peer.ts";
import { FOLDER } from "./shapes.ts";

const { LDA, LogisticRegression, NaiveBayes } = classlab;
const MODELS = { nb: new NaiveBayes(), lda: new LDA(), lr: new LogisticRegression() };
const SIZES = [100, 400, 1200];

type Work = () => Promise<number> | number;

/** `setUp` is not timed, and gives the work that is. Folds and shuffles differ between the sides, hence the leeway. */
function onTable(
  name: string,
  request: { task: string; models: string[] },
  setUp: (data: classlab.Dataset) => Work,
): Job {
  async function prepare(): Promise<Sides> {
    const path = await csvWorkload("mixed", 0.05);
    const work = setUp(await classlab.readCsv(path, { drop: ["id"] }));
    return {
      ours: () => timed(work, Number),
      peers: { "scikit-learn": () => ask("on_table", path, request) },
      leeway: 0.05,
    };
  }
  return { name, prepare };
}

const ofLogistic = (task: string) => ({ task, models: ["lr"] });
const trained = (data: classlab.Dataset) => MODELS.lr.untrained().train(data);

export const TABLE_JOBS: Job[] = [
  onTable("DataFrame in, labels out", ofLogistic("fit_predict"), (data) => {
    const { df } = data;
    return () => shareEqual(MODELS.lr.untrained().train(df).predictAll(df), data);
  }),
  ...Object.entries(MODELS).map(([name, model]) =>
    onTable(
      `crossValidate, ${name}`,
      { task: "cross_validate", models: [name] },
      (data) => () => classlab.crossValidate(model, data).logLoss,
    )
  ),
  onTable(
    "compare, those three",
    { task: "cross_validate", models: Object.keys(MODELS) },
    (data) => () => classlab.compare(Object.values(MODELS), data).results[0].logLoss,
  ),
  onTable(
    "learningCurve",
    ofLogistic("learning_curve"),
    (data) => () => classlab.learningCurve(MODELS.lr, data, { sizes: SIZES }).column("test accuracy").at(-1) as number,
  ),
  onTable("importance", ofLogistic("importance"), (data) => {
    const model = trained(data);
    return () => sum(classlab.importance(model, data.head(20_000)).column("rise in log-loss") as number[]);
  }),
  onTable("200 rows, one at a time", ofLogistic("one_by_one"), (data) => {
    const model = trained(data);
    const rows = range(200).map((i) => data.row(i));
    return () => shareEqual(rows.map((row) => model.predict(row)), data.head(200));
  }),
  onTable("Save and load", ofLogistic("save_load"), (data) => {
    const model = trained(data);
    const path = join(FOLDER, "model.json");
    return async () => {
      await classlab.saveModel(model, path);
      return (await classlab.loadModel(path)).classes.length;
    };
  }),
];
