// How a model does in each group of some columns, and which groups differ from the others by more than chance.
import type { Cell } from "../core/cell.ts";
import { counted, percent, quote, sentences } from "../core/text.ts";
import { Table } from "../data/table.ts";
import { twoSidedTail, wilsonInterval } from "../math/probability.ts";
import { sum } from "../math/vectors.ts";
import { chanceOfDifference } from "../recipe/histogram.ts";
import type { Block } from "../view/blocks.ts";
import { type Answers, worthOfWeight } from "./answers.ts";
import type { Grouping } from "./groupings.ts";
import { ratio } from "./metrics.ts";

/** `part` of `whole` rows, by their weights. */
interface Rate {
  readonly part: number;
  readonly whole: number;
}

/** The sums over one group's rows. An event is being of the positive class or, without one, being classed rightly. */
const SUMS = ["rows", "flagged", "labelled", "right", "events", "caught", "alarms", "expected", "variance"] as const;
type Sums = Record<typeof SUMS[number], number>;

interface Measure {
  readonly name: string;
  /** As a sentence has it, after the subject. */
  readonly phrase: string;
  rateOf(sums: Sums): Rate;
}

const FLAGGED: Measure = {
  name: "flagged",
  phrase: "the share flagged",
  rateOf: (sums) => ({ part: sums.flagged, whole: sums.rows }),
};
const RECALL: Measure = {
  name: "recall",
  phrase: "recall",
  rateOf: (sums) => ({ part: sums.caught, whole: sums.events }),
};
const FALSE_ALARMS: Measure = {
  name: "false alarms",
  phrase: "the rate of false alarms",
  rateOf: (sums) => ({ part: sums.alarms, whole: sums.labelled - sums.events }),
};
const ACCURACY: Measure = {
  name: "accuracy",
  phrase: "accuracy",
  rateOf: (sums) => ({ part: sums.right, whole: sums.labelled }),
};
const OBSERVED: Measure = {
  name: "observed",
  phrase: "",
  rateOf: (sums) => ({ part: sums.events, whole: sums.labelled }),
};

/** How often groups that are all alike may seem to have any gap. */
const FALSE_GAPS = 0.01;
/** A smaller gap is not worth a word, however sure it is. */
const LEAST_GAP = 0.02;
const MOST_GAPS_TOLD = 6;

function noSums(): Sums {
  return { rows: 0, flagged: 0, labelled: 0, right: 0, events: 0, caught: 0, alarms: 0, expected: 0, variance: 0 };
}

function sumByGroup({ codes, names }: Grouping, answers: Answers): Sums[] {
  const { predicted, actual, classCount, positive, probabilities, weights } = answers;
  const all = names.map(noSums);
  for (let row = 0; row < codes.length; row++) {
    const sums = all[codes[row]];
    const weight = weights ? weights[row] : 1;
    const isFlagged = predicted[row] === positive?.k;
    sums.rows += weight;
    if (isFlagged) sums.flagged += weight;
    if (actual && actual[row] === classCount) continue;
    const p = probabilities[row];
    sums.labelled += weight;
    sums.expected += weight * p;
    if (!actual) continue;
    const isRight = actual[row] === predicted[row];
    const isEvent = positive ? actual[row] === positive.k : isRight;
    if (isRight) sums.right += weight;
    if (isEvent) sums.events += weight;
    if (isFlagged) sums[isEvent ? "caught" : "alarms"] += weight;
    sums.variance += weight * Math.max(p * (1 - p), (Number(isEvent) - p) ** 2);
  }
  return all;
}

/** One group, with all the other rows. */
interface Group {
  readonly column: string;
  readonly value: string;
  readonly own: Sums;
  readonly others: Sums;
}

function groupsOf(grouping: Grouping, answers: Answers): Group[] {
  const all = sumByGroup(grouping, answers);
  return all.flatMap((own, g) => {
    const others = noSums();
    for (const key of SUMS) others[key] = sum(all.filter((sums) => sums !== own).map((sums) => sums[key]));
    return own.rows > 0 ? { column: grouping.column, value: grouping.names[g], own, others } : [];
  });
}

/** A difference between a group and the other rows. `chance` is that of one so large between groups that are alike. */
interface Gap {
  readonly group: Group;
  readonly measure: string;
  readonly size: number;
  readonly chance: number;
  readonly text: string;
}

function rateGap(group: Group, { name, phrase, rateOf }: Measure, worth: number): Gap {
  const [own, others] = [group.own, group.others].map(rateOf).map(({ part, whole }) => (
    { rows: worth * whole, shares: Float64Array.of(part / whole, 1 - part / whole) }
  ));
  const text = `${phrase} is ${percent(own.shares[0])}, against ${percent(others.shares[0])} in the other rows`;
  return {
    group,
    measure: name,
    size: own.shares[0] - others.shares[0],
    chance: chanceOfDifference(own, others),
    text,
  };
}

/** Whether the probabilities are further off in this group than in the others, by a z-test of the mean residuals. */
function calibrationGap(group: Group, { positive }: Answers, worth: number): Gap {
  const { own, others } = group;
  const residualOf = ({ events, expected, labelled }: Sums): number => (events - expected) / labelled;
  const varianceOf = ({ variance, labelled }: Sums): number => variance / labelled ** 2 / worth;
  const gap = residualOf(own) - residualOf(others);
  const isFurtherOff = Math.abs(residualOf(own)) > Math.abs(residualOf(others));
  const event = positive ? quote(positive.label) : "classed rightly";
  const text = `the model expects ${percent(own.expected / own.labelled)} to be ${event}, and ${
    percent(own.events / own.labelled)
  } are`;
  const chance = twoSidedTail(gap / Math.sqrt(varianceOf(own) + varianceOf(others)));
  return { group, measure: "calibration", size: isFurtherOff ? gap : 0, chance, text };
}

