import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import process from "node:process";
import { replaceFiles } from "../../replace.ts";
import { kernelDeno, toolsFolder } from "./tools.ts";

const KERNEL_NAME = "classlab";
export const KERNEL_TITLE = "Deno (classlab)";

/** Writes the kernel's description into a Jupyter data folder, and returns the file's path. */
export async function writeKernelspec(dataFolder: string): Promise<string> {
  const path = join(dataFolder, "kernels", KERNEL_NAME, "kernel.json");
  const argv = [kernelDeno(), "jupyter", "--kernel", "--conn", "{connection_file}"];
  const spec = { argv, display_name: KERNEL_TITLE, language: "typescript", env: { DENO_NO_UPDATE_CHECK: "1" } };
  await replaceFiles((write) => write(path, `${JSON.stringify(spec, null, 2)}\n`));
  return path;
}

/** Where Jupyter and VS Code look for the user's kernels. */
export function userDataFolder(): string {
  const { env, platform } = process;
  if (env.JUPYTER_DATA_DIR) return env.JUPYTER_DATA_DIR;
  if (platform === "darwin") return join(homedir(), "Library", "Jupyter");
  return join(
    (platform === "win32" ? env.APPDATA : env.XDG_DATA_HOME) || join(homedir(), ".local", "share"),
    "jupyter",
  );
}

/** An environment in which Jupyter also finds our kernel, without a change to the user's own. */
export async function kernelEnvironment(): Promise<Record<string, string | undefined>> {
  const folder = join(toolsFolder(), "jupyter-data");
  await writeKernelspec(folder);
  return { ...process.env, JUPYTER_PATH: [folder, process.env.JUPYTER_PATH].filter(Boolean).join(delimiter) };
}
