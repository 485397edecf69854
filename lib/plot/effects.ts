import { ClasslabError } from "../core/errors.ts";
import { silentReporter } from "../core/job.ts";
import { checkArgument, checkOptions, is, isRecord, oneOf } from "../core/options.ts";
import { distinctNames, sentences } from "../core/text.ts";
import type { Data } from "../data/dataset.ts";
import { isDataFrame } from "../data/polars.ts";
import { columnFinder } from "../data/roles.ts";
import type { Table } from "../data/table.ts";
import { MODELS } from "../evaluate/compare.ts";
import { type Distribution, Effects, observedDistribution } from "../evaluate/effects.ts";
import { greatest, pick, range, sum } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { isVarying } from "../models/naive_bayes/parameters.ts";
import { columnAt } from "../recipe/batch.ts";
import { isProduct } from "../recipe/steps/product.ts";
import { presentClasses } from "../recipe/tally.ts";
import { asSpelt } from "../schema/apply/labels.ts";
import { Figure } from "../view/figure.ts";
import { A_CLASS, leftOut } from "./common.ts";
import { featurePanel, HELD_BACK, onOneScale, pairPanel, type ShownFeature, usualCells } from "./effect_panels.ts";
import { AN_IMPORTANCE } from "./importance.ts";
import { MOST_OPTIONS } from "./lines.ts";

/** Options of {@linkcode effects}. */
export interface EffectOptions {
  /** The features to draw, and the pairs among them. By default, those that matter most. */
  features?: readonly string[];
  /** Whose odds. By default the positive class; without one, the reader chooses. */
  class?: string | number;
  /** A table from `importance`, whose order then decides what matters most, instead of the effects' sizes. */
  importance?: Table;
}

const MOST = { features: 6, pairs: 2, classes: MOST_OPTIONS, ranked: 300 };

function chosenClasses(model: Classifier, asked: EffectOptions["class"]): string[] {
  const { classWeights, recipe: { classes } } = model.fitted;
  const present = presentClasses(model.fitted).map((k) => classes[k]);
  if (asked !== undefined) {
    const label = asSpelt(classes, asked);
    checkArgument("plot.effects", "class", label, oneOf(...present));
    return [label];
  }
  return model.positive !== undefined
    ? [model.positive]
    : greatest(classWeights, Math.min(present.length, MOST.classes)).map((k) => classes[k]);
}

/** Where the rows lie: in the data if it is given, and else as the model with the finest knowledge has it. */
function distributionFinder(all: readonly Effects[], data: Data | undefined): (j: number) => Distribution {
  const [lead] = all;
  const { recipe } = lead.model;
  const batch = data === undefined ? undefined : lead.model.read(data, silentReporter());
  return (j) => {
    const step = recipe.steps[j];
    const observed = batch && observedDistribution(step, columnAt(batch, j), batch);
    if (observed && sum(observed.shares) > 0) return observed;
    const knows = ({ model }: Effects): boolean =>
      model.encoding.steps[j]?.form === "grid" && model.encoding.steps[j].name === step.name && !model.kind.isCard;
    return (all.find(knows) ?? lead).distribution(j);
  };
}

/**
 * What each feature does to the odds, in the data's own units, the most important first. Several models are laid over
 * each other. It suits every model but QDA.
 */
