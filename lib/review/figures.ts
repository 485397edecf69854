// A model's figures on later rows, beside those of its test.
import { counted, formatNumber, percent } from "../core/text.ts";
import { Table } from "../data/table.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { CRITERIA, Jackknife, marginBetween } from "../evaluate/paired.ts";
import { Z_95 } from "../math/probability.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import type { TestRecord } from "../recipe/profile.ts";

/** A loss must rise by this share, and by this many standard errors, which chance does about once in 400 times. */
const LEAST_RISE = { share: 0.1, errors: 2.8 };

const FIGURES = [
  ["accuracy", "accuracy"],
  ["balancedAccuracy", "balanced accuracy"],
  ["logLoss", "log-loss"],
  ["auc", "AUC"],
  ["cost", "cost per row"],
  ["recall", "recall"],
  ["precision", "precision"],
] as const;

export function figureTable(now: TestRecord, before: TestRecord | undefined, guessing: TestRecord): Table {
  const rows = FIGURES.filter(([key]) => (now[key] ?? before?.[key]) !== undefined)
    .map(([key, name]) => [name, before?.[key] ?? null, now[key] ?? null, guessing[key] ?? null]);
  const notes = before ? [`When tested: ${before.method}, ${counted(Math.round(before.rows), "row")}.`] : [];
  return Table.fromRows(["figure", "when tested", "now", "guessing"], rows, { notes });
}

/** A figure that has become much worse. */
export interface Decline {
  /** As a clause. */
  readonly text: string;
  readonly isBeyondChance: boolean;
}

/** Both figures have sampling errors. That of the earlier one is taken from these rows too, scaled to its own number. */
export function declines(model: Classifier, result: Evaluation, before: TestRecord): Decline[] {
  const now = result.record;
  return (["cost", "accuracy", "logLoss"] as const).flatMap((key) => {
    if (before[key] === undefined || now[key] === undefined) return [];
    const [earlier, later] = [before[key], now[key]].map((figure) => key === "accuracy" ? 1 - figure : figure);
    if (later <= (1 + LEAST_RISE.share) * earlier) return [];
    const figures = new Jackknife(key, model.options).add(result.outcomes).figures();
    const error = marginBetween(figures, figures.map(() => 0)) / Z_95 * Math.sqrt(1 + now.rows / before.rows);
    const [from, to] = [before[key], now[key]].map((figure) =>
      key === "accuracy" ? percent(figure) : formatNumber(figure)
    );
    const text = `its ${CRITERIA[key].name} went from ${from} to ${to}`;
    return { text, isBeyondChance: later - earlier > LEAST_RISE.errors * error };
  });
}
