import { counted, percent } from "../core/text.ts";
import { sum } from "../math/vectors.ts";
import type { Block } from "../view/blocks.ts";
import { Displayable } from "../view/displayable.ts";
import { weighCodes } from "./columns.ts";
import { frameOf } from "./frame.ts";
import { type LabelField, textCells } from "./labels.ts";
import { type DataFrame, fieldSeries } from "./polars.ts";
import { Table } from "./table.ts";

/** How many rows each class has. With `counts`, each cell stands for so many. */
export function classBalance({ attribute: { name, values }, column }: LabelField, counts?: Float64Array): Table {
  const totals = weighCodes(column, values.length, counts);
  const missing = totals[values.length];
  const labelled = sum(totals) - missing;
  const rows = values.map((label, k) => [label, totals[k], percent(totals[k] / (labelled || 1))]);
  const notes = missing ? [`${counted(missing, "row")} without a class.`] : [];
  return Table.fromRows([name, "rows", "share"], rows, { notes });
}

/** A Dataset's `Y`: each row's class, and the classes in declared order. */
export class ClassColumn extends Displayable {
  /** @internal */
  readonly field: LabelField;

  /** @internal */
  constructor(field: LabelField) {
    super();
    this.field = field;
  }

  /** The classes, in declared order. */
  get labels(): readonly string[] {
    return this.field.attribute.values;
  }

  /** The number of rows. */
  get length(): number {
    return this.field.column.length;
  }

  /** The column as a polars DataFrame. */
  get df(): DataFrame {
    return frameOf([fieldSeries(this.field, this.length)]);
  }

  /** Each row's class, or null where it has none. */
  toArray(): (string | null)[] {
    return textCells(this.field, this.length);
  }

  /** Each row's class. */
  [Symbol.iterator](): IterableIterator<string | null> {
    return this.toArray().values();
  }

  /** The class balance. */
  view(): Block[] {
    return classBalance(this.field).view();
  }
}
