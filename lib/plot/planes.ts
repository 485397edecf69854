// Rows as points in a plane.
import { ClasslabError } from "../core/errors.ts";
import { silentReporter } from "../core/job.ts";
import { checkArgument, checkOptions, is } from "../core/options.ts";
import { percent, quote, sentences } from "../core/text.ts";
import { dense } from "../data/columns.ts";
import { convertField } from "../data/convert.ts";
import type { Data, Dataset } from "../data/dataset.ts";
import { columnFinder } from "../data/roles.ts";
import { eigen } from "../math/eigen.ts";
import { scrambled } from "../math/random.ts";
import { evenlySpaced, extent, greatest, indicesWhere, range, sum, thinned } from "../math/vectors.ts";
import { tableFor } from "../models/contract/arguments.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { LDA } from "../models/lda/lda.ts";
import { recodeClasses } from "../passes/training_rows.ts";
import { columnAt } from "../recipe/batch.ts";
import { RecipeReader } from "../recipe/reader.ts";
import { featureNames, kindOf, namesRead } from "../recipe/recipe.ts";
import type { RecipeStep } from "../recipe/step.ts";
import { isProduct } from "../recipe/steps/product.ts";
import { axisUnit } from "../recipe/units.ts";
import { textWidth } from "../view/browser/wrapping.ts";
import { COLOURS, type Names, type Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { expect, leftOut } from "./common.ts";

/** Options of {@linkcode regions}. */
export interface RegionOptions {
  /** The numeric feature across; by default the first. */
  x?: string;
  /** The numeric feature up; by default the next. */
  y?: string;
}

const MOST_DOTS = 1200;
const GRID = 90;

/** A name that is wider than this, in pixels, is written in the plane as its number. */
const WIDEST_NAME = 50;

/** Past the palette's end, classes share colours. They are then named in the plane, by these texts. */
function namesInPlane(classes: readonly string[]): { short: readonly string[]; full: readonly string[] } | undefined {
  if (classes.length <= COLOURS) return undefined;
  if (classes.every((label) => textWidth(label) <= WIDEST_NAME)) return { short: classes, full: classes };
  return { short: classes.map((_, k) => `(${k + 1})`), full: classes.map((label, k) => `(${k + 1}) ${label}`) };
}

/** Each class's name, at the one of its points that is nearest to their mean. */
function nameMarks(classes: readonly string[], traces: readonly Trace[]): Names[] {
  const short = namesInPlane(classes)?.short;
  if (!short) return [];
  const spots = traces.map(({ x, y }) => {
    const offsets = (values: readonly number[]): number[] => {
      const [low, high] = extent(values);
      const mean = sum(values) / values.length;
      return values.map((value) => (value - mean) / (high - low || 1));
    };
    const up = offsets(y);
    const [nearest] = greatest(offsets(x).map((across, i) => -Math.hypot(across, up[i])), 1);
    return { x: x[nearest], y: y[nearest] };
  });
  return [{
    kind: "names",
    x: spots.map(({ x }) => x),
    y: spots.map(({ y }) => y),
    texts: traces.map(({ color }) => short[color!]),
  }];
}

/** The points of each class that has any, and a sample of them to draw. */
function classPoints(
  model: Classifier,
  data: Dataset,
  x: ArrayLike<number>,
  y: ArrayLike<number>,
): { all: Trace[]; drawn: Trace[]; note: string } {
  const { recipe } = model;
  const { codes } = recodeClasses(recipe, data);
  const names = namesInPlane(recipe.classes)?.full ?? recipe.classes;
  const groups = recipe.classes.map((): number[] => []);
  for (let i = 0; i < data.length; i++) if (Number.isFinite(x[i] + y[i])) groups[codes[i]]?.push(i);
  const traces = (pick: (rows: number[]) => readonly number[]): Trace[] =>
    groups.map(pick).flatMap((rows, color) =>
      rows.length
        ? { kind: "points", name: names[color], color, x: rows.map((i) => x[i]), y: rows.map((i) => y[i]) }
        : []
    );
  const drawn = traces((rows) => thinned(rows, Math.max(5, Math.ceil(rows.length * MOST_DOTS / data.length))));
  return {
    all: traces((rows) => rows),
    drawn,
    note: leftOut(data.length - sum(drawn.map((trace) => trace.x.length)), "row"),
  };
}

/** The class that a model gives each point of the plane of two numeric features, with the rows of `data` on top. */
export function regions(model: Classifier, data: Data, options: RegionOptions = {}): Figure {
  checkArgument("plot.regions", "the first argument", model, A_MODEL);
  const asked = checkOptions("plot.regions", options, { x: is.text, y: is.text });
  const { recipe } = model;
  const features = recipe.steps.filter((step) => !isProduct(step));
  const isNumber = (step: RecipeStep): boolean =>
    step.form === "numbers" && kindOf(step).reads(step).type === "numeric";
  const find = columnFinder(features.map(({ name }) => name));
  const numeric = indicesWhere(features.length, (j) => isNumber(features[j]));
  const named = (["x", "y"] as const).map((axis) => asked[axis] === undefined ? undefined : find(asked[axis], axis));
  const spare = numeric.filter((j) => !named.includes(j));
  const pair = named.map((j) => j ?? spare.shift()!);
  if (pair[0] === pair[1] || !pair.every((j) => numeric.includes(j))) {
    throw new ClasslabError("plot.regions needs two different numeric features.");
  }
  const table = tableFor(recipe, data);
  // The grid is made up, so what a reader would say of it is no news of the user's data.
  const unheard = silentReporter();
  const batch = model.read(table, unheard);
  const [across, up] = pair.map((j) => features[j].name);
  const cells = pair.map((j) => dense(columnAt(batch, j), batch.rows));
  const [x, y] = cells.map((column, i) => {
    const [low, high] = extent(column);
    const margin = (high - low || 1) / 20;
    if (low > high) {
      throw new ClasslabError(`plot.regions: column ${quote(features[pair[i]].name)} has no values in this data.`);
    }
    return evenlySpaced(low - margin, high + margin, GRID);
  });
  const grid = new Map([[across, y.flatMap(() => x)], [up, y.flatMap((value) => x.map(() => value))]]);
  const gaps = new Float64Array(GRID ** 2).fill(NaN);
  const fields = featureNames(recipe).map((name) => ({
    attribute: { name, type: "numeric" as const },
    column: grid.has(name) ? Float64Array.from(grid.get(name)!) : gaps,
  }));
  // Between two columns of the data, the derived ones follow them. A derived one on an axis is set as it is.
  const isDerived = recipe.derivation?.columns.some(({ name }) => grid.has(name));
  const inputs = namesRead(recipe).filter((name) => !featureNames(recipe).includes(name))
    .map((name) => ({ attribute: { name, type: "numeric" as const }, column: gaps }));
  const reader = new RecipeReader(isDerived ? { ...recipe, derivation: undefined } : recipe, convertField, unheard);
  const gridRows = reader.read({ fields: [...fields, ...inputs], rows: GRID ** 2 });
  const codes = model.predictions(gridRows, unheard).codes();
  const { drawn, note } = classPoints(model, table, cells[0], cells[1]);
  const regionOf = (k: number): Trace => {
    const cells = indicesWhere(codes.length, (cell) => codes[cell] === k);
    return {
      kind: "points",
      color: k,
      x: cells.map((cell) => x[cell % GRID]),
      y: cells.map((cell) => y[Math.floor(cell / GRID)]),
    };
  };
  const names = nameMarks(recipe.classes, [...new Set(codes)].map(regionOf));
  return new Figure({
    title: `Decision regions of ${model.name}`,
    subtitle: sentences(
      "The background is the predicted class.",
      features.length > 2 && "The other features are treated as missing.",
      note,
    ),
    alt: `The plane of ${across} and ${up}, coloured by predicted class, with the rows as points.`,
    panels: [{
      x: { title: across, ...axisUnit(recipe, features[pair[0]]), range: [x[0], x.at(-1)!] },
      y: { title: up, ...axisUnit(recipe, features[pair[1]]), range: [y[0], y.at(-1)!] },
      height: 380,
      marks: [
        {
          kind: "regions",
          x,
          y,
          colors: range(GRID).map((i) => Array.from(codes.subarray(i * GRID, (i + 1) * GRID))),
        },
        ...drawn,
        ...names,
      ],
    }],
  });
}

/** The ellipse that holds 95% of a Gaussian with the points' mean and covariance. */
function ellipse({ x, y, name, color }: Trace): Trace {
  const means = [x, y].map((values) => sum(values) / values.length);
  const offsets = [x, y].map((values, axis) => values.map((value) => value - means[axis]));
  const axes = eigen(
    Float64Array.from(offsets.flatMap((a) => offsets.map((b) => sum(a.map((value, i) => value * b[i])) / x.length))),
  );
  const [long, short] = axes.map(({ value, vector }) =>
    vector.map((cell) => cell * Math.sqrt(-2 * Math.log(0.05) * Math.max(0, value)))
  );
  const along = (axis: number): number[] =>
    evenlySpaced(0, 2 * Math.PI, 61).map((angle) =>
      means[axis] + Math.cos(angle) * long[axis] + Math.sin(angle) * short[axis]
    );
  return { kind: "line", name, color, x: along(0), y: along(1) };
}

/** The rows along LDA's first two discriminants, with each class's 95% covariance ellipse. */
export function projection(model: LDA, data: Data): Figure {
  expect("projection", model, LDA, "an LDA model");
  const table = tableFor(model.recipe, data);
  const places = model.project(table);
  const shares = model.explained;
  if (shares.length === 0) {
    throw new ClasslabError("plot.projection: the classes have the same means, so there is no discriminant.");
  }
  const isFlat = shares.length === 1;
  const x = places.column("LD1") as number[];
  const { all, drawn, note } = classPoints(
    model,
    table,
    x,
    isFlat ? x.map((_, i) => scrambled(i + 1)) : places.column("LD2") as number[],
  );
  const title = (i: number): string => `LD${i + 1} (${percent(shares[i])} of the separation)`;
  return new Figure({
    title: "Projection onto the discriminants",
    subtitle: sentences(
      isFlat
        ? "There is one discriminant, so the height only spreads the points out."
        : "Each ellipse holds 95% of a Gaussian with its class's covariance.",
      note,
    ),
    alt: `The rows of ${drawn.length} classes along ${title(0)}${isFlat ? "" : ` and ${title(1)}`}.`,
    panels: [{
      x: { title: title(0) },
      y: { title: isFlat ? "random height" : title(1) },
      height: isFlat ? 200 : 380,
      marks: [...drawn, ...isFlat ? [] : all.map(ellipse), ...nameMarks(model.classes, drawn)],
    }],
  });
}
