// Finding the slices of the rows where a model does worst. A slice is a condition on one column, or on two.
//
// Every model is wrong more often where it is less sure, and that is no fault. So a slice's mistakes are compared with
// those of equally sure answers in the whole table, by the G-test of a binomial count. Thousands of slices are tried, so
// each gets only its share of the false alarms: Bonferroni's correction.
import { type Field, gather } from "../data/columns.ts";
import { Dataset, takeRows } from "../data/dataset.ts";
import { samplePlaces } from "../data/row_sample.ts";
import { Table } from "../data/table.ts";
import { worthOfWeight } from "../evaluate/answers.ts";
import { type Grouping, groupingBy } from "../evaluate/groupings.ts";
import { logProbabilityOf, type Outcomes, weightsAt } from "../evaluate/outcomes.ts";
import { greatest, pick, range, sum } from "../math/vectors.ts";
import { binOf, quantileCuts } from "../recipe/histogram.ts";
import { countValues } from "../recipe/knots.ts";

const MOST_SLICES = 3;
const FALSE_ALARMS = 0.01;
/**
 * No model is exact, so on enough rows every slice would differ a little. A slice's share of mistakes may be double what is
 * expected, but from this many to this many more, before it counts.
 */
const LEEWAY = { least: 0.02, most: 0.1 };
/** The search takes about so many cells, and rows within this range. */
const SEARCH = { cells: 1e6, leastRows: 2000, mostRows: 50_000, mostColumns: 200 };
/** So many of the best single conditions are each tried with every other. */
const BEAM = 8;
const RANGES = 10;
const SURENESS_BINS = 20;

/** The rows whose group in one grouping is from `low` to `high`. */
interface Condition {
  readonly grouping: Grouping;
  readonly low: number;
  readonly high: number;
}

/** Sums of weights: of all rows, of those that are wrong, and of those that would be expected to be. */
interface Tally {
  readonly rows: number;
  readonly wrong: number;
  readonly expected: number;
}

interface Slice extends Tally {
  readonly conditions: readonly Condition[];
  /** The test's statistic. */
  readonly g: number;
}

/** A cell for each row of the search. */
interface SearchRows {
  readonly weights: Float64Array;
  readonly wrong: Float64Array;
  readonly expected: Float64Array;
  readonly worth: number;
}

/** Each row's chance of a mistake: the share of mistakes at its sureness, made to fall as that rises (isotonic regression). */
function expectedMistakes(sureness: Float64Array, wrong: Float64Array, weights: Float64Array): Float64Array {
  const cuts = quantileCuts(countValues(sureness, weights), SURENESS_BINS);
  const bins = range(cuts.length + 1).map(() => ({ count: 1, rows: 0, wrong: 0 }));
  sureness.forEach((own, row) => {
    const bin = bins[binOf(cuts, own)];
    bin.rows += weights[row];
    bin.wrong += weights[row] * wrong[row];
  });
  // Pool adjacent violators: a bin that is wrong more often than the one before it joins that one.
  const pools: typeof bins = [];
  for (let pool of bins) {
    while (pools.length > 0 && pool.wrong * pools.at(-1)!.rows >= pools.at(-1)!.wrong * pool.rows) {
      const last = pools.pop()!;
      pool = { count: last.count + pool.count, rows: last.rows + pool.rows, wrong: last.wrong + pool.wrong };
    }
    pools.push(pool);
  }
  const rates = pools.flatMap((pool) => range(pool.count).map(() => pool.wrong / pool.rows));
  return sureness.map((own) => rates[binOf(cuts, own)]);
}

/** G = 2 × the sum of count × ln(count / allowed count), over the wrong rows and the right ones. */
function statistic({ rows, wrong, expected }: Tally, worth: number): number {
  const allowed = expected + rows * Math.max(LEEWAY.least, Math.min(LEEWAY.most, expected / rows));
  if (!(wrong > allowed)) return 0;
  const right = rows - wrong;
  return 2 * worth *
    (wrong * Math.log(wrong / allowed) + (right > 1e-9 ? right * Math.log(right / (rows - allowed)) : 0));
}

/** Each group alone and, of ranges, every run that reaches one end. */
function conditionsOn(grouping: Grouping): Condition[] {
  const last = grouping.names.length - 2;
  const alone = range(last + 2).map((group) => [group, group]);
  const runs = grouping.isOrdered ? range(last).slice(1).flatMap((group) => [[0, group], [group, last]]) : [];
  return [...alone, ...runs].map(([low, high]) => ({ grouping, low, high }));
}

