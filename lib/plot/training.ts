// The course of logistic regression's training.
import { ClasslabError } from "../core/errors.ts";
import { checkOptions } from "../core/options.ts";
import { counted, distinctNames, formatNumber, sentences, tidy } from "../core/text.ts";
import { DEFAULT_TOLERANCE } from "../lab/gradient_ascent.ts";
import { extent, greatest, range, thinned } from "../math/vectors.ts";
import { LogisticRegression } from "../models/logistic/logistic_regression.ts";
import type { Step } from "../models/logistic/step.ts";
import { asSpelt } from "../schema/apply/labels.ts";
import { type Chart, COLOURS, type Panel, type Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { A_CLASS, expect, leftOut } from "./common.ts";
import { styleLines } from "./lines.ts";

/** Options of {@linkcode weights}. */
export interface WeightOptions {
  /** Whose weights to show, where several classes have their own; by default the first's. */
  class?: string | number;
}

/** A model with its steps so far. */
export interface Course {
  model: LogisticRegression;
  steps: readonly Step[];
}

/** Each has its own colour and dash. */
const MOST_WEIGHTS = 2 * COLOURS;

function courseOf(caller: string, model: LogisticRegression): Course {
  expect(caller, model, LogisticRegression, "a logistic regression model");
  const steps = model.history;
  if (steps.length) return { model, steps };
  throw new ClasslabError(
    model.options.l1
      ? `plot.${caller}: the lasso has no steps to show, but plot.path draws how its weights came about.`
      : `plot.${caller}: this model has no steps to show. It came from a file, or started at its optimum.`,
  );
}

export function convergenceChart(courses: readonly Course[], status: string): Chart {
  const names = distinctNames(
    courses.map(({ model: { options } }) =>
      options.eta ? `eta ${tidy(options.eta)}` : `optimum, l2 ${tidy(options.l2 ?? 1)}`
    ),
  );
  const all = courses.flatMap(({ steps }, model) => {
    const labels = [...new Set(steps.map((step) => step.class))];
    return labels.map((label) => ({ model, label }));
  });
  const { model: first } = courses[0];
  const sizeOf = (label: string): number =>
    first.isTrained ? first.fitted.classWeights[first.recipe.classes.indexOf(label)] ?? 0 : 0;
  const styled = styleLines(all, names, sizeOf);
  const lines = styled.lines.map((line) => ({
    ...line,
    name: line.name === line.label ? `class ${line.label}` : line.name,
    steps: thinned(courses[line.model].steps.filter((step) => step.class === line.label), styled.points),
  }));
  const last = Math.max(2, ...lines.map(({ steps }) => steps.at(-1)!.iteration));
  const panel = (title: string, field: "delta" | "logLikelihood" | "l1Norm", more: Trace[] = []): Panel => ({
    x: { title: "iteration", range: [0, last] },
    y: { title, log: field === "delta" },
    height: 140,
    marks: [
      ...lines.map(({ name, steps, color, option }): Trace => (
        {
          kind: last > 25 ? "line" : "dotted line",
          name,
          color,
          option,
          x: steps.map((step) => step.iteration),
          y: steps.map((step) => step[field]),
        }
      )),
      ...more,
    ],
  });
  const tolerances = new Set(
    courses.map(({ model: { options } }) => options.eta === undefined ? 0 : options.tolerance ?? DEFAULT_TOLERANCE),
  );
  const guides = [...tolerances].filter(Boolean).map((y): Trace => ({
    kind: "guide",
    name: `stop below ${tidy(y)}`,
    x: [0, last],
    y: [y, y],
  }));
  const ends = lines.map(({ name, steps }) =>
    `${name}: delta goes from ${formatNumber(steps[0].delta, 2)} to ${formatNumber(steps.at(-1)!.delta, 2)}`
  );
  return {
    title: courses.length === 1 ? `${courses[0].model.name}: convergence` : "Convergence of logistic regression",
    subtitle: sentences(
      status,
      "Delta is the L1 norm of the change in the weights.",
      styled.note,
    ),
    alt: `Delta, log-likelihood and L1 norm over ${counted(last, "iteration")}. ${ends.slice(0, 3).join("; ")}.`,
    options: styled.options,
    panels: [panel("delta", "delta", guides), panel("log-likelihood", "logLikelihood"), panel("L1 norm", "l1Norm")],
  };
}

/** Delta on a log axis with the stopping line, the log-likelihood and the L1 norm. Several models are overlaid. */
export function convergence(models: LogisticRegression | readonly LogisticRegression[]): Figure {
  const given = Array.isArray(models) && models.length ? models : [models];
  const courses = given.map((model) => courseOf("convergence", model));
  return new Figure(convergenceChart(courses, courses.length === 1 ? `Stopped: ${courses[0].model.stop}.` : ""));
}

/** The path of each weight over the iterations, and bars with a slider that scrubs through them. */
export function weights(model: LogisticRegression, options: WeightOptions = {}): Figure {
  const course = courseOf("weights", model);
  const { columns } = model;
  const label = asSpelt(
    model.classes,
    checkOptions("plot.weights", options, { class: A_CLASS }).class ??
      (model.runs.find((run) => run.class === model.positive) ?? model.runs[0]).class,
  );
  const final = [...model.weightsOf(label).values()];
  const shown = greatest(final.map(Math.abs), MOST_WEIGHTS).sort((a, b) => a - b);
  const kept = course.steps.filter((step) => step.class === label);
  const iterations = kept.at(-1)!.iteration;
  const stops = [
    { iteration: 0, to: shown.map(() => 0) },
    ...thinned(kept.slice(0, -1).filter((step) => step.values), 100).map(({ iteration, values }) => ({
      iteration,
      to: shown.map((j) => values![j]),
    })),
    { iteration: iterations, to: shown.map((j) => final[j]) },
  ];
  const [low, high] = extent(stops.flatMap(({ to }) => to));
  const margin = (high - low || 1) / 20;
  const labels = shown.map((j) => columns[j]);
  const paths = labels.map((name, i): Trace => ({
    kind: "line",
    name,
    color: i,
    x: stops.map((stop) => stop.iteration),
    y: stops.map(({ to }) => to[i]),
  }));
  const bars = stops.map(({ iteration, to }) => ({
    label: String(iteration),
    marks: [{ kind: "bars", color: 0, y: range(shown.length), to } as const],
  }));
  const top = greatest(final.map(Math.abs), 1)[0];
  return new Figure({
    title: `Weights for class ${label}`,
    subtitle: sentences(
      `${model.name}. A positive weight speaks for the class.`,
      leftOut(columns.length - shown.length, "smaller weight"),
    ),
    alt: `The weights over ${counted(iterations, "iteration")}. The largest at the end is ${columns[top]}, at ${
      formatNumber(final[top], 3)
    }.`,
    slider: { title: "iteration", chosen: bars.length - 1, stops: bars },
    panels: [
      { x: { title: "iteration", range: [0, iterations] }, y: { title: "weight" }, height: 260, marks: paths },
      {
        x: { title: "weight", range: [low - margin, high + margin] },
        y: { title: "column", labels },
        marks: bars.at(-1)!.marks,
      },
    ],
  });
}
