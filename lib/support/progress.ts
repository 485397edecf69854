import process from "node:process";
import { currentKernel, liveOutput } from "./kernel.ts";
import { printable, shorten } from "./text.ts";

const QUIET_MS = 1000;
const REFRESH_MS = 250;

interface Job {
  label: string;
  detail: string;
  started: number;
  nextShow: number;
  show?: (line: string) => void;
}

/** The outermost running job. Jobs inside it keep its line moving and have none of their own. */
let job: Job | undefined;

function openLine(): (line: string) => void {
  if (currentKernel()) {
    const output = liveOutput();
    return (line) => void output({ "text/plain": line });
  }
  const { stderr } = process;
  return (line) => stderr.isTTY && stderr.write(`\r\x1b[K${shorten(line, (stderr.columns || 80) - 1)}\r`);
}

/** Called from long loops: once the job has run for a second, shows its name, `detail` and time. */
export function tick(detail?: string): void {
  if (!job) return;
  if (detail !== undefined) job.detail = detail;
  const now = performance.now();
  if (now < job.nextShow) return;
  job.nextShow = now + REFRESH_MS;
  const parts = [job.label, job.detail, `${Math.round((now - job.started) / 1000)} s`];
  (job.show ??= openLine())(printable(parts.filter(Boolean).join(" · ")));
}

/** Erases the progress line, so that other text can be printed; the next tick draws it again. */
export function clearProgress(): void {
  job?.show?.("");
}

/** Runs `work`, synchronous or not, as a job whose ticks show progress. */
export function withProgress<T>(label: string, work: () => T): T {
  if (job) return work();
  const started = performance.now();
  job = { label, detail: "", started, nextShow: started + QUIET_MS };
  return andFinally(work, () => {
    clearProgress();
    job = undefined;
  });
}

/** Runs `work` and then `finish`: at once, or when the promise that `work` returns has settled. */
export function andFinally<T>(work: () => T, finish: () => void): T {
  let result: T | undefined;
  try {
    result = work();
    return result instanceof Promise ? result.finally(finish) as T : result;
  } finally {
    if (!(result instanceof Promise)) finish();
  }
}
