// A card as someone reads it: the points of each range, and a table from their total to the probability.
import { plainText } from "../../core/cell.ts";
import { pagePath, replaceFile } from "../../core/files.ts";
import { counted, grouped, percent, quote } from "../../core/text.ts";
import { isClock, numberTexts, withUnit } from "../../core/value_texts.ts";
import { Table } from "../../data/table.ts";
import type { Derive } from "../../derive/bind.ts";
import { largestSize, range, rowOf } from "../../math/vectors.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { Predictions } from "../../predict/predictions.ts";
import type { Predictor } from "../../predict/predictor.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { RecipeStep } from "../../recipe/step.ts";
import { type GridStep, type LabelAxis, labelsOf, type NumberAxis } from "../../recipe/steps/grid.ts";
import { axisUnit } from "../../recipe/units.ts";
import type { Block } from "../../view/blocks.ts";
import { toHtml, toPage } from "../../view/html.ts";
import type { Fitted } from "../contract/kind.ts";
import type { PointsParameters } from "./parameters.ts";

/** The table of totals has a line for each ten. */
const TOTALS_PER_LINE = 10;

/** Tight enough for a card of the usual size to fit one sheet. */
const PRINT_STYLE = `<style>
th, td { padding: 1px 8px }
strong { font-size: 1.3em }
@media screen and (max-width: 600px) {
  table { font-size: 10px }
  th, td { padding: 1px 2px }
}
@media print {
  :root { color-scheme: light }
  body, table { font-size: 11px; line-height: 1.15 }
  body { margin: 0 auto }
}
</style>`;

/** In characters. */
const LINE_WIDTH = 50;
const GREATEST_COUNT = 200;

/** What a feature's numbers are. */
type Look = ReturnType<typeof axisUnit>;

/** The values that get some points, and those points. */
type CardLine = [values: string, points: number];

/** No total makes a class certain. */
function percentText(probability: number): string {
  return probability < 0.001 ? "<0.1%" : probability > 0.999 ? ">99.9%" : percent(probability);
}

/** Bounds in full, since a rounded one would put some rows in the wrong range. */
function boundTexts(bounds: readonly number[], { isTime, unit }: Look): string[] {
  if (isTime) return bounds.map((bound) => plainText(new Date(bound)));
  const areTimesOfDay = isClock(unit, largestSize(bounds)) && bounds.every((bound) => bound % 60 === 0);
  if (areTimesOfDay) return numberTexts(bounds, unit);
  return bounds.map((bound) => withUnit(Number.isInteger(bound) ? grouped(bound) : String(bound), unit));
}

/** Such as "0 or less", "1", "2 to 3" and "4 or more". */
function wholeRanges(bounds: readonly number[], look: Look): string[] {
  const [firsts, lasts] = [bounds, bounds.map((bound) => bound - 1)].map((ends) => boundTexts(ends, look));
  const inner = lasts.slice(1).map((last, i) => last === firsts[i] ? last : `${firsts[i]} to ${last}`);
  return [`${lasts[0]} or less`, ...inner, `${firsts.at(-1)} or more`];
}

/** Such as "under 0.5", "0.5 to under 2" and "2 or more". */
function openRanges(bounds: readonly number[], look: Look): string[] {
  const texts = boundTexts(bounds, look);
  const [under, orMore] = look.isTime ? ["before", "or later"] : ["under", "or more"];
  return [
    `${under} ${texts[0]}`,
    ...texts.slice(1).map((high, i) => `${texts[i]} to ${under} ${high}`),
    `${texts.at(-1)} ${orMore}`,
  ];
}

/** Whole numbers with few values between the bounds read best as counts. Round bounds such as 30,000 read best as they are. */
function readsAsCounts({ knots }: NumberAxis, isWhole: boolean): boolean {
  return isWhole && knots.length > 1 && knots.every(Number.isInteger) &&
    largestSize(knots.subarray(1)) < GREATEST_COUNT;
}

function rangeLines(axis: NumberAxis, points: Float64Array, isWhole: boolean, look: Look): CardLine[] {
  const bounds = [...axis.knots.subarray(1)];
  const texts = bounds.length === 0
    ? ["any value"]
    : (readsAsCounts(axis, isWhole) ? wholeRanges : openRanges)(bounds, look);
  return texts.map((text, i) => [text, points[i]]);
}

