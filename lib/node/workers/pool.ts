// The pool of workers: how many there may be, when they start, and when they end.
import { readFileSync } from "node:fs";
import { andFinally } from "../../core/finally.ts";
import { currentKernel } from "../../core/jupyter.ts";
import { checkArgument, type Rule, rule } from "../../core/options.ts";
import { HAS_SHARED_MEMORY } from "../../core/shared_arrays.ts";
import { builtIn, IS_UNBUNDLED, packageRoot } from "../packages.ts";
import { type Channel, countUp, type Message, type Reply } from "./protocol.ts";
import { deserialise, post, serialise } from "./serialise.ts";

export interface PoolWorker extends Channel {
  readonly thread: { terminate(): unknown };
}

/** Beyond this, memory and the main thread's own share are the limit. */
const MOST_BY_DEFAULT = 8;
const MOST_THREADS = 64;
/** Starting a worker costs the main thread up to 100 ms, so none starts for less work than this. */
const WORTH_STARTING_MS = 300;
/** Workers that have had no work for this long end, and their memory with them. */
const IDLE_MS = 5000;

export const A_THREAD_COUNT: Rule = rule(
  `a whole number from 1 to ${MOST_THREADS}`,
  (value) => Number.isInteger(value) && value as number >= 1 && value as number <= MOST_THREADS,
);

let limit: number | undefined;
let workers: PoolWorker[] | undefined;
/** The work that has been done without workers. */
let workDoneMs = 0;
/** Whether `withWorkers` will end them. */
let willBeEnded = false;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/**
 * Limits the threads that large jobs use, the caller's own included. Without a number, it is one for each core, up to
 * 8. Results are the same to the bit with any number.
 *
 * @example
 * ```ts
 * import { setThreads } from "classlab";
 *
 * setThreads(1);
 * ```
 */
export function setThreads(most?: number): void {
  if (most !== undefined) checkArgument("setThreads", "the number of threads", most, A_THREAD_COUNT);
  endWorkers();
  limit = most;
}

/** Deno would stop to ask before it let a worker read this library's files. */
function mayReadLibrary(): boolean {
  type Permissions = { querySync(name: object): { state: string } };
  const permissions = (globalThis as { Deno?: { permissions: Permissions } }).Deno?.permissions;
  return !permissions || permissions.querySync({ name: "read", path: packageRoot() }).state === "granted";
}

/** Each thread reserves gigabytes of address space, and under `ulimit -v` one that cannot have them ends the process. */
function hasAddressSpaceLimit(): boolean {
  if ("Deno" in globalThis) return false; // It would ask for leave to read that file.
  try {
    return /^Max address space +\d/m.test(readFileSync("/proc/self/limits", "utf8"));
  } catch {
    return false; // Only Linux has that file.
  }
}

/** A bundle has no file for a worker to start from, but the user's whole program. */
function mayStartWorkers(): boolean {
  return IS_UNBUNDLED && HAS_SHARED_MEMORY && mayReadLibrary() && !hasAddressSpaceLimit();
}

export function threadLimit(): number {
  if (!mayStartWorkers()) return 1;
  return limit ??= Math.min(MOST_BY_DEFAULT, builtIn("node:os").availableParallelism());
}

/** To every worker. A job's data is shared between them, and of the rest each gets a copy. */
export function send(message: Message): void {
  if (!workers?.length) return;
  const shared = message.kind === "open" ? serialise(message, true) : undefined;
  for (const { port, messageCount } of workers) {
    post(port, shared ?? serialise(message));
    countUp(messageCount, 0);
  }
}

export function endWorkers(): void {
  send({ kind: "end" });
  for (const worker of workers ?? []) {
    worker.port.close();
    worker.thread.terminate();
  }
  clearTimeout(idleTimer);
  workers = undefined;
  workDoneMs = 0;
}

/** Runs a whole program's work, and ends the workers after it. */
export function withWorkers<T>(work: () => T): T {
  willBeEnded = true;
  return andFinally(work, endWorkers);
}

/**
 * Deno's own workers start in half the time of Node's kind, but they keep the process alive. A worker that fails later
 * merely claims no work.
 */
function startWorker(): PoolWorker {
  // In a checkout this file and that one end in .ts, and in a package in .js.
  const program = new URL(import.meta.url.replace(/pool(?=\.\w+$)/, "worker"));
  const threads = builtIn("node:worker_threads");
  const { port1: port, port2 } = new threads.MessageChannel();
  const messageCount = new Int32Array(new SharedArrayBuffer(4));
  const channel: Channel = { port: port2, messageCount };
  if (typeof Worker === "function" && (willBeEnded || currentKernel())) {
    const thread = new Worker(program, { type: "module" });
    thread.onerror = (event) => event.preventDefault();
    thread.postMessage(channel, [port2 as unknown as MessagePort]);
    return { port, messageCount, thread };
  }
  const thread = new threads.Worker(program, { env: {}, execArgv: [] });
  thread.on("error", () => {});
  thread.postMessage(channel, [port2]);
  thread.unref();
  return { port, messageCount, thread };
}

/** As many as the limit allows and the system grants, which may be none. */
function startWorkers(): PoolWorker[] {
  const started: PoolWorker[] = [];
  try {
    while (started.length < threadLimit() - 1) started.push(startWorker());
  } catch { /* The main thread does whatever no worker does. */ }
  return started;
}

/** The workers that are running, or that are worth starting after `doneMs` more of work alone, with `aheadMs` to go. */
export function workersFor(doneMs: number, aheadMs: number): readonly PoolWorker[] {
  workDoneMs += doneMs;
  if (workDoneMs + aheadMs >= WORTH_STARTING_MS) workers ??= startWorkers();
  return workers ?? [];
}

export function resetWorkDone(): void {
  workDoneMs = 0;
}

/** To be called after each run that workers took part in. */
export function restartIdleTime(): void {
  clearTimeout(idleTimer);
  idleTimer = builtIn("node:timers").setTimeout(endWorkers, IDLE_MS).unref();
}

/** The replies that have come, without waiting for the event loop. */
export function* replies(): Generator<Reply> {
  const { receiveMessageOnPort } = builtIn("node:worker_threads");
  for (const { port } of workers ?? []) {
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
      yield deserialise(next.message);
    }
  }
}
