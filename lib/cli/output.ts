import process from "node:process";
import { clearProgress } from "../support/progress.ts";
import { printable } from "../support/text.ts";

/** Writes a result to standard output. Waiting for it keeps a slow reader from filling the memory. */
export function print(text: string): Promise<void> {
  clearProgress();
  return new Promise((done) => process.stdout.write(text, () => done()));
}

/** Says something about the run on standard error. */
export function tell(message: string): void {
  clearProgress();
  console.error(printable(message));
}

/** JSON in which no character can act on a terminal. The escapes of `printable` are JSON's own. */
export function jsonLine(value: unknown): string {
  return `${printable(JSON.stringify(value))}\n`;
}
