// Derived columns as a recipe holds them: trees of plain data, which are walked and never run as code.
import * as v from "valibot";
import { LIMITS } from "../core/limits.ts";
import { DISTINCT_TEXTS, FINITE, type Schema } from "../core/stored.ts";
import type { Attribute, AttributeType } from "../schema/attribute.ts";
import { GREATEST_NUMBER, operationFor, type ValueType } from "./operations.ts";

export interface Call {
  /** A key of `OPERATIONS`. */
  readonly call: string;
  readonly args: readonly Expression[];
}

/** A constant of one of the three types, a column, or an operation on other expressions. */
export type Expression =
  | { readonly number: number }
  | { readonly date: number }
  | { readonly text: string }
  | { readonly column: string }
  | Call;

export interface DerivedColumn {
  readonly name: string;
  readonly expression: Expression;
}

/** @internal */
export interface Derivation {
  /** The columns of the data that the expressions read, as they were in training. */
  readonly inputs: readonly Attribute[];
  /** Each may also read those before it. */
  readonly columns: readonly DerivedColumn[];
}

export function valueTypeOf(type: AttributeType): ValueType {
  return type === "numeric" ? "number" : type === "date" ? "date" : "text";
}

/** Undefined if it reads a column that `columns` lacks, or gives an operation the wrong types. */
export function typeOf(expression: Expression, columns: ReadonlyMap<string, ValueType>): ValueType | undefined {
  if ("call" in expression) {
    return operationFor(expression.call, expression.args.map((arg) => typeOf(arg, columns)))?.gives;
  }
  if ("column" in expression) return columns.get(expression.column);
  return "number" in expression ? "number" : "date" in expression ? "date" : "text";
}

/** The type of each input, and of each derived column that has one. */
export function typesOf({ inputs, columns }: Derivation): Map<string, ValueType> {
  const types = new Map(inputs.map(({ name, type }) => [name, valueTypeOf(type)]));
  for (const { name, expression } of columns) {
    const type = typeOf(expression, types);
    if (type) types.set(name, type);
  }
  return types;
}

export function columnsIn(expression: Expression): string[] {
  return "call" in expression ? expression.args.flatMap(columnsIn) : "column" in expression ? [expression.column] : [];
}

/** As much of a derivation as these features need. Undefined if none of them is derived. */
export function neededFor(features: readonly string[], derivation: Derivation | undefined): Derivation | undefined {
  if (!derivation) return undefined;
  const wanted = new Set(features);
  const read = new Set<string>();
  const isNeeded = ({ name }: DerivedColumn): boolean => wanted.has(name) || read.has(name);
  for (const column of derivation.columns.toReversed()) {
    if (isNeeded(column)) { for (const name of columnsIn(column.expression)) read.add(name); }
  }
  const columns = derivation.columns.filter(isNeeded);
  return columns.length > 0 ? { inputs: derivation.inputs.filter(({ name }) => read.has(name)), columns } : undefined;
}

const CONSTANT = v.pipe(FINITE, v.check((value) => Math.abs(value) <= GREATEST_NUMBER));

/** An expression of at most so many levels. */
function expressionSchema(levels: number): Schema<Expression> {
  return v.union([
    v.strictObject({ number: CONSTANT }),
    v.strictObject({ date: CONSTANT }),
    v.strictObject({ text: v.string() }),
    v.strictObject({ column: v.string() }),
    ...levels > 1
      ? [v.strictObject({ call: v.string(), args: v.array(v.lazy(() => expressionSchema(levels - 1))) })]
      : [],
  ]);
}

export const DERIVATION: Schema<Derivation> = v.pipe(
  v.strictObject({
    inputs: v.array(v.union([
      v.strictObject({ name: v.string(), type: v.literal("nominal"), values: DISTINCT_TEXTS }),
      v.strictObject({ name: v.string(), type: v.picklist(["numeric", "date", "string"]) }),
    ])),
    columns: v.array(
      v.strictObject({ name: v.string(), expression: expressionSchema(LIMITS["levels of an expression"]) }),
    ),
  }) as Schema<Derivation>,
  v.check(
    (derivation) => typesOf(derivation).size === derivation.inputs.length + derivation.columns.length,
    "Expected expressions that fit the columns before them",
  ),
);
