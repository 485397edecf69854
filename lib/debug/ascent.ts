// A run of gradient ascent and its training rows, as lib/lab/trace.ts takes them.
import { silentReporter } from "../core/job.ts";
import { counted, tidy } from "../core/text.ts";
import { grown } from "../data/columns.ts";
import { type Dataset, takeRows } from "../data/dataset.ts";
import { traceAscentRow } from "../lab/trace.ts";
import { addScaled, dot, greatest, indicesWhere, largestSize, pick, range, thinned } from "../math/vectors.ts";
import type { Step } from "../models/logistic/step.ts";
import { allScores } from "../passes/panels/scoring.ts";
import { linearScore } from "../predict/linear.ts";
import { type Batch, sliceBatch } from "../recipe/batch.ts";
import { namesWithBias } from "../recipe/encoded_columns.ts";
import type { Encoding } from "../recipe/encoding.ts";
import { type Grid, layOut } from "../view/blocks.ts";
import type { AscentFrame, AscentPage } from "./browser/ascent_view.ts";
import { actualClasses } from "./tested_rows.ts";

/** A page holds at most this many of each, and this many numbers in all its iterations. */
const PAGE = { rows: 100, columns: 60, classes: 30, numbers: 30_000, leastFrames: 4 };
/** Enough digits that the six which are shown are right. */
const PAGE_DIGITS = 10;

export interface Ascent {
  readonly encoding: Encoding;
  readonly eta: number;
  readonly tolerance: number;
  /** For each classifier, its steps in order. */
  readonly runs: readonly { readonly label: string; readonly steps: readonly Step[] }[];
  /** The training table, which a stream does not leave. */
  readonly table?: Dataset;
  readonly rowCount: number;
  read(table: Dataset): Batch;
}

interface TrainingSample {
  readonly numbers: readonly number[];
  readonly labels: readonly string[];
  readonly batch?: Batch;
}

/** The first rows that training used. */
function trainingSample({ table, encoding, read }: Ascent, most: number): TrainingSample {
  if (!table) return { numbers: [], labels: [] };
  const labels = actualClasses(encoding.recipe, table);
  const numbers = indicesWhere(table.length, (row) => labels[row] !== null && table.parts.weights?.[row] !== 0).slice(
    0,
    most,
  );
  return { numbers, labels: numbers.map((row) => labels[row]!), batch: read(takeRows(table, numbers)) };
}

/** A history keeps the weights of only some late steps, and those before such a step follow from its gradient. */
function weightsBeforeStep(steps: readonly Step[], place: number, eta: number): Float64Array {
  const { values, gradient } = steps[place];
  if (place === 0) return new Float64Array(values!.length);
  return steps[place - 1].values ?? addScaled(values!.slice(), -eta, gradient!);
}

function scoresWith(weights: Float64Array, { encoding }: Ascent, { batch }: TrainingSample): Float64Array {
  return batch ? allScores(linearScore(encoding, weights), encoding, batch, silentReporter()) : new Float64Array(0);
}

function rounded(values: ArrayLike<number>): number[] {
  return Array.from(values, (value) => Number(value.toPrecision(PAGE_DIGITS)));
}

/** All the columns or, of many, the bias and those whose final weights are largest. */
function pageColumns({ encoding: { width }, runs }: Ascent): number[] {
  const finals = runs.map(({ steps }) => steps.findLast((step) => step.values)!.values!);
  const sizes = range(width).map((j) => largestSize(finals.map((weights) => weights[j])));
  return [...greatest(sizes, PAGE.columns - 1).sort((a, b) => a - b), width];
}

/** The first iterations, which the lab lists, and then as many as fit, evenly spread. */
function pagePlaces(steps: readonly Step[], numbersPerFrame: number, columns: number, room: number): number[] {
  const kept = indicesWhere(steps.length, (i) => steps[i].values);
  if (kept.length * numbersPerFrame <= room) return kept;
  const most = Math.max(PAGE.leastFrames, Math.floor(room / (numbersPerFrame + columns)));
  return [...kept.slice(0, 2), ...thinned(kept.slice(2), most - 2)];
}

