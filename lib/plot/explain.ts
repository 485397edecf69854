import { checkArgument, checkOptions, is, oneOf } from "../core/options.ts";
import { formatNumber, percent, sentences } from "../core/text.ts";
import type { Row } from "../data/records.ts";
import { greatest, range, sum } from "../math/vectors.ts";
import { Classifier } from "../models/contract/classifier.ts";
import { Explanation } from "../models/contract/explanation.ts";
import { ABSENT_WORDS } from "../predict/shares.ts";
import { asSpelt } from "../schema/apply/labels.ts";
import { cellText } from "../view/blocks.ts";
import type { Bars } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { expect } from "./common.ts";

/** Options of {@linkcode explain}. */
export interface ExplainOptions {
  /** The class to weigh the prediction against; the runner-up by default. */
  against?: string;
}

const MOST_REASONS = 18;

/** A waterfall from the prior, or the average training row, to the decision: each feature's push towards the predicted class or its rival. */
export function explain(explanation: Explanation, options?: ExplainOptions): Figure;
/** The same, straight from a model and a row. */
export function explain(model: Classifier, row: Row, options?: ExplainOptions): Figure;
export function explain(
  first: Explanation | Classifier,
  second: Row | ExplainOptions = {},
  third: ExplainOptions = {},
): Figure {
  if (first instanceof Classifier) return explain(first.explain(second as Row), third);
  expect("explain", first, Explanation, "an explanation, or a model and a row");
  const { classes, prediction, reasons, scores, probabilities } = first;
  const k = classes.indexOf(prediction);
  const given = checkOptions("plot.explain", second as ExplainOptions, { against: is.text }).against;
  const against = given === undefined ? undefined : asSpelt(classes, given);
  if (against !== undefined) checkArgument("plot.explain", "against", against, oneOf(...classes.toSpliced(k, 1)));
  const rival = against === undefined ? greatest(scores, 2).find((other) => other !== k)! : classes.indexOf(against);
  const pushes = reasons.map(({ amounts }) => amounts[k] - amounts[rival] || 0);
  const sizes = pushes.map(Math.abs);
  const kept = [0, ...greatest(sizes.slice(1), MOST_REASONS).map((i) => i + 1)];
  const steps = kept.map((i) => {
    const { feature, value, word } = reasons[i];
    return {
      label: i === 0
        ? feature
        : word && word !== ABSENT_WORDS
        ? `"${word}"`
        : `${feature} = ${cellText(value, { digits: 8 })}`,
      push: pushes[i],
    };
  });
  const rest = pushes.filter((_, i) => !kept.includes(i));
  if (rest.length) steps.push({ label: `${rest.length} others`, push: sum(rest) || 0 });
  // With alpha 0, one feature can rule a class out. Its bar is drawn longer than all the others together.
  const reach = 1 + 1.5 * sum(sizes.filter(Number.isFinite));
  const ends = [0];
  for (const { push } of steps) ends.push(ends.at(-1)! + Math.max(-reach, Math.min(reach, push)));
  const towards = (label: string, color: number, sign: number): Bars => {
    const y = range(steps.length).filter((i) => (steps[i].push >= 0) === (sign > 0));
    const notes = y.map((i) => `${steps[i].label}: ${formatNumber(steps[i].push)}`);
    return {
      kind: "bars",
      name: `towards ${label}`,
      color,
      y,
      from: y.map((i) => ends[i]),
      to: y.map((i) => ends[i + 1]),
      notes,
    };
  };
  const total: Bars = {
    kind: "bars",
    y: [steps.length],
    to: [ends.at(-1)!],
    notes: [`total: ${formatNumber(scores[k] - scores[rival])}`],
  };
  return new Figure({
    title: `Why ${prediction} (${percent(probabilities[k])}) and not ${classes[rival]} (${
      percent(probabilities[rival])
    })`,
    subtitle: sentences(
      "Each bar starts where the one above it ends.",
      sizes.includes(Infinity) && "An infinite bar, which rules a class out, is cut short.",
    ),
    alt: `A waterfall of ${
      steps.map(({ label, push }) => `${label}: ${formatNumber(push, 2)}`).slice(0, 6).join("; ")
    }.`,
    panels: [{
      x: { title: "difference between the two classes' scores" },
      y: { title: "evidence", labels: [...steps.map(({ label }) => label), "total"] },
      marks: [towards(prediction, 0, 1), towards(classes[rival], 1, -1), total].filter(({ y }) => y.length > 0),
    }],
  });
}
