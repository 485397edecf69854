import type { Reporter } from "../core/reporter.ts";
import { blocksOf } from "../core/row_blocks.ts";
import { runAsync, waitFor } from "../core/task.ts";
import type { Dataset } from "../data/dataset.ts";
import { textCells } from "../data/labels.ts";
import { eachChunk, headerOf } from "../data/rows.ts";
import { copiedField, csvField } from "../formats/csv/write.ts";
import { range } from "../math/vectors.ts";
import { loadModel } from "../models/file/model_file.ts";
import { kernelScoring } from "../passes/panels/scoring.ts";
import type { Predictions } from "../predict/predictions.ts";
import { A_REASON_COUNT, reasonsFor } from "../predict/reasons.ts";
import type { Call, Command } from "./arguments.ts";
import { inPieces, print } from "./output.ts";
import { existingFile } from "./places.ts";
import { FORMAT_FLAGS, readTable } from "./reading.ts";

/** Probabilities are worked out for about this many bytes of rows at a time. */
const BLOCK_BYTES = 2 ** 23;

/** A line for each row of a chunk: the kept cells, the label, the probabilities and any reasons. */
function* predictionLines(
  chunk: Dataset,
  predictions: Predictions,
  classes: readonly string[],
  reasons?: Iterator<string>,
): Generator<string> {
  const labels = classes.map(csvField);
  const codes = predictions.codes();
  const copies = chunk.parts.copies?.map((field) => textCells(field, chunk.length)) ?? [];
  const own = new Array<number>(classes.length).fill(0);
  for (const [first, end] of blocksOf(chunk.length, 8 * classes.length, BLOCK_BYTES)) {
    const probabilities = predictions.probabilities(first, end);
    for (let row = first; row < end; row++) {
      for (const cells of copies) yield `${copiedField(cells[row] ?? "")},`;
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
  const [modelFile, file] = call.operands.map(existingFile);
  const model = await loadModel(modelFile);
  const { classes } = model;
  const rows = await readTable(file, call, { mayStream: true, like: model, keep: call.list("keep") ?? [] }, reporter);
  const keptNames = headerOf(rows).parts.copies?.map(({ attribute }) => attribute.name) ?? [];
  const names = [
    ...keptNames,
    "prediction",
    ...classes.map((label) => `P(${label})`),
    ...range(why).map((i) => `reason ${i + 1}`),
  ];
  const reader = model.reader(reporter);
  // The header waits for the first rows, so that a file that does not fit the model prints nothing.
  let header = `${names.map(csvField).join(",")}\n`;
  const printChunk = async (chunk: Dataset): Promise<void> => {
    const batch = reader.read(chunk.parts);
    const reasons = why > 0
      ? reasonCells(reasonsFor(model.predictor, batch, kernelScoring(reporter), chunk.parts.fields, why), why)
      : undefined;
    for (const piece of inPieces(predictionLines(chunk, model.predictions(batch, reporter), classes, reasons))) {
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
    why: ["N", "add each row's N main reasons"],
    ...FORMAT_FLAGS,
  },
  run,
};
