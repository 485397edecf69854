// A decision rule as it is typed, and what is printed of it.
import { ArgumentError } from "../../core/errors.ts";
import { formatNumber, probabilityText, quote } from "../../core/text.ts";
import type { Derive } from "../../derive/bind.ts";
import type { Evaluation } from "../../evaluate/evaluation.ts";
import { classFigures } from "../../evaluate/metrics.ts";
import { foldThresholdsNote } from "../../evaluate/views.ts";
import type { ModelOptions } from "../../models/contract/kind.ts";
import { DECISION_RULES, hasRule } from "../../models/decision/options.ts";
import { type Call, type Flags, optionValue } from "./arguments.ts";

export const DECISION_FLAGS: Flags = {
  positive: ["CLASS", "the class of interest, instead of the second of two"],
  threshold: ["P", "predict it where its probability is above this"],
  costs: ["CLASS=N", "missing that class costs N times another mistake"],
  balanced: [undefined, "every class counts alike, however rare"],
  goal: ["GOAL", "choose the threshold for f1, cost, precision=0.9 or recall=0.8"],
  calibrate: [undefined, "correct the probabilities on held-out rows"],
};

/** Each use of --derive is one column. */
export function deriveOption(call: Call): Derive | undefined {
  const pairs = call.texts("derive").map((text) => {
    const [, name, expression] = /^\s*([^=<>!]*[^=<>!\s])\s*=(?!=)\s*(.*)$/s.exec(text) ?? [];
    if (name === undefined) {
      throw new ArgumentError(`--derive takes NAME=EXPRESSION, as in "share=debt / income", not ${quote(text)}.`);
    }
    return [name.replace(/^`(.*)`$/s, "$1"), expression];
  });
  if (new Set(pairs.map(([name]) => name)).size < pairs.length) {
    throw new ArgumentError("--derive names one column twice.");
  }
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

/** The options that every model takes. */
export function commonOptions(call: Call): ModelOptions {
  const valueOf = (name: string, takesValue: boolean): unknown =>
    takesValue ? optionValue(`--${name}`, call.text(name), DECISION_RULES[name]) : call.has(name) || undefined;
  const options = Object.entries(DECISION_FLAGS).map(([name, [value]]) => [name, valueOf(name, value !== undefined)]);
  return {
    ...Object.fromEntries(options),
    numeric: call.has("counts") ? "counts" : undefined,
    derive: deriveOption(call),
  };
}

/** A line on how the rule did, or nothing if the options have no rule and name no class. */
export function decisionLine(result: Evaluation, options: ModelOptions): string {
  if (!hasRule(options) && options.positive === undefined) return "";
  const { positive, cost, confusion, threshold, foldThresholds } = result;
  const figures = positive === undefined ? {} : classFigures(confusion, result.placeOf(positive));
  const { precision, recall }: { precision?: number; recall?: number } = figures;
  const parts = Object.entries({ threshold, precision, recall, "cost per row": cost })
    .flatMap(([name, figure]) =>
      figure === undefined ? [] : `${name} ${(name === "threshold" ? probabilityText : formatNumber)(figure)}`
    );
  if (parts.length === 0) return "";
  const line = `${positive === undefined ? "Decisions" : quote(positive)}: ${parts.join(", ")}`;
  return `\n${[line, foldThresholdsNote(foldThresholds) ?? []].flat().join("\n")}\n`;
}
