// Finding the slips that give a program's very labels.
import { checkStop } from "../../core/stop.ts";
import type { Form, KnownSlip } from "../../lab/slips/slip.ts";
import type { Exercise } from "../../lab/table.ts";
import { sum } from "../../math/vectors.ts";
import { type Algorithm, type Allowed, allowedLabels, strayRows } from "./algorithms.ts";

/** One form of each of one or two slips. */
export type Guess = readonly { readonly slip: KnownSlip<unknown>; readonly form: Form<unknown> }[];

/** The labels that a program gave. */
export interface Observed {
  readonly exercise: Exercise;
  readonly labels: readonly string[];
}

/** A guess that settles fewer rows than this, with no tie, would fit too many programs to name any. */
const LEAST_SETTLED = { rows: 200, share: 1 / 3 };
/** A guess that leaves many more rows open than another is no rival to it. */
const RIVAL_SHARE = 0.8;

export function formsOf(guess: Guess): Form<unknown>[] {
  return guess.map(({ form }) => form);
}

/** The simplest first: single slips in their usual forms, then in rare ones, then pairs. */
export function guessRounds({ slips }: Algorithm): Guess[][] {
  const all = slips.flatMap((slip) => slip.forms.map((form) => ({ slip, form })));
  const usual = all.filter(({ form }) => !form.isRare);
  const pairs = usual.flatMap((first, i) =>
    usual.slice(i + 1).filter(({ slip }) => slip.part !== first.slip.part).map((second) => [first, second])
  );
  return [usual.map((one) => [one]), all.filter(({ form }) => form.isRare).map((one) => [one]), pairs];
}

/** It remembers what each guess gives, since a whole class is given the same exercises. */
export class Namer {
  readonly #algorithm: Algorithm;
  readonly #rounds: Guess[][];
  readonly #known = new Map<Guess, Map<Exercise, Allowed[]>>();

  constructor(algorithm: Algorithm) {
    this.#algorithm = algorithm;
    this.#rounds = guessRounds(algorithm);
  }

  #allowed(guess: Guess, exercise: Exercise): Allowed[] {
    checkStop();
    const known = this.#known.get(guess) ?? new Map<Exercise, Allowed[]>();
    this.#known.set(guess, known);
    if (!known.has(exercise)) known.set(exercise, allowedLabels(this.#algorithm, exercise, formsOf(guess)));
    return known.get(exercise)!;
  }

  /** How many rows the guess settles, or 0 if the program gave a label that it does not allow. */
  #settled(guess: Guess, observed: readonly Observed[]): number {
    let settled = 0;
    for (const { exercise, labels } of observed) {
      const allowed = this.#allowed(guess, exercise);
      if (strayRows(labels, allowed).length > 0) return 0;
      settled += allowed.filter(({ length }) => length === 1).length;
    }
    return settled;
  }

  /** The simplest guesses that fit, if they all name the same slips. Otherwise none: the nearest name would mislead. */
  name(observed: readonly Observed[]): Guess[] {
    const rows = sum(observed.map(({ labels }) => labels.length));
    for (const round of this.#rounds) {
      const settled = round.map((guess) => this.#settled(guess, observed));
      const least = Math.max(LEAST_SETTLED.rows, LEAST_SETTLED.share * rows, RIVAL_SHARE * Math.max(...settled));
      const fitting = round.filter((_, i) => settled[i] >= least);
      const names = new Set(fitting.map((guess) => guess.map(({ slip }) => slip.id).join()));
      if (names.size > 0) return names.size === 1 ? fitting : [];
    }
    return [];
  }
}
