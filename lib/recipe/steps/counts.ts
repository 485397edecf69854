// Numeric columns that already hold counts, as one bag whose words are their names. A missing count is no count.
import { ClasslabError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { type Column, isSparse } from "../../data/columns.ts";
import { type Bag, dampened, emptyBag } from "../bag.ts";
import type { BagStep, StepKind } from "../step.ts";
import type { BagTally } from "../tally.ts";
import { bagSchema, TEXT } from "./text.ts";

const MOST_COUNT = 1e100;

/** A table stores counts by column. Turning them into documents is most of a model's work, so it is done once. */
const BAGS = new WeakMap<Column, { columns: readonly Column[]; bag: Bag }>();

function forEachCount(column: Column, visit: (count: number, row: number) => void): void {
  if (!isSparse(column)) return (column as Float64Array).forEach((count, row) => count && visit(count, row));
  const { rows, values, start, end } = column;
  for (let e = start; e < end; e++) if (values[e]) visit(values[e], rows[e]);
}

/** A counting sort by row. */
function bagOfCounts(names: readonly string[], columns: readonly Column[], rows: number): Bag {
  const sizes = new Uint32Array(rows);
  for (const column of columns) forEachCount(column, (_, row) => sizes[row]++);
  const bag = emptyBag(sizes);
  const next = bag.starts.slice();
  columns.forEach((column, word) =>
    forEachCount(column, (count, row) => {
      if (count < 0 || count > MOST_COUNT) {
        throw new ClasslabError(`Column ${quote(names[word])} should hold counts, but it has the value ${count}.`);
      }
      bag.words[next[row]] = word;
      bag.counts[next[row]++] = count;
    })
  );
  return bag;
}

export const COUNTS: StepKind<BagStep, BagTally> = {
  ...TEXT,

  schema: bagSchema("counts"),

  isJoint: true,

  takes: (type, { numbersAreCounts }) => type === "numeric" && numbersAreCounts,

  start(attributes, options): BagStep {
    const words = attributes.map(({ name }) => name);
    return { ...TEXT.start(attributes, options), kind: "counts", name: "counts", words };
  },

  reads: ({ words }) => ({ names: words, type: "numeric" }),

  apply({ words, isDampened }, columns, { rows }): Bag {
    const known = BAGS.get(columns[0]);
    const isKnown = known?.bag.blanks.length === rows && known.columns.length === columns.length &&
      columns.every((column, j) => column === known.columns[j]);
    const bag = isKnown ? known.bag : bagOfCounts(words, columns, rows);
    if (!isKnown && columns.every(isSparse)) BAGS.set(columns[0], { columns, bag });
    return isDampened ? dampened(bag) : bag;
  },

  columnNames: ({ words }) => words,
};
