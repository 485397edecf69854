import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ContentError, FileError } from "./errors.ts";
import { checkArgument } from "./options.ts";

const SYSTEM_PROBLEMS = new Map([
  ["ENOENT", "there is no such file or folder"],
  ["EISDIR", "this is a folder, not a file"],
  ["ENOTDIR", "part of this path is a file, not a folder"],
  ["EEXIST", "part of this path is a file, not a folder"],
  ["EACCES", "permission denied"],
  ["ENOSPC", "the disk is full"],
]);

/** Checks a path argument, which may also be a file URL. */
export function pathArgument(caller: string, path: string | URL): string {
  if (path instanceof URL && path.protocol === "file:") return fileURLToPath(path);
  checkArgument(caller, "the file", path, ["a path", (value) => typeof value === "string" && value !== ""]);
  return path as string;
}

/** Gives an error of the system or of the content the file's name. Any other error is returned as it is. */
export function blameFile(path: string, error: unknown, line?: number): unknown {
  if (error instanceof ContentError) return new FileError(path, error.message, line);
  const { code, message } = error as { code?: unknown; message: string };
  if (typeof code !== "string" || !/^E[A-Z]+$/.test(code)) return error;
  return new FileError(path, `${SYSTEM_PROBLEMS.get(code) ?? message}.`);
}

/** Runs `work`, and names the file in its errors. */
export async function aboutFile<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw blameFile(path, error);
  }
}

/** Replaces a file whole or not at all: `produce` writes to a temporary file beside it, which then takes its name. */
export function replaceFile<T>(path: string, produce: (write: (text: string) => void) => T | Promise<T>): Promise<T> {
  return aboutFile(path, async () => {
    const earlier = fs.existsSync(path) ? fs.statSync(path) : undefined;
    if (earlier && !earlier.isFile()) throw new FileError(path, "this is a folder or a device, not a file.");
    const target = earlier ? fs.realpathSync(path) : path; // Write through a link, not over it.
    fs.mkdirSync(dirname(target), { recursive: true });
    const temporary = join(dirname(target), `.${basename(target).slice(0, 60)}.${crypto.randomUUID()}.tmp`);
    const file = fs.openSync(temporary, "wx", earlier?.mode);
    try {
      let result: T;
      try {
        result = await produce((text) => fs.writeFileSync(file, text));
        fs.fsyncSync(file);
      } finally {
        fs.closeSync(file);
      }
      fs.renameSync(temporary, target);
      return result;
    } catch (error) {
      fs.rmSync(temporary, { force: true });
      throw error;
    }
  });
}