/** A label that could be taken for two, or for one of the card's own words, is quoted. */
function labelText(label: string): string {
  return /[;"]|^\s|\s$|^$|any other|^missing$/.test(label) ? JSON.stringify(label) : label;
}

/** Labels with equal points share a line, as far as it has room. */
function labelLines({ kept }: LabelAxis, points: Float64Array, step: RecipeStep): CardLine[] {
  const lines: CardLine[] = [];
  for (const node of range(kept.length).sort((a, b) => points[a] - points[b])) {
    const text = labelText(labelsOf(step)[kept[node]]);
    const last = lines.at(-1);
    if (last?.[1] === points[node] && last[0].length + text.length < LINE_WIDTH) last[0] += `; ${text}`;
    else lines.push([text, points[node]]);
  }
  return lines;
}

/** Missing shares the line of a range that has its points. For labels, it goes with any that the card does not name. */
function featureLines(recipe: Recipe, { axes: [axis] }: GridStep, points: Float64Array, isWhole: boolean): CardLine[] {
  const step = recipe.steps[axis.source];
  const lines = "knots" in axis
    ? rangeLines(axis, points, isWhole, axisUnit(recipe, step))
    : labelLines(axis, points, step);
  const rest = "knots" in axis ? "missing" : "any other or missing";
  const same = lines.findLast(([, own]) => own === points.at(-1));
  if (same) same[0] += `; ${rest}`;
  return same ? lines : [...lines, [rest, points.at(-1)!]];
}

/** The totals that some row can have, ascending. */
function possibleTotals(features: readonly (readonly CardLine[])[]): number[] {
  let totals = [0];
  for (const lines of features) {
    totals = [...new Set(totals.flatMap((total) => lines.map(([, points]) => total + points)))];
  }
  return totals.sort((a, b) => a - b);
}

/** The points of each value of each feature. It shows itself together with its `totals`, and saves itself as one page. */
export class Card extends Table {
  /** Each total of points, the positive class's probability there, and the class that is predicted. */
  readonly totals: Table;
  readonly #title: string;
  readonly #positive: string;
  readonly #formulas: readonly string[];
  readonly #hasCounts: boolean;

  /** @internal */
  constructor(fitted: Fitted<PointsParameters>, predictor: Predictor, derive: Derive = {}) {
    const { recipe, parameters: { points, intercept, slope, areWhole } } = fitted;
    const features = recipe.grids!.map((grid, f) => {
      const { first, width } = predictor.encoding.spans[f];
      return { name: grid.name, lines: featureLines(recipe, grid, points.subarray(first, first + width), areWhole[f]) };
    });
    const rows = features.flatMap(({ name, lines }) => lines.map((line) => [name, ...line]));
    super(["feature", "value", "points"].map((name, j) => [name, rows.map((row) => row[j])]));

    const k = orderedClasses(recipe, fitted)[1];
    const totals = possibleTotals(features.map(({ lines }) => lines));
    const scores = new Float64Array(recipe.classes.length * totals.length);
    scores.set(totals.map((total) => intercept + slope * total), k * totals.length);
    const given = { first: 0, rows: totals.length, pitch: totals.length, scores };
    const predictions = new Predictions(
      predictor,
      { rows: totals.length, inputs: [] },
      (_score, _batch, visit) => visit(given),
    );
    this.totals = new Table([
      ["total", totals],
      ["probability", rowOf(predictions.probabilities(), k, totals.length)],
      ["prediction", predictions.labels()],
    ], { rows: Infinity });
    this.#hasCounts = recipe.grids!.some(({ axes: [axis] }, f) => "knots" in axis && readsAsCounts(axis, areWhole[f]));
    this.#positive = recipe.classes[k];
    this.#title = `Points for ${recipe.target} = ${this.#positive}`;
    this.#formulas = recipe.derivation?.columns.map(({ name }) => `${name} = ${derive[name]}`) ?? [];
  }

  get #rule(): string {
    const predictions = this.totals.column("prediction");
    const first = predictions.indexOf(this.#positive);
    if (first <= 0) return `Predict ${quote(String(predictions[0]))} at every total.`;
    return `Predict ${quote(this.#positive)} at ${
      counted(this.totals.row(first).total as number, "point")
    } or more, and otherwise ${quote(String(predictions[0]))}.`;
  }

  /** The points, with each feature's name once, and then the probability at each total. */
  override view(): Block[] {
    const rows = [...this].map((
      { feature, value, points },
      i,
      all,
    ) => [feature === all[i - 1]?.feature ? "" : feature, value, points]);
    const percents: string[] = [];
    for (const { total, probability } of this.totals) percents[total as number] = percentText(probability as number);
    if (rows.length === 0) {
      const text = `No feature earned any points. The probability of ${quote(this.#positive)} is ${
        percents[0]
      } in every row.`;
      return [{ heading: this.#title }, { text }];
    }
    const units = range(Math.min(TOTALS_PER_LINE, percents.length));
    const tens = range(Math.ceil(percents.length / TOTALS_PER_LINE)).map((line) => line * TOTALS_PER_LINE);
    return [
      { heading: this.#title },
      ...this.#formulas.map((text) => ({ text })),
      { grid: { header: this.columns, rows } },
      ...this.#hasCounts ? [{ text: "Where the lines are whole numbers, round a fraction down." }] : [],
      { text: `Add up one line of each feature. The probability of ${quote(this.#positive)} at each total is:` },
      {
        grid: {
          header: ["total", ...units.map((unit) => `+${unit}`)],
          rows: tens.map((ten) => [ten, ...units.map((unit) => percents[ten + unit] ?? "")]),
        },
      },
      { text: this.#rule },
    ];
  }

  /** The card as a page to print. */
  toHTML(): string {
    return toPage(this.#title, PRINT_STYLE + toHtml(this.view()));
  }

  /** Writes that page as a `.html` file. */
  async save(path: string | URL): Promise<void> {
    await replaceFile(pagePath(path), this.toHTML());
  }
}
