// The migration from version 1 of the model file.
//
// Version 1 held tallies, from which its encoding and its Gaussians were derived on loading. They are derived here by
// the rules of that release, which must not follow any change to today's.
import * as v from "valibot";
import { LIMITS } from "../../core/limits.ts";
import { checked, COUNT, damaged, numbers } from "../../core/stored.ts";
import { rowOf, rowSums, sum } from "../../math/vectors.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { storedRecipe } from "../../recipe/schema.ts";
import type { RecipeStep } from "../../recipe/step.ts";
import { usualRange } from "../../recipe/steps/number.ts";
import { classMoments, type FeatureTally, type NumbersTally, overallMoments } from "../../recipe/tally.ts";
import type { Gaussians } from "../naive_bayes/estimates.ts";

const TEXTS = v.array(v.string());

const VERSION_1 = v.strictObject({
  kind: v.string(),
  options: v.record(v.string(), v.union([v.string(), v.number()])),
  attributes: v.array(v.variant("type", [
    v.strictObject({ name: v.string(), type: v.literal("nominal"), values: TEXTS }),
    v.strictObject({ name: v.string(), type: v.picklist(["numeric", "string", "date"]) }),
  ])),
  target: v.string(),
  classes: v.pipe(TEXTS, v.minLength(2), v.maxLength(LIMITS.classes)),
  vocabularies: v.array(TEXTS),
  rows: COUNT,
  totals: numbers(undefined, 0),
  tallies: v.array(numbers()),
  parameters: v.record(v.string(), numbers()),
});

type Version1 = v.InferOutput<typeof VERSION_1>;

/** A feature's step before its numbers are derived. */
type Feature =
  | { kind: "labels"; name: string; labels: string[] }
  | { kind: "number" | "date"; name: string }
  | { kind: "text" | "counts"; name: string; words: string[] };

/** In column order, with the counts last. */
function featuresOf({ attributes, vocabularies, options }: Version1): Feature[] {
  const features: Feature[] = [];
  const countNames: string[] = [];
  let texts = 0;
  for (const attribute of attributes) {
    const { name, type } = attribute;
    if (attribute.type === "nominal") features.push({ kind: "labels", name, labels: attribute.values });
    else if (type === "string") features.push({ kind: "text", name, words: vocabularies[texts++] ?? [] });
    else if (type === "numeric" && options.numeric === "counts") countNames.push(name);
    else features.push({ kind: type === "date" ? "date" : "number", name });
  }
  return countNames.length > 0 ? [...features, { kind: "counts", name: "counts", words: countNames }] : features;
}

/** Lines of one cell per class: one for each label and for missing; one for each word; or weight, mean and deviation. */
function tallyOfFeature(feature: Feature, cells: Float64Array, K: number): FeatureTally {
  const lines = "labels" in feature ? feature.labels.length + 1 : "words" in feature ? feature.words.length : 3;
  if (cells.length !== lines * K) throw damaged("tallies", `Expected ${lines * K} numbers for ${feature.name}`);
  if ("labels" in feature) return { form: "codes", counts: cells };
  if ("words" in feature) return { form: "bag", counts: cells, blankRows: 0 };
  return { form: "numbers", weights: rowOf(cells, 0, K), means: rowOf(cells, 1, K), deviations: rowOf(cells, 2, K) };
}

function stepOf(feature: Feature, tally: FeatureTally, { kind, totals }: Version1): RecipeStep {
  const total = sum(totals);
  if (tally.form === "numbers") {
    const all = overallMoments(tally);
    const scale = all.deviation > 1e-300 ? 1 / all.deviation : 0;
    const missingShare = Math.max(0, 1 - all.weight / total);
    const usual = usualRange(tally, all);
    return { ...feature, form: "numbers", center: all.mean, scale, usual, means: Float64Array.of(0), missingShare };
  }
  const lineSums = rowSums(tally.counts, totals.length);
  if ("words" in feature) {
    const means = lineSums.map((count) => count / total);
    return { ...feature, form: "bag", isDampened: kind !== "nb", means, missingShare: 0 };
  }
  const { labels } = feature as Extract<Feature, { kind: "labels" }>;
  const firstEncoded = labels.length === 2 ? 1 : 0;
  const present = sum(lineSums.subarray(0, -1));
  const means = lineSums.subarray(firstEncoded, -1).map((count) => present > 0 ? count / present : 0);
  return { ...feature, form: "codes", labels, firstEncoded, means, missingShare: Math.max(0, 1 - present / total) };
}

