// The products of lib/passes/products.ts in three queries: numbers by numbers, by labels, and labels by labels.
import { indicesWhere, range, rowOf } from "../../math/vectors.ts";
import { lowerBlocks } from "../../passes/hessian.ts";
import { keyOf, ONES, type ProductOptions, type Products, productScalings } from "../../passes/products.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { labelsOf } from "../../recipe/steps/grid.ts";
import { LEAST_Z } from "../inputs.ts";
import type { Groups } from "../table/scan.ts";
import { forEachGroup, labelsIn, type TrainingScan } from "./training_scan.ts";

/** Labels are joined less for their pairs, of which there are the square. */
const MOST_PAIRED_COMBINATIONS = 40;

export interface SqlProductOptions extends Pick<ProductOptions, "flagsGaps"> {
  /** Instead of the rows' own. */
  readonly weight?: string;
  /** With each class's mean of each encoded column, there are products for each class, about that mean. */
  readonly classMeans?: Float64Array;
}

/** The columns of numbers, the ones first, and their keys. */
function numberColumns(
  rows: TrainingScan,
  encoding: Encoding,
  { flagsGaps, classMeans }: SqlProductOptions,
): { key: number; z: string }[] {
  const { query, inputs, classCode } = rows;
  const origins = classMeans
    ? encoding.recipe.classes.map((_, k) => rowOf(classMeans, k, encoding.width))
    : [undefined];
  const own = encoding.spans.flatMap(({ step, first }, j) => {
    if (step.form !== "numbers") return [];
    const byClass = origins.map((origin) => productScalings(step, j, first, { flagsGaps, origin }));
    return byClass[0].map(({ key, scaling: { name, scale } }, i) => {
      const [center, gap] = (["center", "gap"] as const).map((part) =>
        query.pick(part, classCode, byClass.map((each) => each[i].scaling[part]))
      );
      return {
        key,
        z: query.column(
          `${name} z`,
          `COALESCE(${query.scaled(`(${inputs.of(j)} - ${center})`, scale, LEAST_Z)}, ${gap})`,
        ),
      };
    });
  });
  return [{ key: ONES, z: "1" }, ...own];
}

/** One set of products, or one for each class. */
export async function productsBySql(
  rows: TrainingScan,
  encoding: Encoding,
  options: SqlProductOptions = {},
): Promise<Products[]> {
  const { scan } = rows;
  const { steps, classes } = encoding.recipe;
  const { weight = rows.weight, classMeans } = options;
  const numbers = numberColumns(rows, encoding, options);
  const labelled = indicesWhere(steps.length, (j) => steps[j].form === "codes");
  const labelKeys = labelled.flatMap((j) => range(labelsOf(steps[j]).length + 1).map((code) => keyOf(j, code)));
  const keys = Float64Array.from([...numbers.map(({ key }) => key), ...labelKeys]);
  const count = classMeans ? classes.length : 1;
  const matrices = range(count).map(() => new Float64Array(keys.length ** 2));
  const addBothWays = (group: number, a: number, b: number, amount: number): void => {
    matrices[group][a * keys.length + b] += amount;
    if (a !== b) matrices[group][b * keys.length + a] += amount;
  };
  const sumByGroup = (purpose: string, own: readonly string[], sums: readonly string[]): Promise<Groups[]> =>
    scan.sumBy({ purpose, keys: own.map((key) => classMeans ? `(${key}) * ${count} + ${rows.classCode}` : key), sums });

  const pairs = lowerBlocks(numbers.length);
  const squares = pairs.map(([a, b]) => `sum(${weight} * ${numbers[a].z} * ${numbers[b].z})`);
  const ofNumbers = await scan.sumBy({ purpose: "products", keys: classMeans ? [rows.classCode] : [], sums: squares });
  forEachGroup(
    ofNumbers,
    () => count,
    (_key, _none, group, sums) => pairs.forEach(([a, b], i) => addBothWays(group, a, b, sums[i])),
  );
  if (labelled.length === 0) return matrices.map((cells) => ({ keys, cells }));

  const joints = rows.jointKeys(labelled);
  const byLabel = await sumByGroup(
    "sums by label",
    joints.map(({ key }) => key),
    numbers.map(({ z }) => `sum(${weight} * ${z})`),
  );
  forEachGroup(byLabel, () => count, (key, combination, group, sums) => {
    for (const line of labelsIn(joints[key], combination)) {
      sums.forEach((total, a) => addBothWays(group, numbers.length + line, a, total));
    }
  });

  const small = rows.jointKeys(labelled, MOST_PAIRED_COMBINATIONS);
  const couples = lowerBlocks(small.length).map(([a, b]) => [small[a], small[b]]);
  const together = await sumByGroup("pairs of labels", couples.map(([a, b]) => `${a.key} * ${b.count} + ${b.key}`), [
    `sum(${weight})`,
  ]);
  forEachGroup(together, () => count, (key, both, group, [total]) => {
    const [a, b] = couples[key];
    for (const first of labelsIn(a, Math.floor(both / b.count))) {
      for (const second of labelsIn(b, both % b.count)) {
        if (second <= first) addBothWays(group, numbers.length + first, numbers.length + second, total);
      }
    }
  });
  return matrices.map((cells) => ({ keys, cells }));
}
