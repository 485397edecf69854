// Finding, or else fetching, the two programs that notebooks need.
import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { ClasslabError } from "../../../core/errors.ts";
import { tell } from "../output.ts";
import { typedPath } from "../places.ts";

/** Later kernels drop some cell outputs, so notebooks run on this one, whichever Deno runs the rest. */
const KERNEL_DENO = "2.8.1";

const IS_WINDOWS = process.platform === "win32";

/** Where classlab keeps what it fetches. */
export function toolsFolder(): string {
  const chosen = process.env.CLASSLAB_TOOLS;
  // Jupyter and its kernels run in other folders, so the path must be whole.
  return chosen
    ? resolve(typedPath(chosen))
    : join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "classlab");
}

/** A program's standard output, or undefined if it is missing or fails. */
function outputOf(program: string, args: string[], options: SpawnSyncOptions = {}): string | undefined {
  const { status, stdout } = spawnSync(program, args, { stdio: ["ignore", "pipe", "ignore"], ...options });
  return status === 0 ? String(stdout ?? "").trim() : undefined;
}

/** Downloads Deno's own npm package for this platform, through whichever runtime this is. Returns its folder. */
function fetchDenoPackage(into: string): string | undefined {
  const { platform, arch, versions } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  const options: SpawnSyncOptions = { cwd: into, stdio: ["pipe", "pipe", "inherit"] };
  if (!versions.deno) {
    const args = ["install", "--prefix", ".", "--no-save", `${name}@${KERNEL_DENO}`];
    return outputOf("npm", args, { ...options, shell: IS_WINDOWS }) && join(into, "node_modules", name);
  }
  const manifest = JSON.stringify(`npm:${name}@${KERNEL_DENO}/package.json`);
  const input = `import ${manifest} with { type: "json" }; console.log(import.meta.resolve(${manifest}))`;
  const url = outputOf(process.execPath, ["run", "--allow-read", "--no-config", "--node-modules-dir=none", "-"], {
    ...options,
    input,
  });
  return url && dirname(fileURLToPath(url));
}

/** The path of the kernel's Deno. */
export function kernelDeno(): string {
  const ending = IS_WINDOWS ? ".exe" : "";
  const folder = toolsFolder();
  const path = join(folder, `deno-${KERNEL_DENO}${ending}`);
  if (fs.existsSync(path)) return path;
  tell(`Fetching Deno ${KERNEL_DENO} for the kernel, into ${folder}.`);
  fs.mkdirSync(folder, { recursive: true });
  const staging = fs.mkdtempSync(join(folder, "fetch-"));
  const copy = join(staging, "deno");
  try {
    const found = fetchDenoPackage(staging);
    if (!found) {
      throw new ClasslabError(`could not fetch Deno ${KERNEL_DENO} from npm. Check the connection, and try again.`);
    }
    fs.copyFileSync(join(found, `deno${ending}`), copy);
    fs.chmodSync(copy, 0o755);
    fs.renameSync(copy, path);
    return path;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

function hasLab(jupyter: string): boolean {
  return outputOf(jupyter, ["lab", "--version"]) !== undefined;
}

/** The user's `jupyter` if it has JupyterLab, and otherwise a private one, which is set up on first use. */
export function jupyterProgram(): string {
  const prefix = join(toolsFolder(), "jupyter");
  const programs = join(prefix, IS_WINDOWS ? "Scripts" : "bin");
  const own = join(programs, "jupyter");
  const found = ["jupyter", own].find(hasLab);
  if (found) return found;
  const conda = [
    "create",
    "--yes",
    "--prefix",
    prefix,
    "--override-channels",
    "--channel",
    "conda-forge",
    "jupyterlab",
  ];
  const pip = [join(programs, "python"), "-m", "pip", "install", "jupyterlab"];
  const recipes = [
    ...["micromamba", "mamba", "conda"].map((manager) => [[manager, ...conda]]),
    ...["python3", "python"].map((python) => [[python, "-m", "venv", prefix], pip]),
  ];
  for (const steps of recipes.filter(([[program]]) => outputOf(program, ["--version"]) !== undefined)) {
    tell(`JupyterLab was not found. Setting up a private one with ${steps[0][0]}, in ${prefix}.`);
    fs.rmSync(prefix, { recursive: true, force: true });
    if (
      steps.every(([program, ...args]) => outputOf(program, args, { stdio: ["ignore", 2, 2] }) !== undefined) &&
      hasLab(own)
    ) return own;
  }
  throw new ClasslabError(
    "JupyterLab is needed, and could not be set up. Install it with `pip install jupyterlab`, or install micromamba or " +
      "Python 3 with its venv module, and run this again.",
  );
}
