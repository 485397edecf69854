// What is checked: a program in a folder, or a class in a notebook.
import type { Exercise } from "../../lab/table.ts";

export interface Failure {
  readonly kind: "crash" | "limit" | "labels" | "no program";
  readonly message: string;
  /** The last lines of its error. */
  readonly lines?: readonly string[];
}

/** What came of one exercise: a label for each test row, or else a failure. */
export interface Attempt {
  readonly exercise: Exercise;
  readonly labels?: readonly string[];
  readonly failure?: Failure;
  /** A class prints nothing. */
  readonly printed?: string;
}

export interface Subject {
  /** How a program is started. */
  readonly command?: string;
  attempt(exercise: Exercise): Promise<Attempt>;
  /** Whether a program refuses these arguments with a message. */
  refuses?(args: readonly string[], exercise: Exercise): Promise<boolean>;
}
