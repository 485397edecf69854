// A points card, or scorecard: a model of two classes that someone can add up on paper.
//
//   total           = the sum over a few features of the points of the range, or the group of labels, that the row is in
//   P(positive | x) = sigmoid(intercept + slope × total)
//
// It is an additive model whose curves are steps, and whose weights are small whole numbers times one slope. `points` has
// one for each range, each label and each feature's missing value.
//
// fit.ts has the steps of training, and is the file to read next.
//
// Source: Siddiqi, Credit Risk Scorecards (2006).
import { ArgumentError } from "../../core/errors.ts";
import { runJob, silentReporter } from "../../core/job.ts";
import type { Reporter } from "../../core/reporter.ts";
import type { Task } from "../../core/task.ts";
import { listOf } from "../../core/text.ts";
import { numberAt } from "../../data/columns.ts";
import type { Data } from "../../data/dataset.ts";
import type { Row } from "../../data/records.ts";
import type { Rows } from "../../data/rows.ts";
import { range, sum } from "../../math/vectors.ts";
import type { Fit } from "../../passes/requests.ts";
import { columnAt } from "../../recipe/batch.ts";
import { type Recipe, withSteps } from "../../recipe/recipe.ts";
import { positionOf } from "../../recipe/steps/grid.ts";
import type { Block } from "../../view/blocks.ts";
import { Classifier } from "../contract/classifier.ts";
import { Explanation } from "../contract/explanation.ts";
import type { Fitted, ModelOptions } from "../contract/kind.ts";
import { restrictedRecipe, RESTRICTION_RULES, type Restrictions } from "../selection/restrictions.ts";
import { Card } from "./card.ts";
import { fitPoints } from "./fit.ts";
import { POINTS_KIND, type PointsParameters } from "./parameters.ts";

/** Options of {@linkcode PointsModel}. `maxFeatures` is 8 by default, and at most 20. */
export interface PointsModelOptions extends ModelOptions, Restrictions {}

const FEATURES = { usual: 8, most: 20 };

/**
 * A few features, each cut into a few ranges that get from 0 to 9 points, and a table from the total to the probability.
 *
 * @example
 * ```ts
 * import { PointsModel, readCsv } from "classlab";
 *
 * const churn = await readCsv("input/churn.csv", { drop: ["customer"] });
 * const model = new PointsModel({ maxFeatures: 4, monotone: { months: "down" } }).train(churn);
 * console.log(model.card(), model.points(churn.head(3)));
 * ```
 */
export class PointsModel extends Classifier<PointsModelOptions, Fitted<PointsParameters>> {
  /** An untrained model. */
  constructor(options: PointsModelOptions = {}) {
    super(POINTS_KIND, RESTRICTION_RULES, options);
    const { maxFeatures = FEATURES.usual, numeric } = this.options;
    if (maxFeatures > FEATURES.most) {
      throw new ArgumentError(`maxFeatures: a card has room for ${FEATURES.most} features.`);
    }
    if (numeric === "counts") {
      throw new ArgumentError("A points card has ranges and labels, so it cannot take word counts.");
    }
  }

  /** @internal */
  protected estimate(reporter: Reporter): Fit<Fitted<PointsParameters>> {
    return fitPoints(this.options.monotone, reporter);
  }

  /** @internal */
  protected override *fitting(rows: Rows, whole: Recipe, reporter: Reporter): Task<Fitted<PointsParameters>> {
    const { maxFeatures = FEATURES.usual } = this.options;
    const texts = whole.steps.filter(({ form }) => form === "bag").map(({ name }) => name);
    if (texts.length > 0) {
      reporter.warn("column left out", `A points card has no place for text, so it leaves out ${listOf(texts)}.`);
    }
    const recipe = withSteps(whole, whole.steps.filter(({ form }) => form !== "bag"));
    const chosen = yield* restrictedRecipe(
      rows,
      recipe,
      { ...this.options, maxFeatures },
      { hasCurves: true },
      reporter,
    );
    return yield* super.fitting(rows, chosen, reporter);
  }

  /** The points of every range and label, and the probability at each total. */
  card(): Card {
    return new Card(this.fitted, this.predictor, this.options.derive);
  }

  /** For each feature, its points in each row. */
  #pointsByFeature(data: Data | Row, reporter: Reporter): { rows: number; features: number[][] } {
    const batch = this.read(data, reporter);
    const { recipe: { steps, grids = [] }, parameters: { points } } = this.fitted;
    const features = grids.map(({ axes: [axis] }, f) =>
      range(batch.rows).map((row) =>
        points[this.encoding.spans[f].first + positionOf(axis, steps[f], numberAt(columnAt(batch, f), row))]
      )
    );
    return { rows: batch.rows, features };
  }

  /** Each row's total of points. */
  points(data: Data | Row): number[] {
    const { rows, features } = runJob("Adding points", (reporter) => this.#pointsByFeature(data, reporter));
    return range(rows).map((row) => sum(features.map((own) => own[row])));
  }

  /** Each feature's points, and its share of each class's score, for one row. */
  override explain(row: Row | Data): Explanation {
    const explanation = super.explain(row);
    const { features } = this.#pointsByFeature(row, silentReporter());
    const reasons = explanation.reasons.map((reason, i) => i > 0 ? { ...reason, points: features[i - 1][0] } : reason);
    return new Explanation({ ...explanation, reasons });
  }

  /** The card. */
  protected details(): Block[] {
    return this.card().view();
  }
}
