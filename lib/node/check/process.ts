// Running someone else's program within limits, and ending all that it starts. This is no sandbox.
import { Buffer } from "node:buffer";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { delimiter } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { counted } from "../../core/text.ts";
import { beforeEnding } from "../signals.ts";

/** Room for a program that prints every row of every iteration. */
const MOST_OUTPUT_BYTES = 2 ** 25;
/** Of the output, this many bytes at either end are read. */
const KEPT_BYTES = 2 ** 16;
/** For `ulimit -f`, in blocks of 512 bytes. */
const MOST_FILE_BLOCKS = 2 ** 18;
const WATCH_GAP_MS = 100;
/** How long the pipes may stay open once the program has ended. */
const DRAIN_MS = 1000;

export interface RunLimits {
  readonly seconds: number;
  /** Called now and then. If it throws, the program is ended. */
  watch(): void;
}

export interface ProcessEnd {
  readonly succeeded: boolean;
  /** Such as "status 1". */
  readonly status: string;
  readonly stdout: string;
  readonly stderr: string;
  /** The limit that it passed, in words. */
  readonly overrun?: string;
}

interface Python {
  /** Where its program is. A version manager's stand-in for that needs the real home, and is slow. */
  readonly folder?: string;
  /** Where `pip install --user` puts packages, such as numpy: ~/.local on Linux, and ~/Library/Python/X.Y on macOS. */
  readonly userBase?: string;
}

let python: Python | undefined;

/** Asks the Python that the user's PATH leads to, if there is one. */
function findPython(): Python {
  const ask = ["-I", "-c", "import os, site, sys; print(os.path.dirname(sys.executable)); print(site.getuserbase())"];
  const answer = String(spawnSync("python3", ask, { stdio: ["ignore", "pipe", "ignore"] }).stdout ?? "");
  const [folder, userBase] = answer.split("\n").filter(Boolean);
  return { folder, userBase };
}

/** The user's PATH, after that Python's folder. */
function searchPath({ folder }: Python): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return (folder && !folders.includes(folder) ? [folder, ...folders] : folders).join(delimiter);
}

/** None of the user's secrets, and a home that is thrown away. */
function bareEnvironment(home: string): Record<string, string> {
  python ??= findPython();
  return {
    PATH: searchPath(python),
    HOME: home,
    TMPDIR: home,
    LANG: "C.UTF-8",
    NO_COLOR: "1",
    ...python.userBase && { PYTHONUSERBASE: python.userBase },
    MPLBACKEND: "Agg", // A figure's window would wait for ever.
    OMP_NUM_THREADS: "1",
    DENO_NO_UPDATE_CHECK: "1",
  };
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch { /* It has ended already. */ }
}

/** On Linux, processes that have left their group are still known by the home that they were given. */
function processesAt(home: string): number[] {
  const hasHome = (pid: string): boolean => {
    try {
      return fs.readFileSync(`/proc/${pid}/environ`, "latin1").split("\0").includes(`HOME=${home}`);
    } catch {
      return false; // It has ended, or is another user's.
    }
  };
  return process.platform === "linux"
    ? fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name) && hasHome(name)).map(Number)
    : [];
}

function textOfEnds(chunks: readonly Buffer[]): string {
  const all = Buffer.concat(chunks);
  return all.length <= 2 * KEPT_BYTES ? String(all) : `${all.subarray(0, KEPT_BYTES)}\n${all.subarray(-KEPT_BYTES)}`;
}

/** `command` is the user's own, and goes to the shell. `args` are never read by it. */
export async function runLimited(
  command: string,
  args: readonly string[],
  cwd: string,
  home: string,
  limits: RunLimits,
): Promise<ProcessEnd> {
  // The command comes as $0, since Deno rewrites a script that names Deno itself.
  const script = `ulimit -c 0; ulimit -f ${MOST_FILE_BLOCKS}; eval "$0" '"$@"'`;
  const child = spawn("/bin/sh", ["-c", script, command.trim(), ...args], {
    cwd,
    env: bareEnvironment(home),
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(child, "exit");
  const drained = Promise.allSettled([once(child.stdout, "end"), once(child.stderr, "end")]);
  const endTree = (): void => [...child.pid ? [-child.pid] : [], ...processesAt(home)].forEach(kill);
  let overrun: string | undefined;
  const endFor = (limit: string): void => {
    if (overrun === undefined) endTree();
    overrun ??= limit;
  };

  let bytes = 0;
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MOST_OUTPUT_BYTES) chunks.push(chunk);
      else endFor(`printed more than ${MOST_OUTPUT_BYTES / 2 ** 20} MB`);
    });
    return chunks;
  });
  const waits = new AbortController();
  const wait = (milliseconds: number): Promise<void> =>
    sleep(milliseconds, undefined, { signal: waits.signal }).catch(() => {});
  const stopListening = beforeEnding(endTree);
  try {
    // Waits are counted, not the clock, so that time which the checker spends on its own sums is not held against it.
    for (let waited = 0; !await Promise.race([exited, wait(WATCH_GAP_MS)]); waited += WATCH_GAP_MS) {
      limits.watch();
      if (waited >= 1000 * limits.seconds) endFor(`was still running after ${counted(limits.seconds, "second")}`);
    }
  } finally {
    endTree();
    stopListening();
    await Promise.race([drained, wait(DRAIN_MS)]);
    waits.abort();
    child.stdout.destroy();
    child.stderr.destroy();
  }
  const [code, signal] = await exited;
  return {
    succeeded: code === 0,
    status: signal ?? `status ${code}`,
    stdout: textOfEnds(stdout),
    stderr: textOfEnds(stderr),
    overrun,
  };
}
