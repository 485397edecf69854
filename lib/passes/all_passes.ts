// Every kind of pass, for a worker, which is told only a pass's name.
import type { Reporter } from "../core/reporter.ts";
import type { PieceRunner } from "../core/workers.ts";
import { CLASS_HESSIANS } from "./class_hessians.ts";
import { HESSIAN } from "./hessian.ts";
import { LIKELIHOOD } from "./likelihood.ts";
import { NODE_COUNTS, NODE_RESIDUALS } from "./grid_sums.ts";
import { type BatchData, type PassArgs, passRunner } from "./local.ts";
import type { Pass } from "./pass.ts";
import { GRAM } from "./products.ts";
import { SAMPLE } from "./sample.ts";
import { SCATTER } from "./scatter.ts";
import { SUMS } from "./sums.ts";
import { TALLY } from "./tally.ts";

const PASSES: readonly Pass<unknown, unknown>[] = [
  TALLY,
  SUMS,
  SCATTER,
  GRAM,
  LIKELIHOOD,
  HESSIAN,
  CLASS_HESSIANS,
  NODE_COUNTS,
  NODE_RESIDUALS,
  SAMPLE,
];

export function anyPassRunner(data: BatchData, reporter: Reporter): PieceRunner<PassArgs, unknown> {
  return passRunner(data, new Map(PASSES.map((pass) => [pass.name, pass])), reporter);
}
