// A slip is a known way of getting the lab wrong, written as a change to the plain algorithm.
import type { Exercise } from "../table.ts";

/** What the student is told. */
export interface Slip {
  /** It never changes, so scripts may rely on it. */
  readonly id: string;
  /** What the program does. */
  readonly did: string;
  /** What the lab asks. */
  readonly asks: string;
  /** The lab's formula, if there is one. */
  readonly formula?: string;
}

/** One way in which a slip is made. */
export interface Form<Steps> {
  /** What sets it apart from the slip's other forms. */
  readonly detail?: string;
  /** A rare form is tried last, and never with a second slip. */
  readonly isRare?: boolean;
  /** Whether classes always tie under it, so that the first of them wins. */
  readonly alwaysTies?: boolean;
  change?(exercise: Exercise): Exercise;
  /** It is called anew for each training, and `steps` may already have another slip's swaps. */
  swap?(steps: Steps, exercise: Exercise): Partial<Steps>;
}

export interface KnownSlip<Steps> extends Slip {
  /** The part of the algorithm that it gets wrong. Two slips of one part cannot be made together. */
  readonly part: string;
  readonly forms: readonly Form<Steps>[];
}

/** The exercise and the steps of a program that makes these slips. */
export function applied<Steps>(
  forms: readonly Form<Steps>[],
  given: Exercise,
  plain: Steps,
): { exercise: Exercise; steps: Steps } {
  const exercise = forms.reduce((changed, form) => form.change?.(changed) ?? changed, given);
  const steps = forms.reduce((swapped, form) => ({ ...swapped, ...form.swap?.(swapped, exercise) }), plain);
  return { exercise, steps };
}
