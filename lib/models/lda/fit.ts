import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { dot, rowOf, sum } from "../../math/vectors.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { SCATTER } from "../../passes/scatter.ts";
import { mergeSums, SUMS, type Sums } from "../../passes/sums.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe } from "../../recipe/recipe.ts";
import { presentClasses } from "../../recipe/tally.ts";
import { checkClasses, fittedModel } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { checkWidth, type ClassLayout, pooledScatter } from "../discriminant/covariance.ts";
import { invert, type InvertedGroup } from "../discriminant/shrinkage.ts";
import type { LdaParameters } from "./parameters.ts";

/** Up to this many encoded columns, one pass is enough, and the model keeps its sums. */
const NARROW = 1000;
/** A covariance takes the columns squared, but that of few rows only the rows times the columns. */
const MOST_COLUMNS = { usual: 6000, ofFewRows: 16_000 };
const FEW_ROWS = 1000;
/** A pooled covariance with fewer rows than this for each column is shrunk. */
const ROWS_PER_COLUMN = 10;

export function tooWideToKeep(what: string): ClasslabError {
  return new ClasslabError(
    `${what} needs the sums that an LDA model keeps for up to ${NARROW} encoded columns, and this one has more.`,
  );
}

/** Tallies the rows and, if the table is narrow, sums their products in the same pass. */
function* firstPass(earlier?: Fitted<LdaParameters>): Fit<Sums> {
  const added = yield* ask(SUMS, { mostColumns: NARROW });
  if (!earlier) return added;
  const { sums } = earlier.parameters;
  if (!sums || !added.products) throw tooWideToKeep("update");
  return mergeSums({ tally: { ...earlier, features: sums.tallies }, products: sums.products }, added);
}

/**
 * With class means m_k, their overall mean m and the pooled covariance S:
 * w_k = S^-1 (m_k - m) and b_k = ln(N_k / N) - w_k . (m_k + m) / 2.
 */
function discriminantWeights(
  layout: ClassLayout,
  columns: readonly number[],
  { inverse, units }: InvertedGroup,
): Float64Array {
  const { encoding: { width, means: overall }, classWeights, classMeans } = layout;
  const total = sum(classWeights);
  const weights = new Float64Array(classWeights.length * (width + 1));
  for (const k of presentClasses(layout)) {
    const mean = rowOf(classMeans, k, width);
    const solved = inverse.solve(units.map((unit, i) => (mean[columns[i]] - overall[columns[i]]) * unit));
    const w = rowOf(weights, k, width + 1);
    columns.forEach((j, i) => w[j] = solved[i] * units[i]);
    w[width] = Math.log(classWeights[k] / total) - (dot(mean, w) + dot(overall, w)) / 2;
  }
  return weights;
}

export function* fitLda(
  shrinkage: number | undefined,
  reporter: Reporter,
  earlier?: Fitted<LdaParameters>,
): Fit<Fitted<LdaParameters>> {
  const { tally, products } = yield* firstPass(earlier);
  const { classWeights, rows } = tally;
  checkClasses(tally.recipe, classWeights);
  const recipe = learnRecipe(tally);
  const encoding = new Encoding(recipe);
  checkWidth("LDA", encoding, rows <= FEW_ROWS ? MOST_COLUMNS.ofFewRows : MOST_COLUMNS.usual);

  const layout = { encoding, classWeights, classMeans: encoding.classMeans(tally) };
  const [sums] = products ? [{ products }] : yield* ask(SCATTER, { recipe });
  const pooled = { scatter: pooledScatter(sums, layout, reporter), weight: sum(classWeights) };
  const { columns, groups: [inverted] } = invert(
    [pooled],
    layout,
    { shrinkage, rowsPerColumn: ROWS_PER_COLUMN },
    reporter,
  );
  return fittedModel(recipe, tally, {
    weights: discriminantWeights(layout, columns, inverted),
    classMeans: layout.classMeans,
    shrinkage: inverted.shrinkage,
    sums: products && { tallies: tally.features, products },
  });
}
