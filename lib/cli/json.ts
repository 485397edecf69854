// Results as JSON, in small texts, since with many rows and classes the whole is longer than a string can be.
import { printable } from "../core/text.ts";
import type { Comparison } from "../evaluate/compare.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";

/** JSON in which no character can act on a terminal. The escapes of `printable` are JSON's own. */
function safeJson(value: unknown): string {
  return printable(JSON.stringify(value));
}

function* arrayJson<T>(items: Iterable<T>, textsOf: (item: T) => Iterable<string>): Generator<string> {
  let separator = "";
  yield "[";
  for (const item of items) {
    yield separator;
    yield* textsOf(item);
    separator = ",";
  }
  yield "]";
}

/** What `JSON.stringify` would give of an evaluation that has its rows. */
function* resultJson(result: Evaluation): Generator<string> {
  yield `${safeJson(result.figures).slice(0, -1)},"predictions":`;
  yield* arrayJson(result.predictions, (label) => [safeJson(label)]);
  yield ',"probabilities":';
  yield* arrayJson(result.probabilityRows(), (row) => [JSON.stringify(row)]);
  yield "}";
}

export function* evaluationJson(result: Evaluation): Generator<string> {
  yield* resultJson(result);
  yield "\n";
}

export function* comparisonJson({ results, baseline }: Comparison): Generator<string> {
  yield '{"results":';
  yield* arrayJson(results, resultJson);
  yield ',"baseline":';
  yield* resultJson(baseline);
  yield "}\n";
}
