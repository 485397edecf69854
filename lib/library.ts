// The library as every platform has it. mod.ts and browser.ts each add their host.
import { debugOutput } from "./debug/debug.ts";
import { Classifier } from "./models/contract/classifier.ts";
import { selectFor } from "./sql/select.ts";

Classifier.extensions = { toSql: selectFor, debug: debugOutput };

export { watchStop } from "./core/stop.ts";
export type { DebugOutput } from "./models/contract/debug_output.ts";
export type { Attribute, AttributeType } from "./schema/attribute.ts";
export type { ClassColumn } from "./data/class_column.ts";
export { type Data, Dataset } from "./data/dataset.ts";
export type { TrainOptions } from "./data/keys.ts";
export type { Row } from "./data/records.ts";
export type { DecimalMark, Notation, Notations } from "./schema/notation/notation.ts";
export type { ColumnOptions, Template, TypeOptions } from "./data/roles.ts";
export { split, type SplitOptions } from "./data/splits.ts";
export { DatasetStream } from "./data/stream.ts";
export { Table } from "./data/table.ts";
export { tokenise } from "./core/words.ts";
export { type Random, seededRandom } from "./math/random.ts";

export { type ArffOptions, readArff, streamArff } from "./formats/arff/read.ts";
export { writeArff } from "./formats/arff/write.ts";
export type { CsvOptions } from "./formats/csv/options.ts";
export { readCsv, streamCsv } from "./formats/csv/read.ts";
export type { FileInput } from "./formats/input_file.ts";
export { readTable, type TableOptions } from "./formats/read_table.ts";
export { type ParquetOptions, readParquet, streamParquet } from "./formats/parquet/read.ts";

export type { DialectName, SqlSource, ToSqlOptions } from "./models/contract/extensions.ts";

export { NaiveBayes, type NaiveBayesOptions } from "./models/naive_bayes/naive_bayes.ts";
export { LogisticRegression, type LogisticRegressionOptions } from "./models/logistic/logistic_regression.ts";
export type { Density } from "./models/naive_bayes/parameters.ts";
export { AdditiveModel, type AdditiveModelOptions } from "./models/additive/additive_model.ts";
export { PointsModel, type PointsModelOptions } from "./models/points/points_model.ts";
export type { Card } from "./models/points/card.ts";
export type { Restrictions } from "./models/selection/restrictions.ts";
export { LDA, type LDAOptions } from "./models/lda/lda.ts";
export { QDA, type QDAOptions } from "./models/qda/qda.ts";
export type { Classifier } from "./models/contract/classifier.ts";
export type { ModelOptions } from "./models/contract/kind.ts";
export type { Costs, DecisionOptions, Goal } from "./models/decision/options.ts";
export type { Explanation } from "./models/contract/explanation.ts";
export type { Account, Reason } from "./predict/account.ts";
export type { Classes } from "./models/contract/arguments.ts";
export type { Weights } from "./models/contract/weights.ts";
export type { Stop } from "./models/logistic/parameters.ts";
export type { Run, Step } from "./models/logistic/step.ts";
export { loadModel, saveModel, type SaveOptions, type TestResult } from "./models/file/model_file.ts";

export { compare, type CompareOptions } from "./evaluate/compare.ts";
export type { Comparison } from "./evaluate/comparison.ts";
export type { Criterion } from "./evaluate/paired.ts";
export { crossValidate } from "./evaluate/cross_validation.ts";
export { evaluate } from "./evaluate/evaluate.ts";
export { crossValidateStream, evaluateStream, type StreamFoldOptions } from "./evaluate/streams.ts";
export type { Evaluation } from "./evaluate/evaluation.ts";
export type { FoldOptions } from "./evaluate/folds.ts";
export { importance, type ImportanceOptions } from "./evaluate/importance.ts";
export { learningCurve, type LearningCurveOptions } from "./evaluate/learning_curve.ts";

export { type Report, report, type ReportOptions } from "./report/report.ts";
export { review, type ReviewOptions } from "./review/review.ts";
export type { Distributions } from "./evaluate/drift_table.ts";
export type { Review } from "./review/result.ts";

/** Figures of models and evaluations. Each is a {@linkcode Figure}. */
export * as plot from "./plot/mod.ts";
export type { Cell } from "./core/cell.ts";
export type { Displayable } from "./view/displayable.ts";
export type { PlotlySpec } from "./view/browser/arrange.ts";
export type { Figure } from "./view/figure.ts";
export type { Warning, WarningCode } from "./core/reporter.ts";
export { ClasslabError, FileError } from "./core/errors.ts";
