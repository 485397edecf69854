import { andFinally, clearProgress } from "./progress.ts";

/** What has been said during the outermost `warnOnce`. */
let said: Set<string> | undefined;

/** Tells the user something about their data: on standard error, or under the cell. */
export function warn(message: string): void {
  const gist = message.replace(/(?<=eta )[\d.e-]+(?=,)/, ""); // Folds differ a little in the eta that they suggest.
  if (said?.has(gist)) return;
  said?.add(gist);
  clearProgress();
  console.warn(`Warning: ${message}`);
}

/** Runs `work`, synchronous or not, without repeating a warning: for jobs such as cross-validation that train again and again. */
export function warnOnce<T>(work: () => T): T {
  if (said) return work();
  said = new Set();
  return andFinally(work, () => said = undefined);
}