/** Every variance was at least the pooled one over the class's rows plus 1, and that at least 1e-9 of the total. */
function flooredGaussians(tally: NumbersTally): Gaussians {
  const all = overallMoments(tally);
  const classes = classMoments(tally);
  const withinShare = sum(
    classes.map(({ weight, deviation }) => weight / all.weight * (deviation / all.deviation) ** 2),
  );
  const within = all.deviation * Math.sqrt(Math.max(withinShare, 1e-9));
  return {
    means: Float64Array.from(classes, ({ weight, mean }) => weight > 0 ? mean : all.mean),
    deviations: Float64Array.from(
      classes,
      ({ weight, deviation }) => weight > 0 ? Math.max(deviation, within / Math.sqrt(weight + 1)) : all.deviation,
    ),
  };
}

/** What a stored array lacks comes out as undefined, which version 2's schema then refuses. */
function parametersOf(model: Version1, encoding: Encoding, tallies: readonly FeatureTally[]): object {
  const { options, parameters, totals, rows } = model;
  const named = (name: string): Float64Array => {
    if (Object.hasOwn(parameters, name)) return parameters[name];
    throw damaged("parameters", `Expected ${name}`);
  };
  const classMeans = (): Float64Array => encoding.classMeans({ features: tallies, classWeights: totals, rows });
  switch (model.kind) {
    case "nb": {
      const gaussians = encoding.recipe.steps.map((step, j) =>
        step.form === "numbers" && step.scale > 0 ? flooredGaussians(tallies[j] as NumbersTally) : null
      );
      return { alpha: options.alpha ?? 1, tallies, gaussians };
    }
    case "lr": {
      const size = encoding.width + 1;
      const runs = Array.from(named("classes"), (k, i) => ({
        class: k,
        weights: rowOf(named("weights"), i, size),
        iterations: named("iterations")[i],
        stop: ["converged", "iteration limit", "separable", "interrupted"][named("stops")[i]],
        standardErrors: named("errors").length > 0 ? rowOf(named("errors"), i, size) : undefined,
      }));
      return { link: options.eta !== undefined && runs.length > 1 ? "one against all" : "softmax", runs };
    }
    case "lda": {
      const products = { keys: named("productKeys"), cells: named("products") };
      const sums = products.keys.length > 0 ? { tallies, products } : undefined;
      return { weights: named("weights"), classMeans: classMeans(), shrinkage: named("shrinkage")[0], sums };
    }
    case "qda": {
      const gaussianOf = (k: number): object => ({
        units: named("units"),
        peak: named("peak")[k],
        ridge: named("ridge")[k],
        factor: named(`factor ${k}`),
        shrinkage: named("shrinkage")[k],
      });
      const gaussians = Array.from(totals, (total, k) => total > 0 ? gaussianOf(k) : null);
      return { columns: Array.from(named("columns")), classMeans: classMeans(), gaussians };
    }
    default:
      return {};
  }
}

/** The `model` member of a version 1 file as version 2 has it. */
export function fromVersion1(stored: unknown): object {
  const model = checked(VERSION_1, stored);
  const { kind, options, target, classes, rows, totals } = model;
  const features = featuresOf(model);
  if (totals.length !== classes.length) throw damaged("totals", "Expected one for each class");
  if (model.tallies.length !== features.length) throw damaged("tallies", "Expected one for each feature");
  const tallies = features.map((feature, j) => tallyOfFeature(feature, model.tallies[j], classes.length));
  const steps = features.map((feature, j) => stepOf(feature, tallies[j], model));
  // It kept nothing of how columns were written, and read every two-digit year into 1950 to 2049.
  const dates = features.filter((feature) => feature.kind === "date");
  const recipe = { steps, target, classes, notations: new Map(dates.map(({ name }) => [name, { firstYear: 1950 }])) };
  const parameters = parametersOf(model, new Encoding(recipe), tallies);
  return { kind, options, recipe: storedRecipe(recipe), rows, classWeights: totals, parameters };
}
