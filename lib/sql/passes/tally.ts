// The tally in three queries: the classes' means, their spread around those, and the counts of labels.
// No engine's own variance is used, since some lose all its digits where values are far from 0.
import { extent, indicesWhere, largestSize, rowOf, sum } from "../../math/vectors.ts";
import { safeUnit, shiftedMoments } from "../../passes/class_moments.ts";
import { kindOf, type Tally } from "../../recipe/recipe.ts";
import { labelsOf } from "../../recipe/steps/grid.ts";
import { type CodesTally, type NumbersTally, numbersTally } from "../../recipe/tally.ts";
import { forEachGroup, labelsIn, type TrainingScan } from "./training_scan.ts";

/** The sums of each number in the first query. */
const FIRST = { weight: 0, total: 1, least: 2, greatest: 3, count: 4 };
/** They come after each class's rows and weight. */
const OF_CLASS = 2;
/** The square of a smaller offset, times a weight, may be too small for a double. */
const LEAST_OFFSET = 1e-150;

async function tallyLabels(rows: TrainingScan, places: readonly number[]): Promise<CodesTally[]> {
  if (places.length === 0) return [];
  const { steps, classes } = rows.inputs.recipe;
  const K = classes.length;
  const joints = rows.jointKeys(places);
  const keys = joints.map(({ key }) => `${key} * ${K} + ${rows.classCode}`);
  const found = await rows.scan.sumBy({ purpose: "counting labels", keys, sums: [`sum(${rows.weight})`] });
  const sizes = places.map((j) => (labelsOf(steps[j]).length + 1) * K);
  const lines = new Float64Array(sum(sizes));
  forEachGroup(found, () => K, (key, combination, k, [weight]) => {
    for (const line of labelsIn(joints[key], combination)) lines[line * K + k] += weight;
  });
  let end = 0;
  return sizes.map((size) => ({ form: "codes", counts: lines.slice(end, end += size) }));
}

/** For each class, its sums. One without rows has zeros. */
async function sumByClass(rows: TrainingScan, purpose: string, sums: readonly string[]): Promise<Float64Array[]> {
  const [groups] = await rows.scan.sumBy({ purpose, keys: [rows.classCode], sums });
  return rows.inputs.recipe.classes.map((_, k) => groups.get(String(k)) ?? new Float64Array(sums.length));
}

/** `firsts` has each number's `FIRST` sums in each class. */
async function tallyNumbers(
  rows: TrainingScan,
  places: readonly number[],
  firsts: readonly Float64Array[][],
): Promise<NumbersTally[]> {
  if (places.length === 0) return [];
  const { query, inputs, weight, classCode } = rows;
  const plans = firsts.map((ofClasses) => {
    const ends = ofClasses.flatMap((own) => own[FIRST.weight] > 0 ? [own[FIRST.least], own[FIRST.greatest]] : []);
    // Held within the class's range, so that values that all agree have no spread at all.
    const shifts = ofClasses.map((own) =>
      Math.min(own[FIRST.greatest], Math.max(own[FIRST.least], own[FIRST.total] / own[FIRST.weight])) || 0
    );
    return { shifts, range: ends.length > 0 ? extent(ends) : undefined, unit: safeUnit(largestSize(ends)) };
  });
  const sums = places.flatMap((j, i) => {
    const shift = query.pick("mean", classCode, plans[i].shifts);
    const d = query.column(
      "offset",
      `COALESCE(${query.scaled(`(${inputs.of(j)} - ${shift})`, plans[i].unit, LEAST_OFFSET)}, 0)`,
    );
    return [`sum(${weight} * ${d})`, `sum(${weight} * ${d} * ${d})`];
  });
  const seconds = await sumByClass(rows, "spreads", sums);
  return plans.map(({ shifts, range, unit }, i) => {
    const moments = shifts.map((shift, k) =>
      shiftedMoments(firsts[i][k][FIRST.weight], shift * unit, seconds[k][2 * i], seconds[k][2 * i + 1], unit)
    );
    return numbersTally(moments, kindOf(inputs.recipe.steps[places[i]]).needsRange ? range : undefined);
  });
}

export async function tallyBySql(rows: TrainingScan): Promise<Tally> {
  const { inputs, weight } = rows;
  const { recipe } = inputs;
  const [codes, numbers] = ["codes", "numbers"].map((form) =>
    indicesWhere(recipe.steps.length, (j) => recipe.steps[j].form === form)
  );
  const ofNumbers = numbers.flatMap((j) => {
    const x = `CASE WHEN ${weight} > 0 THEN ${inputs.of(j)} END`;
    return [
      `sum(CASE WHEN ${inputs.of(j)} IS NULL THEN 0 ELSE ${weight} END)`,
      `sum(${weight} * ${inputs.of(j)})`,
      `min(${x})`,
      `max(${x})`,
    ];
  });
  const byClass = await sumByClass(rows, "means", [`sum(sign(${weight}))`, `sum(${weight})`, ...ofNumbers]);
  const firsts = numbers.map((_, i) => byClass.map((own) => rowOf(own.subarray(OF_CLASS), i, FIRST.count)));
  const tallies = {
    numbers: (await tallyNumbers(rows, numbers, firsts)).values(),
    codes: (await tallyLabels(rows, codes)).values(),
  };
  return {
    recipe,
    rows: sum(byClass.map(([count]) => count)),
    classWeights: Float64Array.from(byClass, ([, classWeight]) => classWeight),
    features: recipe.steps.map(({ form }) => tallies[form as "numbers" | "codes"].next().value!),
    areRowsRemote: true,
  };
}
