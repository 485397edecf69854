// Results as JSON, in small texts, since with many rows and classes the whole is longer than a string can be.
import { isRecord } from "../../core/options.ts";
import type { Warning } from "../../core/reporter.ts";
import { isGenerator } from "../../core/task.ts";
import { printable } from "../../core/text.ts";
import type { Comparison } from "../../evaluate/comparison.ts";
import type { Evaluation } from "../../evaluate/evaluation.ts";

/** JSON in which no character can act on a terminal. The escapes of `printable` are JSON's own. */
export function safeJson(value: unknown): string {
  return printable(JSON.stringify(value));
}

/** What `JSON.stringify` would give, if the value's generators were arrays. */
function* jsonTexts(value: unknown): Generator<string> {
  let separator = "";
  if (isGenerator(value)) {
    yield "[";
    for (const item of value) {
      yield separator;
      yield* jsonTexts(item);
      separator = ",";
    }
    yield "]";
  } else if (isRecord(value) && Object.values(value).some((member) => isGenerator(member) || isRecord(member))) {
    yield "{";
    for (const [name, member] of Object.entries(value).filter(([, member]) => member !== undefined)) {
      yield `${separator}${safeJson(name)}:`;
      yield* jsonTexts(member);
      separator = ",";
    }
    yield "}";
  } else yield safeJson(value);
}

function* oneByOne<T>(items: Iterable<T>): Generator<T> {
  yield* items;
}

/** What `toJSON` gives of an evaluation that has its rows. */
function membersOf(result: Evaluation): Record<string, unknown> {
  return { ...result.figures, predictions: oneByOne(result.predictions), probabilities: result.probabilityRows() };
}

export function* evaluationJson(
  result: Evaluation,
  warnings: readonly Warning[],
  more: Record<string, unknown>,
): Generator<string> {
  yield* jsonTexts({ ...membersOf(result), warnings, ...more });
  yield "\n";
}

export function* comparisonJson(comparison: Comparison, warnings: readonly Warning[]): Generator<string> {
  const { by, beatsGuessing, asGood, results, baseline } = comparison;
  const verdict = { by, beatsGuessing, asGood: asGood.map(({ model }) => model), warnings };
  yield* jsonTexts({ ...verdict, results: oneByOne(results.map(membersOf)), baseline: membersOf(baseline) });
  yield "\n";
}
