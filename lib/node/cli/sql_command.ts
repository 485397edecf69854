import process from "node:process";
import { ArgumentError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import type { DialectName } from "../../models/contract/extensions.ts";
import { loadModel } from "../../models/file/model_file.ts";
import { A_DIALECT } from "../../sql/options.ts";
import { selectFor } from "../../sql/select.ts";
import { type Call, type Command, optionValue } from "./arguments.ts";
import { print } from "./output.ts";
import { existingFile } from "./places.ts";

async function run(call: Call): Promise<void> {
  const dialect = optionValue("--dialect", call.text("dialect"), A_DIALECT) as DialectName | undefined;
  const from = call.text("from");
  if (dialect === undefined || from === undefined) throw new ArgumentError("--dialect and --from are both needed.");
  const model = await loadModel(existingFile(call.operands[0]));
  const sql = selectFor(model.predictor, { dialect, from, keep: call.list("keep") });
  // A column's name has to stand in the query as it is, but must not act on a terminal.
  await print(`${process.stdout.isTTY ? sql.split("\n").map(printable).join("\n") : sql}\n`);
}

export const SQL: Command = {
  summary: "Print a saved model as one SELECT that gives each row's prediction and probabilities",
  operands: ["MODEL"],
  notes: ["MODEL is a file from --save or saveModel, of a model without text."],
  flags: {
    dialect: ["ENGINE", "duckdb, postgres or trino"],
    from: ["TABLE", "the table to score, such as sales.orders"],
    keep: ["A,B", "columns to copy into the result, such as an id"],
  },
  run,
};
