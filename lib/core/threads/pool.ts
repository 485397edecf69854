// The helper threads: how many there may be, when they start, and when they end.
import { createRequire } from "node:module";
import type * as Threads from "node:worker_threads";
import { andFinally } from "../finally.ts";
import { currentKernel } from "../jupyter.ts";
import { checkArgument, type Rule, rule } from "../options.ts";
import { PACKAGE_ROOT } from "../packages.ts";
import { packed, post, unpacked } from "./parcel.ts";
import { countUp, type Greeting, type Message, type Reply } from "./protocol.ts";

export interface Helper extends Greeting {
  readonly thread: { terminate(): unknown };
}

/** Beyond this, memory and the main thread's own share are the limit. */
const MOST_BY_DEFAULT = 8;
const MOST_THREADS = 64;
/** Starting a helper costs the main thread up to 100 ms, so none starts for less work than this. */
const WORTH_STARTING_MS = 300;
/** Helpers that have had no work for this long end, and their memory with them. */
const IDLE_MS = 5000;

/** In a checkout this file and that one end in .ts, and in a package in .js. */
const HELPER_URL = new URL(import.meta.url.replace(/pool(?=\.\w+$)/, "helper"));

export const A_THREAD_COUNT: Rule = rule(
  `a whole number from 1 to ${MOST_THREADS}`,
  (value) => Number.isInteger(value) && value as number >= 1 && value as number <= MOST_THREADS,
);

let limit: number | undefined;
let helpers: Helper[] | undefined;
let workedAloneMs = 0;
let isDismissalPromised = false;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** These modules take milliseconds to load, which small jobs are spared. */
function builtIn<Module>(name: string): Module {
  return createRequire(import.meta.url)(name);
}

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
  dismissHelpers();
  limit = most;
}

export function threadLimit(): number {
  return limit ??= Math.min(MOST_BY_DEFAULT, builtIn<typeof import("node:os")>("node:os").availableParallelism());
}

/** To every helper. What lasts is shared between them, and of the rest each gets a copy. */
export function send(message: Message): void {
  const shared = message.kind === "open" ? packed(message, true) : undefined;
  for (const { port, bell } of helpers ?? []) {
    post(port, shared ?? packed(message));
    countUp(bell, 0);
  }
}

export function dismissHelpers(): void {
  send({ kind: "end" });
  for (const helper of helpers ?? []) {
    helper.port.close();
    helper.thread.terminate();
  }
  clearTimeout(idleTimer);
  helpers = undefined;
  workedAloneMs = 0;
}

/** Runs a whole program's work, and ends the helpers after it. */
export function withHelpers<T>(work: () => T): T {
  isDismissalPromised = true;
  return andFinally(work, dismissHelpers);
}

/** Deno would stop to ask before it let a thread read this library's files. */
function mayStartThreads(): boolean {
  type Permissions = { querySync(name: object): { state: string } };
  const permissions = (globalThis as { Deno?: { permissions: Permissions } }).Deno?.permissions;
  return !permissions || permissions.querySync({ name: "read", path: PACKAGE_ROOT }).state === "granted";
}

/**
 * Deno's own workers start in half the time of Node's kind, but they keep the process alive. A helper that fails
 * merely claims no work.
 */
function startHelper(): Helper {
  const threads = builtIn<typeof Threads>("node:worker_threads");
  const { port1: port, port2 } = new threads.MessageChannel();
  const bell = new Int32Array(new SharedArrayBuffer(4));
  const greeting: Greeting = { port: port2, bell };
  if (typeof Worker === "function" && (isDismissalPromised || currentKernel())) {
    const thread = new Worker(HELPER_URL, { type: "module" });
    thread.onerror = (event) => event.preventDefault();
    thread.postMessage(greeting, [port2 as unknown as MessagePort]);
    return { port, bell, thread };
  }
  const thread = new threads.Worker(HELPER_URL, { env: {}, execArgv: [] });
  thread.on("error", () => {});
  thread.postMessage(greeting, [port2]);
  thread.unref();
  return { port, bell, thread };
}

/** The helpers that are running, or that are worth starting after `doneMs` more of work alone, with `aheadMs` to go. */
export function helpersFor(doneMs: number, aheadMs: number): readonly Helper[] {
  workedAloneMs += doneMs;
  if (!helpers && workedAloneMs + aheadMs >= WORTH_STARTING_MS) {
    helpers = Array.from({ length: mayStartThreads() ? threadLimit() - 1 : 0 }, startHelper);
  }
  return helpers ?? [];
}

/** From here on, earlier work no longer counts towards starting helpers. */
export function forgetWorkAlone(): void {
  workedAloneMs = 0;
}

/** To be called after each job that helpers took part in. */
export function restartIdleTime(): void {
  clearTimeout(idleTimer);
  idleTimer = builtIn<typeof import("node:timers")>("node:timers").setTimeout(dismissHelpers, IDLE_MS).unref();
}

/** The replies that have come, without waiting for the event loop. */
export function* replies(): Generator<Reply> {
  const { receiveMessageOnPort } = builtIn<typeof Threads>("node:worker_threads");
  for (const { port } of helpers ?? []) {
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) yield unpacked(next.message);
  }
}
