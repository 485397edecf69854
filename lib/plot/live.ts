import { consoleReporter } from "../core/job.ts";
import { currentKernel, liveOutput, type MimeBundle } from "../core/jupyter.ts";
import { checkOptions, rule } from "../core/options.ts";
import { StoppedError, stopWatcher } from "../core/stop.ts";
import type { Data } from "../data/dataset.ts";
import { TYPE_RULES, type TypeOptions } from "../data/roles.ts";
import { DEFAULT_ITERATIONS } from "../lab/gradient_ascent.ts";
import { labelled } from "../models/contract/arguments.ts";
import { LogisticRegression } from "../models/logistic/logistic_regression.ts";
import type { Step, StepUpdate } from "../models/logistic/step.ts";
import { Figure, figureBundle } from "../view/figure.ts";
import { pictureHtml } from "../view/plotly_page.ts";
import { expect } from "./common.ts";
import { convergence, convergenceChart } from "./training.ts";

/** Options of {@linkcode live}. */
export interface LiveOptions extends TypeOptions {
  /** Ends training early, as Jupyter's Stop button does. */
  signal?: AbortSignal;
}

/** In a notebook the first iterations are slowed to this many milliseconds each, or there would be nothing to watch. */
const PACE = { iterations: 100, milliseconds: 20 };
const FRAME_GAP_MS = 250;
const TURN_GAP_MS = 50;
/** After Stop, an iteration has this long to end, which leaves a usable model. */
const GRACE_MS = 700;

function sleep(milliseconds: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/** A check that throws only if the work is still going on some time after Stop. */
function stopIfLate(isPressed: () => boolean): () => void {
  let deadline: number | undefined;
  return () => {
    if (!isPressed()) return;
    deadline ??= performance.now() + GRACE_MS;
    if (performance.now() > deadline) throw new StoppedError();
  };
}

async function frame(model: LogisticRegression, steps: readonly Step[]): Promise<MimeBundle> {
  const { iteration } = steps.at(-1)!;
  const { options } = model;
  const most = options.eta && (options.maxIterations ?? DEFAULT_ITERATIONS);
  const status = `Iteration ${iteration}${most ? ` of at most ${most}` : ""}.`;
  const figure = new Figure(convergenceChart([{ model, steps }], status));
  const bar = `<progress ${most ? `value="${iteration}" max="${most}"` : ""} style="width:320px"></progress>`;
  return {
    "text/html": `<div>${bar} ${status}</div>${pictureHtml(await figure.toSVG(), figure.chart.alt)}`,
    "text/plain": status,
  };
}

/**
 * Trains the model while its convergence is drawn in the cell. Stop ends training, and leaves a usable model whose
 * `stop` is "interrupted". Outside a notebook it only trains.
 */
export async function live(
  model: LogisticRegression,
  data: Data,
  options: LiveOptions = {},
): Promise<LogisticRegression> {
  expect("live", model, LogisticRegression, "a logistic regression model");
  const { signal, ...columns } = checkOptions("plot.live", options, {
    ...TYPE_RULES,
    signal: rule("an AbortSignal", (value) => value instanceof AbortSignal),
  });
  const isPressed = stopWatcher();
  const checkStop = stopIfLate(isPressed);
  const training = model.training(
    labelled("plot.live", model.options, data, columns),
    consoleReporter(() => checkStop),
  );
  const inKernel = currentKernel() !== undefined;
  const show = liveOutput();
  const steps: Step[] = [];
  let nextFrame = 0;
  let nextTurn = 0;
  for (let next = training.next(); !next.done; next = training.next(isPressed() || signal?.aborted)) {
    const update = next.value as StepUpdate;
    if (inKernel) steps.push(...update.steps);
    if (inKernel && performance.now() >= nextFrame) {
      await show(await frame(model, steps));
      nextFrame = performance.now() + FRAME_GAP_MS;
    }
    const isPaced = inKernel && update.steps[0].iteration <= PACE.iterations;
    if (!isPaced && performance.now() < nextTurn) continue;
    await sleep(isPaced ? PACE.milliseconds : 0); // The signal can be aborted only while the event loop turns.
    nextTurn = performance.now() + TURN_GAP_MS;
  }
  if (steps.length > 0) await show(await figureBundle(convergence(model)));
  return model;
}
