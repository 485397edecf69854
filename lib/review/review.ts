// Reviewing a trained model on later rows: what has drifted and, if they have classes, how it does and where it fails.
import { ClasslabError } from "../core/errors.ts";
import { runJob, silentReporter } from "../core/job.ts";
import { checkArgument, checkOptions, is } from "../core/options.ts";
import { distinctWarnings, type Reporter } from "../core/reporter.ts";
import { runAsync, runSync, type Task, waitFor } from "../core/task.ts";
import type { Field } from "../data/columns.ts";
import { convertField } from "../data/convert.ts";
import { type Data, Dataset } from "../data/dataset.ts";
import { matchFields } from "../data/match_fields.ts";
import { RowSample } from "../data/row_sample.ts";
import { eachChunk, type Rows } from "../data/rows.ts";
import { DatasetStream } from "../data/stream.ts";
import { answersOf } from "../evaluate/answers.ts";
import { DriftTable, scoreDrift } from "../evaluate/drift_table.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { type Grouping, periodsOf, segmentsOf } from "../evaluate/groupings.ts";
import { importanceOf } from "../evaluate/importance.ts";
import type { Outcomes } from "../evaluate/outcomes.ts";
import { Segments } from "../evaluate/segments.ts";
import { totalsOf } from "../evaluate/totals.ts";
import { reportUnknownClasses, testOutcomes, warnOfUnlabelled } from "../evaluate/trials.ts";
import { tableFor } from "../models/contract/arguments.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { testOf, type TestResult } from "../models/file/model_file.ts";
import { RemoteRows } from "../passes/executors.ts";
import type { TestRecord } from "../recipe/profile.ts";
import type { RecipeReader } from "../recipe/reader.ts";
import { kindOf, namesRead } from "../recipe/recipe.ts";
import { isProduct } from "../recipe/steps/product.ts";
import { standingOf } from "../report/standing.ts";
import { declines, figureTable } from "./figures.ts";
import { Review } from "./result.ts";
import { worstSlices } from "./slices.ts";
import type { Findings } from "./summary.ts";

/** Options of {@linkcode review}. */
export interface ReviewOptions {
  /** Columns for whose groups the figures are given apart, such as a region. They need not be features. */
  segments?: readonly string[];
  /** A column of dates or numbers, for the same figures by period. */
  time?: string;
  /** How the model did on rows that it had not seen, instead of the record that it keeps. */
  tested?: TestResult;
}

/** A stream or a table in a database is reviewed on a sample of about so many cells, and at most so many rows. */
const SAMPLE = { cells: 1e7, streamRows: 1e6, remoteRows: 1e5 };

/** Without the class column, or with an empty one, no row has a class. */
function outcomesFor(model: Classifier, data: Dataset, reader: RecipeReader, reporter: Reporter): Outcomes {
  const { target } = model;
  const hasColumn = matchFields([target, ...namesRead(model.recipe)], data.parts.fields)[0] !== undefined;
  const empty = {
    attribute: { name: target, type: "nominal" as const, values: [] },
    column: new Uint8Array(data.length),
  };
  const table = hasColumn ? data : new Dataset({ ...data.parts, fields: [...data.parts.fields, empty] });
  const outcomes = testOutcomes(model, table, reader, reporter);
  reader.finish();
  const { classes, known, actual } = outcomes;
  reportUnknownClasses(model, classes.slice(known), actual.some((k) => k < known), reporter);
  return outcomes;
}

/** The model's own columns of labels, numbers and dates, as the model reads them. */
function sliceColumns({ recipe }: Classifier, { parts }: Dataset): Field[] {
  const steps = recipe.steps.filter((step) => step.form !== "bag" && !isProduct(step));
  return matchFields(steps.map(({ name }) => name), parts.fields).map((field, j) => {
    const { type } = kindOf(steps[j]).reads(steps[j]);
    const isReady = type === "nominal" || type === field!.attribute.type;
    return isReady
      ? field!
      : convertField(field!, parts.rows, type, recipe.notations.get(steps[j].name) ?? {}, silentReporter());
  });
}

