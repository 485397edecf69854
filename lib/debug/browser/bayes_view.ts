// Naive Bayes for one test row at a time: from the counts that it uses to its probabilities.
import { type BayesTrace, type Factor, traceBayes, type TracedCell, type TracedFeature } from "../../lab/trace.ts";
import { element, type PageElement, whenShown } from "../../view/browser/dom.ts";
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

export interface BayesPageRow {
  readonly number: number;
  readonly actual: string | null;
  readonly cells: readonly TracedCell[];
  /** What the features that are left out add to each score, with null for minus infinity. */
  readonly rest?: readonly (number | null)[];
}

export interface BayesPage {
  readonly classes: readonly string[];
  readonly classRows: readonly number[];
  readonly alpha: number;
  readonly features: readonly TracedFeature[];
  readonly rows: readonly BayesPageRow[];
  /** What is left out. */
  readonly notes: readonly string[];
}

/** Such as "(3 + 1) / (5 + 3 × 1) = 0.5", and under it the logarithm. */
export function factorText({ fraction, probabilities, logs, times }: Factor, k: number, alpha: number): string {
  const unbroken = (text: string): string => text.replaceAll(" ", "\u00a0");
  const working = fraction
    ? `(${sixDigits(fraction.counts[k])} + ${alpha}) / (${
      sixDigits(fraction.totals[k])
    } + ${fraction.valueCount} × ${alpha})`
    : "density";
  const value = `= ${sixDigits(probabilities[k])}`;
  const log = `${times === 1 ? "" : `${times} × `}ln = ${sixDigits(logs[k])}`;
  return `${unbroken(working)} ${unbroken(value)}\n${unbroken(log)}`;
}

export function scoreRows(
  trace: BayesTrace,
  classes: readonly number[],
  alpha: number,
  rest?: readonly number[],
): PageElement[] {
  const line = (name: string, values: readonly number[], style: string | false): PageElement =>
    tableRow([name, ...classes.map((k) => sixDigits(values[k]))], style);
  const factors = trace.factors.map((factor, i) =>
    tableRow([
      i === 0 ? "prior" : `${factor.feature} = ${factor.value}`,
      ...classes.map((k) => factorText(factor, k, alpha)),
    ])
  );
  return [
    ...factors,
    ...rest ? [line("ln of the other features", rest, false)] : [],
    line("score", trace.scores, "total"),
    line("raw score", trace.rawScores, "total"),
    line("probability", trace.probabilities, "total"),
  ];
}

/** The lines that this row uses are lit. Of words, there are only those. */
export function countRowsOf(data: BayesPage, cells: readonly TracedCell[], classes: readonly number[]): PageElement[] {
  const line = (name: string, counts: readonly number[], isUsed: boolean): PageElement =>
    tableRow([name, ...classes.map((k) => sixDigits(counts[k]))], isUsed && "lit");
  const lines = data.features.flatMap((feature, j) => {
    const cell = cells[j];
    if (!("counts" in feature)) {
      const day = (days: number): string => new Date(Math.round(days) * feature.unit).toJSON().slice(0, 10);
      const means = classes.map((k) => (feature.kind === "date" ? day : sixDigits)(feature.means[k]));
      const spread = `${feature.name}: deviation${feature.kind === "date" ? " in days" : ""}`;
      return [
        tableRow([`${feature.name}: mean`, ...means], cell !== null && "lit"),
        line(spread, feature.deviations, cell !== null),
      ];
    }
    const ofValue = (place: number, isUsed: boolean): PageElement =>
      line(`${feature.name} = ${feature.values[place]}`, feature.counts[place], isUsed);
    if (Array.isArray(cell)) return cell.map(([place]) => ofValue(place, true));
    return feature.values.map((_, place) => ofValue(place, place === cell));
  });
  return [line("all rows", data.classRows, true), ...lines];
}