/** Each test gets its share of the false gaps: Bonferroni's correction. */
function gapsAmong(groups: readonly Group[], measures: readonly Measure[], answers: Answers): Gap[] {
  const worth = worthOfWeight(answers.weights);
  const tried = groups.flatMap((group) => [
    ...measures.map((measure) => rateGap(group, measure, worth)),
    ...answers.actual ? [calibrationGap(group, answers, worth)] : [],
  ]);
  return tried.filter(({ size, chance }) => Math.abs(size) >= LEAST_GAP && chance < FALSE_GAPS / tried.length);
}

/** The largest, as sentences. Of a column with two groups, each gap is told only once. */
function describeGaps(gaps: readonly Gap[], groups: readonly Group[]): string[] {
  const isMirror = ({ group, measure }: Gap): boolean => {
    const ofColumn = groups.filter(({ column }) => column === group.column);
    return ofColumn.length === 2 && group === ofColumn[1] && measure !== "calibration";
  };
  const told = gaps.filter((gap) => !isMirror(gap)).sort((a, b) => Math.abs(b.size) - Math.abs(a.size));
  return [
    ...told.slice(0, MOST_GAPS_TOLD).map(({ group, text }) =>
      `Where ${quote(group.column)} is ${quote(group.value)}, ${text}.`
    ),
    ...told.length > MOST_GAPS_TOLD ? [`The table marks ${counted(told.length - MOST_GAPS_TOLD, "more gap")}.`] : [],
  ];
}

/** A rate and the ends of its 95% interval. */
function rateColumns({ name, rateOf }: Measure, groups: readonly Group[]): [string, Cell[]][] {
  const figures = groups.map(({ own }) => {
    const { part, whole } = rateOf(own);
    return whole > 0 ? [part / whole, ...wilsonInterval(Math.min(1, part / whole), whole)] : [null, null, null];
  });
  return [name, `${name} low`, `${name} high`].map((heading, i) => [heading, figures.map((own) => own[i])]);
}

function legend({ positive, actual }: Answers): string {
  const label = positive && quote(positive.label);
  return sentences(
    label && `Flagged is the share of the rows that get the answer ${label}.`,
    label && actual &&
      `Recall is the share of the ${label} rows that are flagged, and false alarms the share of the others.`,
    `Expected is the mean probability of ${label ?? "the predicted class"}${
      label && actual ? ", and observed its true share" : ""
    }.`,
    (label || actual) && "In brackets are 95% intervals.",
  );
}

/** A table with a row for each group. */
export class Segments extends Table {
  /** The names of the columns that have rates. */
  readonly measures: readonly string[];
  /** The gaps that are beyond chance, as sentences. */
  readonly gaps: readonly string[];
  readonly #legend: string;

  /** @internal */
  constructor(groupings: readonly Grouping[], answers: Answers) {
    const { positive, actual } = answers;
    const groups = groupings.flatMap((grouping) => groupsOf(grouping, answers));
    const measures = positive ? [FLAGGED, ...actual ? [RECALL, FALSE_ALARMS] : []] : actual ? [ACCURACY] : [];
    const unjudged = positive && actual ? [OBSERVED, ACCURACY] : [];
    const gaps = gapsAmong(groups, measures, answers);
    super([
      ["column", groups.map(({ column }) => column)],
      ["value", groups.map(({ value }) => value)],
      ["rows", groups.map(({ own }) => own.rows)],
      ...measures.flatMap((measure) => rateColumns(measure, groups)),
      ["expected", groups.map(({ own }) => ratio(own.expected, own.labelled) ?? null)],
      ...unjudged.flatMap((measure) => rateColumns(measure, groups)),
      [
        "beyond chance",
        groups.map((group) => gaps.filter((gap) => gap.group === group).map(({ measure }) => measure).join(", ")),
      ],
    ]);
    this.measures = measures.map(({ name }) => name);
    this.gaps = describeGaps(gaps, groups);
    this.#legend = legend(answers);
  }

  /** A table for each column, with each interval beside its rate. */
  override view(): Block[] {
    const shown = [...this.measures, "expected", ...this.columns.includes("observed") ? ["observed"] : []];
    const cellOf = (row: Record<string, Cell>, name: string): string => {
      const [rate, low, high] = [row[name], row[`${name} low`], row[`${name} high`]] as (number | null)[];
      const isMarked = String(row["beyond chance"]).includes(name === "expected" ? "calibration" : name);
      const interval = low === undefined ? "" : ` (${Math.floor(100 * low!)}–${Math.ceil(100 * high! - 1e-9)})`;
      return rate === null ? "undefined" : `${percent(rate)}${interval}${isMarked ? " *" : ""}`;
    };
    const tables = [...new Set(this.column("column") as string[])].map((column): Block => {
      const own = [...this].filter((row) => row.column === column);
      const rows = own.map((row) => [row.value, row.rows, ...shown.map((name) => cellOf(row, name))]);
      return { grid: { header: [column, "rows", ...shown], rows } };
    });
    const marks = this.gaps.length > 0
      ? "A star marks a gap to the other rows that is beyond chance."
      : "No gap is beyond chance.";
    return [...tables, { text: sentences(this.#legend, marks) }, ...this.gaps.map((text) => ({ text }))];
  }
}
