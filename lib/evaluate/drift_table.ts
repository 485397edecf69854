// Each column's drift (lib/recipe/drift.ts), in order of what it does to the model's answers.
import type { Reporter } from "../core/reporter.ts";
import { binNames, numberTexts } from "../core/value_texts.ts";
import { newCodes } from "../data/columns.ts";
import { Table } from "../data/table.ts";
import { effectiveRows } from "../math/probability.ts";
import { addScaled, l1Distance, range, rowOf, sum, transposed } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { emptyBag } from "../recipe/bag.ts";
import type { Batch, Input } from "../recipe/batch.ts";
import { type ColumnDrift, describeDrift, FALSE_ALARMS, SHIFT } from "../recipe/drift.ts";
import { chanceOfDifference, histogramOf, stabilityIndex } from "../recipe/histogram.ts";
import { hasHistogram, scoresFrom } from "../recipe/profile.ts";
import { kindOf, type Recipe } from "../recipe/recipe.ts";
import { type Outcomes, probabilityBlocks } from "./outcomes.ts";

/** The columns with the most drift are ranked by its consequence, and any others follow. */
const MOST_RANKED = 50;

/** One column's shares in its bins, or those of the scores. */
export interface Distributions {
  /** The column's name. */
  readonly column: string;
  /** The population stability index. */
  readonly psi: number;
  /** Whether it has changed by much, and by more than chance. */
  readonly changed: boolean;
  /** The bins' names. */
  readonly bins: readonly string[];
  /** For numbers, each bin's greatest value. The last bin of values has none, and the bin of missing follows it. */
  readonly cuts?: readonly number[];
  /** The share of the training rows in each bin. */
  readonly training: readonly number[];
  /** That of the later rows. */
  readonly now: readonly number[];
}

/** A row for each example of each column, in which all other columns are missing, and so average. */
function exampleRows({ steps }: Recipe, drifts: readonly ColumnDrift[]): Batch {
  const examples = drifts.map(({ bins }) => bins.examples());
  const rows = sum(examples.map(({ length }) => length));
  const inputs = steps.map((step, j): Input => {
    if (step.form === "bag") return emptyBag(range(rows).map(() => 0));
    const cells = examples.flatMap((own, i) => drifts[i].place === j ? own : own.map(() => NaN));
    if (step.form === "numbers") return Float64Array.from(cells);
    return newCodes(step.labels.length, rows).map((_, row) =>
      Number.isNaN(cells[row]) ? step.labels.length : cells[row]
    );
  });
  return { rows, inputs };
}

/**
 * How far each column's drift moves the probabilities: the sum over its bins of the change in the bin's share, times how
 * far the probabilities in that bin are from their mean.
 */
function consequences(model: Classifier, drifts: readonly ColumnDrift[], reporter: Reporter): number[] {
  if (drifts.length === 0) return [];
  const batch = exampleRows(model.recipe, drifts);
  const byRow = transposed(model.predictions(batch, reporter).probabilities(), batch.rows);
  const K = model.classes.length;
  let row = 0;
  return drifts.map(({ bins, shares }) => {
    const ofBins = Array.from(shares, () => rowOf(byRow, row++, K));
    const mean = ofBins.reduce((total, own, bin) => addScaled(total, bins.shares[bin], own), new Float64Array(K));
    return sum(ofBins.map((own, bin) => Math.abs(shares[bin] - bins.shares[bin]) * l1Distance(own, mean) / 2));
  });
}

function hasChanged({ step, psi, isBeyondChance, isFar }: ColumnDrift): boolean {
  return (psi > SHIFT.some && isBeyondChance) || (isFar && !kindOf(step).isTime);
}

/** Those that have changed come first. */
function ranked(model: Classifier, drifts: readonly ColumnDrift[], reporter: Reporter): ColumnDrift[] {
  const changedFirst = (a: ColumnDrift, b: ColumnDrift): number => Number(hasChanged(b)) - Number(hasChanged(a));
  const byIndex = drifts.toSorted((a, b) => changedFirst(a, b) || b.psi - a.psi);
  const sizes = consequences(model, byIndex.slice(0, MOST_RANKED), reporter);
  const order = range(sizes.length).sort((i, j) => changedFirst(byIndex[i], byIndex[j]) || sizes[j] - sizes[i]);
  return [...order.map((i) => byIndex[i]), ...byIndex.slice(MOST_RANKED)];
}

/** A table with a row for each column of labels, numbers or dates. */
export class DriftTable extends Table {
  /** Both distributions of each column, in the table's order. */
  readonly distributions: readonly Distributions[];
  /** What happened to each column that has changed, as a clause. */
  readonly changes: readonly string[];

  /** @internal */
  constructor(model: Classifier, drifts: readonly ColumnDrift[], reporter: Reporter) {
    const all = ranked(model, drifts, reporter);
    // A model from an older file knows of a number only its usual range and its gaps.
    const isKnown = ({ step }: ColumnDrift): boolean => model.profile !== undefined || !hasHistogram(step);
    super([
      ["column", all.map(({ step }) => step.name)],
      ["psi", all.map(({ psi }) => psi)],
      [
        "change",
        all.map((drift) => hasChanged(drift) ? drift.psi > SHIFT.large || drift.isFar ? "large" : "some" : "none"),
      ],
    ], {
      notes: [
        "The population stability index (psi) is 0 for equal shares. Over 0.1 is some change and over 0.25 a large one, " +
        "unless the rows are so few that it may be chance.",
        ...all.every(isKnown)
          ? []
          : ["This model's file has no profile, so numbers are checked only for gaps and for far values."],
      ],
    });
    this.distributions = all.map((drift) => {
      const { step, bins, shares, psi, place } = drift;
      const cuts = model.profile?.numbers[place]?.cuts;
      return {
        column: step.name,
        psi,
        changed: hasChanged(drift),
        bins: bins.names(),
        cuts: cuts && [...cuts],
        training: [...bins.shares],
        now: [...shares],
      };
    });
    this.changes = all.filter(hasChanged).map((drift) => describeDrift(drift, model.recipe));
  }
}

/** The drift of the model's scores, if its profile has them. */
export function scoreDrift(model: Classifier, outcomes: Outcomes): Distributions | undefined {
  const { profile, positive } = model;
  if (!profile?.scores) return undefined;
  const { cuts, shares: training } = profile.scores;
  const { length, parts: { weights } } = outcomes.data;
  const k = positive === undefined ? undefined : model.classes.indexOf(positive);
  const scores = new Float64Array(length);
  for (const { first, rows, logs } of probabilityBlocks(outcomes)) scores.set(scoresFrom(logs, rows, k), first);
  const { shares } = histogramOf(scores, weights, cuts);
  const psi = stabilityIndex(training, shares);
  const chance = chanceOfDifference({ shares: training, rows: profile.rows }, {
    shares,
    rows: effectiveRows(length, weights),
  });
  return {
    column: positive === undefined ? "P(the likeliest class)" : `P(${positive})`,
    psi,
    changed: psi > SHIFT.some && chance < FALSE_ALARMS,
    bins: binNames(cuts, numberTexts([...cuts])),
    cuts: [...cuts],
    training: [...training],
    now: [...shares],
  };
}
