// Jupyter's Stop button, as long loops see it: a count of presses, in memory that another thread writes to.
import { ClasslabError } from "./errors.ts";

/** Stop was pressed. */
export class StoppedError extends ClasslabError {
  override name = "Stopped";

  constructor() {
    super("Stop was pressed. Your variables and models are as they were.");
  }
}

let presses: Int32Array | undefined;
/** How many presses have been dealt with. */
let settled = 0;

/** From now on, the one cell of `counter` is the number of presses. */
export function watchPresses(counter: Int32Array): void {
  presses = counter;
}

/** The first `count` presses will stop nothing more. */
export function forgetPresses(count: number): void {
  settled = Math.max(settled, count);
}

/** A function that says whether Stop has been pressed since this call, or just before it. */
export function stopWatcher(): () => boolean {
  const before = settled;
  return () => {
    const count = presses ? Atomics.load(presses, 0) : 0;
    if (count === before) return false;
    settled = count;
    return true;
  };
}

/** For synchronous work, during which no press can be forgotten. */
export function checkStop(): void {
  if (presses && Atomics.load(presses, 0) !== settled) watchStop()();
}

/** The same function, but it throws once Stop has been pressed. For the callback of a long sort or filter. */
export function stoppable<Args extends unknown[], T>(callback: (...args: Args) => T): (...args: Args) => T {
  if (!presses) return callback;
  return (...args) => {
    checkStop();
    return callback(...args);
  };
}

/**
 * For a long loop of your own in a notebook. The function that it gives throws once Stop has been pressed.
 *
 * @example
 * ```ts
 * import { watchStop } from "classlab";
 *
 * const checkStop = watchStop();
 * for (let round = 0; round < 1000; round++) checkStop();
 * ```
 */
export function watchStop(): () => void {
  const isPressed = stopWatcher();
  return () => {
    if (isPressed()) throw new StoppedError();
  };
}
