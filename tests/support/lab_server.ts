import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import process from "node:process";
import { folderWith } from "./helpers.ts";

/** Starts `classlab jupyter` in a folder, and gives `work` a function from a notebook's name to its address. */
export async function withLab(command, cwd, work, { notebook = [], tools } = {}) {
  const home = folderWith();
  const env = { ...process.env, INIT_CWD: cwd, ...tools && { CLASSLAB_TOOLS: tools } };
  for (const name of ["JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR"]) {
    env[name] = join(home, name);
  }
  const quiet = [
    "news_url=None",
    "check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "extension_manager=readonly",
  ];
  const args = ["jupyter", ...notebook, "--no-browser", "--allow-root", ...quiet.map((option) => `--LabApp.${option}`)];
  const server = spawn(command[0], [...command.slice(1), ...args], { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  try {
    let log = "";
    const [, origin, token] = await new Promise((resolve, reject) => {
      server.stderr.on("data", (text) => {
        const found = (log += text).match(/(http:\/\/127\.0\.0\.1:\d+)\/lab\?token=(\w+)\s/);
        if (found) resolve(found);
      });
      exited.then(() => reject(new Error(log)));
    });
    return await work((name) => `${origin}/lab/tree/${name}?token=${token}&reset`);
  } finally {
    server.kill();
    await exited;
  }
}