export function effects(models: Classifier | readonly Classifier[], options?: EffectOptions): Figure;
/** The same, over the range of `data` and with its rows marked. */
export function effects(
  models: Classifier | readonly Classifier[],
  data: Data | undefined,
  options?: EffectOptions,
): Figure;
export function effects(
  models: Classifier | readonly Classifier[],
  second?: Data | EffectOptions,
  third: EffectOptions = {},
): Figure {
  if (isRecord(second) && !isDataFrame(second)) return effects(models, undefined, second);
  checkArgument("plot.effects", "the first argument", [models].flat(), {
    ...MODELS,
    expected: "a model, or an array of them",
  });
  const options = checkOptions("plot.effects", third, {
    features: is.texts,
    class: A_CLASS,
    importance: AN_IMPORTANCE,
  });
  const all = [models].flat().map((model) => new Effects("plot.effects", model));
  const [lead] = all;
  const { steps } = lead.model.recipe;
  const scene = {
    all,
    names: distinctNames(all.map(({ model }) => model.name)),
    classes: chosenClasses(lead.model, options.class),
  };

  const find = columnFinder(steps.map(({ name }) => name));
  const canBeDrawn = (j: number): boolean => steps[j].form === "codes" || (isVarying(steps[j]) && !isProduct(steps[j]));
  const wanted = (options.features?.map((name) => find(name, "features")) ?? range(steps.length)).filter(canBeDrawn);
  if (wanted.length === 0) {
    throw new ClasslabError("plot.effects needs labels or numbers that vary. For words, use plot.explain.");
  }
  const distributionOf = distributionFinder(all, second as Data | undefined);
  const features = wanted.map((j) => ({ j, step: steps[j], rows: distributionOf(j) }));
  const sizeOf = ({ j, rows }: ShownFeature & { j: number }): number => {
    const commonest = greatest(rows.shares, MOST.ranked);
    const few = { cells: commonest.map((i) => rows.cells[i]), shares: pick(rows.shares, commonest) };
    return lead.sizeOf(few.cells.map((cell) => lead.of(j, cell)), few.shares);
  };
  const ranks = new Map(options.importance?.column("column").map((name, rank) => [name, rank]));
  const merits = (): number[] =>
    features.map((own) => ranks.size > 0 ? -(ranks.get(own.step.name) ?? ranks.size) : sizeOf(own));
  const shown = options.features ? features : greatest(merits(), MOST.features).map((i) => features[i]);

  const { recipe } = lead.model;
  const paired = all.find(({ pairs }) => pairs.length > 0) ?? lead;
  const pairs = paired.pairs.filter(({ sources }) =>
    sources.every(({ name }) => features.some(({ step }) => step.name === name))
  );
  const pairSizes = pairs.map((pair) => paired.sizeOf(paired.ofPair(pair), pair.step.means));
  const shownPairs = greatest(pairSizes, options.features ? pairs.length : MOST.pairs).map((i) => pairs[i]);

  const panels = [
    ...onOneScale(shown.map((feature) => featurePanel(scene, feature))),
    ...shownPairs.map((pair) => pairPanel(scene, paired, pair)),
  ];
  const has = (...kinds: string[]): boolean =>
    panels.some(({ marks }) => marks.some(({ kind }) => kinds.includes(kind)));
  const isOneClass = scene.classes.length === 1;
  return new Figure({
    title: `What moves the odds of ${isOneClass ? `${recipe.target} = ${scene.classes[0]}` : "a class"}`,
    subtitle: sentences(
      all.length === 1 && `${lead.model.name}.`,
      "An effect is in log-odds: 0 changes nothing, and 0.7 doubles the odds.",
      has("band", "whiskers") && "Bands and thin lines are 95% intervals.",
      has("ticks") &&
        (second || all.some(({ model }) => model.recipe.grids && !model.kind.isCard)
          ? "Ticks mark every 5% of the rows."
          : "Ticks mark every 5% of a normal curve."),
      shown.some(({ step, rows }) => step.form !== "codes" && usualCells(rows).length < rows.cells.length) &&
        "Far values, at most 1% at either end, are left out.",
      panels.some(({ marks }) => marks.some((mark) => "name" in mark && mark.name === HELD_BACK)) &&
        "Dots mark where monotone holds a curve back, since the rows alone would go the other way.",
      has("cells") && "A heat map is what a pair adds to its two features: blue for, orange against.",
      all.some(({ model }) => model.recipe.steps.some(isProduct)) && "Interactions are not drawn.",
      leftOut(features.length - shown.length, "feature"),
      leftOut(pairs.length - shownPairs.length, "pair"),
      !isOneClass && leftOut(presentClasses(lead.model.fitted).length - scene.classes.length, "class", "classes"),
    ),
    alt: `The effects of ${shown.map(({ step }) => step.name).join(", ")}${
      options.features ? "" : ", the greatest first"
    }.`,
    options: isOneClass ? undefined : scene.classes.map((label) => `class ${label}`),
    panels,
  });
}
