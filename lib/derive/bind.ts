// From the option `derive` and a table's columns to a derivation: which column each name means, in what order the derived
// ones can be worked out, and whether every operation gets the types that it takes.
import { ArgumentError } from "../core/errors.ts";
import { LIMITS, overLimit } from "../core/limits.ts";
import { isRecord, type Rule, rule } from "../core/options.ts";
import { finder, foldCase } from "../core/spelling.ts";
import { listOf, quote, sentences } from "../core/text.ts";
import { labelFinder } from "../schema/apply/labels.ts";
import type { Attribute } from "../schema/attribute.ts";
import {
  type Call,
  columnsIn,
  type Derivation,
  type DerivedColumn,
  type Expression,
  typeOf,
  valueTypeOf,
} from "./expression.ts";
import { operationFor, OPERATIONS, type ValueType } from "./operations.ts";
import { BACKTICKS, Formula } from "./parse.ts";

/** Each derived column's expression, by its name. */
export type Derive = Readonly<Record<string, string>>;

export const A_DERIVE: Rule = rule(
  'an expression for each new column, such as { share: "debt / income" }',
  (value) => isRecord(value) && Object.entries(value).every(([name, text]) => name.trim() && typeof text === "string"),
);

/** The formulas, each after those that it uses. It throws for any that no table could make right. */
export function parseAll(derive: Derive): Formula[] {
  const entries = Object.entries(derive);
  if (entries.length > LIMITS["derived columns"]) throw new ArgumentError(overLimit("derived columns", "derive"));
  const formulas = entries.map(([name, text]) => new Formula(name, text));
  const find = finder(formulas.map(({ name }) => name));
  const ordered = new Set<Formula>();
  const visit = (formula: Formula | undefined, path: readonly Formula[]): void => {
    if (!formula || ordered.has(formula)) return;
    if (path.includes(formula)) {
      const circle = [...path.slice(path.indexOf(formula)), formula].map(({ name }) => quote(name)).join(" needs ");
      throw new ArgumentError(`derive: these columns go in a circle: ${circle}. Each needs a name that is new.`);
    }
    for (const name of columnsIn(formula.expression)) visit(formulas[find(name)], [...path, formula]);
    ordered.add(formula);
  };
  for (const formula of formulas) visit(formula, []);
  return [...ordered];
}

/** The names that some models' expressions read, and those that they make. */
export function namesInDerive(all: readonly (Derive | undefined)[]): { read: string[]; made: string[] } {
  const formulas = all.flatMap((derive) => derive ? parseAll(derive) : []);
  return { read: formulas.flatMap(({ expression }) => columnsIn(expression)), made: formulas.map(({ name }) => name) };
}

class Binder {
  readonly inputs = new Set<Attribute>();
  readonly #attributes: readonly Attribute[];
  readonly #target: string;
  /** The table's columns, and then the derived ones. */
  readonly #names: readonly string[];
  readonly #find: (name: string) => number;
  readonly #types = new Map<string, ValueType>();

  constructor(attributes: readonly Attribute[], target: string, formulas: readonly Formula[]) {
    this.#attributes = attributes;
    this.#target = target;
    this.#names = [...attributes, ...formulas].map(({ name }) => name);
    this.#find = finder(this.#names);
  }

  column(formula: Formula): DerivedColumn {
    const expression = this.#bind(formula.expression, formula);
    this.#types.set(formula.name, typeOf(expression, this.#types)!);
    return { name: formula.name, expression };
  }

  #bind(part: Expression, formula: Formula): Expression {
    if ("call" in part) return this.#bindCall(part, formula);
    if (!("column" in part)) return part;
    const place = this.#find(part.column);
    const name = this.#names[place];
    if (place < 0) {
      const problem = `no column is named ${quote(part.column)}. The columns are ${listOf(this.#names, 20)}.`;
      throw formula.fault(`${problem} If it was dropped when the file was read, drop it in training instead.`, part);
    }
    if (name === this.#target) {
      throw formula.fault(`${quote(name)} is the class, so this would give the answer away.`, part);
    }
    const input = this.#attributes[place];
    if (input) {
      this.inputs.add(input);
      this.#types.set(name, valueTypeOf(input.type));
    }
    return { column: name };
  }

  #bindCall(part: Call, formula: Formula): Expression {
    let args = part.args.map((arg) => this.#bind(arg, formula));
    if (part.call === "==" || part.call === "!=") {
      args = args.map((arg, i) => this.#asLabelOf(args[1 - i], arg, (problem) => formula.fault(problem, part.args[i])));
    }
    const types = args.map((arg) => typeOf(arg, this.#types));
    if (operationFor(part.call, types)) return { call: part.call, args };
    const isQuotedName = args.some((arg) => "text" in arg && this.#find(arg.text) >= 0);
    const meanings = OPERATIONS[part.call].map(({ takes }) => `(${takes.join(", ")})`).join(" or ");
    throw formula.fault(
      sentences(`${part.call} takes ${meanings}, not (${types.join(", ")}).`, isQuotedName && BACKTICKS),
      part,
    );
  }

  /** A constant that is compared with a column of labels must be one of them, and gets its spelling. */
  #asLabelOf(other: Expression, constant: Expression, fault: (problem: string) => Error): Expression {
    const labels = "column" in other ? this.#attributes[this.#find(other.column)]?.values : undefined;
    const text = "text" in constant ? constant.text : "number" in constant ? String(constant.number) : undefined;
    if (!labels || text === undefined) return constant;
    const find = labelFinder(labels);
    const label = labels[find(text)] ?? labels[find({ 1: "true", 0: "false" }[text] ?? text)];
    if (label === undefined) throw fault(`that column has no label ${quote(text)}. It has ${listOf(labels, 20)}.`);
    return { text: label };
  }
}

/** `attributes` are all of a table's columns, and `target` names its class. */
export function bindAll(derive: Derive, attributes: readonly Attribute[], target: string): Derivation {
  const formulas = parseAll(derive);
  const taken = new Set(attributes.map(({ name }) => foldCase(name)));
  for (const { name } of formulas) {
    if (taken.has(foldCase(name))) {
      throw new ArgumentError(`derive: there is a column ${quote(name)} already. Give a new name.`);
    }
    taken.add(foldCase(name));
  }
  const binder = new Binder(attributes, target, formulas);
  const columns = formulas.map((formula) => binder.column(formula));
  return {
    inputs: [...binder.inputs].map(({ name, type, values }) => ({ name, type, ...values && { values } }) as Attribute),
    columns,
  };
}
