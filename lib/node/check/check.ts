import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import process from "node:process";
import { ArgumentError, ClasslabError, FileError } from "../../core/errors.ts";
import { runJob } from "../../core/job.ts";
import { checkArgument, checkOptions, is, oneOf, type Rule, rule, type Rules } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { quote } from "../../core/text.ts";
import { DEFAULT_SEED } from "../../data/splits.ts";
import { range } from "../../math/vectors.ts";
import { ALGORITHMS, type LabKind } from "./algorithms.ts";
import { type Diagnoses, Diagnosis, withTable } from "./diagnosis.ts";
import { Examiner } from "./examiner.ts";
import { labExercises, madeExercises } from "./exercises.ts";
import { type OwnModelMaker, ownSubject } from "./own_model.ts";
import { NoProgram, withProgram } from "./program.ts";

/** Options of {@linkcode check}. */
export interface CheckOptions {
  /** The shell command that starts the program. The dataset's name, and any eta, are put after it. */
  run?: string;
  /** Another seed makes other datasets; 1 by default. */
  seed?: number;
  /** The seconds that one run may take; 10 by default. */
  timeout?: number;
}

export const DEFAULT_TIMEOUT = 10;
export const A_LAB_KIND: Rule = oneOf("nb", "lr");
const A_SUBJECT = rule(
  "a folder, an array of folders, or a class with train and predict",
  (value) => typeof value === "function" || [value].flat().every((each) => typeof each === "string" && each !== ""),
);

async function newExaminer(kind: LabKind, seed: number = DEFAULT_SEED): Promise<Examiner> {
  return new Examiner(ALGORITHMS[kind], madeExercises(kind, seed), await labExercises(kind));
}

/** A folder as it was typed, and its path. */
export interface Submission {
  readonly folder: string;
  readonly path: string;
}

/** One program to a core. `onDone` hears of each as it ends. */
export async function checkFolders(
  kind: LabKind,
  submissions: readonly Submission[],
  { run, seed, timeout = DEFAULT_TIMEOUT }: CheckOptions,
  reporter: Reporter,
  onDone?: (diagnosis: Diagnosis) => void,
): Promise<Diagnoses> {
  if (process.platform === "win32") {
    throw new ClasslabError("Programs can be checked on Linux and macOS. On Windows, use WSL.");
  }
  for (const { folder, path } of submissions) {
    if (!existsSync(path) || !statSync(path).isDirectory()) {
      throw new ArgumentError(`there is no folder ${quote(folder, 300)}.`);
    }
  }
  const examiner = await newExaminer(kind, seed);
  const limits = { seconds: timeout, watch: () => reporter.progress() };
  const diagnose = async ({ folder, path }: Submission): Promise<Diagnosis> => {
    try {
      return await withProgram(
        kind,
        resolve(path),
        run,
        limits,
        async (program) => new Diagnosis(kind, folder, await examiner.examine(program), program.command),
      );
    } catch (error) {
      if (!(error instanceof NoProgram || error instanceof FileError)) throw error;
      return new Diagnosis(kind, folder, {
        verdict: "failed",
        slips: [],
        failure: { kind: "no program", message: error.message },
      });
    }
  };

  const diagnoses: Diagnosis[] = [];
  const waiting = [...submissions.entries()];
  const work = async (): Promise<void> => {
    while (waiting.length > 0) {
      const [place, submission] = waiting.shift()!;
      reporter.progress(submission.folder);
      diagnoses[place] = await diagnose(submission);
      onDone?.(diagnoses[place]);
    }
  };
  const workers = range(availableParallelism()).map(work);
  await Promise.allSettled(workers); // None is left running when another throws.
  await Promise.all(workers);
  return withTable(diagnoses);
}

/**
 * Runs a program of the lab on datasets that are made to expose slips, and names the slip. It is no sandbox.
 *
 * @example
 * ```ts
 * import { check, LogisticRegression } from "classlab";
 *
 * console.log(await check("lr", (eta: number) => new LogisticRegression({ eta, maxIterations: 50 })));
 * // or, for a folder with run_LR.py: await check("lr", "my-lab/")
 * ```
 */
export function check(kind: LabKind, subject: string | OwnModelMaker, options?: CheckOptions): Promise<Diagnosis>;
/** The same for a whole class's folders. */
export function check(kind: LabKind, folders: readonly string[], options?: CheckOptions): Promise<Diagnoses>;
export async function check(
  kind: LabKind,
  subject: string | readonly string[] | OwnModelMaker,
  options: CheckOptions = {},
): Promise<Diagnosis | Diagnoses> {
  checkArgument("check", "the kind", kind, A_LAB_KIND);
  checkArgument("check", "the second argument", subject, A_SUBJECT);
  const ofPrograms: Rules = typeof subject === "function" ? {} : { run: is.text, timeout: is.positive };
  const checked = checkOptions("check", options, { seed: is.whole, ...ofPrograms });
  if (typeof subject === "function") {
    const examiner = await newExaminer(kind, checked.seed);
    return new Diagnosis(kind, subject.name || "Your model", await examiner.examine(ownSubject(subject)));
  }
  const submissions = [subject].flat().map((folder) => ({ folder, path: folder }));
  const diagnoses = await runJob("Checking", (reporter) => checkFolders(kind, submissions, checked, reporter));
  return typeof subject === "string" ? diagnoses[0] : diagnoses;
}
