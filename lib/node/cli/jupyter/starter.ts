import fs from "node:fs";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { aboutFile } from "../../../core/files.ts";
import { packageRoot } from "../../packages.ts";
import { tell } from "../output.ts";

/** Gives a folder that has no `notebooks/` the sample notebooks and their data. No file is ever replaced. */
export function offerStart(home: string): Promise<void> {
  return aboutFile(home, () => {
    const notebooks = join(home, "notebooks");
    if (fs.existsSync(notebooks)) return;
    for (const name of ["input", "notebooks"]) {
      fs.mkdirSync(join(home, name), { recursive: true });
      for (const file of fs.readdirSync(join(packageRoot(), name)).filter((file) => !file.startsWith("."))) {
        if (!fs.existsSync(join(home, name, file))) {
          fs.copyFileSync(join(packageRoot(), name, file), join(home, name, file));
        }
      }
    }
    // The kernel finds the deno.json beside the notebooks, so the user's own project stays as it is.
    const config = join(notebooks, "deno.json");
    const addressOf = (_: string, name: string): string =>
      JSON.stringify(pathToFileURL(join(packageRoot(), name + extname(import.meta.url))));
    fs.writeFileSync(config, fs.readFileSync(config, "utf8").replace(/"\.\.\/(\w+)\.ts"/g, addressOf));
    tell("Added the sample notebooks in notebooks/ and their data in input/.");
  });
}
