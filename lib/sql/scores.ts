// A score function in SQL. lib/predict has the same sums in TypeScript.
import { columnOf, range, rowOf } from "../math/vectors.ts";
import type { Predictor } from "../predict/predictor.ts";
import type { Quadratic } from "../predict/quadratic.ts";
import type { Additive, Term } from "../predict/terms.ts";
import { encodedNames } from "../recipe/encoded_columns.ts";
import type { Encoding } from "../recipe/encoding.ts";
import { type GridStep, nodeCount } from "../recipe/steps/grid.ts";
import type { SqlInputs } from "./inputs.ts";
import type { Query } from "./query.ts";
import { caseSql, sumSql } from "./syntax.ts";

/** Stands for minus infinity, with which SQL cannot do sums. Even a million of them add up to a finite number. */
export const IMPOSSIBLE = -1e280;

const TERM_BREAK = "\n      + ";

/** One output's cell in each line of a table. */
function ofOutput(table: Float64Array, k: number, outputs: number): number[] {
  return Array.from(columnOf(table, k, outputs), (value) => Math.max(value, IMPOSSIBLE));
}

/** The weighted columns, without those that weigh nothing. */
function weighted(query: Query, weights: ArrayLike<number>, columns: readonly string[]): string[] {
  return columns.flatMap((column, i) => weights[i] === 0 ? [] : `${query.number(weights[i])} * ${column}`);
}

/** A row between knots takes its share of the nodes on either side. The upper one of the last node has a share of 0. */
function gridTerms(inputs: SqlInputs, grid: GridStep, values: readonly number[]): string[] {
  const { node, beyonds } = inputs.placeIn(grid);
  const steps = grid.axes.length === 1 ? [1] : [nodeCount(grid.axes[1]), 1];
  let corners = [{ offset: 0, share: "" }];
  beyonds.forEach((beyond, a) => {
    if (!beyond) return;
    corners = corners.flatMap(({ offset, share }) => [
      { offset, share: `${share}(1 - ${beyond}) * ` },
      { offset: offset + steps[a], share: `${share}${beyond} * ` },
    ]);
  });
  const table = [...values, ...new Array(corners.at(-1)!.offset).fill(0)];
  return corners.map(({ offset, share }) =>
    share + inputs.query.pick(grid.name, offset ? `${node} + ${offset}` : node, table)
  );
}

/** What a term adds to output k, as expressions to be summed. */
function termSql(inputs: SqlInputs, term: Term, k: number, outputs: number): string[] {
  const { query } = inputs;
  if (term.kind === "slope") {
    return term.slopes[k] === 0 ? [] : weighted(query, [term.slopes[k]], [inputs.filledZ(term.place, term.step)]);
  }
  if (term.kind === "gaussian") {
    const z = query.column(`${term.step.name} z`, inputs.z(term.place, term.step));
    const offset = `(${z} - ${query.number(term.means[k])})`;
    return [
      `COALESCE(${query.number(term.peaks[k])} + ${query.number(term.curvatures[k])} * ${offset} * ${offset}, 0)`,
    ];
  }
  const values = ofOutput(term.table, k, outputs);
  if (values.every((value) => value === 0)) return [];
  if (term.kind === "lookup") return [query.pick(term.step.name, inputs.of(term.place), values)];
  if (term.kind === "words") return weighted(query, values, inputs.counts(term.step));
  return gridTerms(inputs, term.step, values);
}

/** Output k's start plus its terms. */
export function additiveSql(inputs: SqlInputs, { start, terms }: Additive, k: number): string {
  const own = terms.flatMap((term) => termSql(inputs, term, k, start.length));
  return sumSql([inputs.query.number(Math.max(start[k], IMPOSSIBLE)), ...own], TERM_BREAK);
}

/** Every encoded column. A missing label is each column's mean. */
function encodedColumns(inputs: SqlInputs, { recipe }: Encoding): string[] {
  return recipe.steps.flatMap((step, j) => {
    if (step.form === "numbers") return inputs.filledZ(j, step);
    if (step.form === "bag") return inputs.counts(step);
    return Array.from(step.means, (mean, i) => {
      const branches = [[step.firstEncoded + i, 1], [step.labels.length, inputs.query.number(mean)]] as const;
      return caseSql(inputs.of(j), branches, 0);
    });
  });
}

/** peak - d' S^-1 d / 2 */
function quadraticSql(inputs: SqlInputs, { columns, gaussians }: Quadratic, encoding: Encoding, k: number): string {
  const { query } = inputs;
  const { mean, units, factor, peak, ridge } = gaussians[k]!;
  const encoded = encodedColumns(inputs, encoding);
  const names = encodedNames(encoding);
  const d = columns.map((j, i) =>
    query.column(`${names[j]} offset`, `(${encoded[j]} - ${query.number(mean[i])}) * ${query.number(units[i])}`)
  );
  const squares = (terms: readonly string[]): string =>
    `(${sumSql(terms.map((term) => `power(${term}, 2)`), TERM_BREAK)})`;
  const turned = squares(
    range(factor.length / d.length || 0).map((i) => sumSql(weighted(query, rowOf(factor, i, d.length), d))),
  );
  const distance = ridge > 0 ? `(${query.number(ridge)} * ${squares(d)} - ${turned})` : turned;
  return `${query.number(peak)} - ${query.number(0.5)} * ${distance}`;
}

/** A column with the score of class `k`. */
export function scoreColumn(inputs: SqlInputs, { score, encoding }: Predictor, k: number): string {
  const sum = score.translate({
    additive: (formula) => additiveSql(inputs, formula, k),
    quadratic: (formula) => quadraticSql(inputs, formula, encoding, k),
  });
  return inputs.query.column(`score ${encoding.recipe.classes[k]}`, sum);
}
