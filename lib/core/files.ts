import { ArgumentError, ContentError, FileError } from "./errors.ts";
import { host } from "./host.ts";
import { wrongArgument } from "./options.ts";
import { quote } from "./text.ts";

const SYSTEM_PROBLEMS = new Map([
  ["ENOENT", "there is no such file or folder"],
  ["EISDIR", "this is a folder, not a file"],
  ["ENOTDIR", "part of this path is a file, not a folder"],
  ["EEXIST", "part of this path is a file, not a folder"],
  ["EACCES", "permission denied"],
  ["ENOSPC", "the disk is full"],
  ["EDQUOT", "the disk quota is used up"],
]);

/** Checks a path argument, which may also be a file URL. */
export function pathArgument(caller: string, path: string | URL, expected = "a path"): string {
  if (typeof path === "string" && path !== "") return path;
  if (path instanceof URL && path.protocol === "file:") return host.files.pathOf(path);
  throw wrongArgument(caller, "the file", path, expected);
}

/** Replaces a file whole or not at all. */
export function replaceFile(path: string, text: string): Promise<void> {
  return host.replaceFiles((write) => write(path, text));
}

/** What an error code of the system means, for the usual ones. */
export function systemProblem(code: string | undefined): string | undefined {
  return SYSTEM_PROBLEMS.get(code ?? "");
}

/** Gives an error of the system or of the content the file's name. Any other error is returned as it is. */
export function blameFile(path: string, error: unknown, line?: number): unknown {
  if (error instanceof ContentError) return new FileError(path, error.message, line);
  const { code, message } = error as { code?: unknown; message: string };
  if (typeof code !== "string" || !/^E[A-Z]+$/.test(code)) return error;
  return new FileError(path, `${systemProblem(code) ?? message}.`);
}

/** Runs `work`, and names the file in its errors. */
export async function aboutFile<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw blameFile(path, error);
  }
}

/** The argument of a `save` that writes a page. */
export function pagePath(path: string | URL): string {
  const file = pathArgument("save", path);
  if (/\.html?$/i.test(file)) return file;
  throw new ArgumentError(`save: the name must end in .html, and ${quote(file)} does not.`);
}
