// Hearing Jupyter's Stop button. It sends the kernel a signal, which would end it with all its variables.
//
// A listener prevents that, but cannot run while a long sum holds the thread. So a worker listens too, and counts the
// presses in shared memory, where long loops can see them (lib/core/stop.ts).
import process from "node:process";
import { currentKernel } from "../core/jupyter.ts";
import { forgetPresses, watchPresses } from "../core/stop.ts";

/**
 * The worker's program. On Windows, Jupyter sends no signal: it sets an event, whose handle it gives the kernel in
 * JPY_INTERRUPT_EVENT. WaitForSingleObject returns 0 each time that the event is set.
 */
export const LISTENER = `self.onmessage = async ({ data: { presses, event } }) => {
  const press = () => self.postMessage(Atomics.add(presses, 0, 1) + 1);
  self.Deno.addSignalListener("SIGINT", press);
  if (!event) return;
  const wait = { parameters: ["usize", "u32"], result: "u32", nonblocking: true };
  const { WaitForSingleObject } = self.Deno.dlopen("kernel32.dll", { WaitForSingleObject: wait }).symbols;
  while (await WaitForSingleObject(BigInt(event), 0xffffffff) === 0) press();
};`;

/** A press that no job has met by this time came while the kernel was idle, and is not held against the next cell. */
const FORGET_AFTER_MS = 100;

/** In a kernel, keeps Stop from ending it. Elsewhere it does nothing, so that Ctrl-C still ends a program. */
export function listenForStop(): void {
  if (!currentKernel()) return;
  const presses = new Int32Array(new SharedArrayBuffer(4));
  watchPresses(presses);
  process.on("SIGINT", () => {}); // The worker takes a moment to start.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(LISTENER)}`, { type: "module" });
  worker.onmessage = ({ data: count }) => setTimeout(() => forgetPresses(count), FORGET_AFTER_MS);
  worker.postMessage({ presses, event: process.platform === "win32" ? process.env.JPY_INTERRUPT_EVENT : undefined });
}
