import type { Cell } from "../core/cell.ts";
import { ArgumentError, ClasslabError } from "../core/errors.ts";
import { checkArgument, checkOptions, describeValue, is } from "../core/options.ts";
import { checkStop } from "../core/stop.ts";
import { distinctNames, quote } from "../core/text.ts";
import { indicesWhere, range } from "../math/vectors.ts";
import type { Attribute } from "../schema/attribute.ts";
import { EMPTY } from "../schema/judge/identifiers.ts";
import type { Notations } from "../schema/notation/notation.ts";
import { askAll, inRow } from "../schema/questions.ts";
import type { Block } from "../view/blocks.ts";
import { Displayable } from "../view/displayable.ts";
import { ClassColumn } from "./class_column.ts";
import { cellAt, dense, type Field, rowTaker } from "./columns.ts";
import { convertField } from "./convert.ts";
import { frameOf } from "./frame.ts";
import { classLabels, labelField, textCells } from "./labels.ts";
import type { DatasetParts } from "./parts.ts";
import { cellSeries, columnsOf, type DataFrame, fieldSeries, isDataFrame } from "./polars.ts";
import { heldColumn, readColumns } from "./reading/in_memory.ts";
import { plainField, type Row } from "./records.ts";
import { COLUMN_RULES, type ColumnOptions, resolveRoles, TYPE_RULES, type TypeOptions } from "./roles.ts";
import type { HeldColumn } from "./source_column.ts";
import { summarise } from "./summary.ts";
import { checkRowIndex } from "./table.ts";
import { tableColumns } from "./table_columns.ts";
import { weightQuestions } from "./weights.ts";

/** Any table that the models take. */
export type Data = Dataset | DataFrame | readonly Row[];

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

  /** A Dataset from a polars DataFrame or records. Strings are judged as in a CSV file, and labels are sorted. */
  static from(table: Data, options: TypeOptions = {}): Dataset {
    const checked = checkOptions("Dataset.from", options, TYPE_RULES);
    const { target, drop, features, weight, ...ofCells } = checked;
    if (table instanceof Dataset) return retyped(table, ofCells).select({ target, drop, features, weight });
    const { columns, rows } = tableColumns(table);
    return new Dataset(readColumns(columns, rows, checked));
  }

  /**
   * Any table as inputs alone, with no column taken for the class.
   * @internal
   */
  static features(table: Data): Dataset {
    if (table instanceof Dataset) return table;
    const { columns, rows } = tableColumns(table);
    return new Dataset(readColumns(columns, rows, { hasClass: false }));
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

  /** How the columns were written, by name: decimal mark, unit, date pattern. Plain columns have no entry. */
  get notations(): Notations {
    return this.parts.notations ?? new Map();
  }

  /** @internal */
  get leftOut(): ReadonlyMap<string, string> | undefined {
    return this.parts.leftOut;
  }

  /** The row weights, or undefined if all are 1. */
  get weights(): number[] | undefined {
    return this.parts.weights && Array.from(this.parts.weights);
  }

  /** The table as a polars DataFrame, built when it is first read. */
  get df(): DataFrame {
    return this.#df ??= frameOf(this.parts.fields.map((field) => fieldSeries(field, this.length)));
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
    checkStop(); // So Stop ends any loop over the rows.
    return Object.fromEntries(this.parts.fields.map((field) => [field.attribute.name, cellAt(field, index)]));
  }

  /** The rows as records. */
  *[Symbol.iterator](): IterableIterator<Record<string, Cell>> {
    for (let i = 0; i < this.length; i++) yield this.row(i);
  }

  /** The rows that pass a test. */
  filter(test: (row: Record<string, Cell>, index: number) => unknown): Dataset {
    checkArgument("filter", "the test", test, is.function);
    return takeRows(this, indicesWhere(this.length, (i) => test(this.row(i), i)));
  }

  /** The first rows. */
  head(rows = 5): Dataset {
    checkArgument("head", "the number of rows", rows, is.count);
    return takeRows(this, range(Math.min(rows, this.length)));
  }

  /** The same rows with another class column, with only some columns, or with a column as their weights. */
  select(options: ColumnOptions): Dataset {
    const checked = checkOptions("select", options, COLUMN_RULES);
    if (Object.keys(checked).length === 0) return this;
    const { parts, length: rows } = this;
    const names = this.attributes.map(({ name }) => name);
    const current = names.lastIndexOf(this.target!);
    const asItIs = resolveRoles(names, checked, undefined, current);
    const roles = asItIs.target < 0 && current >= 0 ? resolveRoles(names, checked) : asItIs;
    // Numbers that were taken for classes become numbers again.
    const asInput = (field: Field, j: number): Field => {
      const notation = this.notations.get(names[j]);
      const wasNumbers = j === current && j !== roles.target && notation?.areNumbers && field.attribute.values;
      return wasNumbers ? convertField(field, rows, "numeric", notation) : field;
    };
    const all = parts.fields.map(asInput);
    const leftOut = new Map(parts.leftOut);
    for (const j of roles.features) if (leftOut.get(names[j]) !== EMPTY) leftOut.delete(names[j]);
    return new Dataset({
      ...parts,
      fields: all.filter((_, j) => !roles.dropped.has(j) && j !== roles.weight),
      target: names[roles.target],
      leftOut,
      weights: roles.weight < 0 ? parts.weights : weightsIn(all[roles.weight], parts),
    });
  }

  /** Applies any polars step. Declared labels survive it; row weights go through it as one more column. */
  pipe(step: (df: DataFrame) => DataFrame): Dataset {
    checkArgument("pipe", "the step", step, is.function);
    const { weights } = this.parts;
    const before = new Map(this.attributes.map((attribute) => [attribute.name, attribute]));
    const weightName = distinctNames([...before.keys(), "row weight"]).at(-1)!;
    const frame = step(frameOf([...columnsOf(this.df).columns, ...weights ? [cellSeries(weightName, weights)] : []]));
    if (!isDataFrame(frame)) {
      throw new ArgumentError(`pipe: the step must give a DataFrame, not ${describeValue(frame)}.`);
    }
    const { columns: all, rows } = tableColumns(frame);
    const carried = weights && all.find(({ name }) => name === weightName);
    if (weights && !carried) {
      throw new ClasslabError(`pipe: these rows have weights, so the step must keep the column ${quote(weightName)}.`);
    }
    const columns = all.filter((column) => column !== carried);
    const target = this.target && (all.some(({ name }) => name === this.target) ? this.target : columns.at(-1)?.name);
    // What the step has made is judged; what it has passed on stays what it was.
    const isNew = ({ name, holds }: HeldColumn): boolean =>
      !before.has(name) || (holds === "text" && !/^(string|nominal)$/.test(before.get(name)!.type));
    const made = readColumns(columns.filter(isNew), rows, { hasClass: false });
    const madeFields = new Map(made.fields.map((field) => [field.attribute.name, field]));
    const fields = columns.map((column) =>
      madeFields.get(column.name) ?? withEarlierLabels(plainField(column), rows, before.get(column.name)!)
    );
    const leftOut = [...this.leftOut ?? []].filter(([, reason]) => reason !== EMPTY);
    return new Dataset({
      name: this.name,
      fields,
      rows,
      target,
      leftOut: new Map([...leftOut, ...made.leftOut!]),
      notations: new Map([...this.notations, ...made.notations!]),
      weights: carried?.cells() as Float64Array | undefined,
    });
  }

  /** The shape, the types, the gaps, the class balance and the first rows. */
  view(): Block[] {
    return summarise(this.parts);
  }
}

