import { parseArgs } from "node:util";
import { ArgumentError } from "../../core/errors.ts";
import { splitList } from "../../core/lists.ts";
import { obeys, type Rule } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { finder } from "../../core/spelling.ts";
import { quote } from "../../core/text.ts";
import { parseDecimal } from "../../schema/notation/numbers.ts";

/** An option: the word for its value, if it takes one, and what it does. */
export type Flag = readonly [value: string | undefined, help: string];
export type Flags = Readonly<Record<string, Flag>>;

/** A subcommand. */
export interface Command {
  summary: string;
  /** Such as ["DATA", "[eta]"]. The last may end in "...", for one or more. */
  operands: readonly string[];
  flags: Flags;
  /** Lines under the usage. */
  notes?: readonly string[];
  /** Whether the arguments are another program's, and reach `run` as operands. */
  passesOn?: boolean;
  run(call: Call, reporter: Reporter): Promise<void>;
}

/** The parser would take a negative number for options, so it gets one behind this, which no argument can hold. */
const SHIELD = "\0";
const NEGATIVE_NUMBER = /^-(\.?\d|inf)/i;

interface OptionToken {
  readonly name: string;
  readonly rawName: string;
  readonly value?: string;
  /** Whether the value came after an equals sign. */
  readonly inlineValue?: boolean;
}

function checkOption({ name, rawName, value, inlineValue }: OptionToken, flags: Flags): void {
  if (!Object.hasOwn(flags, name)) throw new ArgumentError(`unknown option ${quote(rawName)}.`);
  const takesValue = flags[name][0] !== undefined;
  if (!takesValue && value !== undefined) throw new ArgumentError(`${rawName} takes no value.`);
  const lacksValue = value === undefined || (!inlineValue && value.startsWith("-"));
  if (takesValue && lacksValue) {
    throw new ArgumentError(`${rawName} needs a value. One that starts with a dash is written as ${rawName}=-x.`);
  }
}

function parse(flags: Flags, args: readonly string[]): { operands: string[]; values: Map<string, string[]> } {
  const types = Object.entries(flags).map(([name, [value]]) => [name, { type: value ? "string" : "boolean" }]);
  const isValue = (arg: string): boolean => NEGATIVE_NUMBER.test(arg) || (/^-+$/.test(arg) && arg !== "--");
  const shielded = args.map((arg) => isValue(arg) ? SHIELD + arg : arg);
  const { tokens } = parseArgs({ args: shielded, options: Object.fromEntries(types), strict: false, tokens: true });
  const operands: string[] = [];
  const values = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind === "positional") operands.push(token.value.replace(SHIELD, ""));
    if (token.kind !== "option") continue;
    checkOption(token, flags);
    values.set(token.name, [...values.get(token.name) ?? [], token.value?.replace(SHIELD, "") ?? "true"]);
  }
  return { operands, values };
}

function checkOperands(given: readonly string[], operands: readonly string[]): void {
  const needed = operands.filter((operand) => !operand.startsWith("["));
  if (given.length < needed.length) {
    throw new ArgumentError(`incorrect number of arguments: ${needed[given.length]} is missing.`);
  }
  if (given.length > operands.length && !operands.at(-1)?.endsWith("...")) {
    throw new ArgumentError(`incorrect number of arguments: ${quote(given[operands.length])} is one too many.`);
  }
}

/** The arguments of one call. */
export class Call {
  readonly operands: readonly string[];
  readonly #values: Map<string, string[]>;

  constructor({ flags, operands, passesOn }: Command, args: readonly string[]) {
    const parsed = passesOn ? { operands: args, values: new Map<string, string[]>() } : parse(flags, args);
    this.operands = parsed.operands;
    this.#values = parsed.values;
    if (!passesOn) checkOperands(this.operands, operands);
    for (const [name, values] of this.#values) {
      if (values.includes("")) throw new ArgumentError(`--${name} needs a value.`);
    }
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  text(name: string): string | undefined {
    const values = this.texts(name);
    if (values.length > 1) throw new ArgumentError(`--${name} is given more than once.`);
    return values[0];
  }

  /** The value from every use of the option. */
  texts(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  /** Values between commas, from every use of the option. */
  list(name: string): string[] | undefined {
    return this.#values.get(name)?.flatMap((value) => splitList(value));
  }

  /** The same for names among `columns`, which may themselves hold commas. */
  names(name: string, columns: readonly string[]): string[] | undefined {
    if (!this.has(name)) return undefined;
    const find = finder(columns);
    return this.texts(name).flatMap((value) => find(value) >= 0 ? value : splitList(value, (item) => find(item) >= 0));
  }

  /** Whether an option was given with just this word, which is then no longer among its values. */
  claim(name: string, word: string): boolean {
    if (!this.texts(name).includes(word)) return false;
    const others = this.texts(name).filter((value) => value !== word);
    if (others.length > 0) this.#values.set(name, others);
    else this.#values.delete(name);
    return true;
  }

  number(name: string, rule: Rule): number | undefined {
    return optionValue(`--${name}`, this.text(name), rule) as number | undefined;
  }
}

/** Typed text as the number or word that obeys a rule. The `columns`, once known, show where their names end. */
export function optionValue(
  name: string,
  text: string | undefined,
  rule: Rule,
  columns: readonly string[] = [],
): unknown {
  if (text === undefined) return undefined;
  const value = rule.fromText?.(text, finder(columns)) ?? parseDecimal(text) ?? text;
  if (obeys(rule, value)) return value;
  throw new ArgumentError(`${name} must be ${rule.expected}, not ${quote(text)}.`);
}
