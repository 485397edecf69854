// Answering a fit's passes with queries. Those over a sample are answered here, from the sample's rows.
import { ArgumentError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { type Task, waitFor } from "../../core/task.ts";
import { scaled, sum } from "../../math/vectors.ts";
import type { Executor } from "../../passes/driver.ts";
import type { HessianQuestion } from "../../passes/hessian.ts";
import type { LineQuestion, ModelQuestion } from "../../passes/lines.ts";
import { LocalExecutor } from "../../passes/local.ts";
import type { PassRequest } from "../../passes/requests.ts";
import type { SampleQuestion } from "../../passes/sample.ts";
import type { ScatterQuestion } from "../../passes/scatter.ts";
import type { Sums, SumsQuestion } from "../../passes/sums.ts";
import { warnOfRowsLeftOut } from "../../passes/training_rows.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe, type Recipe, type Tally } from "../../recipe/recipe.ts";
import { presentClasses } from "../../recipe/tally.ts";
import type { Selection } from "../table/selection.ts";
import { hessianBySql, likelihoodBySql } from "./likelihood.ts";
import { sumsByLineSql } from "./lines.ts";
import { productsBySql } from "./products.ts";
import { sampleBySql } from "./sample.ts";
import { tallyBySql } from "./tally.ts";
import { TrainingScan } from "./training_scan.ts";

export class SqlExecutor implements Executor {
  readonly #selection: Selection;
  readonly #recipe: Recipe;
  readonly #reporter: Reporter;
  readonly #local: LocalExecutor;
  /** About how many rows each class has, from the tally, which is every fit's first pass. */
  #classRows: Float64Array = new Float64Array();

  constructor(selection: Selection, recipe: Recipe, reporter: Reporter) {
    if (recipe.steps.some(({ form }) => form === "bag")) {
      throw new ArgumentError('A table in SQL cannot be trained on as word counts. Leave out numeric: "counts".');
    }
    this.#selection = selection;
    this.#recipe = recipe;
    this.#reporter = reporter;
    this.#local = new LocalExecutor(selection.header, recipe, reporter);
  }

  async #tally(rows: TrainingScan): Promise<Tally> {
    const tally = await tallyBySql(rows);
    this.#classRows = scaled(tally.classWeights, tally.rows / sum(tally.classWeights));
    const { missing } = this.#selection.table.columns.find(({ name }) => name === this.#recipe.target)!;
    warnOfRowsLeftOut(missing, this.#reporter);
    return tally;
  }

  async #sums(rows: TrainingScan, { mostColumns }: SumsQuestion): Promise<Sums> {
    const tally = await this.#tally(rows);
    const encoding = new Encoding(learnRecipe(tally));
    if (encoding.width > mostColumns || presentClasses(tally).length < 2) return { tally };
    const [products] = await productsBySql(rows, encoding, { flagsGaps: true });
    return { tally, products };
  }

  async #byQueries({ kind, question }: PassRequest): Promise<unknown> {
    const rows = new TrainingScan(this.#selection, this.#recipe, this.#reporter);
    switch (kind) {
      case "tally":
        return await this.#tally(rows);
      case "sums":
        return await this.#sums(rows, question as SumsQuestion);
      case "gram":
        return (await productsBySql(rows, new Encoding((question as ScatterQuestion).recipe)))[0];
      case "scatter": {
        const { recipe, classMeans } = question as ScatterQuestion;
        return (await productsBySql(rows, new Encoding(recipe), { classMeans })).map((products) => ({ products }));
      }
      case "likelihood":
        return await likelihoodBySql(rows, question as ModelQuestion);
      case "hessian":
        return await hessianBySql(rows, question as HessianQuestion);
      case "lineCounts": {
        const ofClasses = this.#recipe.classes.map((_, k) =>
          `CASE WHEN ${rows.classCode} = ${k} THEN ${rows.weight} ELSE 0 END`
        );
        return await sumsByLineSql(rows, (question as LineQuestion).grids, ofClasses);
      }
      case "sample":
        return await sampleBySql(rows, question as SampleQuestion, this.#classRows, this.#selection.table);
      default:
        throw new Error(`A ${kind} pass is asked only of samples.`);
    }
  }

  answer(request: PassRequest): Task<unknown> {
    return request.sample ? this.#local.answer(request) : waitFor(this.#byQueries(request));
  }

  close(): void {
    this.#local.close();
  }
}
