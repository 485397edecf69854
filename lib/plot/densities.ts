import { silentReporter } from "../core/job.ts";
import { isRecord } from "../core/options.ts";
import { sentences } from "../core/text.ts";
import { type Codes, type Column, dense } from "../data/columns.ts";
import type { Data } from "../data/dataset.ts";
import { isDataFrame } from "../data/polars.ts";
import { columnOf, evenlySpaced, extent, indicesWhere, pick, range, sum } from "../math/vectors.ts";
import { tableFor } from "../models/contract/arguments.ts";
import type { NaiveBayes } from "../models/naive_bayes/naive_bayes.ts";
import { recodeClasses } from "../passes/training_rows.ts";
import { type Batch, columnAt } from "../recipe/batch.ts";
import type { Interval, RecipeStep } from "../recipe/step.ts";
import type { NumberAxis } from "../recipe/steps/grid.ts";
import { presentClasses } from "../recipe/tally.ts";
import { axisUnit, unitOf } from "../recipe/units.ts";
import type { Panel, Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { leftOut } from "./common.ts";
import { styleLines } from "./lines.ts";
import { chosenFeatures, type FeatureOptions } from "./naive_bayes.ts";

const MOST_PANELS = 4;
const MOST_BINS = 24;
/** A Gaussian is drawn to this many deviations on either side. */
const REACH = 3.5;

type Curve = Pick<Trace, "x" | "y">;

/** For whole numbers, each bin holds the same number of them, so that its height is on the Gaussian's scale. */
function binEdges(rows: number, [low, high]: Interval, unit: number | undefined): number[] {
  const bins = Math.min(MOST_BINS, Math.ceil(2 * Math.sqrt(rows)));
  if (!unit) return evenlySpaced(low, high, bins + 1);
  const values = Math.round((high - low) / unit) + 1;
  const width = values <= MOST_BINS ? 1 : Math.ceil(values / bins);
  return range(Math.ceil(values / width) + 1).map((i) => low + (i * width - 0.5) * unit);
}

/** A histogram of unit area, as a stepped outline. */
function histogram(values: Float64Array, weights: Float64Array, edges: readonly number[]): Curve {
  const width = edges[1] - edges[0];
  const heights = new Float64Array(edges.length - 1);
  const total = sum(weights);
  values.forEach((value, i) => {
    const bin = Math.min(heights.length - 1, Math.floor((value - edges[0]) / width));
    heights[bin] += weights[i] / total / width;
  });
  return {
    x: edges.flatMap((edge) => [edge, edge]),
    y: [0, ...Array.from(heights).flatMap((height) => [height, height]), 0],
  };
}

function gaussianCurve(mean: number, deviation: number, points: number): Curve {
  const z = evenlySpaced(-REACH, REACH, points);
  return {
    x: z.map((each) => mean + each * deviation),
    y: z.map((each) => Math.exp(-each * each / 2) / deviation / Math.sqrt(2 * Math.PI)),
  };
}

/** Each knot's chance is spread over half of the way to each of its neighbours. */
function kernelCurve(knots: Float64Array, probabilities: Float64Array): Curve {
  const widthAt = (i: number): number => ((knots[i + 1] ?? knots[i]) - (knots[i - 1] ?? knots[i])) / 2;
  return { x: Array.from(knots), y: Array.from(probabilities, (chance, i) => chance / widthAt(i)) };
}

/** A function from a class to the histogram of one step's values in it, if it has any. */
function histogramsOf(
  step: RecipeStep,
  column: Column,
  { rows, weights }: Batch,
  actual: Codes,
): (k: number) => Curve | undefined {
  const cells = dense(column, rows);
  const observed = extent(cells);
  const unit = unitOf(step);
  const areWhole = cells.every((cell) => Number.isNaN(cell) || Number.isInteger(cell / unit));
  return (k) => {
    const own = indicesWhere(rows, (row) => actual[row] === k && Number.isFinite(cells[row]) && weights?.[row] !== 0);
    if (own.length === 0 || observed[0] === observed[1]) return undefined;
    const ownWeights = weights ? pick(weights, own) : new Float64Array(own.length).fill(1);
    return histogram(pick(cells, own), ownWeights, binEdges(own.length, observed, areWhole ? unit : undefined));
  };
}

/** Each class's Gaussian for numeric features. */
export function densities(model: NaiveBayes, options?: FeatureOptions): Figure;
/** The same, with the histograms of `data` that they stand for. */
export function densities(model: NaiveBayes, data: Data | undefined, options?: FeatureOptions): Figure;
export function densities(model: NaiveBayes, second?: Data | FeatureOptions, third: FeatureOptions = {}): Figure {
  if (isRecord(second) && !isDataFrame(second)) return densities(model, undefined, second);
  const chosen = chosenFeatures("densities", model, third, true);
  const features = third.features ? chosen : chosen.slice(0, MOST_PANELS);
  const { recipe, classWeights, parameters } = model.fitted;
  const table = second === undefined ? undefined : tableFor(recipe, second as Data);
  const batch = table && model.read(table, silentReporter());
  const actual = table && recodeClasses(recipe, table).codes;
  const all = presentClasses(model.fitted).map((k) => ({ k, model: 0, label: recipe.classes[k] }));
  const { lines, options, note } = styleLines(
    all,
    ["this class"],
    (label) => classWeights[recipe.classes.indexOf(label)],
  );

  const panels = features.map((j): Panel => {
    const step = recipe.steps[j];
    const { isTime, unit } = axisUnit(recipe, step);
    const { means, deviations } = parameters.gaussians[j]!;
    const place = recipe.grids?.findIndex(({ axes }) => axes[0].source === j) ?? -1;
    const curveOf = (k: number, points: number): Curve =>
      place < 0 ? gaussianCurve(means[k], deviations[k], points) : kernelCurve(
        (recipe.grids![place].axes[0] as NumberAxis).knots,
        columnOf(parameters.kernels![place].probabilities, k, recipe.classes.length),
      );
    const histogramOf = batch && histogramsOf(step, columnAt(batch, j), batch, actual!);
    const perUnit = ({ x, y }: Curve): Curve => ({ x, y: y.map((density) => density * unitOf(step)) });
    const backdrop = lines.map(({ k }): Trace => ({
      kind: "faint line",
      name: "every class",
      ...perUnit(curveOf(k, 29)),
    }));
    const marks = lines.flatMap(({ k, name, color, option }): Trace[] => {
      const outline = histogramOf?.(k);
      const gaussian: Trace = {
        kind: "line",
        name,
        color,
        option,
        ...perUnit(curveOf(k, 61)),
      };
      return outline ? [gaussian, { kind: "guide", name, color, option, ...perUnit(outline) }] : [gaussian];
    });
    return {
      x: { title: step.name, isTime, unit },
      y: { title: isTime ? "density per day" : "density" },
      height: features.length > 1 ? 150 : 280,
      marks: options ? [...backdrop, ...marks] : marks,
    };
  });
  return new Figure({
    title: "Class-conditional densities",
    subtitle: sentences(
      `Solid lines are the model's ${parameters.kernels ? "kernel densities" : "Gaussians"}.`,
      table && "Dashed lines are the data's histograms.",
      leftOut(chosen.length - features.length, "feature"),
      note,
    ),
    alt: `A density for each class, over ${panels.map(({ x }) => x.title).join(", ")}.`,
    options,
    panels,
  });
}
