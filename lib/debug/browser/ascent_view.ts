// Gradient ascent, one iteration at a time: each row's error, the gradient, and the weights before and after.
import { traceAscentRow } from "../../lab/trace.ts";
import {
  type Attributes,
  type Child,
  element,
  filled,
  page,
  type PageElement,
  whenShown,
} from "../../view/browser/dom.ts";
import {
  button,
  captioned,
  choiceMenu,
  inputBox,
  noteLines,
  openView,
  sixDigits,
  tableFrame,
  tableRow,
} from "./controls.ts";

export interface AscentFrame {
  readonly iteration: number;
  readonly delta: number;
  readonly l1Norm: number;
  readonly logLikelihood: number;
  readonly gradient: readonly number[];
  /** The weights before it, unless they are those after the frame before. */
  readonly before?: readonly number[];
  /** For each row, what the columns that are left out add to w . x. */
  readonly rest?: readonly number[];
}

export interface AscentPageRow {
  readonly number: number;
  readonly label: string;
  readonly weight: number;
  readonly x: readonly number[];
}

export interface AscentPage {
  readonly eta: number;
  readonly tolerance: number;
  readonly columns: readonly string[];
  readonly runs: readonly { readonly label: string; readonly frames: readonly AscentFrame[] }[];
  readonly rows: readonly AscentPageRow[];
  readonly hasAllRows: boolean;
  /** The test rows' results, with their header first. */
  readonly tested: readonly (readonly string[])[];
  /** What is left out. */
  readonly notes: readonly string[];
}

/** w += eta * gradient */
export function weightsAfter(before: readonly number[], { gradient }: AscentFrame, eta: number): number[] {
  return before.map((weight, j) => weight + eta * gradient[j]);
}

export function weightsBefore(frames: readonly AscentFrame[], place: number, eta: number): readonly number[] {
  const start = frames.findLastIndex((frame, i) => i <= place && frame.before);
  return frames.slice(start, place).reduce((w, frame) => weightsAfter(w, frame, eta), frames[start].before!);
}

