import { ArgumentError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { blocksOf } from "../../core/row_blocks.ts";
import { runAsync, waitFor } from "../../core/task.ts";
import { quote } from "../../core/text.ts";
import type { Dataset } from "../../data/dataset.ts";
import { textCells } from "../../data/labels.ts";
import { eachChunk, headerOf } from "../../data/rows.ts";
import { copiedField, csvField } from "../../formats/csv/write.ts";
import { range } from "../../math/vectors.ts";
import { loadModel } from "../../models/file/model_file.ts";
import { kernelScoring } from "../../passes/panels/scoring.ts";
import type { Predictions } from "../../predict/predictions.ts";
import { A_REASON_COUNT, reasonsFor } from "../../predict/reasons.ts";
import type { Call, Command } from "./arguments.ts";
import { inPieces, print } from "./output.ts";
import { existingFile } from "./places.ts";
import { FORMAT_FLAGS, readRows } from "./reading.ts";

/** Probabilities are worked out for about this many bytes of rows at a time. */
const BLOCK_BYTES = 2 ** 23;

/** A line for each row of a chunk: the kept cells, the label and, unless it is `alone`, the probabilities and any reasons. */
function* predictionLines(
  chunk: Dataset,
  predictions: Predictions,
  classes: readonly string[],
  isAlone: boolean,
  reasons?: Iterator<string>,
): Generator<string> {
  const labels = classes.map(csvField);
  const codes = predictions.codes();
  const copies = chunk.parts.copies?.map((field) => textCells(field, chunk.length)) ?? [];
  const own = new Array<number>(classes.length).fill(0);
  for (const [first, end] of blocksOf(chunk.length, 8 * classes.length, BLOCK_BYTES)) {
    const probabilities = isAlone ? undefined : predictions.probabilities(first, end);
    for (let row = first; row < end; row++) {
      for (const cells of copies) yield `${copiedField(cells[row] ?? "")},`;
      if (!probabilities) {
        yield `${labels[codes[row]]}\n`;
        continue;
      }
      for (let k = 0; k < own.length; k++) own[k] = probabilities[k * (end - first) + row - first];
      yield `${labels[codes[row]]},${JSON.stringify(own).slice(1, -1)}${reasons?.next().value ?? ""}\n`;
    }
  }
}

/** Each row's reasons as `count` more cells, some of which may be empty. */
function* reasonCells(reasons: Iterable<string[]>, count: number): Generator<string> {
  for (const own of reasons) yield range(count).map((i) => `,${own[i] ? csvField(own[i]) : ""}`).join("");
}

async function run(call: Call, reporter: Reporter): Promise<void> {
  const why = call.number("why", A_REASON_COUNT) ?? 0;
  const labelName = call.text("as");
  if (labelName !== undefined && why > 0) throw new ArgumentError("--as writes the label alone, so it takes no --why.");
  const [modelFile, file] = call.operands.map(existingFile);
  const model = await loadModel(modelFile);
  const { classes } = model;
  const rows = await readRows(file, call, { mayStream: true, like: model, isPredicted: true }, reporter);
  const keptNames = headerOf(rows).parts.copies?.map(({ attribute }) => attribute.name) ?? [];
  if (labelName !== undefined && keptNames.includes(labelName)) {
    throw new ArgumentError(`--as and --keep both name the column ${quote(labelName)}.`);
  }
  const results = ["prediction", ...classes.map((label) => `P(${label})`), ...range(why).map((i) => `reason ${i + 1}`)];
  const names = [...keptNames, ...labelName === undefined ? results : [labelName]];
  const reader = model.reader(reporter);
  // The header waits for the first rows, so that a file that does not fit the model prints nothing.
  let header = `${names.map(csvField).join(",")}\n`;
  const printChunk = async (chunk: Dataset): Promise<void> => {
    const batch = reader.read(chunk.parts);
    const reasons = why > 0
      ? reasonCells(
        reasonsFor(model.predictor, batch, kernelScoring(reporter), model.featuresOf(chunk).parts.fields, why),
        why,
      )
      : undefined;
    for (
      const piece of inPieces(
        predictionLines(chunk, model.predictions(batch, reporter), classes, labelName !== undefined, reasons),
      )
    ) {
      reporter.clearProgress();
      await print(header + piece);
      header = "";
    }
  };
  await reporter.during("Predicting", () => runAsync(eachChunk(rows, (chunk) => waitFor(printChunk(chunk)))));
  await print(header);
  reader.finish();
}

export const PREDICT: Command = {
  summary: "Label a file's rows with a saved model, as CSV on standard output",
  operands: ["MODEL", "FILE"],
  notes: ["MODEL is a file from --save or saveModel. FILE needs no class column."],
  flags: {
    keep: ["A,B", "columns to copy into the output, such as an id"],
    as: ["NAME", "write only the kept columns and the label, under this name"],
    why: ["N", "add each row's N main reasons"],
    ...FORMAT_FLAGS,
  },
  run,
};
