// A linear model's log-likelihood and its gradient, the sum over rows of (y - p) x, in one query. Grids take another.
import { grown } from "../../data/columns.ts";
import { addScaled, range, rowOf, rowSums, sum } from "../../math/vectors.ts";
import { type HessianQuestion, lowerBlocks } from "../../passes/hessian.ts";
import type { ModelQuestion } from "../../passes/grid_sums.ts";
import type { Likelihood } from "../../passes/panels/gradient.ts";
import type { Products } from "../../passes/products.ts";
import { addTermGradient, linearScore } from "../../predict/linear.ts";
import type { Term } from "../../predict/terms.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { additiveSql } from "../scores.ts";
import { caseSql } from "../syntax.ts";
import { softmaxSql } from "../verdict.ts";
import { sumsByNodeSql } from "./grid_sums.ts";
import { productsBySql } from "./products.ts";
import { forEachGroup, labelsIn, type TrainingScan } from "./training_scan.ts";

/** A probability under e to this is taken for 0, so that no product with it vanishes. */
const LEAST_EXPONENT = -100;
/**
 * The solver compares log-likelihoods to 14 digits, and an engine's sum of millions keeps 12. So each term is cut into
 * whole steps of one over this, whose sum is exact, and a small rest.
 */
const STEPS = 1024;

interface Fitting {
  /** For each output. */
  readonly probabilities: readonly string[];
  /** ln P(actual), for each sigmoid or for the one softmax. */
  readonly logLikelihoods: readonly string[];
}

function fittingOf({ query, inputs, classCode }: TrainingScan, { recipe, outputs, weights }: ModelQuestion): Fitting {
  const encoding = new Encoding(recipe);
  const score = linearScore(encoding, weights);
  const scores = outputs.classes.map((_, k) => query.column("score", additiveSql(inputs, score, k)));
  if (outputs.link === "softmax") {
    const { offsets, odds, total } = softmaxSql(query, scores, LEAST_EXPONENT);
    const ofActual = caseSql(classCode, outputs.classes.map((k, output) => [k, offsets[output]]), 0);
    return { probabilities: odds.map((own) => `${own} / ${total}`), logLikelihoods: [`${ofActual} - ln(${total})`] };
  }
  // With e = e^-|z|, p is 1 / (1 + e) for a positive z, and otherwise e / (1 + e).
  const smalls = scores.map((z) => query.column("odds", `exp(-least(abs(${z}), ${-LEAST_EXPONENT}))`));
  return {
    probabilities: scores.map((z, i) => `CASE WHEN ${z} > 0 THEN 1 ELSE ${smalls[i]} END / (1 + ${smalls[i]})`),
    logLikelihoods: scores.map((z, i) =>
      `least(CASE WHEN ${classCode} = ${outputs.classes[i]} THEN ${z} ELSE -${z} END, 0) - ln(1 + ${smalls[i]})`
    ),
  };
}

export async function likelihoodBySql(rows: TrainingScan, question: ModelQuestion): Promise<Likelihood> {
  const { query, inputs, weight, classCode } = rows;
  const encoding = new Encoding(question.recipe);
  const { spans, width } = encoding;
  const { classes } = question.outputs;
  const count = classes.length;
  const { probabilities, logLikelihoods } = fittingOf(rows, question);
  const residuals = classes.map((k, output) =>
    query.column("residual", `${weight} * (CASE WHEN ${classCode} = ${k} THEN 1 ELSE 0 END - ${probabilities[output]})`)
  );
  const { terms } = linearScore(encoding, question.weights);
  const numbers = terms.filter((term) => term.kind === "slope");
  const labels = terms.filter((term) => term.kind === "lookup");
  const grids = terms.filter((term) => term.kind === "grid");
  const columns = ["1", ...numbers.map(({ place, step }) => inputs.filledZ(place, step))];
  const steps = logLikelihoods.map((own) => query.column("likelihood", `${STEPS} * ${weight} * (${own})`));
  const sums = [
    ...columns.flatMap((x) => residuals.map((residual) => `sum(${residual} * ${x})`)),
    ...steps.flatMap((own) => [`sum(floor(${own}))`, `sum(${own} - floor(${own}))`]),
  ];
  const joints = rows.jointKeys(labels.map(({ place }) => place));
  const found = await rows.scan.sumBy({ purpose: "gradient", keys: joints.map(({ key }) => key), sums });
  const totals = [...found[0].values()].reduce((total, own) => addScaled(total, 1, own), new Float64Array(sums.length));

  const gradient = new Float64Array(question.weights.length);
  const add = ({ place }: Term, sums: Float64Array): void => addTermGradient(gradient, width + 1, spans[place], sums);
  classes.forEach((_, k) => gradient[k * (width + 1) + width] = totals[k]);
  numbers.forEach((term, i) => add(term, rowOf(totals, 1 + i, count)));
  const sizes = labels.map(({ table }) => table.length);
  const byLabel = new Float64Array(sum(sizes));
  forEachGroup(found.slice(0, joints.length), () => 1, (key, combination, _none, own) => {
    for (const line of labelsIn(joints[key], combination)) addScaled(rowOf(byLabel, line, count), 1, own);
  });
  let end = 0;
  labels.forEach((term, i) => add(term, byLabel.subarray(end, end += sizes[i])));
  const byNode = await sumsByNodeSql(rows, grids.map(({ step }) => step), residuals);
  grids.forEach((term, i) => add(term, byNode[i]));
  const parts = totals.subarray(columns.length * count);
  return { gradient, logLikelihoods: grown(rowSums(parts, 2).map((total) => total / STEPS), count) };
}

/** As lib/passes/hessian.ts has it. */
export async function hessianBySql(rows: TrainingScan, { recipe, weights }: HessianQuestion): Promise<Products[]> {
  const encoding = new Encoding(recipe);
  const outputs = { link: "softmax", classes: range(weights.length / (encoding.width + 1)) } as const;
  const p = fittingOf(rows, { recipe, outputs, weights }).probabilities.slice(1);
  const blocks: Products[] = [];
  for (const [a, b] of lowerBlocks(p.length)) {
    const weight = rows.query.column("curvature", `${rows.weight} * ${p[a]} * (${a === b ? 1 : 0} - ${p[b]})`);
    blocks.push(...await productsBySql(rows, encoding, { weight }));
  }
  return blocks;
}
