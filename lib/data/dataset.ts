import { indicesWhere, range } from "../math/vectors.ts";
import { ArgumentError, ClasslabError } from "../support/errors.ts";
import { checkArgument, checkOptions, describeValue, is } from "../support/options.ts";
import { distinctNames, quote } from "../support/text.ts";
import type { Block, Cell } from "../view/blocks.ts";
import { Displayable } from "../view/displayable.ts";
import type { Attribute } from "./attribute.ts";
import { ClassColumn } from "./class_column.ts";
import { cellAt, type Field, rowTaker } from "./columns.ts";
import { convertField } from "./convert.ts";
import { type Row, tableFields } from "./from_cells.ts";
import { identifierReason, labelsOrText } from "./inference.ts";
import { asLabels, classLabels, couldBeClass, labelField, textCells } from "./labels.ts";
import { cellSeries, type DataFrame, fieldSeries, isDataFrame, loadPolars } from "./polars.ts";
import { COLUMN_RULES, type ColumnOptions, resolveRoles, TYPE_RULES, type TypeOptions } from "./roles.ts";
import { summarise } from "./summary.ts";
import { checkRowIndex } from "./table.ts";

/** Any table that the models take. */
export type Data = Dataset | DataFrame | readonly Row[];

/** @internal */
export interface DatasetParts {
  readonly name: string;
  readonly fields: readonly Field[];
  readonly rows: number;
  readonly weights?: Float64Array;
  readonly target?: string;
  /** The columns that only identify a row, each with the reason. */
  readonly identifiers?: ReadonlyMap<string, string>;
  /** What the reader decided, in sentences. */
  readonly notes?: readonly string[];
}

/** Class columns that were numbers, and become numbers again if another column is made the class. */
export const NUMBERED_CLASSES: WeakSet<Attribute> = new WeakSet();

/**
 * A typed table with a class column. It keeps what a DataFrame cannot: declared labels in their order, row weights
 * and sparse columns. It never changes; its methods give new Datasets.
 *
 * @example
 * ```ts
 * import { Dataset } from "classlab";
 *
 * const fruit = Dataset.from([{ grams: 120, kind: "pear" }, { grams: 9, kind: "cherry" }]);
 * console.log(fruit.attributes, fruit.Y.labels, fruit.pipe((df) => df.head(1)));
 * ```
 */
export class Dataset extends Displayable {
  /** @internal */
  readonly parts: DatasetParts;
  #df: DataFrame | undefined;

  /** @internal */
  constructor(parts: DatasetParts) {
    super();
    this.parts = parts;
  }

  /** A Dataset from a polars DataFrame or records. Labels are the distinct values, sorted, numbers by value. */
  static from(table: Data, options: TypeOptions = {}): Dataset {
    const { target, drop, types } = checkOptions("Dataset.from", options, TYPE_RULES);
    if (table instanceof Dataset && !types) return table.select({ target, drop });
    const { fields, rows } = table instanceof Dataset
      ? table.parts
      : tableFields(table, (name) => !drop?.includes(name));
    const names = fields.map(({ attribute }) => attribute.name);
    const left = isDataFrame(table) ? table.columns : table instanceof Dataset ? [] : Object.keys(table[0] ?? {});
    const roles = resolveRoles(names, { target, types, drop: drop?.filter((name) => !left.includes(name)) });
    const typed = fields.map((field, j) => {
      const type = roles.types.get(j);
      if (type) return convertField(field, rows, type);
      return table instanceof Dataset || j === roles.target ? field : judged(field);
    });
    const parts = table instanceof Dataset ? table.parts : { name: "table", rows };
    return inferred({ ...parts, fields: typed }, roles, false);
  }

  /**
   * Any table as inputs alone, with no column taken for the class.
   * @internal
   */
  static features(table: Data): Dataset {
    if (table instanceof Dataset) return table;
    const { fields, rows } = tableFields(table), roles = { dropped: new Set<number>(), target: -1, types: new Map() };
    return inferred({ name: "table", rows, fields: fields.map(judged) }, roles, false);
  }

  /** The relation's or the file's name. */
  get name(): string {
    return this.parts.name;
  }

  /** The number of rows. */
  get length(): number {
    return this.parts.rows;
  }

  /** Each column's name, type and declared labels. */
  get attributes(): Attribute[] {
    return this.parts.fields.map((field) => field.attribute);
  }

  /** The name of the class column. `X` has none. */
  get target(): string | undefined {
    return this.parts.target;
  }

  /** The row weights, or undefined if all are 1. */
  get weights(): number[] | undefined {
    return this.parts.weights && Array.from(this.parts.weights);
  }

  /** The table as a polars DataFrame, built when it is first read. */
  get df(): DataFrame {
    return this.#df ??= loadPolars().DataFrame(this.parts.fields.map((field) => fieldSeries(field, this.length)));
  }

  /** The columns other than the class, with their declared labels and the row weights. */
  get X(): Dataset {
    const fields = this.parts.fields.filter((field) => field.attribute.name !== this.target);
    return new Dataset({ ...this.parts, fields, target: undefined });
  }

  /** The class column, with its declared labels. */
  get Y(): ClassColumn {
    const field = this.parts.fields.findLast(({ attribute }) => attribute.name === this.target);
    if (field) return new ClassColumn(classLabels(field, this.length));
    throw new ArgumentError("This Dataset has no class column. Pass the classes too, as in train(X, Y).");
  }

