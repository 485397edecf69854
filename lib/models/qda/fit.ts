import type { Reporter } from "../../core/reporter.ts";
import { sum } from "../../math/vectors.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { SCATTER } from "../../passes/scatter.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { withTallies } from "../../recipe/features.ts";
import { learnRecipe, type Tally } from "../../recipe/recipe.ts";
import type { NumbersStep } from "../../recipe/step.ts";
import { classMoments, type NumbersTally, overallMoments, presentClasses } from "../../recipe/tally.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { checkWidth, classScatter } from "../discriminant/covariance.ts";
import type { Scatter } from "../discriminant/scatter.ts";
import { invert } from "../discriminant/shrinkage.ts";
import { flooredDeviations, varies } from "../variance_floor.ts";
import type { QdaGaussian, QdaParameters } from "./parameters.ts";

/** The cells of all the classes' covariance factors together. */
const MOST_CELLS = 8e6;
/** A class's covariance with fewer rows than this for each column is shrunk. */
const ROWS_PER_COLUMN = 5;

/** A number's believed deviation in each class, in encoded units, or 0 where the class's values all agree. */
function encodedDeviations(tally: NumbersTally, { scale }: NumbersStep): Float64Array {
  const all = overallMoments(tally);
  const classes = classMoments(tally);
  return flooredDeviations(tally).map((deviation, k) => varies(classes[k], all) ? deviation * scale : 0);
}

/**
 * A class may be far tighter in a number than the others are. In the pooled units it would then look singular, and
 * shrinking would give it their spread. So its own unit grows from the pooled one to that of its own deviation.
 */
function stretch(relativeDeviation: number, rows: number): number {
  const tightness = 1 / (relativeDeviation * Math.sqrt(rows + 1));
  return Math.max(1, Math.min(tightness ** 2, 1 / relativeDeviation));
}

/** A function from a class, with its covariance and the pooled units, to its own units. */
function classUnits(
  tally: Tally,
  { recipe, spans }: Encoding,
): (k: number, scatter: Scatter, units: Float64Array) => Float64Array {
  const numeric = withTallies(recipe.steps, tally.features).flatMap(({ form, step, place, tally: own }) =>
    form === "numbers" && step.scale > 0
      ? [{ column: spans[place].first, deviations: encodedDeviations(own, step) }]
      : []
  );
  return (k, scatter, units) => {
    const variances = scatter.variances(); // Filled gaps may have widened them.
    const own = units.slice();
    for (const { column, deviations } of numeric) {
      if (deviations[k] === 0) continue;
      const deviation = Math.max(deviations[k], Math.sqrt(variances[column]));
      own[column] *= stretch(deviation * units[column], tally.classWeights[k]);
    }
    return own;
  };
}

/** Each class has its own mean m_k and covariance S_k, and its score peaks at ln(N_k / N) - ln |S_k| / 2. */
export function* fitQda(shrinkage: number | undefined, reporter: Reporter): Fit<Fitted<QdaParameters>> {
  const tally = yield* tallyRows();
  const { classWeights, rows } = tally;
  const present = presentClasses(tally);
  const recipe = learnRecipe(tally);
  const encoding = new Encoding(recipe);
  checkWidth("QDA", encoding, Math.floor(Math.max(Math.sqrt(MOST_CELLS / present.length), MOST_CELLS / rows)));

  const classMeans = encoding.classMeans(tally);
  const layout = { encoding, classWeights, classMeans };
  const sums = yield* ask(SCATTER, { recipe, classMeans });
  const classes = present.map((k) => ({
    scatter: classScatter(sums[k], k, layout, reporter),
    weight: classWeights[k],
  }));
  const unitsOfClass = classUnits(tally, encoding);
  const ownUnits = (g: number, units: Float64Array): Float64Array =>
    unitsOfClass(present[g], classes[g].scatter, units);
  const { columns, groups } = invert(
    classes,
    layout,
    { shrinkage, rowsPerColumn: ROWS_PER_COLUMN, ownUnits },
    reporter,
  );

  const total = sum(classWeights);
  const gaussians = recipe.classes.map((): QdaGaussian | null => null);
  present.forEach((k, g) => {
    const { inverse, units, logDeterminant, shrinkage } = groups[g];
    const peak = Math.log(classWeights[k] / total) - logDeterminant / 2;
    gaussians[k] = { units, peak, ...inverse.factored(), shrinkage };
  });
  return fittedModel(recipe, tally, { columns, classMeans, gaussians });
}
