// Derived columns in SQL. lib/derive/operations.ts says what each operation does. NULL is a gap.
import type { Call, Expression } from "../derive/expression.ts";
import { GREATEST_LABEL, GREATEST_NUMBER, operationFor, type ValueType } from "../derive/operations.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { Attribute } from "../schema/attribute.ts";
import { DAY_MS } from "../schema/notation/dates.ts";
import type { Notation } from "../schema/notation/notation.ts";
import { anyCells, type CellReader, trimmedSql, withoutMissingSql } from "./cells.ts";
import type { Query } from "./query.ts";
import { textSql } from "./syntax.ts";

/** e to this power is still a double, and far past the greatest number of an expression. */
const GREATEST_EXPONENT = 700;
/** No text is longer. */
const GREATEST_LENGTH = 1e9;
const HOUR_MS = DAY_MS / 24;
/** The operations whose results may be out of range, though their arguments are not. */
const UNBOUNDED = ["+", "-", "*", "/", "exp", "pow"];

/** A column's name or a constant. */
interface Value {
  readonly sql: string;
  readonly type: ValueType;
}

type Writer = (a: string, b: string, c?: string) => string;

function writersFor(query: Query): Readonly<Record<string, Writer>> {
  const { dialect } = query;
  const double = (sql: string): string => `CAST(${sql} AS ${dialect.double})`;
  const truth = (condition: string): string =>
    `CASE WHEN ${condition} THEN ${query.number(1)} WHEN NOT (${condition}) THEN ${query.number(0)} END`;
  const onlyIf = (condition: string, x: string): string => `CASE WHEN ${condition} THEN ${x} END`;
  // In SQL, false AND NULL is false, where an expression gives a gap.
  const ofBoth = (a: string, b: string, result: string): string =>
    onlyIf(`${a} IS NOT NULL AND ${b} IS NOT NULL`, result);
  const whole = (x: string, least: number): string =>
    `CAST(floor(${query.within(x, least, GREATEST_LENGTH)}) AS INTEGER)`;
  const days = (time: string): string => `floor(${time} / ${query.number(DAY_MS)})`;
  const datePart = (part: string): Writer => (time) =>
    double(`extract(${part} FROM ${dialect.dateAfter(`CAST(${days(time)} AS INTEGER)`)})`);
  const power: Writer = (x, y) => {
    const exponent = `${y} * ln(NULLIF(abs(${x}), 0))`;
    const isReal = `${x} > 0 OR (${x} < 0 AND ${y} = floor(${y})) OR (${x} = 0 AND ${y} >= 0)`;
    const base = `CASE WHEN abs(${exponent}) > ${GREATEST_EXPONENT} THEN NULL WHEN ${isReal} THEN ${x} END`;
    const vanishes = `(${isReal}) AND ${exponent} < -${GREATEST_EXPONENT}`;
    return `CASE WHEN ${vanishes} THEN 0 ELSE ${ofBoth(x, y, `power(${base}, ${y})`)} END`;
  };
  return {
    ...Object.fromEntries(["+", "-", "*"].map((sign): [string, Writer] => [sign, (a, b) => `${a} ${sign} ${b}`])),
    ...Object.fromEntries(
      ["<", "<=", ">", ">=", "!="].map((sign): [string, Writer] => [sign, (a, b) => truth(`${a} ${sign} ${b}`)]),
    ),
    "/": (a, b) => `${a} / NULLIF(${b}, 0)`,
    "==": (a, b) => truth(`${a} = ${b}`),
    and: (a, b) => ofBoth(a, b, truth(`${a} <> 0 AND ${b} <> 0`)),
    or: (a, b) => ofBoth(a, b, truth(`${a} <> 0 OR ${b} <> 0`)),
    not: (x) => truth(`${x} = 0`),
    if: (test, a, b = "NULL") => `CASE WHEN ${test} <> 0 THEN ${a} WHEN ${test} = 0 THEN ${b} END`,
    missing: (x) => truth(`${x} IS NULL`),
    coalesce: (a, b) => `COALESCE(${a}, ${b})`,
    min: (a, b) => ofBoth(a, b, `least(${a}, ${b})`),
    max: (a, b) => ofBoth(a, b, `greatest(${a}, ${b})`),
    abs: (x) => `abs(${x})`,
    floor: (x) => `floor(${x})`,
    round: (x) => `sign(${x}) * floor(abs(${x}) + ${query.number(0.5)})`,
    sqrt: (x) => `sqrt(${onlyIf(`${x} >= 0`, x)})`,
    log: (x) => `ln(${onlyIf(`${x} > 0`, x)})`,
    log10: (x) => `log10(${onlyIf(`${x} > 0`, x)})`,
    exp: (x) => `exp(${query.within(x, -GREATEST_EXPONENT, GREATEST_EXPONENT)})`,
    pow: power,
    year: datePart("year"),
    month: datePart("month"),
    day: datePart("day"),
    // 1 January 1970 was a Thursday, day 4.
    weekday: (time) => `${days(time)} + 4 - 7 * floor((${days(time)} + 3) / 7)`,
    hour: (time) => `floor(${time} / ${query.number(HOUR_MS)}) - 24 * ${days(time)}`,
    length: (text) => double(`length(${text})`),
    substr: (text, start, count) =>
      `NULLIF(${trimmedSql(dialect, `substr(${text}, ${whole(start, 1)}, ${whole(count!, 0)})`)}, '')`,
    contains: (text, part) => truth(`strpos(${text}, ${part}) > 0`),
    label: (x) => dialect.text(`CAST(floor(${onlyIf(`abs(${x}) < ${query.number(GREATEST_LABEL)}`, x)}) AS BIGINT)`),
  };
}