  /** One row, from 0, as a record. */
  row(index: number): Record<string, Cell> {
    checkRowIndex(index, this.length);
    return Object.fromEntries(this.parts.fields.map((field) => [field.attribute.name, cellAt(field, index)]));
  }

  /** The rows as records. */
  *[Symbol.iterator](): IterableIterator<Record<string, Cell>> {
    for (let i = 0; i < this.length; i++) yield this.row(i);
  }

  /** The rows that pass a test. */
  filter(test: (row: Record<string, Cell>, index: number) => unknown): Dataset {
    checkArgument("filter", "the test", test, ["a function", (value) => typeof value === "function"]);
    return takeRows(this, indicesWhere(this.length, (i) => test(this.row(i), i)));
  }

  /** The first rows. */
  head(rows = 5): Dataset {
    checkArgument("head", "the number of rows", rows, is.count);
    return takeRows(this, range(Math.min(rows, this.length)));
  }

  /** The same rows with another class column, or without some columns. */
  select(options: ColumnOptions): Dataset {
    const { target, drop } = checkOptions("select", options, COLUMN_RULES);
    if (target === undefined && !drop?.length) return this;
    const names = this.attributes.map(({ name }) => name), roles = resolveRoles(names, { target, drop });
    const keepsTarget = target === undefined && !roles.dropped.has(names.indexOf(this.target!));
    const chosen = keepsTarget ? this.target : names[roles.target];
    const fields = this.parts.fields.filter((_, j) => !roles.dropped.has(j)).map((field) =>
      NUMBERED_CLASSES.has(field.attribute) && field.attribute.name !== chosen
        ? convertField(field, this.length, "numeric")
        : field
    );
    return new Dataset({ ...this.parts, fields, target: chosen });
  }

  /** Applies any polars step. Declared labels survive it; row weights go through it as one more column. */
  pipe(step: (df: DataFrame) => DataFrame): Dataset {
    const { weights, identifiers } = this.parts, before = new Map(this.attributes.map((item) => [item.name, item]));
    const weightName = distinctNames([...before.keys(), "row weight"]).at(-1)!;
    const frame = step(weights ? this.df.withColumn(cellSeries(weightName, weights)) : this.df.clone());
    if (!isDataFrame(frame)) {
      throw new ArgumentError(`pipe: the step must give a DataFrame, not ${describeValue(frame)}.`);
    }
    const { fields: all, rows } = tableFields(frame);
    const carried = weights && all.find((field) => field.attribute.name === weightName);
    if (weights && !carried) {
      throw new ClasslabError(`pipe: these rows have weights, so the step must keep the column ${quote(weightName)}.`);
    }
    const fields = all.filter((field) => field !== carried).map((field) => {
      const { name, type } = field.attribute, earlier = before.get(name);
      if (type === "numeric" || type === "date" || earlier?.type === "string") return field;
      if (!earlier?.values) return type === "string" ? labelsOrText(name, textCells(field, rows)) : field;
      const cells = textCells(field, rows), known = new Set<string | null>([null, ...earlier.values]);
      // A step that brings new labels has recoded the column, so the old ones that it no longer uses go.
      const used = cells.every((cell) => known.has(cell)) ? known : new Set(cells);
      return labelField(name, cells, earlier.values.filter((label) => used.has(label)));
    });
    const target = this.target && (frame.columns.includes(this.target) ? this.target : fields.at(-1)?.attribute.name);
    return new Dataset({
      name: this.name,
      fields,
      rows,
      target,
      identifiers,
      weights: carried?.column as Float64Array,
    });
  }

  /** The shape, the types, the gaps, the class balance and the first rows. */
  view(): Block[] {
    return summarise(this.parts);
  }
}

/** Plain strings as labels or as free text, whichever they look like. */
function judged(field: Field): Field {
  const { name, type } = field.attribute;
  return type === "string" ? labelsOrText(name, field.column as (string | null)[]) : field;
}

/** The rows at `rows`, which must ascend. */
export function takeRows(data: Dataset, rows: ArrayLike<number>): Dataset {
  if (rows.length === data.length) return data;
  const { parts } = data, take = rowTaker(rows, parts.rows);
  const fields = parts.fields.map(({ attribute, column }) => ({ attribute, column: take(column) }));
  return new Dataset({ ...parts, fields, rows: rows.length, weights: parts.weights && take(parts.weights) });
}

/** Finishes a table whose types were judged: drops columns, makes the class nominal, and marks identifiers. */
export function inferred(parts: DatasetParts, roles: ReturnType<typeof resolveRoles>, trustOrder: boolean): Dataset {
  const identifiers = new Map<string, string>(), fields: Field[] = [];
  parts.fields.forEach((field, j) => {
    if (roles.dropped.has(j)) return;
    const untyped = !roles.types.has(j);
    const reason = untyped && j !== roles.target && identifierReason(field, parts.rows, trustOrder);
    if (reason) identifiers.set(field.attribute.name, reason);
    const isClass = untyped && j === roles.target && couldBeClass(field, parts.rows);
    fields.push(isClass ? asLabels(field, parts.rows) : field);
    if (isClass && field.attribute.type === "numeric") NUMBERED_CLASSES.add(fields.at(-1)!.attribute);
  });
  return new Dataset({ ...parts, fields, identifiers, target: parts.fields[roles.target]?.attribute.name });
}
