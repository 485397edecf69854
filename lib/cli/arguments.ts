import { parseArgs } from "node:util";
import { parseDecimal } from "../data/notation/numbers.ts";
import { ArgumentError } from "../support/errors.ts";
import type { Rule } from "../support/options.ts";
import { quote } from "../support/text.ts";

/** An option: the word for its value, if it takes one, and what it does. */
export type Flag = readonly [value: string | undefined, help: string];
export type Flags = Readonly<Record<string, Flag>>;

/** A subcommand. */
export interface Command {
  summary: string;
  /** Such as ["DATA", "[eta]"]. */
  operands: readonly string[];
  flags: Flags;
  /** Lines under the usage. */
  notes?: readonly string[];
  /** Whether the arguments are another program's, and reach `run` as operands. */
  passesOn?: boolean;
  run(call: Call): Promise<void>;
}

/** The arguments of one call. */
export class Call {
  readonly operands: string[] = [];
  readonly #values = new Map<string, string[]>();

  constructor({ flags, operands, passesOn }: Command, args: readonly string[]) {
    if (passesOn) {
      this.operands = [...args];
      return;
    }
    const options = Object.fromEntries(
      Object.entries(flags).map(([name, [value]]) => [name, { type: value ? "string" : "boolean" } as const]),
    );
    let taken = -1;
    for (const token of parseArgs({ args: [...args], options, strict: false, tokens: true }).tokens) {
      const text = args[token.index];
      if (token.kind === "option-terminator" || token.index === taken) continue;
      // The parser takes a negative number for a row of short options.
      if (token.kind === "positional" || /^-(\.?\d|inf)/i.test(text)) this.operands.push(args[taken = token.index]);
      else if (!Object.hasOwn(flags, token.name)) throw new ArgumentError(`unknown option ${quote(text)}.`);
      else if (
        flags[token.name][0] ? !token.value || (!token.inlineValue && token.value.startsWith("--")) : token.inlineValue
      ) {
        throw new ArgumentError(`${token.rawName} ${flags[token.name][0] ? "needs a value" : "takes no value"}.`);
      } else this.#values.set(token.name, [...this.#values.get(token.name) ?? [], token.value ?? ""]);
    }
    const needed = operands.filter((operand) => !operand.startsWith("[")), count = this.operands.length;
    if (count < needed.length) throw new ArgumentError(`incorrect number of arguments: ${needed[count]} is missing.`);
    if (count > operands.length) {
      throw new ArgumentError(
        `incorrect number of arguments: ${quote(this.operands[operands.length])} is one too many.`,
      );
    }
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  text(name: string): string | undefined {
    const values = this.#values.get(name);
    if (values && values.length > 1) throw new ArgumentError(`--${name} is given more than once.`);
    return values?.[0];
  }

  /** The value from every use of the option. */
  texts(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  /** Values between commas, from every use of the option. */
  list(name: string): string[] | undefined {
    return this.#values.get(name)?.flatMap((value) => value.split(","));
  }

  number(name: string, rule: Rule): number | undefined {
    return optionValue(`--${name}`, this.text(name), rule) as number | undefined;
  }
}

/** Typed text as the number or word that passes a rule. */
export function optionValue(
  name: string,
  text: string | undefined,
  [expected, accepts]: Rule,
): string | number | undefined {
  const value = text === undefined ? undefined : parseDecimal(text) ?? text;
  if (value === undefined || accepts(value)) return value;
  throw new ArgumentError(`${name} must be ${expected}, not ${quote(text!)}.`);
}
