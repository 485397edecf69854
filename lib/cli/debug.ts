// What `--debug` prints.
import type { Cell } from "../core/cell.ts";
import { Reporter } from "../core/reporter.ts";
import { blocksOf } from "../core/row_blocks.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { logProbabilityOf } from "../evaluate/outcomes.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import type { Block } from "../view/blocks.ts";
import { toPlainText } from "../view/plain_text.ts";

/** Scores are worked out for about this many bytes of rows at a time. */
const BLOCK_BYTES = 2 ** 24;

/** Per test row: the predicted label, its score and its probability. */
function rowBlocks(model: Classifier, { outcomes }: Evaluation): Block[] {
  const { data, predicted, actual, classes, known } = outcomes;
  const unheard = new Reporter(); // These rows have been read once already.
  const predictions = model.predictions(model.read(data, unheard), unheard);
  const logs = logProbabilityOf(outcomes, predicted);
  const rows: Cell[][] = [];
  for (const [first, end] of blocksOf(data.length, 8 * known, BLOCK_BYTES)) {
    const scores = predictions.scores(first, end);
    for (let row = first; row < end; row++) {
      const shown = model.debugScores((k) => scores[k * (end - first) + row - first], predicted[row]);
      rows.push([
        row + 1,
        classes[actual[row]] ?? null,
        classes[predicted[row]],
        ...Object.values(shown),
        Math.exp(logs[row]),
      ]);
    }
  }
  const header = ["row", "actual", "predicted", ...Object.keys(model.debugScores(() => 0, 0)), "probability"];
  return [{ heading: "Predictions" }, { grid: { header, rows, digits: 6 } }];
}

/** The quantities of training and, if this model made the predictions of `tested`, those of each row. */
export function debugText(model: Classifier, tested?: Evaluation): string {
  return `${toPlainText([...model.debugView(), ...tested ? rowBlocks(model, tested) : []])}\n`;
}
