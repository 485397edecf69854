import type { DataFrame } from "../../data/polars.ts";
import { Table } from "../../data/table.ts";
import { greatest, rowOf } from "../../math/vectors.ts";
import { distinctNames } from "../../support/text.ts";
import type { Block } from "../../view/blocks.ts";
import { blocksBundle, showAs } from "../../view/displayable.ts";
import { toPlainText } from "../../view/plain_text.ts";
import type { Statistics } from "../contract/statistics.ts";
import { Encoding } from "./encoding.ts";

/** A table with a row for each name. One too long to show has its largest weights first. */
export function weightTable(
  title: string,
  names: readonly string[],
  columns: readonly (readonly [string, Float64Array])[],
): Table {
  if (names.length <= 30) return new Table([["column", names], ...columns], { title });
  const sizes = names.map((_, j) => columns.reduce((most, [, weights]) => Math.max(most, Math.abs(weights[j])), 0));
  const order = greatest(sizes, names.length), pick = <T>(cells: ArrayLike<T>): T[] => order.map((j) => cells[j]);
  const sorted = columns.map(([name, weights]) => [name, pick(weights)] as const);
  return new Table([["column", pick(names)], ...sorted], { title: `${title}, largest first` });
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

/** Each class's share of the rows, and its mean in each encoded column, in the data's own units. */
export function classMeanTable(statistics: Statistics): Table {
  const encoding = new Encoding(statistics), means = encoding.classMeans(), { totals, total, schema } = statistics;
  const [centers, scales] = [encoding.perColumn("center"), encoding.perColumn("scale")];
  const columns = schema.classes.map((label, k) => {
    const own = rowOf(means, k, encoding.width).map((mean, j) =>
      totals[k] ? centers[j] + (mean && mean / scales[j]) : NaN
    );
    return [label, [totals[k] / total, ...own]] as const;
  });
  return new Table([["column", ["(prior)", ...encoding.names]], ...columns], { title: "Class means" });
}