/** A table's cells, and beside them a recipe's derived columns. Each operation is a column of the query. */
export class DerivedCells implements CellReader {
  readonly #query: Query;
  readonly #cells: CellReader;
  readonly #writers: Readonly<Record<string, Writer>>;
  readonly #known = new Map<string, Value>();
  readonly #derived = new Map<string, string>();

  constructor(query: Query, { derivation, notations }: Recipe, cells: CellReader) {
    this.#query = query;
    this.#cells = cells;
    this.#writers = writersFor(query);
    for (const input of derivation?.inputs ?? []) {
      this.#known.set(input.name, this.#input(input, notations.get(input.name)));
    }
    for (const { name, expression } of derivation?.columns ?? []) {
      const value = this.#write(name, expression);
      this.#known.set(name, value);
      this.#derived.set(name, query.column(name, value.sql));
    }
  }

  #input({ name, type, values = [] }: Attribute, notation?: Notation): Value {
    const query = this.#query;
    const cells = this.#cells;
    if (type === "date") return { type, sql: query.column(name, cells.date(name, notation)) };
    if (type !== "numeric") return { type: "text", sql: query.column(name, cells.text(name, values, notation)) };
    const number = query.column(name, withoutMissingSql(query.dialect, cells.number(name, notation), notation));
    return { type: "number", sql: this.#inRange(name, number) };
  }

  #inRange(about: string, x: string): string {
    const [zero, least, most] = [0, 1 / GREATEST_NUMBER, GREATEST_NUMBER].map((bound) => this.#query.number(bound));
    return this.#query.column(
      about,
      `CASE WHEN abs(${x}) < ${least} THEN ${zero} WHEN abs(${x}) <= ${most} THEN ${x} END`,
    );
  }

  #write(about: string, expression: Expression): Value {
    const query = this.#query;
    if ("call" in expression) return this.#call(about, expression);
    if ("column" in expression) return this.#known.get(expression.column)!;
    if ("text" in expression) {
      return { type: "text", sql: query.dialect.text(expression.text ? textSql(expression.text) : "NULL") };
    }
    if ("date" in expression) return { type: "date", sql: `(${query.number(expression.date)})` };
    return {
      type: "number",
      sql: `(${query.number(Math.abs(expression.number) < 1 / GREATEST_NUMBER ? 0 : expression.number)})`,
    };
  }

  #call(about: string, { call, args }: Call): Value {
    const values = args.map((arg) => this.#write(about, arg));
    const { takes, gives } = operationFor(call, values.map(({ type }) => type))!;
    const [a, b, c] = values.map(({ sql }) => sql);
    const isSpanOfTime = call === "-" && takes[0] === "date";
    const written = isSpanOfTime ? `(${a} - ${b}) / ${this.#query.number(DAY_MS)}` : this.#writers[call](a, b, c);
    const column = this.#query.column(about, written);
    return { type: gives, sql: UNBOUNDED.includes(call) ? this.#inRange(about, column) : column };
  }

  number(name: string, notation?: Notation, isCount?: boolean): string {
    return this.#derived.get(name) ?? this.#cells.number(name, notation, isCount);
  }

  date(name: string, notation?: Notation): string {
    return this.#derived.get(name) ?? this.#cells.date(name, notation);
  }

  text(name: string, labels: readonly string[], notation?: Notation): string {
    return this.#derived.get(name) ?? this.#cells.text(name, labels, notation);
  }

  code(name: string, labels: readonly string[], notation?: Notation): string {
    const derived = this.#derived.get(name);
    return (derived ? anyCells(this.#query.dialect, (_, of) => of(derived)) : this.#cells).code(name, labels, notation);
  }
}
