// Linear discriminant analysis takes each class to be a Gaussian with its own mean m_k, and all to have one covariance S.
// The parts that are quadratic in x are then the same for every class, and what is left is linear:
//
//   score(k) = x' S^-1 m_k - m_k' S^-1 m_k / 2 + ln(N_k / N),   and P(k | x) is the softmax of the scores.
//
// With K classes and d encoded columns, the means are K × d, S is d × d, and the weights are K × (d + 1), the bias last.
// fit.ts finds them, and ../discriminant/shrinkage.ts makes S fit to invert.
//
// Source: Hastie, Tibshirani and Friedman, The Elements of Statistical Learning (2nd edition, 2009), section 4.3.
import { ClasslabError } from "../../core/errors.ts";
import { runJob, silentReporter } from "../../core/job.ts";
import { is, type Rules, withHelp } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { formatNumber } from "../../core/text.ts";
import type { Data } from "../../data/dataset.ts";
import { Table } from "../../data/table.ts";
import { difference, rowOf } from "../../math/vectors.ts";
import { allScores } from "../../passes/panels/scoring.ts";
import type { Fit } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { linearScore } from "../../predict/linear.ts";
import { encodedNames, scalingOf, weightsInOwnUnits } from "../../recipe/encoded_columns.ts";
import { presentClasses } from "../../recipe/tally.ts";
import { unitNotes } from "../../recipe/units.ts";
import type { Block } from "../../view/blocks.ts";
import type { Classes } from "../contract/arguments.ts";
import { Classifier } from "../contract/classifier.ts";
import type { Fitted, ModelOptions, Start } from "../contract/kind.ts";
import { Weights } from "../contract/weights.ts";
import { type ClassLayout, classMeanTable, pooledScatter } from "../discriminant/covariance.ts";
import { fitLda, tooWideToKeep } from "./fit.ts";
import { LDA_KIND, type LdaParameters } from "./parameters.ts";
import { discriminants } from "./projection.ts";

/** Options of {@linkcode LDA}. */
export interface LDAOptions extends ModelOptions {
  /** From 0, the plain covariance, to 1, its diagonal. By default it is 0 unless the data calls for more. */
  shrinkage?: number;
}

const RULES: Rules = { shrinkage: withHelp(is.share, "N", "from 0, the plain covariance, to 1, its diagonal") };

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
export class LDA extends Classifier<LDAOptions, Fitted<LdaParameters>> {
  /** An untrained model. */
  constructor(options: LDAOptions = {}) {
    super(LDA_KIND, RULES, options);
  }

  /** @internal */
  protected estimate(reporter: Reporter, { earlier }: Start<Fitted<LdaParameters>>): Fit<Fitted<LdaParameters>> {
    return fitLda(this.options.shrinkage, reporter, earlier);
  }

  get #layout(): ClassLayout {
    const { classWeights, parameters: { classMeans } } = this.fitted;
    return { encoding: this.encoding, classWeights, classMeans };
  }

  /** Learns from more rows, as if trained on all of them at once. The labels and classes stay those of the first rows. */
  update(data: Data, classes?: Classes): this {
    return this.trainFurther(data, classes);
  }

  /** How far the covariance was shrunk, from 0 to 1. */
  get shrinkage(): number {
    return this.fitted.parameters.shrinkage;
  }

  /** Each class's prior, and its mean in each encoded column, in the data's own units. */
  means(): Table {
    return classMeanTable(this.#layout);
  }

  /** The pooled covariance of the encoded columns, divided by N, in the data's own units and before any shrinkage. */
  covariance(): Table {
    const { sums } = this.fitted.parameters;
    if (!sums) throw tooWideToKeep("covariance");
    const matrix = pooledScatter({ products: sums.products }, this.#layout, silentReporter()).matrix!;
    const names = encodedNames(this.encoding);
    const deviations = scalingOf(this.encoding).scales.map((scale) => scale > 0 ? 1 / scale : 0);
    const inOwnUnits = (i: number): Float64Array =>
      rowOf(matrix, i, names.length).map((cell, j) => cell * deviations[i] * deviations[j]);
    const columns = names.map((name, i) => [name, inOwnUnits(i)] as const);
    return new Table([["column", names], ...columns], { title: "Pooled covariance", notes: unitNotes(this.recipe) });
  }

  #logOdds(): Float64Array {
    const present = orderedClasses(this.recipe, this.fitted);
    if (present.length !== 2) {
      throw new ClasslabError(`w and b exist for two classes, and this model has ${present.length}.`);
    }
    const [negative, positive] = present.map((k) => rowOf(this.fitted.parameters.weights, k, this.encoding.width + 1));
    return weightsInOwnUnits(difference(positive, negative), this.encoding);
  }

  /** For two classes, the w of P(positive class) = sigmoid(w . x + b), in the data's own units. */
  get w(): Weights {
    return new Weights(encodedNames(this.encoding), this.#logOdds());
  }

  /** For two classes, the b of P(positive class) = sigmoid(w . x + b). */
  get b(): number {
    return this.#logOdds().at(-1)!;
  }

  /** Each discriminant's share of the variance between the classes. */
  get explained(): number[] {
    return discriminants(this.#layout, this.fitted.parameters.weights).map(({ share }) => share);
  }

  /** Each row's place along the discriminants LD1, LD2..., of which there is one fewer than there are classes. */
  project(data: Data): Table {
    const { encoding } = this;
    const columns = runJob("Projecting", (reporter) => {
      const batch = this.read(data, reporter);
      return discriminants(this.#layout, this.fitted.parameters.weights).map(({ weights }, i) =>
        [`LD${i + 1}`, allScores(linearScore(encoding, weights), encoding, batch, reporter)] as const
      );
    });
    return new Table(columns, { rows: 15 });
  }

  /** The shrinkage, the class means and, for two classes, w and b. */
  protected details(): Block[] {
    const reason = this.options.shrinkage ? "" : ", because it was singular or the rows are few for the columns";
    const text = this.shrinkage
      ? `The covariance was shrunk by ${formatNumber(100 * this.shrinkage, 3)}%${reason}.`
      : "The covariance was not shrunk.";
    const twoClasses = presentClasses(this.fitted).length === 2;
    return [
      { text },
      ...this.means().view(),
      ...twoClasses
        ? [...this.w.view(), { text: [`b = ${formatNumber(this.b)}.`, ...unitNotes(this.recipe)].join(" ") }]
        : [],
    ];
  }

  /** The same, and the covariance. */
  override debugView(): Block[] {
    return [...this.view(), ...this.fitted.parameters.sums ? this.covariance().view() : []];
  }
}
