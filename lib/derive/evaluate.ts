// Working derived columns out, one operation at a time over all the rows.
import type { Field } from "../data/columns.ts";
import { range } from "../math/vectors.ts";
import type { Attribute } from "../schema/attribute.ts";
import { type Derivation, type Expression, valueTypeOf } from "./expression.ts";
import { GREATEST_NUMBER, operationFor, type ValueType } from "./operations.ts";

/** A gap is NaN among numbers and dates, and null in text. */
type Cells = Float64Array | (string | null)[];

interface Values {
  readonly type: ValueType;
  readonly cells: Cells;
}

/** `cellOf` gives a row's value. A number that is out of range, and an empty text, are gaps. */
function newValues(type: ValueType, rows: number, cellOf: (row: number) => unknown): Values {
  if (type === "text") return { type, cells: range(rows).map((row) => cellOf(row) as string || null) };
  const cells = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    const value = Number(cellOf(row) ?? NaN);
    const size = Math.abs(value);
    cells[row] = size > GREATEST_NUMBER ? NaN : size < 1 / GREATEST_NUMBER ? 0 : value;
  }
  return { type, cells };
}

/** null for a gap. An argument that an operation does not have is 0. */
function argumentAt(cells: Cells | undefined, row: number): number | string | null {
  const cell = cells ? cells[row] : 0;
  return Number.isNaN(cell) ? null : cell;
}

function evaluate(expression: Expression, columns: ReadonlyMap<string, Values>, rows: number): Values {
  if ("column" in expression) return columns.get(expression.column)!;
  if (!("call" in expression)) {
    const [[type, constant]] = Object.entries(expression);
    return newValues(type as ValueType, rows, () => constant);
  }
  const args = expression.args.map((arg) => evaluate(arg, columns, rows));
  const { gives, takesGaps, apply } = operationFor(expression.call, args.map(({ type }) => type))!;
  const [first, second, third] = args.map(({ cells }) => cells);
  return newValues(gives, rows, (row) => {
    const a = argumentAt(first, row);
    const b = argumentAt(second, row);
    const c = argumentAt(third, row);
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
    const values = evaluate(expression, known, rows);
    known.set(name, values);
    const type = ({ number: "numeric", date: "date", text: "string" } as const)[values.type];
    return { attribute: { name, type }, column: values.cells };
  });
}
