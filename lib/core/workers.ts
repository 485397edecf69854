// What the library and a platform's workers know of each other.
import type { Reporter } from "./reporter.ts";

/** One thread's way to do the pieces of a job. What it keeps between pieces must not change their results. */
export interface PieceRunner<Args, Result> {
  run(args: Args, piece: number): Result;
  close?(): void;
}

/** The jobs that a worker knows. lib/node/workers/jobs.ts has the function that makes the runner of each. */
export type JobName = "arff" | "csv" | "folds" | "passes" | "scoring";

export interface ParallelJob<Args, Result> {
  readonly name: JobName;
  /** The caller's own runner. */
  readonly runner: PieceRunner<Args, Result>;
  /** The plain data from which a worker makes its runner. It is asked for only once there are workers. */
  data(): unknown;
  /** How long a new worker takes to load and compile this job's code, if that is long. */
  readonly warmUpMs?: number;
}

/** Runs one job's pieces, as often as it is asked. A member of `args` that is an object must not change between runs. */
export interface Scheduler<Args, Result> {
  results(args: Args, pieces: number): Iterable<Result>;
  close(): void;
}

export interface Workers {
  /** The most threads to use, the caller's included. */
  threadLimit(): number;
  schedulerFor<Args extends object, Result>(
    job: ParallelJob<Args, Result>,
    reporter: Reporter,
  ): Scheduler<Args, Result>;
  /** Workers start once enough work has been done without them. This counts that work from 0 again. */
  resetWorkDone(): void;
}
