import type { Data } from "../../data/dataset.ts";
import { Table } from "../../data/table.ts";
import { addScaled, rowOf } from "../../math/vectors.ts";
import { ClasslabError } from "../../support/errors.ts";
import { is } from "../../support/options.ts";
import { formatNumber } from "../../support/text.ts";
import type { Block } from "../../view/blocks.ts";
import { Classifier, type Fit, type ModelKind, type ModelOptions, type Trained } from "../contract/classifier.ts";
import type { Scoring } from "../contract/predictions.ts";
import type { Statistics } from "../contract/statistics.ts";
import type { Classes } from "../contract/training.ts";
import { Encoding } from "../encoded/encoding.ts";
import { classMeanTable, Weights } from "../encoded/tables.ts";
import { Products } from "../encoded/products.ts";
import { ScatterSum } from "../encoded/scatter_sum.ts";
import { additiveScoring } from "../scoring/scorer.ts";
import { fitLda, type LdaParameters, tooWideToKeep } from "./fit.ts";
import { discriminants } from "./projection.ts";
import { tableFor } from "../../data/matching.ts";

/** Options of {@linkcode LDA}. */
export interface LDAOptions extends ModelOptions {
  /** From 0, the plain covariance, to 1, its diagonal. By default it is 0 unless the data calls for more. */
  shrinkage?: number;
}

const KIND: ModelKind = { command: "lda", title: "LDA", rules: { shrinkage: is.share } };

/**
 * Linear discriminant analysis: one Gaussian for each class, all with the same covariance.
 *
 * @example
 * ```ts
 * import { LDA, readArff } from "classlab";
 *
 * const iris = await readArff("input/iris_train.arff");
 * const lda = new LDA().train(iris);
 * console.log(lda.means(), lda.covariance(), lda.project(iris).head(3));
 * ```
 */
export class LDA extends Classifier<LDAOptions, LdaParameters> {
  /** An untrained model. */
  constructor(options: LDAOptions = {}) {
    super(KIND, options);
  }

  /** @internal */
  protected estimate(statistics: Statistics, earlier?: LdaParameters): Fit<LdaParameters> {
    return fitLda(statistics, this.options.shrinkage, earlier);
  }

  /** @internal */
  protected scoring({ statistics, parameters }: Trained<LdaParameters>): Scoring {
    return additiveScoring(statistics.schema, new Encoding(statistics).toTerms(parameters.weights), "bias");
  }

  /** Learns from more rows, as if trained on all of them at once. The labels and classes stay those of the first rows. */
  update(data: Data, classes?: Classes): this {
    return this.trainFurther(data, classes);
  }

  /** How far the covariance was shrunk, from 0 to 1. */
  get shrinkage(): number {
    return this.trained.parameters.shrinkage[0];
  }

  /** Each class's prior, and its mean in each encoded column, in the data's own units. */
  means(): Table {
    return classMeanTable(this.trained.statistics);
  }

  /** The pooled covariance of the encoded columns, divided by N, in the data's own units and before any shrinkage. */
  covariance(): Table {
    const { statistics, parameters: { productKeys, products } } = this.trained, encoding = new Encoding(statistics);
    if (productKeys.length === 0) throw tooWideToKeep("covariance");
    const { matrix } = new ScatterSum(
      encoding,
      statistics.totals,
      encoding.classMeans(),
      new Products(productKeys, products),
    ).scatter();
    const { names } = encoding, units = encoding.perColumn("scale").map((scale) => scale && 1 / scale);
    const columns = names.map((name, i) =>
      [name, rowOf(matrix!, i, names.length).map((x, j) => x * units[i] * units[j])] as const
    );
    return new Table([["column", names], ...columns], { title: "Pooled covariance" });
  }

  #logOdds(): Float64Array {
    const { statistics, parameters: { weights } } = this.trained,
      { present } = statistics,
      encoding = new Encoding(statistics);
    if (present.length !== 2) {
      throw new ClasslabError(`w and b exist for two classes, and this model has ${present.length}.`);
    }
    const [negative, positive] = present.map((k) => rowOf(weights, k, encoding.width + 1));
    return encoding.inOwnUnits(addScaled(positive.slice(), -1, negative));
  }

  /** For two classes, the w of P(second class) = sigmoid(w . x + b), in the data's own units. */
  get w(): Weights {
    return new Weights(new Encoding(this.trained.statistics).names, this.#logOdds());
  }

  /** For two classes, the b of P(second class) = sigmoid(w . x + b). */
  get b(): number {
    return this.#logOdds().at(-1)!;
  }

  /** Each discriminant's share of the variance between the classes. */
  get explained(): number[] {
    const { statistics, parameters } = this.trained;
    return discriminants(statistics, new Encoding(statistics), parameters.weights).map(({ share }) => share);
  }

  /** Each row's place along the discriminants LD1, LD2..., of which there is one fewer than there are classes. */
  project(data: Data): Table {
    const { statistics, parameters } = this.trained, encoding = new Encoding(statistics), matcher = this.matcher();
    const axes = discriminants(statistics, encoding, parameters.weights),
      batch = matcher.batch(tableFor(this.schema, data));
    matcher.reportUnseen();
    const columns = axes.map(({ weights }, i) => {
      const places = new Float64Array(batch.rows),
        scoring = additiveScoring(this.schema, encoding.toTerms(weights), "");
      scoring.score(batch, ({ first, rows, scores }) => places.set(scores.subarray(0, rows), first));
      return [`LD${i + 1}`, places] as const;
    });
    return new Table(columns, { rows: 15 });
  }

  /** The shrinkage, the class means and, for two classes, w and b. */
  protected details(): Block[] {
    const reason = this.options.shrinkage ? "" : ", because it was singular or the rows are few for the columns";
    const text = this.shrinkage
      ? `The covariance was shrunk by ${formatNumber(100 * this.shrinkage, 3)}%${reason}.`
      : "The covariance was not shrunk.";
    const twoClasses = this.trained.statistics.present.length === 2;
    return [
      { text },
      ...this.means().view(),
      ...twoClasses ? [...this.w.view(), { text: `b = ${formatNumber(this.b)}` }] : [],
    ];
  }

  /** The same, and the covariance. */
  override debugView(): Block[] {
    return [...this.view(), ...this.trained.parameters.productKeys.length ? this.covariance().view() : []];
  }
}
