// Working derived columns out, one operation at a time over all the rows.
import type { Field } from "../data/columns.ts";
import type { Attribute } from "../schema/attribute.ts";
import { type Derivation, type Expression, valueTypeOf } from "./expression.ts";
import { GREATEST_NUMBER, operationFor, type ValueType } from "./operations.ts";

/** A gap is NaN among numbers and dates, and null in text. */
type Cells = Float64Array | (string | null)[];

/** A constant has one cell, which stands for every row. */
interface Values {
  readonly type: ValueType;
  readonly cells: Cells;
}

/** A number that is out of range is a gap. A truth becomes 1 or 0. */
function inRange(result: unknown): number {
  const value = typeof result === "number" ? result : result === null ? NaN : result ? 1 : 0;
  const size = Math.abs(value);
  return size > GREATEST_NUMBER ? NaN : size < 1 / GREATEST_NUMBER ? 0 : value;
}

/** `cellOf` gives a row's value. An empty text is a gap. */
function newValues(type: ValueType, rows: number, cellOf: (row: number) => unknown): Values {
  if (type === "text") {
    const cells = new Array<string | null>(rows);
    for (let row = 0; row < rows; row++) cells[row] = cellOf(row) as string || null;
    return { type, cells };
  }
  const cells = new Float64Array(rows);
  for (let row = 0; row < rows; row++) cells[row] = inRange(cellOf(row));
  return { type, cells };
}

/** A function from a row to its cell, or to null for a gap. An argument that an operation does not have is 0. */
function cellReader(
  { cells }: Values = { type: "number", cells: Float64Array.of(0) },
): (row: number) => number | string | null {
  if (!(cells instanceof Float64Array)) return cells.length === 1 ? () => cells[0] : (row) => cells[row];
  const step = cells.length === 1 ? 0 : 1;
  return (row) => Number.isNaN(cells[step * row]) ? null : cells[step * row];
}

function evaluate(expression: Expression, columns: ReadonlyMap<string, Values>, rows: number): Values {
  if ("column" in expression) return columns.get(expression.column)!;
  if (!("call" in expression)) {
    const [[type, constant]] = Object.entries(expression);
    return newValues(type as ValueType, 1, () => constant);
  }
  const args = expression.args.map((arg) => evaluate(arg, columns, rows));
  const { gives, takesGaps, apply } = operationFor(expression.call, args.map(({ type }) => type))!;
  const [first, second, third] = [0, 1, 2].map((i) => cellReader(args[i]));
  return newValues(gives, rows, (row) => {
    const a = first(row);
    const b = second(row);
    const c = third(row);
    return !takesGaps && (a === null || b === null || c === null) ? null : apply(a, b, c);
  });
}

/** The derived columns, from the cells of each input. Labels come as a column of strings. */
export function derivedFields(derivation: Derivation, cellsOf: (input: Attribute) => Cells, rows: number): Field[] {
  const known = new Map<string, Values>();
  for (const input of derivation.inputs) {
    const cells = cellsOf(input);
    known.set(input.name, newValues(valueTypeOf(input.type), rows, (row) => cells[row]));
  }
  return derivation.columns.map(({ name, expression }) => {
    const result = evaluate(expression, known, rows);
    const values = result.cells.length === rows ? result : newValues(result.type, rows, cellReader(result));
    known.set(name, values);
    const type = ({ number: "numeric", date: "date", text: "string" } as const)[values.type];
    return { attribute: { name, type }, column: values.cells };
  });
}
