// The opening of a review: whether the model still holds, and what changed.
import type { Warning } from "../core/reporter.ts";
import { counted, percent, quote, sentences } from "../core/text.ts";
import type { Table } from "../data/table.ts";
import type { Distributions, DriftTable } from "../evaluate/drift_table.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import type { Segments } from "../evaluate/segments.ts";
import { greatest, sum } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { FALSE_ALARMS } from "../recipe/drift.ts";
import { asShares, chanceOfDifference } from "../recipe/histogram.ts";
import type { Standing } from "../report/standing.ts";
import { againstGuessing } from "../report/summary.ts";
import type { Decline } from "./figures.ts";

/** What a review has found. */
export interface Findings {
  readonly model: Classifier;
  /** The name of the rows, and their number. */
  readonly name: string;
  readonly rows: number;
  /** If they are a sample, the number of all. */
  readonly sampledFrom?: number;
  readonly drift: DriftTable;
  readonly scores?: Distributions;
  readonly segments?: Segments;
  /** With the class. */
  readonly judged?: {
    readonly result: Evaluation;
    readonly standing: Standing;
    /** Undefined if the model keeps no record of a test. */
    readonly declines?: readonly Decline[];
    readonly figures: Table;
    readonly slices: Table;
    readonly importance?: Table;
  };
  readonly warnings: readonly Warning[];
}

const MOST_CHANGES_TOLD = 4;
/** Fewer rows than this cannot show that a column has changed. */
const LEAST_ROWS = 10;

/** Whether the model still holds, and that in a sentence. */
export function verdictOf({ drift, judged, rows }: Findings): [holds: boolean, text: string] {
  const hasChanged = drift.changes.length > 0;
  if (judged?.declines?.some(({ isBeyondChance }) => isBeyondChance)) {
    return [false, "The model no longer holds: it does worse than when it was tested."];
  }
  if (judged?.standing.answersWorse) {
    return [false, "The model does not hold: on these rows it does worse than guessing."];
  }
  if (rows < LEAST_ROWS) return [true, "These rows are too few to tell whether the model still holds."];
  if (judged?.declines?.length === 0) {
    const text = "The model still holds: it does about as well as when it was tested";
    return [true, `${text}${hasChanged ? ", though the data has changed" : ""}.`];
  }
  if (hasChanged) return [false, "The data has changed, so the model may no longer hold."];
  return [true, "As far as these rows show, the model still holds."];
}

function subject({ model, name, rows, sampledFrom, judged }: Findings): string {
  const sample = sampledFrom === undefined ? "" : `a sample of ${counted(rows, "row")} from the `;
  return sentences(
    `It predicts ${quote(model.target)}, and was reviewed on ${sample}${
      counted(sampledFrom ?? rows, "row")
    } of ${name}.`,
    !judged && "They have no classes, so it cannot be seen how often it is right.",
  );
}

function changes({ drift: { changes, length }, scores, rows }: Findings): string {
  const untold = changes.length - MOST_CHANGES_TOLD;
  return sentences(
    changes.length > 0
      ? `${counted(changes.length, "column has", "columns have")} changed: ${
        changes.slice(0, MOST_CHANGES_TOLD).join("; ")
      }${untold > 0 ? `; and ${untold} more` : ""}.`
      : length > 0 && rows >= LEAST_ROWS && "No column has changed by much, beyond what chance would do.",
    scores?.changed &&
      (changes.length > 0
        ? "The model's probabilities have shifted too."
        : "The model's probabilities are spread unlike those of its training rows, as they are if it is surer of rows that it has seen."),
  );
}

/** The class whose share has changed most, if that is by a fifth or more and beyond chance. */
function classShift(
  { fitted: { classWeights, rows } }: Classifier,
  { classes, confusion, record }: Evaluation,
): string | false {
  const now = asShares(Float64Array.from(confusion, sum));
  const before = asShares(now.map((_, k) => classWeights[k] ?? 0));
  const changes = now.map((share, k) => (share - before[k]) ** 2 / (share + before[k]) || 0);
  const [k] = greatest(changes, 1);
  const isSure = chanceOfDifference({ shares: before, rows }, { shares: now, rows: record.rows }) < FALSE_ALARMS;
  return isSure && Math.abs(now[k] - before[k]) >= before[k] / 5 &&
    `The class ${quote(classes[k])} has ${percent(now[k])} of the rows, against ${percent(before[k])} in training.`;
}

function performance({ model, judged }: Findings): string {
  if (!judged) return "";
  const { result, standing, declines } = judged;
  const sure = declines?.filter(({ isBeyondChance }) => isBeyondChance) ?? [];
  const told = (sure.length > 0 ? sure : declines ?? []).map(({ text }) => text).join("; ");
  return sentences(
    classShift(model, result),
    againstGuessing({ model, result }, standing),
    told && `Since it was tested, ${told}${sure.length > 0 ? "" : ", which may be chance"}.`,
    !declines && "The model keeps no record of a test to compare with.",
  );
}

function weakSpots({ judged, segments }: Findings): string {
  const slices = [...judged?.slices ?? []].map(({ slice, wrong, expected }) =>
    `Where ${slice}, it is wrong on ${percent(wrong as number)} of the rows, against ${
      percent(expected as number)
    } for equally sure answers.`
  );
  return sentences(...slices, segments?.gaps[0]);
}

export function reviewSummary(findings: Findings): string[] {
  const hasLeak = findings.warnings.some(({ code }) => code === "leak");
  return [
    sentences(
      verdictOf(findings)[1],
      findings.judged?.slices.length ? "On some rows it does much worse than on others." : "",
      hasLeak && "One column may give the answer away: see the warnings.",
    ),
    subject(findings),
    changes(findings),
    performance(findings),
    weakSpots(findings),
  ].filter(Boolean);
}
