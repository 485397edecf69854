// score(k) = w_k . x + b_k, as one term per step, so that no row has to be written out in its encoded columns.
import { columnOf } from "../math/vectors.ts";
import type { Encoding, Span } from "../recipe/encoding.ts";
import type { RecipeStep } from "../recipe/step.ts";
import { sourcesOf } from "../recipe/steps/grid.ts";
import type { Additive, Term } from "./terms.ts";

/** A step's weights with a line for each column. A label without a column has zeros, and a missing one the mean line. */
function tableOf({ step, first, width }: Span, weights: Float64Array, size: number): Float64Array {
  const outputs = weights.length / size | 0;
  const skipped = step.form === "codes" ? step.firstEncoded : 0;
  const missingLine = (skipped + width) * outputs;
  const table = new Float64Array(missingLine + (step.form === "codes" ? outputs : 0));
  for (let i = 0; i < width; i++) {
    const line = (skipped + i) * outputs;
    for (let k = 0; k < outputs; k++) table[line + k] = weights[k * size + first + i];
    if (step.form !== "codes") continue;
    for (let k = 0; k < outputs; k++) table[missingLine + k] += table[line + k] * step.means[i];
  }
  return table;
}

function termOf({ step }: Span, place: number, table: Float64Array, steps: readonly RecipeStep[]): Term {
  switch (step.form) {
    case "numbers":
      return { kind: "slope", step, place, slopes: table };
    case "codes":
      return { kind: "lookup", step, place, table };
    case "bag":
      return { kind: "words", step, place, table };
    case "grid":
      return { kind: "grid", step, place, table, sources: sourcesOf(step, steps) };
  }
}

/** `weights` has a row per output: a weight for each encoded column, then the bias. */
export function linearScore({ recipe, spans, width }: Encoding, weights: Float64Array): Additive {
  const size = width + 1;
  return {
    shape: "additive",
    start: columnOf(weights, width, size),
    terms: spans.map((span, place) => termOf(span, place, tableOf(span, weights, size), recipe.steps)),
    startsFrom: "bias",
  };
}

/** The way back: adds the gradient of one step's term, shaped like its table, to the gradient of the weights. */
export function addTermGradient(gradient: Float64Array, size: number, span: Span, ofTerm: Float64Array): void {
  const { step, first, width } = span;
  const outputs = gradient.length / size | 0;
  const skipped = step.form === "codes" ? step.firstEncoded : 0;
  const missingLine = (skipped + width) * outputs;
  for (let i = 0; i < width; i++) {
    const line = (skipped + i) * outputs;
    for (let k = 0; k < outputs; k++) gradient[k * size + first + i] += ofTerm[line + k];
    if (step.form !== "codes") continue;
    for (let k = 0; k < outputs; k++) gradient[k * size + first + i] += ofTerm[missingLine + k] * step.means[i];
  }
}
