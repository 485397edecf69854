// Running the Python side, and whole processes of either side.
import { spawn, spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { toolsFolder } from "../../lib/node/cli/jupyter/tools.ts";

/** One timed run, and a number that both sides should agree on. */
export interface Sample {
  ms: number;
  answer: number;
  megabytes?: number;
}

export const PEER_SCRIPT: string = join(import.meta.dirname!, "peer.py");

// The peers get all their threads, and the kernels that OpenBLAS itself picks.
for (const name of ["CORETYPE", "L2_SIZE", "NUM_THREADS"]) Deno.env.delete(`OPENBLAS_${name}`);
Deno.env.delete("OMP_NUM_THREADS");

/** By the names that Python imports, their packages. */
const PACKAGES = {
  sklearn: "scikit-learn",
  pandas: "pandas",
  polars: "polars",
  pyarrow: "pyarrow",
  openpyxl: "openpyxl",
  fastexcel: "fastexcel",
  interpret: "interpret-core",
};

function findPython(): string {
  const prefix = join(toolsFolder(), "peers");
  const own = join(prefix, "bin", "python");
  const found = ["python3", own].find((python) =>
    spawnSync(python, ["-c", `import ${Object.keys(PACKAGES)}`]).status === 0
  );
  if (found) return found;
  const create = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...Object.values(PACKAGES)];
  if (
    ["micromamba", "conda"].some((manager) => spawnSync(manager, create, { stdio: ["ignore", 2, 2] }).status === 0)
  ) return own;
  throw new Error(
    `The benchmark needs a python3 with ${Object.values(PACKAGES).join(", ")}, or micromamba or conda to fetch them.`,
  );
}

export const PYTHON: string = findPython();

const server = spawn(PYTHON, [PEER_SCRIPT], { stdio: ["pipe", "pipe", "inherit"] });
const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
let lastPath = "";

/** Runs one of peer.py's jobs in its long-lived process. */
export async function ask<Answer = Sample>(job: string, path: string, request: object = {}): Promise<Answer> {
  server.stdin.write(`${JSON.stringify({ job, path, fresh: path !== lastPath, ...request })}\n`);
  lastPath = path;
  return JSON.parse((await answers.next()).value!);
}

export function closePeer(): void {
  server.stdin.end();
}

// A small parent, because a child's peak memory starts from its parent's.
const MEASURE = `
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "w"), stderr=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(1000 * (time.perf_counter() - start), peak / 1e6)`;

/** The time and peak memory of a whole process, whose output goes to `printed`. */
export function measure(command: string[], printed: string = devNull): { ms: number; megabytes: number } {
  const { stdout, status } = spawnSync(PYTHON, ["-c", MEASURE, printed, ...command], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) throw new Error(`Failed: ${command.join(" ")}`);
  const [ms, megabytes] = String(stdout).split(" ").map(Number);
  return { ms, megabytes };
}
