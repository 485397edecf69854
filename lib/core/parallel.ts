// Work in pieces, which workers share if the platform has any. The pieces depend on the data alone, and their results
// come in order, so the answer is the same to the bit with any number of threads.
import { host } from "./host.ts";
import type { Reporter } from "./reporter.ts";
import type { ParallelJob, Scheduler } from "./workers.ts";

export function schedulerFor<Args extends object, Result>(
  job: ParallelJob<Args, Result>,
  reporter: Reporter,
): Scheduler<Args, Result> {
  if (host.workers) return host.workers.schedulerFor(job, reporter);
  return {
    *results(args, pieces): Generator<Result> {
      for (let piece = 0; piece < pieces; piece++) yield job.runner.run(args, piece);
    },
    close: () => job.runner.close?.(),
  };
}

/** The result of each piece, for a job that is run once. */
export function* runPieces<Args extends object, Result>(
  job: ParallelJob<Args, Result>,
  pieces: number,
  reporter: Reporter,
  args: Args = {} as Args,
): Generator<Result> {
  const scheduler = schedulerFor(job, reporter);
  try {
    yield* scheduler.results(args, pieces);
  } finally {
    scheduler.close();
  }
}
