// Checking one subject: its labels on every exercise, what it prints, and how it takes a wrong call.
import type { Slip } from "../../lab/slips/slip.ts";
import type { Exercise } from "../../lab/table.ts";
import { indicesWhere, range } from "../../math/vectors.ts";
import { type Algorithm, type Allowed, allowedLabels, strayRows } from "./algorithms.ts";
import { formsOf, type Guess, Namer, type Observed } from "./naming.ts";
import { OUTPUT_SLIPS, outputSlips } from "./output.ts";
import { shrink } from "./shrink.ts";
import type { Attempt, Failure, Subject } from "./subject.ts";
import { argumentsOf } from "./tables.ts";

/** A slip that was found. */
export interface Finding extends Slip {
  /** The forms of it that fit. */
  readonly details?: readonly string[];
}

/** @internal */
export interface Examination {
  readonly verdict: "correct" | "differs" | "failed";
  readonly slips: readonly Finding[];
  /** The first run that failed. */
  readonly failure?: Failure & { readonly on?: string };
  /** A run of the subject that shows the first of those. */
  readonly example?: Attempt;
  readonly exerciseCount?: number;
}

const UNKNOWN: Slip = {
  id: "unknown",
  did: "Its labels are wrong, in a way that is none of the known slips and no two of them.",
  asks: "Work the example with your own code, and find the first number that differs from ours.",
};

const USAGE: Slip = {
  id: "usage-errors",
  did: "It does not catch a wrong call.",
  asks:
    "Check the number of arguments, that the files exist, and that eta is greater than 0. If not, print the usage and exit.",
};

/** A known slip is shrunk on its plain algorithm, which costs next to nothing. Otherwise each try starts the program. */
const TRIES = {
  cheap: { trainingRows: 200, features: 30, testRows: 60, largerEta: true },
  dear: { trainingRows: 6, features: 0, testRows: 12, largerEta: false },
};

const FEW_TRAINING_ROWS = 6;
const MOST_STARTS = 3;

function findingsOf(guesses: readonly Guess[]): Finding[] {
  return guesses[0].map(({ slip: { id, did, asks, formula } }, i) => {
    const details = new Set(guesses.flatMap((guess) => guess[i].form.detail ?? []));
    return { id, did, asks, formula, details: [...details] };
  });
}

function bySize(attempts: readonly Attempt[]): Attempt[] {
  const size = ({ exercise: { train } }: Attempt): number =>
    train.Y.length * train.features.length * train.classes.length ** 2;
  return attempts.toSorted((a, b) => size(a) - size(b));
}

function asExample(exercise: Exercise): Exercise {
  return { ...exercise, name: "example" };
}

export class Examiner {
  readonly #algorithm: Algorithm;
  readonly #made: readonly Exercise[];
  readonly #all: readonly Exercise[];
  readonly #namer: Namer;
  readonly #right = new WeakMap<Exercise, Allowed[]>();

  constructor(algorithm: Algorithm, made: readonly Exercise[], ofLab: readonly Exercise[]) {
    this.#algorithm = algorithm;
    this.#made = made;
    this.#all = [...made, ...ofLab];
    this.#namer = new Namer(algorithm);
  }

  #wrongRows({ exercise, labels }: Attempt): number[] {
    if (!this.#right.has(exercise)) this.#right.set(exercise, allowedLabels(this.#algorithm, exercise));
    return labels ? strayRows(labels, this.#right.get(exercise)!) : [];
  }

  /** It goes on past a crash, since the other exercises may say why. */
  async #attemptAll(subject: Subject): Promise<Attempt[]> {
    const attempts: Attempt[] = [];
    for (const exercise of this.#all) {
      const attempt = await subject.attempt(exercise);
      attempts.push(attempt);
      if (attempts[0].failure || attempt.failure?.kind === "limit") break;
    }
    return attempts;
  }

