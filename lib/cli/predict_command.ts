import { textCells } from "../data/labels.ts";
import { copiedField, csvField } from "../formats/csv/write.ts";
import { loadModel } from "../models/model_file.ts";
import { withProgress } from "../support/progress.ts";
import type { Call, Command } from "./arguments.ts";
import { print } from "./output.ts";
import { existingFile } from "./places.ts";
import { chunksOf, FORMAT_FLAGS, headerOf, readTable } from "./reading.ts";

const ROWS_AT_ONCE = 2 ** 14;

async function run(call: Call): Promise<void> {
  const [modelFile, file] = call.operands.map(existingFile);
  const model = await loadModel(modelFile);
  const table = await readTable(file, call, { mayStream: true, like: model, keep: call.list("keep") ?? [] });
  const keptNames = headerOf(table).parts.copies?.map(({ attribute }) => attribute.name) ?? [];
  const matcher = model.matcher();
  const labels = model.classes.map(csvField);
  // The header waits for the first rows, so that a file that does not fit the model prints nothing.
  let text = `${[...keptNames, "prediction", ...model.classes.map((label) => `P(${label})`)].map(csvField)}\n`;
  for await (const chunk of chunksOf(table)) {
    const predictions = model.predictions(chunk, matcher),
      codes = predictions.codes(),
      columns = predictions.probabilities();
    const copies = chunk.parts.copies?.map((field) => textCells(field, chunk.length)) ?? [];
    for (let row = 0; row < codes.length; row++) {
      for (const cells of copies) text += `${copiedField(cells[row] ?? "")},`;
      text += `${labels[codes[row]]},${columns.map((column) => column[row]).join(",")}\n`;
      if (row % ROWS_AT_ONCE < ROWS_AT_ONCE - 1) continue;
      await print(text);
      text = "";
    }
  }
  await print(text);
  matcher.reportUnseen();
}

export const PREDICT: Command = {
  summary: "Label a file's rows with a saved model, as CSV on standard output",
  operands: ["MODEL", "FILE"],
  notes: ["MODEL is a file from --save or saveModel. FILE needs no class column."],
  flags: { keep: ["A,B", "columns to copy into the output, such as an id"], ...FORMAT_FLAGS },
  run: (call) => withProgress("Predicting", () => run(call)),
};
