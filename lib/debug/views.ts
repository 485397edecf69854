// The debugging views as HTML: static tables, and the script that replaces them.
import { formatNumber } from "../core/text.ts";
import { laplace, normalised } from "../lab/naive_bayes.ts";
import * as trace from "../lab/trace.ts";
import { sigmoid } from "../math/probability.ts";
import { dot, sum } from "../math/vectors.ts";
import { withScript } from "../view/script.ts";
import * as ascent from "./browser/ascent_view.ts";
import * as bayes from "./browser/bayes_view.ts";
import * as controls from "./browser/controls.ts";

const SHARED = [
  ...Object.values(controls),
  ...Object.values(trace),
  formatNumber,
  sum,
  dot,
  sigmoid,
  laplace,
  normalised,
];

export function bayesHtml(tables: string, data: bayes.BayesPage): string {
  return withScript(tables, bayes.showBayes, data, [...SHARED, ...Object.values(bayes)]);
}

export function ascentHtml(tables: string, data: ascent.AscentPage): string {
  return withScript(tables, ascent.showAscent, data, [...SHARED, ...Object.values(ascent)]);
}