/** Delta on a log scale, with the stopping line and this iteration's point. */
export function convergencePicture(frames: readonly AscentFrame[], place: number, tolerance: number): PageElement {
  const shape = (tag: string, attributes: Attributes, ...children: Child[]): PageElement =>
    filled(page().document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
  const logs = [tolerance, ...frames.map(({ delta }) => delta)].filter((value) => value > 0).map(Math.log10);
  const high = Math.ceil(Math.max(...logs, -300));
  const low = Math.floor(Math.min(...logs, high - 1));
  const last = frames.at(-1)!.iteration;
  const x = (iteration: number): number => 48 + 262 * (iteration - 1) / Math.max(1, last - 1);
  const y = (delta: number): number => 22 + 100 * (high - Math.max(low, Math.log10(delta))) / (high - low);
  const text = (words: string, left: number, top: number, anchor: string): PageElement =>
    shape("text", { "x": left, "y": top, "text-anchor": anchor, "fill": "currentColor", "font-size": 11 }, words);
  const line = (points: string, look: Attributes): PageElement => shape("polyline", { points, fill: "none", ...look });
  const { iteration, delta } = frames[place];
  const stop = [
    line(`48,${y(tolerance)} 310,${y(tolerance)}`, { "stroke": "#888", "stroke-dasharray": "4 3" }),
    text(`stop below ${tolerance}`, 310, y(tolerance) - 4, "end"),
  ];
  return shape(
    "svg",
    {
      "viewBox": "0 0 320 146",
      "width": 320,
      "role": "img",
      "aria-label": `Delta by iteration, at ${iteration} of ${last}`,
      "style": "max-width:100%",
    },
    line("48,22 48,126 310,126", { stroke: "#888" }),
    ...[high, low].map((power) =>
      text(Math.abs(power) < 4 ? String(Number(`1e${power}`)) : `1e${power}`, 42, y(10 ** power) + 4, "end")
    ),
    text("delta", 48, 12, "start"),
    text("1", 48, 140, "start"),
    text("iteration", 179, 140, "middle"),
    text(String(last), 310, 140, "end"),
    ...tolerance > 0 ? stop : [],
    line(frames.map((frame) => `${x(frame.iteration)},${y(frame.delta)}`).join(" "), {
      "stroke": "#2b8fd6",
      "stroke-width": 2,
    }),
    shape("circle", { cx: x(iteration), cy: y(delta), r: 5, fill: "#e69f00" }),
  );
}

/** With a weight chosen, each row's part of its gradient too, and the rows that have one are lit. */
export function errorRows(
  data: AscentPage,
  positive: string,
  frame: AscentFrame,
  before: readonly number[],
  column: number,
): PageElement[] {
  let listed = 0;
  const lines = data.rows.map(({ number, label, weight, x }, i) => {
    const y = label === positive ? 1 : 0;
    const { z, p, error } = traceAscentRow(before, x, y, frame.rest?.[i]);
    const cells = [String(number), ...[y, z, p, error].map(sixDigits)];
    if (column < 0) return tableRow(cells);
    const part = weight * error * x[column];
    listed += part;
    return tableRow([...cells, sixDigits(x[column]), sixDigits(part)], x[column] !== 0 && "lit");
  });
  if (column < 0) return lines;
  const total = (name: string, value: number): PageElement =>
    tableRow([name, "", "", "", "", "", sixDigits(value)], "total");
  const gradient = frame.gradient[column];
  return [...lines, ...data.hasAllRows ? [] : [total("other rows", gradient - listed)], total("gradient", gradient)];
}

export function showAscent(mark: string, data: AscentPage): void {
  whenShown(mark, () => true, (box) => {
    const playGapMs = 250;
    const status = element("div", { role: "status" });
    const curve = element("div");
    const weights = tableFrame(`Weights: after = before + ${data.eta} × gradient`);
    const errors = tableFrame("Training rows, with the weights before");
    let run = data.runs[0];
    let place = 0;
    let column = -1;
    let timer: ReturnType<typeof setInterval> | undefined;

    const draw = (): void => {
      const frame = run.frames[place];
      const before = weightsBefore(run.frames, place, data.eta);
      const after = weightsAfter(before, frame, data.eta);
      const weightRows = data.columns.map((name, j) => {
        const line = tableRow(
          [name, ...[before[j], frame.gradient[j], after[j]].map(sixDigits)],
          j === column && "lit",
        );
        line.style.cursor = "pointer";
        line.addEventListener("click", () => chooseWeight(j === column ? -1 : j));
        return line;
      });
      weights.draw(["weight", "before", "gradient", "after"], weightRows);
      const part = data.rows.some(({ weight }) => weight !== 1) ? "row weight × error × x" : "error × x";
      errors.draw(
        ["row", "y", "w · x", "p", "error", ...column < 0 ? [] : ["x", part]],
        errorRows(data, run.label, frame, before, column),
      );
      curve.replaceChildren(convergencePicture(run.frames, place, data.tolerance));
      status.textContent =
        `Iteration ${frame.iteration} of ${run.frames.at(-1)!.iteration}: delta ${sixDigits(frame.delta)}, ` +
        `L1 norm ${sixDigits(frame.l1Norm)}, log-likelihood ${sixDigits(frame.logLikelihood)}.`;
    };
    const goTo = (next: number): void => {
      place = Math.max(0, Math.min(run.frames.length - 1, next));
      slider.setAttribute("max", String(run.frames.length));
      slider.setAttribute("aria-valuetext", String(run.frames[place].iteration));
      slider.value = String(place + 1);
      draw();
    };
    const chooseWeight = (j: number): void => {
      column = j;
      weightMenu.value = String(j + 1);
      draw();
    };
    const pause = (): void => {
      clearInterval(timer);
      timer = undefined;
      playButton.textContent = "Play";
    };
    const playOrPause = (): void => {
      if (timer !== undefined) return pause();
      if (place === run.frames.length - 1) goTo(0);
      playButton.textContent = "Pause";
      timer = setInterval(
        () => place < run.frames.length - 1 && box.isConnected ? goTo(place + 1) : pause(),
        playGapMs,
      );
    };
    const slider = inputBox({ type: "range", min: 1 }, (text) => goTo(Number(text) - 1));
    const playButton = button("Play", playOrPause);
    const weightMenu = choiceMenu(["(none)", ...data.columns], 0, (chosen) => chooseWeight(chosen - 1));
    const classMenu = choiceMenu(data.runs.map(({ label }) => label), 0, (chosen) => {
      run = data.runs[chosen];
      goTo(place);
    });

    openView(box, "Gradient ascent, one iteration at a time");
    const steps = [button("Previous", () => goTo(place - 1)), playButton, button("Next", () => goTo(place + 1))];
    const controls = [
      captioned("Class", classMenu),
      captioned("Iteration", slider),
      ...steps,
      captioned("Rows that moved", weightMenu),
    ];
    const panels = element("div", { class: "beside" }, weights.frame, errors.frame, curve);
    box.append(element("div", { class: "controls" }, ...controls), status, panels);
    if (data.tested.length > 1) {
      const tested = tableFrame("Test rows, with the final weights");
      tested.draw(data.tested[0], data.tested.slice(1).map((cells) => tableRow(cells)));
      box.append(element("details", {}, element("summary", {}, "Test rows"), tested.frame));
    }
    box.append(...noteLines(data.notes));
    goTo(0);
  });
}
