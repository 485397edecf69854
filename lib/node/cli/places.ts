// Where the command line finds its input and puts its output.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import nodePath, { basename, isAbsolute, join, type PlatformPath, relative, resolve, sep } from "node:path";
import process from "node:process";
import { ArgumentError, FileError } from "../../core/errors.ts";
import { listOf, quote } from "../../core/text.ts";
import { packageRoot } from "../packages.ts";
import { tell } from "./output.ts";

/** A task runs in the checkout, wherever it was called from. */
const STANDING = process.cwd() === packageRoot() && process.env.INIT_CWD || process.cwd();
export const IN_CHECKOUT: boolean = `${STANDING}${sep}`.startsWith(packageRoot() + sep);
/** The folder whose `input/` and `output/` are meant. */
export const HOME: string = IN_CHECKOUT ? packageRoot() : STANDING;

/** Without .json, which is also the ending of a model. */
const DATA_ENDING = /\.(arff|csv|tsv|tab|psv|data|parquet|parq|pq|xlsx|xlsm|jsonl|ndjson)(\.gz)?$/i;

/** A path as this process must spell it, and as short as that allows, for messages. */
function spelt(folder: string, path: string): string {
  const full = resolve(folder, path);
  const near = relative(process.cwd(), full);
  return isAbsolute(path) || near.startsWith("..") ? full : near || ".";
}

/** A path that the user typed. */
export function typedPath(path: string): string {
  return spelt(STANDING, path);
}

export function homePath(path: string): string {
  return spelt(HOME, path);
}

/** A typed path that must be there. */
export function existingFile(path: string): string {
  if (!existsSync(typedPath(path))) throw new ArgumentError(`there is no file ${quote(path, 300)}.`);
  return typedPath(path);
}

/** The files that DATA stands for, and the name of its labels file. */
export interface Source {
  name: string;
  train: string;
  test?: string;
  /** Whether it is one of the bundled samples, called by its name as in the lab. */
  isSample?: boolean;
}

function datasetsIn(folder: string): string[] {
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return files.flatMap((file) => file.match(/^(.+)_train\.arff$/)?.[1] ?? []).filter((name) =>
    files.includes(`${name}_test.arff`)
  ).sort();
}

export function findSource(data: string, testFile: string | undefined): Source {
  const test = testFile === undefined ? undefined : existingFile(testFile);
  const bundled = join(packageRoot(), "input");
  const pairIn = (folder: string): string[] => ["train", "test"].map((part) => join(folder, `${data}_${part}.arff`));
  let pair = pairIn(homePath("input"));
  if (!pair.some(existsSync)) {
    const isFolder = existsSync(typedPath(data)) && statSync(typedPath(data)).isDirectory();
    const isData = existsSync(typedPath(data)) && !(isFolder && pairIn(bundled).some(existsSync));
    if (isData || DATA_ENDING.test(data) || data !== basename(data)) {
      return {
        name: basename(data).replace(DATA_ENDING, "").replace(/(?<=.)\.(txt|dat|json)(\.gz)?$/i, ""),
        train: existingFile(data),
        test,
      };
    }
    pair = pairIn(bundled);
    if (!pair.some(existsSync)) {
      const meant = [
        typedPath(`${data}.csv`),
        homePath(`input/${data}.csv`),
        typedPath(`${data}.arff`),
        homePath(`input/${data}.arff`),
      ].find(existsSync);
      if (meant) {
        throw new ArgumentError(
          `unknown dataset ${quote(data)}. For a single file, give its path: ${quote(meant, 300)}.`,
        );
      }
      const samples = IN_CHECKOUT ? "" : ` The bundled samples are ${listOf(datasetsIn(bundled))}.`;
      throw new ArgumentError(
        `unknown dataset ${quote(data)}. input/ has ${listOf(datasetsIn(homePath("input")), 30) || "none"}.${samples}`,
      );
    }
    tell(`${quote(data)} is not in input/, so the bundled sample is used.`);
  }
  const lacking = pair.slice(0, test ? 1 : 2).find((file) => !existsSync(file));
  if (lacking) throw new ArgumentError(`dataset ${quote(data)} needs ${quote(lacking, 300)}, which is not there.`);
  return {
    name: basename(data),
    train: pair[0],
    test: test ?? pair[1],
    isSample: !test && pairIn(bundled).every(existsSync),
  };
}

/** The same for every name of one file, links included, whether or not it is there yet. */
export function identity(path: string, paths: PlatformPath = nodePath): string {
  if (existsSync(path)) {
    const { dev, ino } = statSync(path);
    return ino ? `${dev}:${ino}` : realpathSync(path);
  }
  const whole = paths.resolve(path);
  const folder = paths.dirname(whole);
  // On Windows even a root may not be there: that of a drive that does not exist.
  return folder === whole ? whole : paths.join(identity(folder, paths), paths.basename(whole));
}

export function checkReportName(path: string | undefined): void {
  if (path === undefined || /\.html?$/i.test(path)) return;
  throw new ArgumentError(
    `--report writes a web page, so its name must end in .html, and ${
      quote(path, 300)
    } does not. A browser can print it to a PDF.`,
  );
}

/** Refuses, before any work, outputs that would replace an input or each other, or that cannot be files. */
export function checkOutputs(inputs: readonly (string | undefined)[], outputs: readonly (string | undefined)[]): void {
  const taken = new Map(inputs.flatMap((path) => path ? [[identity(path), "an input"]] : []));
  for (const path of outputs.filter((path) => path !== undefined)) {
    const clash = taken.get(identity(path));
    if (clash) {
      throw new ArgumentError(
        `${quote(path, 300)} is ${clash} of this call, and would be replaced. Choose another name.`,
      );
    }
    if (DATA_ENDING.test(path)) {
      throw new ArgumentError(
        `${quote(path, 300)} is named like a data file, so it is not written to. Choose another name.`,
      );
    }
    if (existsSync(path) && !statSync(path).isFile()) {
      throw new FileError(path, "this is a folder or a device, not a file.");
    }
    taken.set(identity(path), "another output");
  }
}
