import type { Reporter } from "../../core/reporter.ts";
import { finder } from "../../core/spelling.ts";
import { runAsync } from "../../core/task.ts";
import type { ReadOptions } from "../../data/reading/source.ts";
import type { TypeOptions } from "../../data/roles.ts";
import { loadModel } from "../../models/file/model_file.ts";
import { reviewRows } from "../../review/review.ts";
import type { Call, Command } from "./arguments.ts";
import { safeJson } from "./json.ts";
import { print } from "./output.ts";
import { checkOutputs, checkReportName, existingFile, typedPath } from "./places.ts";
import { COLUMN_FLAGS, FORMAT_FLAGS, readRows } from "./reading.ts";

async function run(call: Call, reporter: Reporter): Promise<void> {
  const [modelFile, file] = call.operands.map(existingFile);
  const page = call.has("report") ? typedPath(call.text("report")!) : undefined;
  checkOutputs([modelFile, file], [page]);
  checkReportName(page);
  const model = await loadModel(modelFile);
  const time = call.text("time");
  let segments: string[] = [];
  const widen = (options: TypeOptions, names: readonly string[]): ReadOptions => {
    segments = call.names("segments", names) ?? [];
    const findDerived = finder(model.recipe.derivation?.columns.map(({ name }) => name) ?? []);
    return { ...options, others: [segments, time ?? []].flat().filter((name) => findDerived(name) < 0) };
  };
  const rows = await readRows(file, call, { mayStream: true, like: model, isPredicted: true, widen }, reporter);
  const review = await reporter.during(
    "Reviewing",
    () => runAsync(reviewRows(model, rows, { segments, time }, reporter)),
  );
  if (page) await review.save(page);
  await print(
    call.has("json")
      ? `${safeJson(review)}\n`
      : `${String(review).replaceAll("; .df has everything", "; --json has them all")}\n`,
  );
}

export const REVIEW: Command = {
  summary: "Say whether a saved model still holds on a later file, and what has changed",
  operands: ["MODEL", "FILE"],
  notes: ["MODEL is a file from --save or saveModel. FILE needs no class column, but says more with one."],
  flags: {
    segments: ["A,B", "columns for whose groups the figures are given apart"],
    time: ["NAME", "a column of dates, for the same figures by period"],
    json: [undefined, "print everything as JSON"],
    report: ["FILE.html", "write it as a page, with figures"],
    weight: COLUMN_FLAGS.weight,
    ...FORMAT_FLAGS,
  },
  run,
};