function judge(
  model: Classifier,
  outcomes: Outcomes,
  groupings: readonly Grouping[],
  before: TestRecord | undefined,
  reporter: Reporter,
): Findings["judged"] {
  const { data } = outcomes;
  const result = new Evaluation(model.name, `tested on ${data.name}`, totalsOf(outcomes), model.options, outcomes);
  const standing = standingOf({ model, result });
  warnOfUnlabelled(result, reporter);
  const quiet = reporter.muted(); // But for leaks, its warnings have been given.
  const importance = importanceOf(model, data, {}, quiet);
  for (const { code, message } of quiet.warnings) if (code === "leak") reporter.warn(code, message);
  return {
    result,
    standing,
    declines: before && declines(model, result, before),
    figures: figureTable(result.record, before, standing.guessing.record),
    slices: worstSlices(outcomes, sliceColumns(model, model.featuresOf(data)), groupings),
    importance,
  };
}

/** `total` is the number of rows that `data` is a sample of. */
function reviewTable(
  model: Classifier,
  data: Dataset,
  total: number,
  options: ReviewOptions,
  reporter: Reporter,
): Review {
  const { segments = [], time, tested } = options;
  if (data.length === 0) throw new ClasslabError("There are no rows to review.");
  const features = model.featuresOf(data);
  const groupings = [...new Set(segments)].filter((name) => name !== time).map((name) => segmentsOf(features, name));
  if (time !== undefined) groupings.push(periodsOf(features, time));
  const reader = model.reader(reporter, { isReview: true });
  const outcomes = outcomesFor(model, data, reader, reporter);
  const hasClasses = outcomes.actual.some((k) => k < outcomes.classes.length);
  const judged = hasClasses
    ? judge(model, outcomes, groupings, tested?.record ?? model.fitted.tested, reporter)
    : undefined;
  const positive = model.positive === undefined ? undefined : model.classes.indexOf(model.positive);
  return new Review({
    model,
    name: data.name,
    rows: data.length,
    sampledFrom: total > data.length ? total : undefined,
    drift: new DriftTable(model, reader.drift.drifts, reporter),
    scores: scoreDrift(model, outcomes),
    segments: groupings.length > 0 ? new Segments(groupings, answersOf(outcomes, positive, hasClasses)) : undefined,
    judged,
    warnings: distinctWarnings([...data.parts.warnings ?? [], ...reporter.warnings]),
  });
}

export function* reviewRows(model: Classifier, rows: Rows, options: ReviewOptions, reporter: Reporter): Task<Review> {
  if (rows instanceof Dataset) return reviewTable(model, rows, rows.length, options, reporter);
  const affordable = SAMPLE.cells / rows.header.parts.fields.length;
  if (rows instanceof RemoteRows) {
    const sample = yield* waitFor(rows.sample(Math.min(affordable, SAMPLE.remoteRows), reporter));
    return reviewTable(model, sample, rows.length, options, reporter);
  }
  const sample = new RowSample(Math.min(affordable, SAMPLE.streamRows));
  yield* eachChunk(sample.watch(rows), () => reporter.progress());
  return reviewTable(model, sample.table ?? rows.header, sample.total, options, reporter);
}

/**
 * Whether a trained model still holds on later rows, and what has changed. The rows need no class column.
 *
 * @example
 * ```ts
 * import { LogisticRegression, readCsv, review, split } from "classlab";
 *
 * const { train: earlier, test: later } = split(await readCsv("input/churn.csv"));
 * const checked = review(new LogisticRegression().train(earlier), later, { segments: ["contract"] });
 * console.log(checked.holds, checked.drift);
 * await checked.save("output/review.html");
 * ```
 */
export function review(model: Classifier, data: Data, options?: ReviewOptions): Review;
/** The same for a stream or a table in a database, on a sample if it is large. */
export function review(model: Classifier, data: DatasetStream, options?: ReviewOptions): Promise<Review>;
export function review(
  model: Classifier,
  data: Data | DatasetStream,
  options: ReviewOptions = {},
): Review | Promise<Review> {
  checkArgument("review", "the first argument", model, A_MODEL);
  const checked = checkOptions("review", options, { segments: is.texts, time: is.text, tested: testOf(model) });
  if (data instanceof DatasetStream) {
    return runJob("Reviewing", (reporter) => runAsync(reviewRows(model, data, checked, reporter)));
  }
  const table = tableFor(model.recipe, data, [checked.segments ?? [], checked.time ?? []].flat());
  return runJob("Reviewing", (reporter) => runSync(reviewRows(model, table, checked, reporter)));
}
