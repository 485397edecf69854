// A student's program, run on a copy of its folder.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative } from "node:path";
import { ClasslabError } from "../../core/errors.ts";
import { aboutFile } from "../../core/files.ts";
import { counted, grouped, quote, shorten } from "../../core/text.ts";
import type { Exercise } from "../../lab/table.ts";
import { beforeEnding } from "../signals.ts";
import type { LabKind } from "./algorithms.ts";
import { readLabels } from "./output.ts";
import { type ProcessEnd, runLimited, type RunLimits } from "./process.ts";
import type { Attempt, Failure, Subject } from "./subject.ts";
import { argumentsOf, exerciseFiles } from "./tables.ts";

/** A submission is a few source files, perhaps with their libraries. */
const MOST_COPIED = { files: 50_000, bytes: 2 ** 30 };
const MOST_LABEL_BYTES = 2 ** 20;
const ERROR_LINES = 8;
/** What the labels file holds before a run, as it would after an earlier one. */
const STALE = "left by an earlier run\n";

/** How Python, JavaScript, Java, Rust, Go and R report an error that nothing caught. */
const UNCAUGHT =
  /^Traceback \(most|^error: Uncaught|^Exception in thread|^\s+at .*:\d+|panicked at|^panic: |^Execution halted/m;

/** Why a folder cannot be run at all. */
export class NoProgram extends ClasslabError {}

/** The lab's own folders are made anew. */
function isLeftBehind(path: string): boolean {
  return /^(input|output(NB|LR)?)$/i.test(path) || [".git", "__pycache__"].includes(basename(path));
}

/** Links are followed, so that nothing in the copy leads back to the original. */
function copyFolder(folder: string, copy: string): void {
  const copied = { files: 0, bytes: 0 };
  const visit = (from: string, to: string, above: readonly string[]): void => {
    if (!fs.existsSync(from) || isLeftBehind(relative(folder, from))) return;
    const stats = fs.statSync(from);
    copied.bytes += stats.size;
    if (++copied.files > MOST_COPIED.files || copied.bytes > MOST_COPIED.bytes) {
      throw new NoProgram(`The folder has more than ${grouped(MOST_COPIED.files)} files or 1 GB, and is not copied.`);
    }
    if (stats.isFile()) return fs.copyFileSync(from, to);
    const real = fs.realpathSync(from);
    if (!stats.isDirectory() || above.includes(real)) return;
    fs.mkdirSync(to);
    for (const name of fs.readdirSync(from)) visit(join(from, name), join(to, name), [...above, real]);
  };
  visit(folder, copy, [fs.realpathSync(join(copy, ".."))]);
}

function defaultCommand(kind: LabKind, folder: string): string {
  const script = fs.readdirSync(folder).sort().find((name) => name.toLowerCase() === `run_${kind}.py`);
  if (script) return `python3 ${script}`;
  throw new NoProgram(
    `The folder has no run_${kind.toUpperCase()}.py. For another program, give the command that runs it.`,
  );
}

export function lastLines(text: string, count = ERROR_LINES): string[] {
  return text.split(/\r?\n/).filter((line) => line.trim()).slice(-count).map((line) => shorten(line, 200));
}

class Program implements Subject {
  readonly command: string;
  readonly #kind: string;
  readonly #copy: string;
  readonly #home: string;
  readonly #limits: RunLimits;

  constructor(kind: LabKind, folder: string, scratch: string, command: string | undefined, limits: RunLimits) {
    this.command = command ?? defaultCommand(kind, folder);
    this.#kind = kind.toUpperCase();
    this.#copy = join(scratch, "program");
    this.#home = join(scratch, "home");
    this.#limits = limits;
    copyFolder(folder, this.#copy);
    fs.mkdirSync(this.#home);
  }

  get #labelFolders(): string[] {
    return [`output${this.#kind}`, `output/${this.#kind}`];
  }

  /** Each run starts with this exercise's files alone. */
  #run(args: readonly string[], exercise: Exercise): Promise<ProcessEnd> {
    for (const name of ["input", "output", ...this.#labelFolders]) {
      fs.rmSync(join(this.#copy, name), { recursive: true, force: true });
      fs.mkdirSync(join(this.#copy, name), { recursive: true });
    }
    for (const [name, text] of Object.entries(exerciseFiles(exercise))) {
      fs.writeFileSync(join(this.#copy, "input", name), text);
    }
    for (const folder of this.#labelFolders) {
      fs.writeFileSync(join(this.#copy, folder, `${exercise.name}.labels`), STALE);
    }
    return runLimited(this.command, args, this.#copy, this.#home, this.#limits);
  }

  #labelsText(name: string): string | undefined {
    for (const folder of this.#labelFolders) {
      const path = join(this.#copy, folder, `${name}.labels`);
      const stats = fs.existsSync(path) ? fs.lstatSync(path) : undefined;
      const text = stats?.isFile() && stats.size <= MOST_LABEL_BYTES ? fs.readFileSync(path, "utf8") : STALE;
      if (text !== STALE) return text;
    }
    return undefined;
  }

  async attempt(exercise: Exercise): Promise<Attempt> {
    const { succeeded, status, stdout, stderr, overrun } = await this.#run(argumentsOf(exercise), exercise);
    const failed = (kind: Failure["kind"], message: string): Attempt => {
      const hasWritten = kind === "labels" && this.#labelsText(exercise.name) !== undefined;
      const lines = hasWritten ? [] : lastLines((stderr.trim() || stdout).replaceAll(`${this.#copy}/`, ""));
      return { exercise, failure: { kind, message, lines } };
    };
    if (overrun) return failed("limit", `It ${overrun}, and was ended.`);
    const text = this.#labelsText(exercise.name);
    // The lab says nothing of the exit status, so a program that has done its work may end with any.
    if (!succeeded && (!text || UNCAUGHT.test(stderr))) return failed("crash", `It ended with ${status}.`);
    if (text === undefined) return failed("labels", `It wrote no ${this.#labelFolders[0]}/${exercise.name}.labels.`);
    if (text.startsWith(STALE)) {
      return failed("labels", "It adds to the labels of an earlier run. Open the file to write, not to append.");
    }
    const labels = readLabels(text, exercise.test);
    const rows = exercise.test.Y.length;
    if (labels.length !== rows) {
      return failed("labels", `It wrote ${counted(labels.length, "label")} for ${counted(rows, "test row")}.`);
    }
    if (new Set(labels).size > 1 && !labels.some((label) => exercise.test.classes.includes(label))) {
      return failed(
        "labels",
        `Its labels file has lines such as ${quote(labels[0])}. Write the name of one class on each.`,
      );
    }
    return { exercise, labels, printed: stdout };
  }

  async refuses(args: readonly string[], exercise: Exercise): Promise<boolean> {
    const { stdout, stderr, overrun } = await this.#run(args, exercise);
    const hasMessage = (stdout + stderr).trim() !== "" && !UNCAUGHT.test(stderr);
    return hasMessage && !overrun && !this.#labelsText(exercise.name);
  }
}

/** Gives `work` the program in a temporary copy of `folder`, which is then removed. */
export async function withProgram<T>(
  kind: LabKind,
  folder: string,
  command: string | undefined,
  limits: RunLimits,
  work: (subject: Subject) => Promise<T>,
): Promise<T> {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "classlab-check-")));
  const remove = (): void => fs.rmSync(scratch, { recursive: true, force: true });
  const stopListening = beforeEnding(remove);
  try {
    return await aboutFile(folder, () => work(new Program(kind, folder, scratch, command, limits)));
  } finally {
    stopListening();
    remove();
  }
}
