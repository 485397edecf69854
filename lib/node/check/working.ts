// An example as the student sees it: its rows, our working for the test row, and the program's answer.
import { silentReporter } from "../../core/job.ts";
import { runSync } from "../../core/task.ts";
import { counted, quote } from "../../core/text.ts";
import { debugOutput } from "../../debug/debug.ts";
import { ascendPlainly, ASCENT_STEPS } from "../../lab/gradient_ascent.ts";
import { classifyByCounts, countRows } from "../../lab/naive_bayes.ts";
import { type Exercise, type LabRow, withRows } from "../../lab/table.ts";
import { dot, sum } from "../../math/vectors.ts";
import type { DebugOutput } from "../../models/contract/debug_output.ts";
import { LogisticRegression } from "../../models/logistic/logistic_regression.ts";
import { NaiveBayes } from "../../models/naive_bayes/naive_bayes.ts";
import { type Block, type Grid, leftOutOfView } from "../../view/blocks.ts";
import { ALGORITHMS, type Allowed, allowedLabels, type LabKind, strayRows } from "./algorithms.ts";
import { confusionOf } from "./output.ts";
import { lastLines } from "./program.ts";
import type { Attempt } from "./subject.ts";
import { labDataset } from "./tables.ts";

/** Beyond this, a table of the example is cut. */
const SHOWN = { rows: 16, features: 8, factors: 20 };

/** The test row to work: the first whose label is wrong, or else the first. */
export function rowInQuestion(
  kind: LabKind,
  { exercise, labels }: Attempt,
): { row: number; expected: Allowed; isWrong: boolean } {
  const allowed = allowedLabels(ALGORITHMS[kind], exercise);
  const [wrong] = labels ? strayRows(labels, allowed) : [];
  return { row: wrong ?? 0, expected: allowed[wrong ?? 0], isWrong: wrong !== undefined };
}

function rowsBlocks({ train, test }: Exercise, row: number): Block[] {
  const { features, X, Y } = train;
  const cut = <T>(cells: readonly T[]): T[] => cells.slice(0, SHOWN.features);
  const rows = [
    ...X.slice(0, SHOWN.rows).map((x, i) => ["train", ...cut(x), Y[i]]),
    ["test", ...cut(test.X[row]), test.Y[row]],
  ];
  const leftOut = leftOutOfView(X.length - SHOWN.rows, features.length - SHOWN.features);
  return [
    { grid: { header: ["", ...cut(features).map(({ name }) => name), "class"], rows } },
    ...leftOut ? [{ text: `… ${leftOut} not shown.` }] : [],
    ...test.Y.length > 1
      ? [{ text: `The test file has ${counted(test.Y.length, "row")}. Counting from 0, that is row ${row}.` }]
      : [],
  ];
}

function bayesWorking({ train }: Exercise, x: LabRow): Grid {
  const { classes, features, Y } = train;
  const trained = countRows(train);
  const { classRows, counts } = trained;
  const fraction = (count: number, total: number, values: number): string => `(${count} + 1) / (${total} + ${values})`;
  const likelihoods = features.slice(0, SHOWN.factors).map(({ name, labels }, j) => [
    `${name} = ${x[j]}`,
    ...classRows.map((rows, k) => fraction(counts[k][j][labels.indexOf(x[j])], rows, labels.length)),
  ]);
  const { scores, probabilities } = classifyByCounts(trained, x);
  const rows = [
    ["prior", ...classRows.map((rows) => fraction(rows, Y.length, classes.length))],
    ...likelihoods,
    ...features.length > SHOWN.factors ? [[`… ${features.length - SHOWN.factors} more`, ...classes.map(() => "")]] : [],
    ["sum of logarithms", ...scores],
    ["probability", ...probabilities],
  ];
  return { header: ["our working", ...classes], rows, digits: 6 };
}

function ascentWorking({ train, eta }: Exercise, row: LabRow): Grid {
  const positives = ASCENT_STEPS.positives(train.classes);
  const x = ASCENT_STEPS.encode(train.features, row);
  const columns = train.features.flatMap(({ name, labels }) =>
    labels.slice(labels.length === 2 ? 1 : 0).map((label) => `${name}=${label}`)
  );
  const runs = positives.map((positive) => ascendPlainly(train, positive, eta!));
  // With one classifier there is room for its first steps too, which are the easiest to compare.
  const stages = runs.flatMap((iterations, k) => [
    ...runs.length === 1
      ? iterations.slice(0, -1).slice(0, 2).map(({ weights }, i) => ({ title: `after ${i + 1}`, weights }))
      : [],
    { title: `${positives[k]}, after ${iterations.length}`, weights: iterations.at(-1)!.weights },
  ]);
  const rows = [
    ...[...columns, "bias"].map((name, j) => [name, x[j], ...stages.map(({ weights }) => weights[j])]),
    ["w . x", null, ...stages.map(({ weights }) => dot(weights, x))],
    ["p", null, ...stages.map(({ weights }) => ASCENT_STEPS.probability(weights, x))],
  ];
  return { header: ["our weights", "x", ...stages.map(({ title }) => title)], rows, digits: 6, blank: "" };
}

export function quotedLines(lines: readonly string[] = []): Block[] {
  return lines.map((line) => ({ text: `| ${line}` }));
}

function printedBlocks({ exercise: { test }, labels, printed }: Attempt): Block[] {
  const matrix = confusionOf(labels!, test);
  const correct = sum(matrix.map((row, k) => row[k]));
  return [
    { text: "It prints:" },
    ...quotedLines(lastLines(printed!, 12)),
    { text: `Its labels give ${correct} out of ${test.Y.length} correct, and this matrix:` },
    {
      grid: {
        header: ["actual \\ predicted", ...test.classes],
        rows: matrix.map((row, k) => [test.classes[k], ...row]),
      },
    },
  ];
}

export function exampleBlocks(kind: LabKind, example: Attempt): Block[] {
  const { exercise, labels, failure } = example;
  const { row, expected, isWrong } = rowInQuestion(kind, example);
  const opening = [
    { heading: exercise.eta ? `Example, with eta ${exercise.eta}` : "Example" },
    ...rowsBlocks(exercise, row),
  ];
  if (!isWrong && !failure) return [...opening, ...printedBlocks(example)];
  const theirs = failure ? "fails on this example" : `gives ${quote(labels![row])}`;
  return [
    ...opening,
    { grid: (kind === "nb" ? bayesWorking : ascentWorking)(exercise, exercise.test.X[row]) },
    { text: `The lab's algorithm gives ${expected.map((label) => quote(label)).join(" or ")}. This one ${theirs}.` },
  ];
}

/** The debugging view of the example. */
export function exampleSteps(kind: LabKind, example: Attempt): DebugOutput {
  const { name, train, test, eta } = example.exercise;
  const model = kind === "nb" ? new NaiveBayes() : new LogisticRegression({ eta: eta! });
  const reporter = silentReporter();
  runSync(model.training(labDataset(train, name), reporter));
  return debugOutput(model, labDataset(withRows(test, [rowInQuestion(kind, example).row]), name), reporter);
}