function encodedRows({ encoding }: Ascent, { batch }: TrainingSample, columns: readonly number[]): number[][] {
  return range(batch?.rows ?? 0).map((row) => {
    const x = grown(encoding.expand(sliceBatch(batch!, row, row + 1)), encoding.width + 1).fill(1, encoding.width);
    return rounded(pick(x, columns));
  });
}

export function ascentPage(ascent: Ascent, results: (most: number) => Grid | undefined, testRows: number): AscentPage {
  const { encoding, eta, tolerance, rowCount } = ascent;
  const runs = ascent.runs.slice(0, PAGE.classes);
  const columns = pageColumns({ ...ascent, runs });
  const hasAllColumns = columns.length > encoding.width;
  const sample = trainingSample(ascent, PAGE.rows);
  const X = encodedRows(ascent, sample, columns);
  const numbersPerFrame = 4 + columns.length + (hasAllColumns ? 0 : X.length);
  const framesOf = (steps: readonly Step[]): AscentFrame[] => {
    const places = pagePlaces(steps, numbersPerFrame, columns.length, PAGE.numbers / runs.length);
    return places.map((place, i) => {
      const step = steps[place];
      const all = weightsBeforeStep(steps, place, eta);
      const before = pick(all, columns);
      const [delta, l1Norm, logLikelihood] = rounded([step.delta, step.l1Norm, step.logLikelihood]);
      return {
        ...{ iteration: step.iteration, delta, l1Norm, logLikelihood },
        gradient: rounded(pick(step.gradient!, columns)),
        before: places[i - 1] === place - 1 ? undefined : rounded(before),
        rest: hasAllColumns
          ? undefined
          : rounded(scoresWith(all, ascent, sample).map((z, row) => z - dot(before, X[row]))),
      };
    });
  };
  const pageRuns = runs.map(({ label, steps }) => ({ label, frames: framesOf(steps) }));
  const grid = results(PAGE.rows);
  const names = namesWithBias(encoding);
  return {
    eta: Number(tidy(eta)),
    tolerance,
    columns: columns.map((j) => names[j]),
    runs: pageRuns,
    rows: X.map((x, i) => ({
      number: sample.numbers[i],
      label: sample.labels[i],
      weight: sample.batch!.weights?.[i] ?? 1,
      x,
    })),
    hasAllRows: X.length === rowCount,
    tested: grid ? layOut(grid).lines : [],
    notes: [
      X.length < rowCount &&
      `Listed: ${X.length} of the ${counted(rowCount, "training row")}. The gradient is of them all.`,
      !hasAllColumns && `Listed: the ${columns.length} largest of the ${counted(encoding.width + 1, "weight")}.`,
      runs.length < ascent.runs.length &&
      `Listed: ${runs.length} of the ${counted(ascent.runs.length, "class", "classes")}.`,
      pageRuns.some(({ frames }, i) => frames.length < runs[i].steps.length) && "Only some of the iterations are here.",
      testRows > PAGE.rows && `Listed: ${PAGE.rows} of the ${counted(testRows, "test row")}.`,
    ].filter((note) => note !== false),
  };
}

export function ascentQuantities(ascent: Ascent): Record<string, unknown> {
  const { encoding, eta } = ascent;
  const sample = trainingSample(ascent, Infinity);
  function* iterations(label: string, steps: readonly Step[]): Generator<object> {
    for (const [place, { iteration, delta, l1Norm, logLikelihood, values, gradient }] of steps.entries()) {
      const figures = { iteration, delta, l1Norm, logLikelihood };
      if (!values) {
        yield figures;
        continue;
      }
      const before = weightsBeforeStep(steps, place, eta);
      const rows = Array.from(
        scoresWith(before, ascent, sample),
        (z, i) => traceAscentRow([], [], sample.labels[i] === label ? 1 : 0, z),
      );
      yield {
        ...figures,
        probabilities: rows.map(({ p }) => p),
        errors: rows.map(({ error }) => error),
        gradient: Array.from(gradient!),
        before: Array.from(before),
        after: Array.from(values),
      };
    }
  }
  function* runs(): Generator<object> {
    for (const { label, steps } of ascent.runs) yield { class: label, iterations: iterations(label, steps) };
  }
  return { eta, columns: namesWithBias(encoding), trainingRows: sample.numbers, runs: runs() };
}
