// The lasso's path: the weights as they enter, and the held-out loss, against the penalty.
import { ClasslabError } from "../core/errors.ts";
import { counted, formatNumber, sentences } from "../core/text.ts";
import { extent, firstAtLeast } from "../math/vectors.ts";
import { keptAt, pathOf } from "../models/lasso/path.ts";
import { LogisticRegression } from "../models/logistic/logistic_regression.ts";
import type { Axis, Panel, Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { expect, leftOut } from "./common.ts";

/** So many weights get a name and a colour, and so many more a faint line. */
const MOST = { named: 8, drawn: 60 };

/** How the weights of a model with `l1` enter as the penalty falls and, with `l1: "auto"`, the log-loss on held-out rows. */
export function path(model: LogisticRegression): Figure {
  expect("path", model, LogisticRegression, "a logistic regression model");
  const { points, size } = pathOf(model.fitted);
  const { columns, runs, l1 } = model;
  const x = points.map((point) => point.l1);
  if (x.length < 2) {
    throw new ClasslabError("plot.path: this l1 leaves every weight at 0, so there is no path to draw.");
  }
  const nameOf = (place: number): string =>
    columns[place % size] + (runs.length > 1 ? ` (${runs[Math.floor(place / size)].class})` : "");
  const weightsOf = (place: number): number[] =>
    points.map(({ places, weights }) => weights[places.indexOf(place)] ?? 0);

  // In the order in which they enter, but those that the chosen l1 keeps come first, from the largest.
  const chosen = points.find((point) => point.l1 === l1)!;
  const sizeOf = (place: number): number => Math.abs(chosen.weights[firstAtLeast(chosen.places, place)]);
  const kept = keptAt(chosen, size).sort((a, b) => sizeOf(b) - sizeOf(a));
  const entered = [...new Set([...kept, ...points.flatMap((point) => keptAt(point, size))])];
  const lines = entered.slice(0, MOST.drawn).map((place, i): Trace => {
    const y = weightsOf(place);
    const notes = y.map((weight, at) => `${nameOf(place)}: ${formatNumber(weight)} at l1 ${formatNumber(x[at])}`);
    return i < MOST.named
      ? { kind: "line", name: nameOf(place), color: i, x, y, notes }
      : { kind: "faint line", x, y, notes };
  });
  const atChosen = (values: readonly number[]): Trace => ({ kind: "guide", x: [l1, l1], y: extent(values) });
  const axis: Axis = { title: "l1 (stronger to the right)", log: true, range: [x.at(-1)! / 1.1, x[0] * 1.1] };
  const panels: Panel[] = [{
    x: axis,
    y: { title: "weight" },
    marks: [...lines.slice(MOST.named), ...lines.slice(0, MOST.named), atChosen([0, ...lines.flatMap(({ y }) => y)])],
  }];

  const losses = points.flatMap(({ heldOutLoss }) => heldOutLoss ?? []);
  if (losses.length > 0) {
    const notes = points.map((point, i) =>
      `l1 ${formatNumber(x[i])}: ${counted(keptAt(point, size).length, "weight")}, log-loss ${formatNumber(losses[i])}`
    );
    panels.push({
      x: axis,
      y: { title: "held-out log-loss" },
      height: 150,
      marks: [{ kind: "dotted line", x, y: losses, notes }, atChosen(losses)],
    });
  }
  const outcome = `an l1 of ${formatNumber(l1)}, which keeps ${counted(kept.length, "weight")}`;
  return new Figure({
    title: "The lasso's path",
    subtitle: sentences(
      "From right to left the penalty weakens, and weights leave 0.",
      `The dashed line is at ${outcome}${losses.length > 0 ? " and has the least loss on held-out rows" : ""}.`,
      leftOut(entered.length - lines.length, "weight"),
    ),
    alt: sentences(`The path ends at ${outcome}.`, kept.length > 0 && `The largest is ${nameOf(kept[0])}.`),
    panels,
  });
}
