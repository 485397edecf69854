import { distinctNames } from "../../core/text.ts";
import type { DataFrame } from "../../data/polars.ts";
import { Table } from "../../data/table.ts";
import { greatest, pick } from "../../math/vectors.ts";
import type { Block } from "../../view/blocks.ts";
import { blocksBundle, showAs } from "../../view/displayable.ts";
import { toPlainText } from "../../view/plain_text.ts";

/** A table with a row for each name. One too long to show has its largest weights first. */
export function weightTable(
  title: string,
  names: readonly string[],
  columns: readonly (readonly [string, Float64Array])[],
): Table {
  if (names.length <= 30) return new Table([["column", names], ...columns], { title });
  const sizes = names.map((_, j) => columns.reduce((most, [, weights]) => Math.max(most, Math.abs(weights[j])), 0));
  const order = greatest(sizes, names.length);
  const sorted = columns.map(([name, weights]) => [name, pick(weights, order)] as const);
  return new Table([["column", order.map((j) => names[j])], ...sorted], { title: `${title}, largest first` });
}

/** A Map from each encoded column's name, such as "Outlook=Sunny" or "bias", to its weight. It shows itself. */
export class Weights extends Map<string, number> {
  /** @internal */
  constructor(names: readonly string[], weights: Float64Array) {
    super(distinctNames(names).map((name, j) => [name, weights[j]]));
  }

  /** The weights as a polars DataFrame. */
  get df(): DataFrame {
    return new Table([["column", [...this.keys()]], ["weight", [...this.values()]]]).df;
  }

  /** The weights as a table. */
  view(): Block[] {
    return weightTable("Weights", [...this.keys()], [["weight", Float64Array.from(this.values())]]).view();
  }

  /** The view as plain text. */
  override toString(): string {
    return toPlainText(this.view());
  }

  /** The weights as a record, for `JSON.stringify`. */
  toJSON(): Record<string, number> {
    return Object.fromEntries(this);
  }
}

showAs(Weights.prototype, (weights) => blocksBundle(weights.view()));