  /** The smallest run found on which `suspects` are still some test rows. */
  async #shrunkByRuns(subject: Subject, start: Attempt, suspects: (attempt: Attempt) => number[]): Promise<Attempt> {
    let best = start;
    let hasHung = false;
    const shows = async (exercise: Exercise): Promise<number[]> => {
      if (hasHung) return [];
      const attempt = await subject.attempt(exercise);
      hasHung = attempt.failure?.kind === "limit";
      const rows = suspects(attempt);
      if (rows.length > 0) best = attempt;
      return rows;
    };
    await shrink(asExample(start.exercise), suspects(start), shows, subject.command ? TRIES.dear : TRIES.cheap);
    return best;
  }

  /** The rows on which a program with these slips is sure to be wrong. */
  #wrongUnder(guess: Guess, exercise: Exercise): number[] {
    const right = allowedLabels(this.#algorithm, exercise);
    const slipped = allowedLabels(this.#algorithm, exercise, formsOf(guess));
    const given = (row: number): Allowed => slipped[row].length > 0 ? slipped[row] : exercise.train.classes.slice(0, 1);
    const rows = indicesWhere(right.length, (row) => !given(row).some((label) => right[row].includes(label)));
    return rows.toSorted((a, b) => slipped[b].length - slipped[a].length);
  }

  /** Shrinking can get stuck, and then starts again from the next exercise. */
  async #shrunkByGuess(guess: Guess, wrong: readonly Attempt[]): Promise<Exercise> {
    const shows = (exercise: Exercise): number[] => this.#wrongUnder(guess, exercise);
    let best: Exercise | undefined;
    for (const start of bySize(wrong).slice(0, MOST_STARTS)) {
      const shrunk = await shrink(asExample(start.exercise), this.#wrongRows(start), shows, TRIES.cheap);
      if (!best || shrunk.train.Y.length < best.train.Y.length) best = shrunk;
      if (best.train.Y.length <= FEW_TRAINING_ROWS) break;
    }
    return best!;
  }

  /** Why its labels are wrong. */
  async #explain(subject: Subject, made: readonly Observed[]): Promise<{ slips: Finding[]; guess?: Guess }> {
    if (made.every(({ exercise, labels }) => labels.every((label, row) => label === exercise.test.Y[row]))) {
      return { slips: [OUTPUT_SLIPS.actual] };
    }
    if (made.every(({ labels }) => new Set(labels).size === 1)) {
      return { slips: [{ ...UNKNOWN, details: ["all the rows of a file get one label"] }] };
    }
    const firstWrong = made.find((attempt) => this.#wrongRows(attempt).length > 0);
    const guesses = firstWrong ? this.#namer.name(made) : [];
    if (guesses.length > 0) return { slips: findingsOf(guesses), guess: guesses[0] };
    const isRandom = firstWrong &&
      String((await subject.attempt(firstWrong.exercise)).labels) !== String(firstWrong.labels);
    return {
      slips: [{
        ...UNKNOWN,
        details: isRandom ? ["they change from run to run, and nothing in the lab is random"] : [],
      }],
    };
  }

  async #wrongExample(
    subject: Subject,
    wrong: readonly Attempt[],
    guess: Guess | undefined,
    hasCrashed: boolean,
  ): Promise<Attempt> {
    if (guess) {
      const attempt = await subject.attempt(await this.#shrunkByGuess(guess, wrong));
      if (this.#wrongRows(attempt).length > 0 || (hasCrashed && attempt.failure?.kind === "crash")) return attempt;
    }
    return this.#shrunkByRuns(subject, bySize(wrong)[0], (attempt) => this.#wrongRows(attempt));
  }

  #failureExample(subject: Subject, failed: Attempt): Promise<Attempt> | Attempt {
    const { kind, lines } = failed.failure!;
    if (kind === "limit") return failed;
    const errorOf = (said: readonly string[] | undefined): string | undefined => said?.at(-1)?.split(/\W/)[0];
    const isSame = ({ failure }: Attempt): boolean =>
      failure?.kind === kind && errorOf(failure.lines) === errorOf(lines);
    return this.#shrunkByRuns(
      subject,
      failed,
      (attempt) => isSame(attempt) ? range(attempt.exercise.test.Y.length) : [],
    );
  }

  #outputExample(subject: Subject, attempts: readonly Attempt[], slip: Slip): Promise<Attempt> {
    const suspects = (attempt: Attempt): number[] => {
      if (attempt.failure || !outputSlips(attempt).includes(slip)) return [];
      const { Y } = attempt.exercise.test;
      const isMistake = (row: number): boolean => attempt.labels![row] !== Y[row];
      return [Y.findIndex((_, row) => isMistake(row)), Y.findIndex((_, row) => !isMistake(row))].filter((row) =>
        row >= 0
      );
    };
    return this.#shrunkByRuns(subject, bySize(attempts.filter((attempt) => suspects(attempt).length > 0))[0], suspects);
  }

  async #usageSlips(subject: Subject): Promise<Finding[]> {
    const [exercise] = this.#made;
    const [name, ...eta] = argumentsOf(exercise);
    const calls = [
      [],
      ["nowhere", ...eta],
      ...eta.length ? [[name, "0"], [name, "-0.1"], [name, "fast"]] : [[name, "one", "more"]],
    ];
    const details: string[] = [];
    for (const args of subject.refuses ? calls : []) {
      if (!await subject.refuses!(args, exercise)) details.push([subject.command, ...args].join(" "));
    }
    return details.length > 0 ? [{ ...USAGE, details }] : [];
  }

  async examine(subject: Subject): Promise<Examination> {
    const attempts = await this.#attemptAll(subject);
    const failed = attempts.find(({ failure }) => failure);
    const failure = failed && { ...failed.failure!, on: argumentsOf(failed.exercise).join(" ") };
    if (failed === attempts[0]) return { verdict: "failed", slips: [], failure, example: failed };

    const finished = attempts.filter(({ labels }) => labels);
    const wrong = finished.filter((attempt) => this.#wrongRows(attempt).length > 0);
    // The lab's eta of 0.1 is not exact in binary, and its zoo is slow, so slips are named from the made exercises.
    const isMade = ({ exercise }: Attempt): boolean => this.#made.includes(exercise);
    const ofLabels = wrong.length > 0
      ? await this.#explain(subject, finished.filter(isMade) as Observed[])
      : { slips: [] };
    const ofOutput = ofLabels.slips[0] === OUTPUT_SLIPS.actual ? [] : [...new Set(finished.flatMap(outputSlips))];
    const ofUsage = failure?.kind === "limit" ? [] : await this.#usageSlips(subject);
    const slips = [...ofLabels.slips, ...ofOutput, ...ofUsage];

    let example: Attempt | undefined;
    if (wrong.length > 0) example = await this.#wrongExample(subject, wrong, ofLabels.guess, failed !== undefined);
    else if (failed) example = await this.#failureExample(subject, failed);
    else if (ofOutput.length > 0) example = await this.#outputExample(subject, finished, ofOutput[0]);
    const verdict = failed && wrong.length === 0 ? "failed" : slips.length > 0 ? "differs" : "correct";
    return { verdict, slips, failure, example, exerciseCount: attempts.length };
  }
}
