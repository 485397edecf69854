import { type Rule, rule, wrongArgument } from "../core/options.ts";
import { counted } from "../core/text.ts";

/** The most points in a line: more would not show, and would swell the notebook. */
export const MOST_POINTS = 300;

/** The rule for an option that names a class, which may be typed as a number. */
export const A_CLASS: Rule = rule("a class", (value) => typeof value !== "object");

/** Throws unless the argument is an instance of `kind`. */
export function expect(caller: string, value: unknown, kind: { prototype: object }, description: string): void {
  if (Object.prototype.isPrototypeOf.call(kind.prototype, value as object)) return;
  throw wrongArgument(`plot.${caller}`, "the first argument", value, description);
}

/** For a subtitle: what a figure leaves out, if anything. */
export function leftOut(count: number, noun: string, plural?: string): string {
  return count > 0 ? `${counted(count, `more ${noun}`, plural && `more ${plural}`)} not shown.` : "";
}
