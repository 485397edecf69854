import { clearProgress } from "./progress.ts";

let collector: Set<string> | undefined;

/** Tells the user something about their data: on standard error, or under the cell. */
export function warn(message: string): void {
  if (collector) return void collector.add(message);
  clearProgress();
  console.warn(`Warning: ${message}`);
}

/** Runs `work` and returns its distinct warnings unprinted, for jobs such as cross-validation that would repeat them. */
export function collectWarnings<T>(work: () => T): [result: T, warnings: string[]] {
  const outer = collector;
  const warnings = collector = new Set<string>();
  try {
    return [work(), [...warnings]];
  } finally {
    collector = outer;
  }
}
