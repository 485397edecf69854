// The usual slips in turning labels into the columns of logistic regression.
import type { AscentSteps } from "../gradient_ascent.ts";
import type { LabFeature } from "../table.ts";
import type { Form, KnownSlip } from "./slip.ts";

type Columns = (labels: readonly string[], cell: string) => number[];

const TWO_LABELS = "{a, b} gives one column: a is 0, and b is 1";
const MORE_LABELS = "{a, b, c} gives three columns: a is (1, 0, 0), b is (0, 1, 0), and c is (0, 0, 1)";

const columnEach: Columns = (labels, cell) => labels.map((label) => label === cell ? 1 : 0);

/** Gives features of two labels, or else those of more, other columns. Their order makes no difference. */
function encoding(which: "two labels" | "more labels", columns: Columns, detail?: string): Form<AscentSteps> {
  const isChanged = ({ labels }: LabFeature): boolean => (labels.length === 2) === (which === "two labels");
  return {
    detail,
    swap: (steps) => ({
      encode(features, row): number[] {
        const changed = features.flatMap((feature, j) => isChanged(feature) ? columns(feature.labels, row[j]) : []);
        const others = features.filter((feature) => !isChanged(feature));
        return [...changed, ...steps.encode(others, row.filter((_, j) => !isChanged(features[j])))];
      },
    }),
  };
}

export const ENCODING_SLIPS: readonly KnownSlip<AscentSteps>[] = [
  {
    id: "no-bias",
    part: "bias",
    did: "It has no bias weight, or never changes it.",
    asks: "Append a 1 to every row, in training and in testing, and learn its weight like any other.",
    formula: "x = (x1, x2, ..., 1)",
    forms: [{ swap: (steps) => ({ encode: (features, row) => steps.encode(features, row).slice(0, -1) }) }],
  },
  {
    id: "two-labels-two-columns",
    part: "two labels",
    did: "A feature of two labels becomes two columns.",
    asks: "Only a feature of three or more labels gets a column for each.",
    formula: TWO_LABELS,
    forms: [encoding("two labels", columnEach)],
  },
  {
    id: "two-labels-swapped",
    part: "two labels",
    did: "In a feature of two labels, the wrong one is 1.",
    asks: "The label that the file declares second is 1.",
    formula: TWO_LABELS,
    forms: [
      encoding("two labels", (labels, cell) => columnEach(labels.slice(0, 1), cell), "the first declared"),
      encoding(
        "two labels",
        (labels, cell) => columnEach(labels.toSorted().slice(1), cell),
        "the later in the alphabet",
      ),
    ],
  },
  {
    id: "labels-as-numbers",
    part: "more labels",
    did: "A feature's labels become the numbers 0, 1, 2 and so on, in one column.",
    asks: "Labels have no order, so each gets a column and a weight of its own.",
    formula: MORE_LABELS,
    forms: [encoding("more labels", (labels, cell) => [labels.indexOf(cell)])],
  },
  {
    id: "first-label-dropped",
    part: "more labels",
    did: "The first label of a feature of three or more gets no column.",
    asks: "Each of its labels gets a column.",
    formula: MORE_LABELS,
    forms: [encoding("more labels", (labels, cell) => columnEach(labels.slice(1), cell))],
  },
];
