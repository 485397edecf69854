import { checkArgument, type Rule, rule } from "../core/options.ts";
import { formatNumber, sentences } from "../core/text.ts";
import type { Data } from "../data/dataset.ts";
import { Table } from "../data/table.ts";
import { importance as importanceTable, type ImportanceOptions, RISE } from "../evaluate/importance.ts";
import { range } from "../math/vectors.ts";
import { Classifier } from "../models/contract/classifier.ts";
import { Figure } from "../view/figure.ts";
import { leftOut } from "./common.ts";

const MOST_COLUMNS = 20;

export const AN_IMPORTANCE: Rule = rule(
  "the result of importance",
  (value) => value instanceof Table && value.columns.includes(RISE),
);

/** A bar for each column, from the table that `importance` gives. */
export function importance(table: Table): Figure;
/** The same, straight from a model and rows. */
export function importance(model: Classifier, data: Data, options?: ImportanceOptions): Figure;
export function importance(first: Table | Classifier, data?: Data, options?: ImportanceOptions): Figure {
  if (first instanceof Classifier) return importance(importanceTable(first, data!, options));
  checkArgument("plot.importance", "the first argument", first, {
    ...AN_IMPORTANCE,
    expected: "the result of importance, or a model and rows",
  });
  const labels = first.column("column").slice(0, MOST_COLUMNS) as string[];
  const rises = first.column(RISE).slice(0, MOST_COLUMNS) as number[];
  const spreads = first.column("spread") as number[];
  const y = range(labels.length);
  const notes = y.map((i) => `${labels[i]}: ${formatNumber(rises[i], 3)} ± ${formatNumber(spreads[i], 2)}`);
  return new Figure({
    title: "What the model relies on",
    subtitle: sentences(
      "Each bar is how much worse it does with that column shuffled. Lines reach one deviation either way.",
      leftOut(first.length - y.length, "column"),
    ),
    alt: `The rise in log-loss when a column is shuffled. ${notes.slice(0, 5).join("; ")}.`,
    panels: [{
      x: { title: RISE },
      y: { title: "column", labels },
      marks: [
        { kind: "bars", color: 0, y, to: rises, notes },
        { kind: "whiskers", y, from: y.map((i) => rises[i] - spreads[i]), to: y.map((i) => rises[i] + spreads[i]) },
      ],
    }],
  });
}
