/**
 * Classifiers that show their work: Naive Bayes, logistic regression, an additive model, LDA and QDA, with readers,
 * evaluation and figures.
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
import { listenForStop } from "./lib/core/stop.ts";

listenForStop();

export { watchStop } from "./lib/core/stop.ts";
export { setThreads } from "./lib/core/threads/pool.ts";
export type { DebugOutput } from "./lib/models/contract/debug_output.ts";
export type { Attribute, AttributeType } from "./lib/schema/attribute.ts";
export type { ClassColumn } from "./lib/data/class_column.ts";
export { type Data, Dataset } from "./lib/data/dataset.ts";
export type { Row } from "./lib/data/records.ts";
export type { DecimalMark, Notation, Notations } from "./lib/schema/notation/notation.ts";
export type { ColumnOptions, Template, TypeOptions } from "./lib/data/roles.ts";
export { split, type SplitOptions } from "./lib/data/splits.ts";
export { DatasetStream } from "./lib/data/stream.ts";
export { Table } from "./lib/data/table.ts";
export { tokenise } from "./lib/core/words.ts";
export { type Random, seededRandom } from "./lib/math/random.ts";

export { type ArffOptions, readArff, streamArff } from "./lib/formats/arff/read.ts";
export { writeArff } from "./lib/formats/arff/write.ts";
export type { CsvOptions } from "./lib/formats/csv/options.ts";
export { readCsv, streamCsv } from "./lib/formats/csv/read.ts";
export { readTable, type TableOptions } from "./lib/formats/read_table.ts";
export { type ParquetOptions, readParquet, streamParquet } from "./lib/formats/parquet/read.ts";

export { sqlTable, type SqlTableOptions } from "./lib/sql/open.ts";
export type { DialectName, SqlSource } from "./lib/sql/options.ts";
export type { ToSqlOptions } from "./lib/sql/select.ts";
export type { SqlTable } from "./lib/sql/sql_table.ts";
export type { SqlQuery } from "./lib/sql/table/engine.ts";

export { NaiveBayes, type NaiveBayesOptions } from "./lib/models/naive_bayes/naive_bayes.ts";
export { LogisticRegression, type LogisticRegressionOptions } from "./lib/models/logistic/logistic_regression.ts";
export type { Density } from "./lib/models/naive_bayes/parameters.ts";
export { AdditiveModel, type AdditiveModelOptions } from "./lib/models/additive/additive_model.ts";
export { LDA, type LDAOptions } from "./lib/models/lda/lda.ts";
export { QDA, type QDAOptions } from "./lib/models/qda/qda.ts";
export type { Classifier } from "./lib/models/contract/classifier.ts";
export type { ModelOptions } from "./lib/models/contract/kind.ts";
export type { Costs, DecisionOptions, Goal } from "./lib/models/decision/options.ts";
export type { Explanation } from "./lib/models/contract/explanation.ts";
export type { Account, Reason } from "./lib/predict/account.ts";
export type { Classes } from "./lib/models/contract/arguments.ts";
export type { Weights } from "./lib/models/contract/weights.ts";
export type { Stop } from "./lib/models/logistic/parameters.ts";
export type { Run, Step } from "./lib/models/logistic/step.ts";
export { loadModel, saveModel } from "./lib/models/file/model_file.ts";

export { compare, type CompareOptions } from "./lib/evaluate/compare.ts";
export type { Comparison } from "./lib/evaluate/comparison.ts";
export type { Criterion } from "./lib/evaluate/paired.ts";
export { crossValidate } from "./lib/evaluate/cross_validation.ts";
export { evaluate } from "./lib/evaluate/evaluate.ts";
export { crossValidateStream, evaluateStream, type StreamFoldOptions } from "./lib/evaluate/streams.ts";
export type { Evaluation } from "./lib/evaluate/evaluation.ts";
export type { FoldOptions } from "./lib/evaluate/folds.ts";
export { importance, type ImportanceOptions } from "./lib/evaluate/importance.ts";
export { learningCurve, type LearningCurveOptions } from "./lib/evaluate/learning_curve.ts";

export { type Report, report } from "./lib/report/report.ts";

export { check, type CheckOptions } from "./lib/check/check.ts";
export type { LabKind } from "./lib/check/algorithms.ts";
export type { Diagnoses, Diagnosis } from "./lib/check/diagnosis.ts";
export type { OwnModel, OwnModelMaker } from "./lib/check/own_model.ts";

/** Figures of models and evaluations. Each is a {@linkcode Figure}. */
export * as plot from "./lib/plot/mod.ts";
export type { Cell } from "./lib/core/cell.ts";
export type { Displayable } from "./lib/view/displayable.ts";
export type { PlotlySpec } from "./lib/view/browser/arrange.ts";
export type { Figure } from "./lib/view/figure.ts";
export type { Warning, WarningCode } from "./lib/core/reporter.ts";
export { ClasslabError, FileError } from "./lib/core/errors.ts";
