// A model's confusion matrix and log-loss on a table, in one query.
import { ArgumentError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { quote } from "../../core/text.ts";
import type { TestCounts } from "../../passes/executors.ts";
import type { Predictor } from "../../predict/predictor.ts";
import { SqlInputs } from "../inputs.ts";
import { caseSql } from "../syntax.ts";
import { SelectedRows, type Selection } from "../table/selection.ts";
import { verdictSql } from "../verdict.ts";
import { forEachGroup } from "./training_scan.ts";

/** A row's loss is at most minus `leastLog`. */
export async function mistakesBySql(
  selection: Selection,
  predictor: Predictor,
  leastLog: number,
  reporter: Reporter,
): Promise<TestCounts> {
  const { recipe } = predictor.encoding;
  const selected = new SelectedRows(selection, reporter);
  const { scan, weight, isSelected } = selected;
  const { query } = scan;
  const column = selected.columnNamed(recipe.target);
  if (!column.texts) {
    throw new ArgumentError(
      `The model's class is ${quote(column.name)}. Open the table with that column as its target.`,
    );
  }
  const { code, unknown } = selected.recoded(column, recipe.classes, recipe.notations.get(recipe.target));
  const classes = [...recipe.classes, ...unknown];
  const actual = query.column("class", code);
  const verdict = verdictSql(new SqlInputs(query, recipe, selected, false), predictor);
  const least = query.number(leastLog);
  const ofActual = caseSql(actual, recipe.classes.map((_, k) => [k, verdict.logProbabilityOf(k) ?? least]), least);
  const keys = [`${actual} * ${classes.length} + ${verdict.choose(String)}`];
  const sums = [
    `sum(${weight})`,
    `sum(${weight} * greatest(${ofActual}, ${least}))`,
    `sum(CASE WHEN ${isSelected} THEN 1 ELSE 0 END)`,
  ];

  const confusion = classes.map(() => classes.map(() => 0));
  let unlabelled = 0;
  let loss = 0;
  forEachGroup(
    await scan.sumBy({ purpose: "testing", keys, sums }),
    () => classes.length,
    (_key, k, predicted, [total, logs, rows]) => {
      if (k === classes.length) unlabelled += rows;
      else {
        confusion[k][predicted] = total;
        loss -= logs;
      }
    },
  );
  return { classes, confusion, unlabelled, loss };
}
