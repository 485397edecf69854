// A recipe in SQL: the columns that a model's terms read.
import { ClasslabError } from "../core/errors.ts";
import { quote } from "../core/text.ts";
import { range } from "../math/vectors.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { BagStep, NumbersStep } from "../recipe/step.ts";
import type { DateStep } from "../recipe/steps/date.ts";
import { type GridAxis, type GridStep, nodeCount, nodesByCode } from "../recipe/steps/grid.ts";
import { isProduct, type ProductFactor } from "../recipe/steps/product.ts";
import { unitOf } from "../recipe/units.ts";
import { type CellReader, withoutMissingSql } from "./cells.ts";
import { DerivedCells } from "./derived.ts";
import type { Query } from "./query.ts";
import { caseSql } from "./syntax.ts";

/** The product of two such numbers is finite, as is the square of one. */
const GREATEST = { factor: 1e150, z: 1e100 };

/** A standardised number under this counts for nothing, and its square times a small probability is still a double. */
export const LEAST_Z = 1e-60;

/** Where a row lies on one axis of a grid: on a node and, between knots, so far on towards the next. */
export interface AxisPlace {
  readonly node: string;
  readonly beyond?: string;
}

export function refuseText(name: string, advice: string): ClasslabError {
  return new ClasslabError(`Column ${quote(name)} is text, whose words SQL cannot count. ${advice}`);
}

export class SqlInputs {
  readonly query: Query;
  readonly recipe: Recipe;
  readonly #cells: CellReader;
  readonly #isTraining: boolean;

  /** Training rows are within their own range, and so need no guards. */
  constructor(query: Query, recipe: Recipe, cells: CellReader, isTraining: boolean) {
    const text = recipe.steps.find(({ kind }) => kind === "text");
    if (text) throw refuseText(text.name, "Train the model without it.");
    this.query = query;
    this.recipe = recipe;
    this.#cells = recipe.derivation ? new DerivedCells(query, recipe, cells) : cells;
    this.#isTraining = isTraining;
  }

  #numberNamed(name: string, isCount = false): string {
    const notation = this.recipe.notations.get(name);
    return this.query.column(
      name,
      withoutMissingSql(this.query.dialect, this.#cells.number(name, notation, isCount), notation),
    );
  }

  #factor({ source, label, origin = 0 }: ProductFactor): string {
    const { query } = this;
    const step = this.recipe.steps[source];
    const cell = this.of(source);
    if (step.form === "codes") return caseSql(cell, [[step.labels.length, "NULL"], [label!, query.number(1)]], 0);
    const held = this.#isTraining ? cell : query.within(cell, -GREATEST.factor, GREATEST.factor);
    return `(${query.scaled(`(${held} - ${query.number(origin)})`, 1 / unitOf(step), 1 / GREATEST.factor)})`;
  }

  /** What step `j` gives: a code, or a number that may be NULL. */
  of(j: number): string {
    const { query, recipe } = this;
    const step = recipe.steps[j];
    const { name } = step;
    if (step.form === "codes") {
      return query.column(name, this.#cells.code(name, step.labels, recipe.notations.get(name)));
    }
    if (isProduct(step)) return query.column(name, step.factors.map((factor) => this.#factor(factor)).join(" * "));
    if (step.kind !== "date") return this.#numberNamed(name);
    const time = query.column(name, this.#cells.date(name, recipe.notations.get(name)));
    const { range } = step as DateStep;
    return range && !this.#isTraining ? query.column(`${name} held`, query.within(time, ...range)) : time;
  }

  /** A column for each word of a bag of counts. */
  counts({ words, isDampened }: BagStep): string[] {
    return words.map((word) => {
      const count = `COALESCE(${this.#numberNamed(word, true)}, 0)`;
      return this.query.column(word, isDampened ? `ln(1 + ${count})` : count);
    });
  }

  /** z = (x - center) * scale, or NULL. */
  z(j: number, { center, scale }: NumbersStep): string {
    const { query } = this;
    // A round number is easier on the reader.
    const reach = Number(`1e${Math.min(300, 25 * Math.round(Math.log10(GREATEST.z / scale) / 25))}`);
    const x = this.#isTraining ? this.of(j) : query.within(this.of(j), center - reach, center + reach);
    return query.scaled(`(${x} - ${query.number(center)})`, scale, LEAST_Z);
  }

  /** The same as a column, where a missing number is the mean. */
  filledZ(j: number, step: NumbersStep): string {
    return this.query.column(`${step.name} z`, `COALESCE(${this.z(j, step)}, 0)`);
  }

  /** As `positionOf` has it. */
  placeOn(axis: GridAxis): AxisPlace {
    const { query } = this;
    const source = this.recipe.steps[axis.source];
    const x = this.of(axis.source);
    const nodeAt = (position: string): string =>
      query.column(`${source.name} node`, `CAST(floor(${position}) AS INTEGER)`);
    if (!("knots" in axis)) {
      return { node: nodeAt(query.pick(source.name, x, [...nodesByCode(axis, source)])) };
    }
    const { knots } = axis;
    if (axis.isStepped) {
      const ranges = Array.from(knots.subarray(1), (bound, i) => `WHEN ${x} < ${query.number(bound)} THEN ${i}`);
      return {
        node: query.column(
          `${source.name} range`,
          `CASE WHEN ${x} IS NULL THEN ${knots.length} ${ranges.join(" ")} ELSE ${knots.length - 1} END`,
        ),
      };
    }
    const between = range(knots.length - 1).map((i) => {
      const [below, above] = [knots[i], knots[i + 1]].map((end) => query.number(end));
      return `WHEN ${x} < ${above} THEN ${i} + ${
        query.scaled(`(${x} - ${below})`, 1 / (knots[i + 1] - knots[i]), LEAST_Z)
      }`;
    });
    const outside = [`WHEN ${x} IS NULL THEN ${knots.length}`, `WHEN ${x} <= ${query.number(knots[0])} THEN 0`];
    const branches = [...outside, ...between, `ELSE ${query.number(knots.length - 1)}`];
    const position = query.column(`${source.name} position`, `CASE\n      ${branches.join("\n      ")}\n    END`);
    const beyond = query.column(`${source.name} beyond`, `${position} - floor(${position})`);
    return { node: nodeAt(position), beyond };
  }

  /** A grid's lowest node that a row touches, and how far it is beyond that on each axis. */
  placeIn({ name, axes }: GridStep): { node: string; beyonds: (string | undefined)[] } {
    const places = axes.map((axis) => this.placeOn(axis));
    const node = axes.length === 1 ? places[0].node : `${places[0].node} * ${nodeCount(axes[1])} + ${places[1].node}`;
    return { node: this.query.column(`${name} node`, node), beyonds: places.map(({ beyond }) => beyond) };
  }
}
