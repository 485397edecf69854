// For each job, the function that makes a worker's runner from the job's data. A worker loads only those that it gets.
import type { Reporter } from "../../core/reporter.ts";
import type { JobName, PieceRunner } from "../../core/workers.ts";

type Runner = PieceRunner<never, unknown>;
type RunnerMaker = (data: never, reporter: Reporter) => Runner | Promise<Runner>;

export const JOBS: Record<JobName, () => Promise<RunnerMaker>> = {
  arff: async () => (await import("../../formats/arff/pieces.ts")).arffRunner,
  csv: async () => (await import("../../formats/csv/pieces.ts")).csvRunner,
  folds: async () => (await import("../../evaluate/table_folds.ts")).foldRunner,
  passes: async () => (await import("../../passes/all_passes.ts")).anyPassRunner,
  scoring: async () => (await import("../../passes/shared_predictions.ts")).scoringRunner,
};
