/**
 * Classifiers that show their work: Naive Bayes, logistic regression, an additive model, a points card, LDA and QDA,
 * with readers, evaluation and figures.
 *
 * @example
 * ```ts
 * import { evaluate, NaiveBayes, readArff } from "classlab";
 *
 * const nb = new NaiveBayes().train(await readArff("input/tennis_train.arff"));
 * console.log(evaluate(nb, await readArff("input/tennis_test.arff")));
 * ```
 *
 * @module
 */
import { setHost } from "./lib/core/host.ts";
import { NODE_HOST } from "./lib/node/host.ts";
import { listenForStop } from "./lib/node/stop_button.ts";

setHost(NODE_HOST);
listenForStop();

export * from "./lib/library.ts";

export { setThreads } from "./lib/node/workers/pool.ts";
export { sqlTable, type SqlTableOptions } from "./lib/sql/open.ts";
export type { SqlTable } from "./lib/sql/sql_table.ts";
export type { SqlQuery } from "./lib/sql/table/engine.ts";
export { check, type CheckOptions } from "./lib/node/check/check.ts";
export type { LabKind } from "./lib/node/check/algorithms.ts";
export type { Diagnoses, Diagnosis } from "./lib/node/check/diagnosis.ts";
export type { OwnModel, OwnModelMaker } from "./lib/node/check/own_model.ts";
