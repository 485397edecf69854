// The lab's two algorithms as the checker sees them: which labels a program may give, with or without slips.
import { ASCENT_STEPS, type AscentSteps, classifyByWeights, trainByAscent } from "../../lab/gradient_ascent.ts";
import { classifyByCounts, countRows, NAIVE_BAYES_STEPS, type NaiveBayesSteps } from "../../lab/naive_bayes.ts";
import { ASCENT_SLIPS } from "../../lab/slips/gradient_ascent.ts";
import { NAIVE_BAYES_SLIPS } from "../../lab/slips/naive_bayes.ts";
import { applied, type Form, type KnownSlip } from "../../lab/slips/slip.ts";
import type { Exercise } from "../../lab/table.ts";
import { sigmoid } from "../../math/probability.ts";
import { dot, indicesWhere, largestSize } from "../../math/vectors.ts";

/** Naive Bayes or logistic regression. */
export type LabKind = "nb" | "lr";

/** The labels that may be given to a row: one, or more if it is near a tie. None if no class has a score at all. */
export type Allowed = readonly string[];

export interface Algorithm<Steps = unknown> {
  readonly kind: LabKind;
  readonly slips: readonly KnownSlip<Steps>[];
  /** Scores that are this close are a tie, however a right program rounds. */
  tieMargin(exercise: Exercise): number;
  /** Each test row's score for each class, and how far rounding could carry any of them. */
  scores(exercise: Exercise, forms: readonly Form<Steps>[], margin: number): { scores: number[][]; drift: number };
}

const NAIVE_BAYES: Algorithm<NaiveBayesSteps> = {
  kind: "nb",
  slips: NAIVE_BAYES_SLIPS,
  tieMargin: ({ train }) => 0.002 * (train.features.length + 1),
  scores(given, forms) {
    const { exercise: { train, test }, steps } = applied(forms, given, NAIVE_BAYES_STEPS);
    const trained = countRows(train);
    return { scores: test.X.map((x) => classifyByCounts(trained, x, steps).scores), drift: 0 };
  },
};

function ascentScores(given: Exercise, forms: readonly Form<AscentSteps>[], plain: AscentSteps): number[][] {
  const { exercise: { train, test, eta }, steps } = applied(forms, given, plain);
  const classifiers = trainByAscent(train, eta!, steps);
  return test.X.map((x) => classifyByWeights(train, classifiers, x, steps).scores);
}

const ASCENT: Algorithm<AscentSteps> = {
  kind: "lr",
  slips: ASCENT_SLIPS,
  tieMargin: () => 0.004,
  /** With a large eta, ascent can magnify rounding without end. A second run with every w . x nudged shows how much. */
  scores(exercise, forms, margin) {
    const nudge = 1 + margin / 1000;
    const scores = ascentScores(exercise, forms, ASCENT_STEPS);
    const nudged = ascentScores(exercise, forms, {
      ...ASCENT_STEPS,
      probability: (w, x) => sigmoid(nudge * dot(w, x)),
    });
    const changes = scores.flatMap((ofRow, i) => ofRow.map((score, k) => score - nudged[i][k]));
    return { scores, drift: 20 * largestSize(changes) };
  },
};

export const ALGORITHMS = { nb: NAIVE_BAYES, lr: ASCENT } as Record<LabKind, Algorithm>;

/** A slip is named only if it gives the program's very labels, so its ties are much narrower. */
const SLIP_MARGIN = 1e-6;

/** The labels that a program with these slips may give to each test row. */
export function allowedLabels(
  algorithm: Algorithm,
  exercise: Exercise,
  forms: readonly Form<unknown>[] = [],
): Allowed[] {
  const { classes } = exercise.train;
  const margin = forms.length === 0 ? algorithm.tieMargin(exercise) : SLIP_MARGIN;
  const { scores, drift } = algorithm.scores(exercise, forms, margin);
  return scores.map((ofRow) => {
    if (forms.some((form) => form.alwaysTies) && new Set(ofRow).size === 1) return classes.slice(0, 1);
    const highest = Math.max(...ofRow);
    return Number.isFinite(highest) ? classes.filter((_, k) => ofRow[k] >= highest - margin - drift) : [];
  });
}

/** The rows whose labels are not allowed. Where no class has a score, a program falls back on one and the same label. */
export function strayRows(labels: readonly string[], allowed: readonly Allowed[]): number[] {
  const fallback = labels[allowed.findIndex(({ length }) => length === 0)];
  return indicesWhere(
    labels.length,
    (i) => allowed[i].length === 0 ? labels[i] !== fallback : !allowed[i].includes(labels[i]),
  );
}
