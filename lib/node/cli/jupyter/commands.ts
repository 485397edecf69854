import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { packageFile } from "../../packages.ts";
import type { Command } from "../arguments.ts";
import { print } from "../output.ts";
import { HOME, typedPath } from "../places.ts";
import { KERNEL_TITLE, kernelEnvironment, userDataFolder, writeKernelspec } from "./kernelspec.ts";
import { offerStart } from "./starter.ts";
import { jupyterProgram } from "./tools.ts";

/** JupyterLab starts in notebooks/, and the user's paths start from where they stand. */
function fromWhereTyped(arg: string): string {
  return arg !== "" && existsSync(typedPath(arg)) ? resolve(typedPath(arg)) : arg;
}

export const JUPYTER: Command = {
  summary: "Open the notebooks in JupyterLab",
  operands: ["[JupyterLab's options]"],
  notes: ["A folder without notebooks/ first gets the sample notebooks and data."],
  flags: {},
  passesOn: true,
  async run({ operands }): Promise<void> {
    const jupyter = jupyterProgram();
    const env = await kernelEnvironment();
    await offerStart(HOME);
    // A reopened notebook gets plotly.js from the server, so it need not carry its own copy.
    const statics = `--ServerApp.extra_static_paths=${dirname(packageFile("plotly.js-cartesian-dist-min"))}`;
    const server = spawn(jupyter, ["lab", statics, ...operands.map(fromWhereTyped)], {
      cwd: join(HOME, "notebooks"),
      env,
      stdio: "inherit",
    });
    process.on("SIGINT", () => {}); // The terminal sends it to Jupyter too, which asks before it stops.
    process.on("SIGTERM", () => server.kill());
    process.exit((await once(server, "exit"))[0] ?? 1);
  },
};

export const KERNEL: Command = {
  summary: "Register the notebooks' kernel for VS Code and other front ends",
  operands: [],
  flags: {},
  run: async () => print(`Registered the kernel "${KERNEL_TITLE}" in ${await writeKernelspec(userDataFolder())}\n`),
};
