// A sample of the rows, which are the only ones that training fetches.
import { type Codes, newCodes } from "../../data/columns.ts";
import { dot } from "../../math/vectors.ts";
import type { SampleQuestion } from "../../passes/sample.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { HASH_RANGE } from "../dialects/dialect.ts";
import { asNumber } from "../table/engine.ts";
import type { OpenTable } from "../table/selection.ts";
import type { TrainingScan } from "./training_scan.ts";

/** However the luck falls, a sample has at most so many times the rows that are expected, and so many more. */
const MOST = { times: 2, more: 1000 };

/** As lib/passes/sample.ts has it. `classRows` is about how many rows each class has. */
export async function sampleBySql(
  rows: TrainingScan,
  { samplingRates }: SampleQuestion,
  classRows: Float64Array,
  { areRowsDistinct }: OpenTable,
): Promise<TrainingBatch[]> {
  const { scan, query, inputs, weight, classCode } = rows;
  const { steps } = inputs.recipe;
  // Rows that are alike would share their luck.
  const luck = query.column("luck", areRowsDistinct ? `${scan.hash} / ${query.number(HASH_RANGE)}` : "random()");
  const isWhole = samplingRates.every((chance) => chance === 1);
  const limit = isWhole ? "" : ` LIMIT ${Math.ceil(MOST.times * dot(samplingRates, classRows)) + MOST.more}`;
  const isTaken = `${weight} > 0 AND ${luck} < ${query.pick("chance", classCode, [...samplingRates])}`;
  const list = [classCode, weight, ...steps.map((_, j) => inputs.of(j))].map((cell) => scan.asDouble(cell));
  const found = await scan.select("a sample", list, `WHERE ${isTaken} ORDER BY ${luck}${limit}`);
  if (isWhole) await scan.total("checking", []); // No later pass may follow to notice a change.

  const column = <T extends Codes | Float64Array>(cells: T, i: number): T => {
    found.forEach((row, place) => cells[place] = asNumber(row[i]));
    return cells;
  };
  const classes = column(newCodes(samplingRates.length, found.length), 0);
  const weights = column(new Float64Array(found.length), 1).map((own, row) => own / samplingRates[classes[row]]);
  return [{
    rows: found.length,
    classes,
    weights: isWhole && weights.every((own) => own === 1) ? undefined : weights,
    inputs: steps.map((step, j) =>
      column(step.form === "codes" ? newCodes(step.labels.length, found.length) : new Float64Array(found.length), 2 + j)
    ),
  }];
}
