// Steps through the debugging views, wherever they are shown, and holds what they say to the reference.
import assert from "node:assert/strict";
import { assertClose, reference } from "./helpers.ts";

/** The views show six digits. */
const SHOWN = 1e-5;

/** A table's rows, each as the texts of its cells. */
export function rowsOf(view, caption, rows = "tr") {
  const lines = view.getByRole("region", { name: caption }).locator(`tbody ${rows}`);
  return lines.evaluateAll((all) =>
    all.map((line) => [...line.children].map((cell) => cell.textContent.replaceAll("\u00a0", " ")))
  );
}

export async function numbersOf(view, caption, name) {
  return (await rowsOf(view, caption)).find(([first]) => first === name).slice(1).map(Number);
}

export async function stepThroughBayes(view, name) {
  const { classes, naiveBayes: { logScores, probabilities, predictions } } = reference(name);
  const inClassOrder = async (line) => {
    const shown = (await view.getByRole("region", { name: "From counts" }).locator("thead th").allTextContents()).slice(
      1,
    );
    const numbers = await numbersOf(view, "From counts", line);
    return classes.map((label) => numbers[shown.indexOf(label)]);
  };
  for (let row = 0; row < 5; row++) {
    assertClose(await inClassOrder("score"), logScores[row], SHOWN);
    assertClose(await inClassOrder("probability"), probabilities[row], SHOWN);
    assert.ok((await view.getByRole("status").textContent()).startsWith(`Predicted: ${predictions[row]},`));
    await view.getByRole("button", { name: "Next" }).press("Enter");
  }
  await view.getByLabel("Test row").press("End");
  assertClose(await inClassOrder("score"), logScores.at(-1), SHOWN);
}

export async function stepThroughAscent(view, name) {
  const run = reference(name).gradientAscent.runs.at(-1);
  const weights = async (column) => (await rowsOf(view, "Weights:")).map((cells) => Number(cells[column]));
  const figures = async () =>
    (await view.getByRole("status").textContent()).match(/Iteration (\d+).*delta (\S+), L1 norm (\S+),/).slice(1).map(
      Number,
    );
  const slider = view.getByRole("slider", { name: "Iteration" });
  await view.getByLabel("Class").selectOption({ label: run.positive });
  assertClose(await weights(3), run.weightsAfter1, SHOWN);
  await slider.press("ArrowRight");
  assertClose([await weights(1), await weights(3)], [run.weightsAfter1, run.weightsAfter2], SHOWN);
  assertClose(await figures(), [2, run.delta[1], run.l1Norm[1]], SHOWN);
  await slider.press("End");
  assertClose(await weights(3), run.finalWeights, SHOWN);
  assertClose(await figures(), [run.delta.length, run.delta.at(-1), run.l1Norm.at(-1)], SHOWN);
}
