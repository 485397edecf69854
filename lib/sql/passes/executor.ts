// Answering a fit's passes with queries. Those over a sample are answered here, from the sample's rows.
import { ArgumentError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { type Task, waitFor } from "../../core/task.ts";
import { scaled, sum } from "../../math/vectors.ts";
import type { Executor } from "../../passes/driver.ts";
import { HESSIAN } from "../../passes/hessian.ts";
import { LIKELIHOOD } from "../../passes/likelihood.ts";
import { type GridQuestion, NODE_COUNTS } from "../../passes/grid_sums.ts";
import { LocalExecutor } from "../../passes/local.ts";
import { GRAM } from "../../passes/products.ts";
import { asksFor, type PassRequest } from "../../passes/requests.ts";
import { SAMPLE } from "../../passes/sample.ts";
import { SCATTER, type ScatterQuestion, type ScatterSums } from "../../passes/scatter.ts";
import { SUMS, type Sums, type SumsQuestion } from "../../passes/sums.ts";
import { TALLY } from "../../passes/tally.ts";
import { warnOfRowsLeftOut } from "../../passes/training_rows.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe, type Recipe, type Tally } from "../../recipe/recipe.ts";
import { presentClasses } from "../../recipe/tally.ts";
import type { Selection } from "../table/selection.ts";
import { hessianBySql, likelihoodBySql } from "./likelihood.ts";
import { sumsByNodeSql } from "./grid_sums.ts";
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

  async #scatter(rows: TrainingScan, { recipe, classMeans }: ScatterQuestion): Promise<ScatterSums[]> {
    const all = await productsBySql(rows, new Encoding(recipe), { classMeans });
    return all.map((products) => ({ products }));
  }

  #nodeCounts(rows: TrainingScan, { grids }: GridQuestion): Promise<Float64Array[]> {
    const weightIn = (k: number): string => `CASE WHEN ${rows.classCode} = ${k} THEN ${rows.weight} ELSE 0 END`;
    return sumsByNodeSql(rows, grids, this.#recipe.classes.map((_, k) => weightIn(k)));
  }

  async #byQueries(request: PassRequest): Promise<unknown> {
    const rows = new TrainingScan(this.#selection, this.#recipe, this.#reporter);
    const { table } = this.#selection;
    if (asksFor(request, SUMS)) return await this.#sums(rows, request.question);
    if (asksFor(request, SCATTER)) return await this.#scatter(rows, request.question);
    if (asksFor(request, GRAM)) return (await productsBySql(rows, new Encoding(request.question.recipe)))[0];
    if (asksFor(request, LIKELIHOOD)) return await likelihoodBySql(rows, request.question);
    if (asksFor(request, HESSIAN)) return await hessianBySql(rows, request.question);
    if (asksFor(request, NODE_COUNTS)) return await this.#nodeCounts(rows, request.question);
    if (asksFor(request, SAMPLE)) return await sampleBySql(rows, request.question, this.#classRows, table);
    if (asksFor(request, TALLY)) return await this.#tally(rows);
    throw new Error(`A ${request.pass.name} pass is asked only of samples.`);
  }

  answer(request: PassRequest): Task<unknown> {
    return request.sample ? this.#local.answer(request) : waitFor(this.#byQueries(request));
  }

  close(): void {
    this.#local.close();
  }
}
