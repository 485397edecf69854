// score(k) = w_k . x + b_k, as one term per step, so that no row has to be written out in its encoded columns.
import { columnOf } from "../math/vectors.ts";
import type { Encoding, Span } from "../recipe/encoding.ts";
import type { Additive, Term } from "./terms.ts";

function termOf({ step, first, width }: Span, weights: Float64Array, size: number): Term {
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
  if (step.form === "numbers") return { kind: "slope", slopes: table };
  return { kind: step.form === "codes" ? "lookup" : step.form === "bag" ? "words" : "grid", table };
}

/** `weights` has a row per output: a weight for each encoded column, then the bias. */
export function linearScore(encoding: Encoding, weights: Float64Array): Additive {
  const size = encoding.width + 1;
  return {
    shape: "additive",
    start: columnOf(weights, encoding.width, size),
    terms: encoding.spans.map((span) => termOf(span, weights, size)),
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