/** A column as weights, times any that the rows have. */
function weightsIn(field: Field, { rows, weights }: DatasetParts): Float64Array {
  const { column } = field.attribute.type === "numeric" ? field : convertField(field, rows, "numeric", {});
  const own = dense(column, rows);
  askAll(weightQuestions(field.attribute.name, own, (row) => row), inRow);
  return weights ? own.map((weight, row) => weight * weights[row]) : own;
}

/** A column that has been through polars, with its labels in their earlier order. */
function withEarlierLabels(field: Field, rows: number, earlier: Attribute): Field {
  const { name, type } = field.attribute;
  if (type === "numeric" || type === "date" || !earlier.values) return field;
  const cells = textCells(field, rows);
  const known = new Set<string | null>([null, ...earlier.values]);
  // A step that brings new labels has recoded the column, so the old ones that it no longer uses go.
  const used = cells.every((cell) => known.has(cell)) ? known : new Set(cells);
  return labelField(name, cells, earlier.values.filter((label) => used.has(label)));
}

/** The same Dataset with the types that are asked for. A column that is given a type is not left out. */
function retyped(data: Dataset, options: TypeOptions): Dataset {
  if (!options.types && !options.missing) return data;
  const { fields, rows } = data.parts;
  const { types } = resolveRoles(data.attributes.map(({ name }) => name), { types: options.types });
  const mayChange = ({ attribute }: Field, j: number): boolean =>
    (types.has(j) && types.get(j) !== attribute.type) || options.missing !== undefined;
  const wanted = Object.fromEntries(
    fields.flatMap((field, j) =>
      mayChange(field, j) ? [[field.attribute.name, types.get(j) ?? field.attribute.type]] : []
    ),
  );
  const columns = fields.filter(mayChange).map((field) => heldColumn(field, rows));
  const read = readColumns(columns, rows, { ...options, types: wanted, hasClass: false });
  const readFields = new Map(read.fields.map((field) => [field.attribute.name, field]));
  const typed = fields.map((field) => {
    const changed = readFields.get(field.attribute.name);
    return changed?.attribute.values ? withEarlierLabels(changed, rows, field.attribute) : changed ?? field;
  });
  const chosen = new Set(Array.from(types.keys(), (j) => fields[j].attribute.name));
  const notations = new Map(data.notations);
  for (const [name, notation] of read.notations!) notations.set(name, { ...notations.get(name), ...notation });
  const leftOut = new Map([...data.leftOut ?? []].filter(([name]) => !chosen.has(name)));
  return new Dataset({ ...data.parts, fields: typed, notations, leftOut });
}

/** The rows at `rows`, which must ascend. */
export function takeRows(data: Dataset, rows: ArrayLike<number>): Dataset {
  if (rows.length === data.length) return data;
  const { parts } = data;
  const take = rowTaker(rows, parts.rows);
  const taken = ({ attribute, column }: Field): Field => ({ attribute, column: take(column) });
  const { groups, time } = parts.keys ?? {};
  return new Dataset({
    ...parts,
    fields: parts.fields.map(taken),
    rows: rows.length,
    weights: parts.weights && take(parts.weights),
    copies: parts.copies?.map(taken),
    keys: parts.keys && { groups: groups && taken(groups), time: time && taken(time) },
  });
}

/** The columns that a model would learn from. */
export function featureFields({ parts: { fields, target, leftOut } }: Dataset): Field[] {
  return fields.filter(({ attribute: { name } }) => name !== target && !leftOut?.has(name));
}
