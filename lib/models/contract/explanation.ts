import { percent } from "../../core/text.ts";
import type { DataFrame } from "../../data/polars.ts";
import { omissions, Table } from "../../data/table.ts";
import { extent, greatest, sum } from "../../math/vectors.ts";
import type { Account, Reason } from "../../predict/account.ts";
import type { Block } from "../../view/blocks.ts";
import { Displayable } from "../../view/displayable.ts";

const SHOWN = { shares: 25, classes: 12 };

/**
 * Why a model gave one row its class: each feature's share of each class's score. The shares add up to the scores.
 *
 * @example
 * ```ts
 * import { NaiveBayes, readArff } from "classlab";
 *
 * const tennis = await readArff("input/tennis_train.arff");
 * const why = new NaiveBayes().train(tennis).explain(tennis.row(0));
 * console.log(why.prediction, why.scores, why.table.column("No"));
 * ```
 */
export class Explanation extends Displayable implements Account {
  /** The classes, in the order of every array here. */
  readonly classes: readonly string[];
  /** The predicted class. */
  readonly prediction: string;
  /** The prior, or the score of the average training row; then each feature or word. */
  readonly reasons: readonly Reason[];
  /** Each class's score. */
  readonly scores: readonly number[];
  /** Each class's probability. */
  readonly probabilities: readonly number[];

  /** @internal */
  constructor(account: Account) {
    super();
    this.classes = account.classes;
    this.prediction = account.prediction;
    this.reasons = account.reasons;
    this.scores = account.scores;
    this.probabilities = account.probabilities;
  }

  /** For a points card, the one cell of a column of points. For any other model, none. */
  #ifCard<T>(cell: T): T[] {
    return this.reasons.at(-1)!.points === undefined ? [] : [cell];
  }

  /** The shares: a row for each reason and a column for each class. */
  get table(): Table {
    const rows = this.reasons.map((
      { feature, value, points, amounts },
    ) => [feature, value, ...this.#ifCard(points ?? null), ...amounts]);
    return Table.fromRows(["feature", "value", ...this.#ifCard("points"), ...this.classes], rows);
  }

  /** The shares as a polars DataFrame. */
  get df(): DataFrame {
    return this.table.df;
  }

  /** The shares that tell the likeliest classes apart most, with the scores and probabilities under them. */
  view(): Block[] {
    const inOrder = (indices: number[]): number[] => indices.sort((a, b) => a - b);
    const classes = inOrder(greatest(this.probabilities, SHOWN.classes));
    const ofShownClasses = (values: ArrayLike<number>): number[] => classes.map((k) => values[k]);
    const spreads = this.reasons.map(({ amounts }, i) => {
      const [low, high] = extent(ofShownClasses(amounts));
      return i === 0 || amounts.includes(-Infinity) ? Number.MAX_VALUE : high - low;
    });
    const shown = inOrder(greatest(spreads, SHOWN.shares)).map((i) => this.reasons[i]);
    const rows = [
      ...shown.map((
        { feature, value, points, amounts },
      ) => [feature, value, ...this.#ifCard(points ?? ""), ...ofShownClasses(amounts)]),
      ["score", "", ...this.#ifCard(sum(this.reasons.map(({ points = 0 }) => points))), ...ofShownClasses(this.scores)],
      ["probability", "", ...this.#ifCard(""), ...ofShownClasses(this.probabilities)],
    ];
    const confidence = percent(this.probabilities[this.classes.indexOf(this.prediction)]);
    return [
      { heading: `Predicted: ${this.prediction} (${confidence})` },
      {
        grid: {
          header: ["feature", "value", ...this.#ifCard("points"), ...classes.map((k) => this.classes[k])],
          rows,
          exactFrom: 1,
          exactTo: 2,
        },
      },
      ...omissions(this.reasons.length - shown.length, this.classes.length - classes.length),
    ];
  }
}
