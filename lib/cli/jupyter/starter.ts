import fs from "node:fs";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { aboutFile } from "../../support/files.ts";
import { tell } from "../output.ts";
import { PACKAGE_ROOT } from "../places.ts";

/** The imports with which a Deno kernel finds this copy of classlab. */
function importMap(): Record<string, string> {
  const { imports } = JSON.parse(fs.readFileSync(join(PACKAGE_ROOT, "deno.json"), "utf8"));
  return { ...imports, classlab: pathToFileURL(join(PACKAGE_ROOT, `mod${extname(import.meta.url)}`)).href };
}

/** Gives a folder that has no `notebooks/` the sample notebooks and their data. No file is ever replaced. */
export function offerStart(home: string): Promise<void> {
  return aboutFile(home, () => {
    const notebooks = join(home, "notebooks");
    if (fs.existsSync(notebooks)) return;
    for (const name of ["input", "notebooks"]) {
      fs.mkdirSync(join(home, name), { recursive: true });
      for (const file of fs.readdirSync(join(PACKAGE_ROOT, name)).filter((file) => !file.startsWith("."))) {
        if (!fs.existsSync(join(home, name, file))) {
          fs.copyFileSync(join(PACKAGE_ROOT, name, file), join(home, name, file));
        }
      }
    }
    // Beside the notebooks, it is the one that the kernel finds, and the user's own project stays as it is.
    fs.writeFileSync(
      join(notebooks, "deno.json"),
      `${JSON.stringify({ nodeModulesDir: "none", imports: importMap() }, null, 2)}\n`,
    );
    tell("Added the sample notebooks in notebooks/ and their data in input/.");
  });
}
