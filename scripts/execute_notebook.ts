// Runs notebooks on the project's kernel through nbclient, for the tests and for refreshing them.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { kernelEnvironment } from "../lib/node/cli/jupyter/kernelspec.ts";
import { jupyterProgram } from "../lib/node/cli/jupyter/tools.ts";
import { packageRoot } from "../lib/node/packages.ts";

/** As much of the notebook format as is used here. */
export interface Notebook {
  cells: { cell_type: string; source: string[]; metadata: object; outputs?: { data?: Record<string, string[]> }[] }[];
}

export const NOTEBOOK_FOLDER: string = join(packageRoot(), "notebooks");
export const NOTEBOOKS: string[] = readdirSync(NOTEBOOK_FOLDER).filter((name) => name.endsWith(".ipynb")).sort((a, b) =>
  parseInt(a) - parseInt(b)
);

/** The notebook with fresh outputs. An error in a cell is thrown. */
export async function executeNotebook(text: string, cwd: string = NOTEBOOK_FOLDER): Promise<Notebook> {
  const args = [
    "nbconvert",
    "--stdin",
    "--stdout",
    "--execute",
    "--to=notebook",
    "--ExecutePreprocessor.record_timing=False",
  ];
  const options = {
    cwd,
    env: { ...await kernelEnvironment(), NO_COLOR: "1" },
    input: text,
    maxBuffer: 2 ** 28,
  };
  const { status, stdout, stderr } = spawnSync(jupyterProgram(), args, options);
  if (status !== 0) throw new Error(String(stderr).slice(-3000));
  return JSON.parse(String(stdout));
}
