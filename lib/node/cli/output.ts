import process from "node:process";
import { ClasslabError } from "../../core/errors.ts";
import { systemProblem } from "../../core/files.ts";
import { printable } from "../../core/text.ts";

/** Long output is written about this many characters at a time. */
const PIECE_LENGTH = 2 ** 18;

/** Whoever reads the output has gone, as `head` does. That is no fault. */
export class ReaderGone extends Error {}

/** Writes a result to standard output. Waiting for it keeps a slow reader from filling the memory. */
export async function print(text: string): Promise<void> {
  try {
    await new Promise<void>((done, fail) => process.stdout.write(text, (error) => error ? fail(error) : done()));
  } catch (error) {
    const { code, name, message } = error as Error & { code?: string };
    if (code === "EPIPE" || name === "BrokenPipe") throw new ReaderGone();
    throw new ClasslabError(`cannot write to standard output: ${systemProblem(code) ?? message}.`);
  }
}

/** Many small texts as a few large ones. */
export function* inPieces(texts: Iterable<string>): Generator<string> {
  let piece = "";
  for (const text of texts) {
    piece += text;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}

export async function printAll(texts: Iterable<string>): Promise<void> {
  for (const piece of inPieces(texts)) await print(piece);
}

/** Says something about the run on standard error. */
export function tell(message: string): void {
  console.error(printable(message));
}
