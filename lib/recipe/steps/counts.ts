// Numeric columns that already hold counts, as one bag whose words are their names. A missing count is no count.
import { ClasslabError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { type Column, isSparse, MOST_COUNT, SparseBuilder, type SparseColumn } from "../../data/columns.ts";
import { range } from "../../math/vectors.ts";
import type { Bag } from "../batch.ts";
import type { BagStep, StepKind } from "../step.ts";
import type { BagTally } from "../tally.ts";
import { bagSchema, dampened, TEXT } from "./text.ts";

function checkedCounts(names: readonly string[], columns: readonly Column[]): SparseColumn[] {
  const builder = new SparseBuilder();
  columns.forEach((column, j) => {
    const add = (count: number, row: number): void => {
      if (count < 0 || count > MOST_COUNT) {
        throw new ClasslabError(`Column ${quote(names[j])} should hold counts, but it has the value ${count}.`);
      }
      builder.add(row, j, count || 0);
    };
    if (!isSparse(column)) return (column as Float64Array).forEach(add);
    for (let e = column.start; e < column.end; e++) add(column.values[e], column.rows[e]);
  });
  return builder.finish(columns.length);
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

  apply({ words, isDampened }, columns): Bag {
    const needNoCopy = columns.every((column) => isSparse(column) && column.areCounts);
    const counts = needNoCopy ? columns as SparseColumn[] : checkedCounts(words, columns);
    const bag = { words: range(columns.length), columns: counts, blankRows: 0 };
    return isDampened ? dampened(bag) : bag;
  },

  columnNames: ({ words }) => words,
};
