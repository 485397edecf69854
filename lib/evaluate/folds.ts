import { type Data, Dataset } from "../data/dataset.ts";
import { TYPE_RULES, type TypeOptions } from "../data/roles.ts";
import { DEFAULT_SEED, stratifiedFolds } from "../data/splits.ts";
import { indicesWhere, largestSize } from "../math/vectors.ts";
import { ArgumentError, ClasslabError } from "../support/errors.ts";
import { is, type Rule } from "../support/options.ts";
import { counted } from "../support/text.ts";
import { warn } from "../support/warnings.ts";

/** How rows are dealt into folds. */
export interface FoldOptions extends TypeOptions {
  /** How many folds, 10 by default; or a fold number for each row. */
  folds?: number | ArrayLike<number>;
  /** The same seed gives the same folds; 1 by default. */
  seed?: number;
}

export const DEFAULT_FOLDS = 10;

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

export const FOLD_RULES: Record<string, Rule> = {
  ...TYPE_RULES,
  folds: [
    "a whole number, 2 or greater, or a fold number for each row",
    (value) =>
      isList(value) ? Array.from(value).every(Number.isInteger) : Number.isInteger(value) && value as number >= 2,
  ],
  seed: is.whole,
};

/** The rows that one fold tests, and those, with a class, that it trains on. */
export interface Fold {
  test: number[];
  train(): number[];
}

/** The table, and its folds: stratified and shuffled unless they are given. */
export function dealFolds(
  data: Data,
  { folds, seed = DEFAULT_SEED, ...columns }: FoldOptions,
): { table: Dataset; folds: Fold[] } {
  const table = Dataset.from(data, columns), rows = table.length;
  if (rows < 2) {
    throw new ClasslabError(`Cross-validation needs at least 2 rows, and the data has ${rows || "no rows"}.`);
  }
  if (typeof folds === "number" ? folds > rows : folds && folds.length !== rows) {
    const asked = typeof folds === "number" ? counted(folds, "fold") : counted(folds!.length, "fold number");
    throw new ArgumentError(`folds: ${asked} cannot be used for ${counted(rows, "row")}.`);
  }
  const { column: classes, attribute: { values } } = table.Y.field;
  const foldOf = typeof folds === "object" ? folds : stratifiedFolds(classes, folds ?? DEFAULT_FOLDS, seed);
  const { weights } = table.parts;
  if (weights && rows < 100 && largestSize(weights) >= 2) {
    warn(
      "Each weighted row stays whole in one fold. If the weights count repeated cases, write those out as rows to cross-validate.",
    );
  }
  const groups = new Map<number, number[]>();
  for (let row = 0; row < rows; row++) {
    (groups.get(foldOf[row]) ?? groups.set(foldOf[row], []).get(foldOf[row])!).push(row);
  }
  if (groups.size < 2) {
    throw new ArgumentError("folds: every row has the same fold number, which leaves nothing to train on.");
  }
  return {
    table,
    folds: [...groups].sort(([a], [b]) => a - b).map(([fold, test]) => ({
      test,
      train: () => indicesWhere(rows, (row) => foldOf[row] !== fold && classes[row] < values.length),
    })),
  };
}
