// From an expression's text to its tree. Nothing is known yet of the data, so bind.ts checks the columns and the types.
// Some functions are only short ways to write others, and are written out here.
import { ArgumentError } from "../core/errors.ts";
import { LIMITS, overLimit } from "../core/limits.ts";
import { printable, quote } from "../core/text.ts";
import type { Expression } from "./expression.ts";
import { GREATEST_NUMBER, OPERATIONS } from "./operations.ts";
import { type SyntaxFault, type SyntaxNode, syntaxTree } from "./syntax.ts";

/** An error shows so many characters on either side of its place. */
const CONTEXT = 50;
export const BACKTICKS = "A column's name goes in backticks if it has spaces or signs, as in `monthly bill`.";
/** By the type of a node that means nothing here. */
const HINTS: Readonly<Record<string, string>> = {
  Literal: "null stands only as one of the two results of if. To test for a gap, use missing(x).",
  MemberExpression: `there are no dots or square brackets in expressions. ${BACKTICKS}`,
};
const FUNCTIONS = [...Object.keys(OPERATIONS), "bin", "date", "left", "right"]
  .filter((name) => /^(?!and$|or$)[a-z]/.test(name)).sort();

function call(name: string, ...args: Expression[]): Expression {
  return { call: name, args };
}

/** A derived column as the user wrote it. */
export class Formula {
  readonly name: string;
  readonly text: string;
  readonly expression: Expression;
  /** Where each part of the tree starts in the text. */
  readonly #places = new Map<Expression, number>();

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
    const subject = `derive: the expression for ${quote(name)}`;
    if (text.length > LIMITS["characters per expression"]) {
      throw new ArgumentError(overLimit("characters per expression", subject));
    }
    this.expression = this.#convert(this.#syntaxTree());
    let parts = 0;
    const checkSize = (part: Expression, level: number): void => {
      if (level > LIMITS["levels of an expression"]) {
        throw new ArgumentError(overLimit("levels of an expression", subject));
      }
      if (++parts > LIMITS["parts of an expression"]) {
        throw new ArgumentError(overLimit("parts of an expression", subject));
      }
      if ("call" in part) { for (const arg of part.args) checkSize(arg, level + 1); }
    };
    checkSize(this.expression, 1);
  }

  /** An error that shows the text, with a caret under a place in it or under a part of the tree. */
  fault(problem: string, place: number | Expression): ArgumentError {
    const at = typeof place === "number" ? place : this.#places.get(place) ?? 0;
    const before = printable(this.text.slice(Math.max(0, at - CONTEXT), at));
    const after = printable(this.text.slice(at, at + CONTEXT));
    return new ArgumentError(
      `derive: in ${quote(this.name)}, at character ${at + 1}: ${problem}\n  ${before}${after}\n  ${
        " ".repeat([...before].length)
      }^`,
    );
  }

  #syntaxTree(): SyntaxNode {
    try {
      return syntaxTree(this.text);
    } catch (error) {
      const { description, index } = error as SyntaxFault;
      if (description === undefined) throw error;
      throw this.fault(`${printable(description).trim()}.`, index);
    }
  }

  #convert(node: SyntaxNode): Expression {
    const at = node.type === "BinaryExpression" ? this.#placeOfOperator(node) : node.at ?? 0;
    const expression = this.#meaningOf(node, at);
    const place = (part: Expression): void => {
      if (this.#places.has(part)) return;
      this.#places.set(part, at);
      if ("call" in part) part.args.forEach(place);
    };
    place(expression);
    return expression;
  }

  /** It is the last word or sign before the right side. */
  #placeOfOperator({ right }: SyntaxNode): number {
    let first = right!;
    while (first.at === undefined) first = first.left!;
    return this.text.slice(0, first.at).search(/(and|or|[=!<>]=+|[&|*<>?]+|\S)\s*$/i);
  }

  #meaningOf(node: SyntaxNode, at: number): Expression {
    const { type, name, value, operator = "", body } = node;
    if (type === "Identifier") return { column: name! };
    if (type === "Literal" && value !== null) {
      if (typeof value === "string") return { text: value };
      if (Math.abs(Number(value)) <= GREATEST_NUMBER) return { number: Number(value) };
      throw this.fault("this number is too large.", at);
    }
    if (type === "CallExpression" && node.callee!.name !== undefined) {
      return this.#function(node.callee!.name.toLowerCase(), node.arguments!, at);
    }
    if (type === "UnaryExpression" && operator !== "~") {
      const argument = this.#convert(node.argument!);
      if (operator === "!") return call("not", argument);
      return "number" in argument && operator === "-"
        ? { number: 0 - argument.number }
        : call(operator, { number: 0 }, argument);
    }
    if (type === "BinaryExpression") {
      return this.#operator(operator, this.#convert(node.left!), this.#convert(node.right!), at);
    }
    if (body?.length === 0) throw this.fault("the expression is empty.", 0);
    if (body) throw this.fault(`an operator is missing. ${BACKTICKS}`, body[1].at ?? body[1].left?.at ?? 0);
    throw this.fault(HINTS[type] ?? "expressions have nothing of this kind.", at);
  }

  #operator(operator: string, a: Expression, b: Expression, at: number): Expression {
    if (operator === "%") return call("-", a, call("*", b, call("floor", call("/", a, b))));
    if (operator === "^" || operator === "**") throw this.fault("write a power as pow(x, 2).", at);
    const name = { "&&": "and", "||": "or", "===": "==", "!==": "!=" }[operator] ?? operator;
    if (!Object.hasOwn(OPERATIONS, name)) throw this.fault(`there is no operator ${operator}.`, at);
    // 1 < x < 5 would compare a truth with 5, and so always hold.
    if (/^[<>]/.test(name) && "call" in a && /^[<>]/.test(a.call)) {
      throw this.fault("join two comparisons with and, as in 1 < x and x < 5.", at);
    }
    return call(name, a, b);
  }

  #function(name: string, nodes: readonly SyntaxNode[], at: number): Expression {
    const isNull = (node?: SyntaxNode): boolean => node?.type === "Literal" && node.value === null;
    if (name === "if" && nodes.length === 3 && isNull(nodes[1]) !== isNull(nodes[2])) {
      const [test, result] = nodes.filter((node, i) => i === 0 || !isNull(node)).map((node) => this.#convert(node));
      return call("if", isNull(nodes[1]) ? call("not", test) : test, result);
    }
    const args = nodes.map((node) => this.#convert(node));
    const [first, second] = args;
    switch (name) {
      case "bin":
        return this.#bins(args, at);
      case "date":
        return this.#date(args, at);
      case "ln":
        return call("log", ...args);
      case "left":
      case "right": {
        if (args.length !== 2) throw this.fault(`${name} takes (text, number).`, at);
        const fromEnd = call("+", call("-", call("length", first), call("floor", second)), { number: 1 });
        return call("substr", first, name === "left" ? { number: 1 } : fromEnd, second);
      }
      case "min":
      case "max":
      case "coalesce":
        return args.length > 2 ? args.reduce((all, next) => call(name, all, next)) : call(name, ...args);
    }
    if (FUNCTIONS.includes(name)) return call(name, ...args);
    throw this.fault(`there is no function ${quote(name)}. There are ${FUNCTIONS.join(", ")}.`, at);
  }

  /** bin(x, 30, 50) is if(x < 30, "under 30", if(x < 50, "30 to under 50", "50 or more")). */
  #bins([x, ...bounds]: readonly Expression[], at: number): Expression {
    const cuts = bounds.map((bound) => "number" in bound ? bound.number : NaN);
    const wrong = cuts.findIndex((cut, i) => !(cut > (cuts[i - 1] ?? -Infinity)));
    if (cuts.length === 0 || wrong >= 0) {
      throw this.fault("bin takes a number and then rising bounds, as in bin(age, 30, 50).", bounds[wrong] ?? at);
    }
    const nameOf = (i: number): string => i === 0 ? `under ${cuts[0]}` : `${cuts[i - 1]} to under ${cuts[i]}`;
    return bounds.reduceRight<Expression>(
      (above, bound, i) => call("if", call("<", x, bound), { text: nameOf(i) }, above),
      { text: `${cuts.at(-1)} or more` },
    );
  }

  #date(args: readonly Expression[], at: number): Expression {
    const text = args.length === 1 && "text" in args[0] ? args[0].text : "";
    const date = Date.parse(text);
    const isReal = /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(date) &&
      new Date(date).toISOString().startsWith(text);
    if (isReal) return { date };
    throw this.fault('date takes a day in quotes, as in date("2024-01-31").', at);
  }
}
