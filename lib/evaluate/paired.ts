// Whether one model is really ahead of another. Both were tested on the same rows, so what counts is how their
// difference varies with the rows, which is far less than either figure does.
//
// The rows are dealt into parts, and each figure is worked out again without each part in turn: the jackknife. For a
// mean over the rows, with a row to a part, this is the paired t-test.
import { Dataset } from "../data/dataset.ts";
import { student95 } from "../math/probability.ts";
import { scrambled } from "../math/random.ts";
import { indicesWhere, range, sum } from "../math/vectors.ts";
import type { DecisionOptions } from "../models/decision/options.ts";
import { areasUnderRoc, meanArea } from "./auc.ts";
import { type DecisionSetting, decisionSetting } from "./decision_setting.ts";
import type { Evaluation } from "./evaluation.ts";
import { meanOfDefined, ratio } from "./metrics.ts";
import { logProbabilityOf, type Outcomes } from "./outcomes.ts";
import { LEAST_LOG_PROBABILITY } from "./totals.ts";

/** A figure to rank models by. */
export type Criterion = "logLoss" | "cost" | "accuracy" | "balancedAccuracy" | "auc" | "f1";

export const CRITERIA: Readonly<Record<Criterion, { name: string; isLoss?: boolean }>> = {
  logLoss: { name: "log-loss", isLoss: true },
  cost: { name: "cost per row", isLoss: true },
  accuracy: { name: "accuracy" },
  balancedAccuracy: { name: "balanced accuracy" },
  auc: { name: "AUC" },
  f1: { name: "F1" },
};

const PARTS = 1000;
/** An AUC is no sum over rows, so each part costs a pass over them. */
const AUC_PARTS = 20;

/** A figure that is a mean of ratios of sums: each row adds to the two sides of one or two of the ratios. */
type RowAdder = (row: number, add: (ratio: number, above: number, below: number) => void) => void;

function rowAdder(
  criterion: Exclude<Criterion, "auc">,
  outcomes: Outcomes,
  { positive, costs }: DecisionSetting,
): RowAdder {
  const { actual, predicted, classes } = outcomes;
  const isRight = (row: number): number => actual[row] === predicted[row] ? 1 : 0;
  if (criterion === "accuracy") return (row, add) => add(0, isRight(row), 1);
  if (criterion === "balancedAccuracy") return (row, add) => add(actual[row], isRight(row), 1);
  if (criterion === "cost") return (row, add) => add(0, costs![actual[row] * classes.length + predicted[row]], 1);
  if (criterion === "f1") {
    // F1 = 2 hits / (actual + predicted)
    return (row, add) => {
      for (const k of [actual[row], predicted[row]]) if (k === (positive ?? k)) add(k, isRight(row), 1);
    };
  }
  const logs = logProbabilityOf(outcomes, actual);
  return (row, add) => add(0, -Math.max(logs[row], LEAST_LOG_PROBABILITY), 1);
}

/** One model's figure without each part of the rows. The rows of one group are in one part. */
export class Jackknife {
  readonly #criterion: Criterion;
  readonly #decision: DecisionOptions;
  /** For each ratio, its two sides in each part. */
  readonly #ratios: { above: Float64Array; below: Float64Array }[] = [];
  readonly #hasRows = new Uint8Array(PARTS);
  #areas: number[] | undefined;
  #first = 0;

  constructor(criterion: Criterion, decision: DecisionOptions) {
    this.#criterion = criterion;
    this.#decision = decision;
  }

  #partOf({ groups }: Outcomes, row: number, parts: number): number {
    const unit = groups?.[row] ?? this.#first + row;
    return unit < parts ? unit : Math.floor(parts * scrambled(unit));
  }

  #areasWithout(outcomes: Outcomes): number[] {
    const { parts } = outcomes.data;
    return range(AUC_PARTS).map((part) => {
      const weights = new Float64Array(parts.rows).map((_, row) =>
        this.#partOf(outcomes, row, AUC_PARTS) === part ? 0 : parts.weights?.[row] ?? 1
      );
      return meanArea(areasUnderRoc({ ...outcomes, data: new Dataset({ ...parts, weights }) })) ?? NaN;
    });
  }

  /** Adds a chunk of rows. An AUC needs them all in one. */
  add(outcomes: Outcomes): this {
    if (this.#criterion === "auc") {
      this.#areas = this.#areasWithout(outcomes);
      return this;
    }
    const { actual, classes, known, data: { parts: { weights } } } = outcomes;
    const addRow = rowAdder(this.#criterion, outcomes, decisionSetting(this.#decision, classes, known));
    let part = 0;
    let weight = 0;
    const add = (ratio: number, above: number, below: number): void => {
      const sides = this.#ratios[ratio] ??= { above: new Float64Array(PARTS), below: new Float64Array(PARTS) };
      sides.above[part] += weight * above;
      sides.below[part] += weight * below;
    };
    for (let row = 0; row < actual.length; row++) {
      weight = weights ? weights[row] : 1;
      if (actual[row] === classes.length || weight === 0) continue;
      part = this.#partOf(outcomes, row, PARTS);
      this.#hasRows[part] = 1;
      addRow(row, add);
    }
    this.#first += actual.length;
    return this;
  }

  /** NaN where the figure is undefined. */
  figures(): number[] {
    if (this.#areas) return this.#areas;
    const ratios = this.#ratios.filter(Boolean).map(({ above, below }) => {
      const totals = { above: sum(above), below: sum(below) };
      return (part: number) => ratio(totals.above - above[part], totals.below - below[part]);
    });
    const parts = indicesWhere(PARTS, (part) => this.#hasRows[part]);
    return parts.map((part) => meanOfDefined(ratios.map((without) => without(part))) ?? NaN);
  }
}

/** Half the width of the 95% interval of the difference between two models' figures. */
export function marginBetween(one: readonly number[], other: readonly number[]): number {
  const differences = one.map((figure, part) => figure - other[part]).filter(Number.isFinite);
  const count = differences.length;
  if (count < 2) return Infinity;
  const mean = sum(differences) / count;
  const variance = (count - 1) / count * sum(differences.map((difference) => (difference - mean) ** 2));
  return student95(count - 1) * Math.sqrt(variance);
}

/** A model's evaluation, with its figure without each part of the rows. */
export interface Candidate {
  readonly result: Evaluation;
  readonly figures: readonly number[];
  readonly isCalibrated?: boolean;
  readonly isCard?: boolean;
}

/** The figure, with its sign such that more is better. */
export function meritOf(result: Evaluation, criterion: Criterion): number {
  const figure = result[criterion];
  return figure === undefined ? -Infinity : CRITERIA[criterion].isLoss ? -figure : figure;
}

/** Differences this small are rounding. */
const NO_DIFFERENCE = 1e-9;

/** Whether one is ahead of the other by more than the choice of rows would explain. */
export function isAhead(one: Candidate, other: Candidate, criterion: Criterion): boolean {
  const lead = meritOf(one.result, criterion) - meritOf(other.result, criterion);
  return lead > marginBetween(one.figures, other.figures) + NO_DIFFERENCE;
}