/** A control for one feature's value. Words have none. */
export function valueControl(
  feature: TracedFeature,
  cell: TracedCell,
  change: (cell: TracedCell) => void,
): PageElement[] {
  if (feature.kind === "words") return [];
  const value = cell as number | null;
  if ("counts" in feature) {
    const missing = feature.values.length;
    const control = choiceMenu(
      [...feature.values, "(missing)"],
      value ?? missing,
      (place) => change(place === missing ? null : place),
    );
    return [captioned(feature.name, control)];
  }
  const { kind, name, unit } = feature;
  const control = kind === "date"
    ? inputBox(
      { type: "date", value: value !== null && new Date(value * unit).toJSON().slice(0, 10) },
      (text) => change(text ? Date.parse(text) / unit : null),
    )
    : inputBox({ type: "number", step: "any", value: value ?? false }, (text) => change(text ? Number(text) : null));
  return [captioned(name, control)];
}

export function showBayes(mark: string, data: BayesPage): void {
  whenShown(mark, () => true, (box) => {
    const mostClasses = 30;
    const mostUnranked = 3; // With more, the class that wins could be out of sight.
    const values = element("div", { class: "controls" });
    const verdict = element("div", { role: "status" });
    const scores = tableFrame("From counts to probabilities");
    const counts = tableFrame("What training learnt");
    if (data.features.length <= 24) scores.frame.style.maxHeight = "none"; // The totals at its foot stay in sight.
    let place = 0;
    let alpha = data.alpha;
    let cells: TracedCell[] = [];

    const draw = (): void => {
      const row = data.rows[place];
      const rest = row.rest?.map((log) => log ?? -Infinity);
      const trace = traceBayes(data.classRows, data.features, cells, alpha, rest);
      const ranked = data.classes.map((_, k) => k).sort((a, b) => trace.probabilities[b] - trace.probabilities[a]);
      const best = trace.probabilities.findIndex((p) => p >= trace.probabilities[ranked[0]] * (1 - 1e-12));
      const isRanked = ranked.length > mostUnranked;
      const classes = isRanked ? ranked.slice(0, mostClasses) : ranked.toSorted((a, b) => a - b);
      const header = ["", ...classes.map((k) => data.classes[k])];
      scores.draw(header, scoreRows(trace, classes, alpha, rest));
      counts.draw(header, countRowsOf(data, cells, classes));
      const isChanged = alpha !== data.alpha || cells.some((cell, j) => cell !== row.cells[j]);
      verdict.textContent = [
        `Predicted: ${data.classes[best]}, with probability ${sixDigits(trace.probabilities[best])}.`,
        row.actual !== null && `Actual: ${row.actual}.`,
        isChanged && "This is with your changes.",
        isRanked && "The likeliest classes come first.",
        ranked.length > mostClasses && `Only ${mostClasses} are listed.`,
      ].filter(Boolean).join(" ");
    };
    const choose = (next: number): void => {
      place = Math.max(0, Math.min(data.rows.length - 1, next));
      rowMenu.value = String(place);
      cells = [...data.rows[place].cells];
      const changer = (j: number) => (cell: TracedCell): void => {
        cells[j] = cell;
        draw();
      };
      values.replaceChildren(...data.features.flatMap((feature, j) => valueControl(feature, cells[j], changer(j))));
      draw();
    };
    const rowMenu = choiceMenu(data.rows.map(({ number }) => String(number)), 0, choose);
    const alphaBox = inputBox({
      type: "number",
      min: 0,
      step: "any",
      value: alpha,
      disabled: data.rows[0].rest !== undefined,
    }, (text) => {
      if (text === "" || !(Number(text) >= 0)) return;
      alpha = Number(text);
      draw();
    });
    const reset = (): void => {
      alpha = data.alpha;
      alphaBox.value = String(alpha);
      choose(place);
    };

    openView(box, "Naive Bayes, one test row at a time");
    const steps = [button("Previous", () => choose(place - 1)), button("Next", () => choose(place + 1))];
    const controls = element(
      "div",
      { class: "controls" },
      captioned("Test row", rowMenu),
      ...steps,
      captioned("alpha", alphaBox),
      button("Reset", reset),
    );
    box.append(
      controls,
      values,
      verdict,
      element("div", { class: "beside" }, scores.frame, counts.frame),
      ...noteLines(data.notes),
    );
    choose(0);
  });
}
