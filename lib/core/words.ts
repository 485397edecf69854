import { checkArgument, is } from "./options.ts";

const RUN = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'\p{L}[\p{L}\p{M}]*)*/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let segmenter: Intl.Segmenter | undefined;

/** Scripts without blanks are split by dictionary, in pieces because the segmenter is slow on very long strings. */
function splitUnspaced(run: string): string[] {
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  return run.match(/.{1,1000}/gu)!.flatMap((piece) => Array.from(segmenter!.segment(piece), (part) => part.segment));
}

/**
 * The words of a text, as the models count them: lower-case runs of letters and digits, in any script.
 *
 * @example
 * ```ts
 * import { tokenise } from "classlab";
 *
 * console.log(tokenise("Don't miss it: 2 for 1!")); // ["don't", "miss", "it", "2", "for", "1"]
 * ```
 */
export function tokenise(text: string): string[] {
  checkArgument("tokenise", "the text", text, is.text);
  return wordsIn(text);
}

/** The same, for callers that know that they have a string. */
export function wordsIn(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase().replaceAll("’", "'");
  const runs: string[] = plain.match(RUN) ?? [];
  return UNSPACED.test(plain) ? runs.flatMap((run) => UNSPACED.test(run) ? splitUnspaced(run) : run) : runs;
}
