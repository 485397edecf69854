// Jupyter's Stop button. It sends the kernel a signal, which would end it with all its variables.
//
// A listener prevents that, but cannot run while a long sum holds the thread. So a worker listens too, and counts the
// presses in shared memory, where long loops can see them.
import process from "node:process";
import { ClasslabError } from "./errors.ts";
import { currentKernel } from "./jupyter.ts";

/** Stop was pressed. */
export class StoppedError extends ClasslabError {
  override name = "Stopped";

  constructor() {
    super("Stop was pressed. Your variables and models are as they were.");
  }
}

const WORKER = `self.onmessage = ({ data: presses }) => self.Deno.addSignalListener("SIGINT", () => {
  self.postMessage(Atomics.add(presses, 0, 1) + 1);
});`;

/** A press that no job has met by this time came while the kernel was idle, and is not held against the next cell. */
const FORGET_AFTER_MS = 100;

let presses: Int32Array | undefined;
/** How many presses have been dealt with. */
let settled = 0;

/** In a kernel, keeps Stop from ending it. Elsewhere it does nothing, so that Ctrl-C still ends a program. */
export function listenForStop(): void {
  if (presses || !currentKernel()) return;
  presses = new Int32Array(new SharedArrayBuffer(4));
  process.on("SIGINT", () => {}); // The worker takes a moment to start.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(WORKER)}`, { type: "module" });
  worker.onmessage = ({ data: count }) => setTimeout(() => settled = Math.max(settled, count), FORGET_AFTER_MS);
  worker.postMessage(presses);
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
