import type { Reporter } from "../core/reporter.ts";
import { blocksOf } from "../core/row_blocks.ts";
import { runAsync, waitFor } from "../core/task.ts";
import type { Dataset } from "../data/dataset.ts";
import { textCells } from "../data/labels.ts";
import { eachChunk, headerOf } from "../data/rows.ts";
import { copiedField, csvField } from "../formats/csv/write.ts";
import { loadModel } from "../models/file/model_file.ts";
import type { Predictions } from "../predict/predictions.ts";
import type { Call, Command } from "./arguments.ts";
import { inPieces, print } from "./output.ts";
import { existingFile } from "./places.ts";
import { FORMAT_FLAGS, readTable } from "./reading.ts";

/** Probabilities are worked out for about this many bytes of rows at a time. */
const BLOCK_BYTES = 2 ** 23;

/** A line for each row of a chunk: the kept cells, the label and the probabilities. */
function* predictionLines(chunk: Dataset, predictions: Predictions, classes: readonly string[]): Generator<string> {
  const labels = classes.map(csvField);
  const codes = predictions.codes();
  const copies = chunk.parts.copies?.map((field) => textCells(field, chunk.length)) ?? [];
  const own = new Array<number>(classes.length).fill(0);
  for (const [first, end] of blocksOf(chunk.length, 8 * classes.length, BLOCK_BYTES)) {
    const probabilities = predictions.probabilities(first, end);
    for (let row = first; row < end; row++) {
      for (const cells of copies) yield `${copiedField(cells[row] ?? "")},`;
      for (let k = 0; k < own.length; k++) own[k] = probabilities[k * (end - first) + row - first];
      yield `${labels[codes[row]]},${JSON.stringify(own).slice(1, -1)}\n`;
    }
  }
}

async function run(call: Call, reporter: Reporter): Promise<void> {
  const [modelFile, file] = call.operands.map(existingFile);
  const model = await loadModel(modelFile);
  const { classes } = model;
  const rows = await readTable(file, call, { mayStream: true, like: model, keep: call.list("keep") ?? [] }, reporter);
  const keptNames = headerOf(rows).parts.copies?.map(({ attribute }) => attribute.name) ?? [];
  const names = [...keptNames, "prediction", ...classes.map((label) => `P(${label})`)];
  const reader = model.reader(reporter);
  // The header waits for the first rows, so that a file that does not fit the model prints nothing.
  let header = `${names.map(csvField).join(",")}\n`;
  const printChunk = async (chunk: Dataset): Promise<void> => {
    const predictions = model.predictions(reader.read(chunk.parts), reporter);
    for (const piece of inPieces(predictionLines(chunk, predictions, classes))) {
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
  flags: { keep: ["A,B", "columns to copy into the output, such as an id"], ...FORMAT_FLAGS },
  run,
};