function meets(conditions: readonly Condition[], row: number): boolean {
  return conditions.every(({ grouping: { codes }, low, high }) => codes[row] >= low && codes[row] <= high);
}

/** The slices that add one condition to `given`, whose rows are `places`. */
function extensions(
  given: readonly Condition[],
  places: readonly number[],
  groupings: readonly Grouping[],
  search: SearchRows,
): Slice[] {
  const { weights, wrong, expected, worth } = search;
  return groupings.flatMap((grouping) => {
    const [rows, wrongs, expecteds] = range(3).map(() => new Float64Array(grouping.names.length));
    for (const row of places) {
      const group = grouping.codes[row];
      rows[group] += weights[row];
      wrongs[group] += weights[row] * wrong[row];
      expecteds[group] += weights[row] * expected[row];
    }
    return conditionsOn(grouping).map((condition) => {
      const within = (sums: Float64Array): number => sum(sums.subarray(condition.low, condition.high + 1));
      const tally = { rows: within(rows), wrong: within(wrongs), expected: within(expecteds) };
      return { ...tally, conditions: [...given, condition], g: statistic(tally, worth) };
    });
  });
}

/** The worst slice among the rows at `places`, if it is beyond chance. */
function worstSlice(places: readonly number[], groupings: readonly Grouping[], search: SearchRows): Slice | undefined {
  const singles = extensions([], places, groupings, search);
  const zOf = ({ wrong, expected }: Slice): number => (wrong - expected) / Math.sqrt(expected) || 0;
  const pairs = greatest(singles.map(zOf), BEAM).flatMap((i) => {
    const { conditions } = singles[i];
    return extensions(conditions, places.filter((row) => meets(conditions, row)), groupings, search);
  });
  // The first condition of a pair was chosen on these rows too, so every possible pair counts as tried.
  const surprise = ({ g, conditions }: Slice): number => g / 2 - conditions.length * Math.log(singles.length);
  const all = [...singles, ...pairs];
  const worst = all[greatest(all.map(surprise), 1)[0]];
  // The chance of a statistic over G is at most e^(-G / 2): Chernoff's bound.
  return worst && surprise(worst) > -Math.log(FALSE_ALARMS) ? worst : undefined;
}

function describe({ grouping: { column, names, cuts }, low, high }: Condition): string {
  if (low === high) return `${column} is ${names[low]}`;
  if (low === 0) return `${column} is up to ${(cuts ?? names)[high]}`;
  return `${column} is ${cuts ? `over ${cuts[low - 1]}` : `${names[low]} or more`}`;
}

/** The worst slices by these columns, each without the rows of those before it. */
export function worstSlices(outcomes: Outcomes, columns: readonly Field[], named: readonly Grouping[]): Table {
  const { data, actual, predicted, classes } = outcomes;
  const fields = columns.slice(0, SEARCH.mostColumns);
  const size = Math.max(SEARCH.leastRows, Math.min(SEARCH.mostRows, SEARCH.cells / fields.length));
  const sampled = samplePlaces(data.length, size).filter((row) =>
    actual[row] < classes.length && data.parts.weights?.[row] !== 0
  );
  const sample = takeRows(new Dataset({ ...data.parts, fields, copies: undefined }), sampled);
  const groupings = [
    ...sample.parts.fields.filter(({ attribute }) => !named.some(({ column }) => column === attribute.name))
      .map((field) => groupingBy(field, sample, RANGES)),
    ...named.map((grouping) => ({ ...grouping, codes: gather(grouping.codes, sampled) })),
  ];
  const weights = weightsAt(outcomes, sampled);
  const wrong = Float64Array.from(sampled, (row) => Number(actual[row] !== predicted[row]));
  const expected = expectedMistakes(pick(logProbabilityOf(outcomes, predicted), sampled), wrong, weights);
  const search = { weights, wrong, expected, worth: worthOfWeight(weights) };

  const slices: Slice[] = [];
  let places = range(sampled.length);
  while (slices.length < MOST_SLICES) {
    const slice = worstSlice(places, groupings, search);
    if (!slice) break;
    slices.push(slice);
    places = places.filter((row) => !meets(slice.conditions, row));
  }
  const total = sum(weights);
  return Table.fromRows(
    ["slice", "share of rows", "wrong", "expected"],
    slices.map((
      { conditions, rows, wrong, expected },
    ) => [conditions.map(describe).join(" and "), rows / total, wrong / rows, expected / rows]),
    {
      notes: [
        "Wrong is the share of its rows that the model gets wrong, and expected that share among equally sure answers.",
      ],
    },
  );
}
