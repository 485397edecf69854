// Small datasets, made from a seed, on which each slip changes some labels. The lab's own leave several slips unseen.
import { join } from "node:path";
import { readArff } from "../../formats/arff/read.ts";
import { type AscentSteps, DEFAULT_ITERATIONS, DEFAULT_TOLERANCE, type Vector } from "../../lab/gradient_ascent.ts";
import { type Exercise, type LabFeature, type LabRow, type LabTable, withRows } from "../../lab/table.ts";
import { type Random, seededRandom, shuffle } from "../../math/random.ts";
import { range, sum } from "../../math/vectors.ts";
import { packageRoot } from "../packages.ts";
import { ALGORITHMS, allowedLabels, type LabKind, strayRows } from "./algorithms.ts";
import { labTable } from "./tables.ts";

const FEATURES = {
  colour: ["blue", "green", "grey", "pink", "red", "white"],
  size: ["big", "huge", "medium", "small", "tall", "tiny"],
  shape: ["cone", "cube", "disc", "oval", "ring", "star"],
  taste: ["bitter", "bland", "hot", "salty", "sour", "sweet"],
  skin: ["dry", "furry", "hard", "rough", "smooth", "soft"],
  place: ["field", "hill", "marsh", "shore", "town", "wood"],
  season: ["april", "august", "july", "june", "march", "may"],
};
const CLASSES = ["ash", "elm", "fir", "oak"];

interface Plan {
  readonly name: string;
  /** The training rows of each class. Unequal ones bring out the prior and the denominators. */
  readonly classRows: readonly number[];
  /** How many labels each feature declares. */
  readonly labelCounts: readonly number[];
  /** Where each label is sure to be seen. With "nowhere", the last of a feature of three or more never is. */
  readonly seen: "in every class" | "somewhere" | "nowhere";
  /** The test rows are every combination of labels, or this many of them. */
  readonly testRows?: number;
  /** Whether two labels are declared against the alphabet's order. */
  readonly isReversed?: boolean;
  /** Exact in binary, so that a sum of its multiples is the same in any order. */
  readonly eta?: number;
}

/** The first of each list is gentle, so that a program with a slip still runs on it: no count is 0, and no weight vast. */
const PLANS: Record<LabKind, readonly Plan[]> = {
  nb: [
    { name: "seeds", classRows: [4, 11], labelCounts: [2, 3, 2, 3, 3], seen: "in every class" },
    { name: "leaves", classRows: [6, 4, 14], labelCounts: [3, 2, 4, 3, 2, 3], seen: "in every class" },
    { name: "buds", classRows: [4, 1, 7, 2], labelCounts: [3, 5, 2, 6, 2], seen: "nowhere" },
    { name: "bark", classRows: [4, 5, 4], labelCounts: [4, 3, 5, 2, 4], seen: "nowhere" },
    { name: "twigs", classRows: [8, 2], labelCounts: [4, 6, 2, 5, 3], seen: "nowhere", testRows: 300 },
  ],
  lr: [
    { name: "seeds", classRows: [6, 10], labelCounts: [2, 3, 2, 4, 2], seen: "in every class", eta: 1 / 32 },
    { name: "leaves", classRows: [9, 13, 10], labelCounts: [3, 2, 2, 4, 2, 3], seen: "in every class", eta: 1 / 2048 },
    { name: "twigs", classRows: [2, 3, 1, 2], labelCounts: [4, 2, 3, 2, 2, 3], seen: "somewhere", eta: 1 / 16 },
  ],
};

function anyOf<T>(items: readonly T[], random: Random): T {
  return items[Math.floor(random.uniform() * items.length)];
}

/** `count` cells in random order, with each of `sure` among them. */
function cellsWith(sure: readonly string[], others: readonly string[], count: number, random: Random): string[] {
  return shuffle(range(count).map((i) => sure[i] ?? anyOf(others, random)), random);
}

function trainingColumn(labels: readonly string[], { classRows, seen }: Plan, random: Random): string[] {
  if (seen === "in every class") return classRows.flatMap((rows) => cellsWith(labels, labels, rows, random));
  if (seen === "somewhere") return cellsWith(labels, labels, sum(classRows), random);
  return cellsWith([], labels.length > 2 ? labels.slice(0, -1) : labels, sum(classRows), random);
}

function combinations(features: readonly LabFeature[]): LabRow[] {
  return features.reduce<LabRow[]>(
    (rows, { labels }) => rows.flatMap((row) => labels.map((label) => [...row, label])),
    [[]],
  );
}

function trainingTable(features: readonly LabFeature[], plan: Plan, random: Random): LabTable {
  const classes = CLASSES.slice(0, plan.classRows.length);
  const Y = plan.classRows.flatMap((rows, k) => range(rows).map(() => classes[k]));
  const columns = features.map(({ labels }) => trainingColumn(labels, plan, random));
  const X = Y.map((_, i) => columns.map((column) => column[i]));
  return withRows({ features, classes, X, Y }, shuffle(range(Y.length), random));
}

function made(plan: Plan, random: Random): Exercise {
  const features = Object.entries(FEATURES).slice(0, plan.labelCounts.length).map(([name, all], j) => {
    const labels = all.slice(0, plan.labelCounts[j]);
    return { name, labels: plan.isReversed ? labels.toReversed() : labels };
  });
  const train = trainingTable(features, plan, random);
  const X = shuffle(combinations(features), random).slice(0, plan.testRows);
  return {
    name: plan.name,
    eta: plan.eta,
    train,
    test: { ...train, X, Y: cellsWith(train.classes, train.Y, X.length, random) },
  };
}

/** So many features that a product of their likelihoods is below the least number that a computer holds. */
function wideExercise(random: Random): Exercise {
  const features = range(900).map((j) => ({ name: `gene${j + 1}`, labels: ["a", "c", "g", "t"] }));
  const train = trainingTable(
    features,
    { name: "genes", classRows: [6, 6], labelCounts: [], seen: "in every class" },
    random,
  );
  // A test row is a training row with most of its cells changed, which leaves its class clear.
  const X = train.X.map((x) => x.map((cell, j) => random.uniform() < 0.5 ? cell : anyOf(features[j].labels, random)));
  return { name: "genes", train, test: { ...train, X } };
}

/** An exercise on which a right program is steady, and one that makes these swaps is not right. */
function exposing(swaps: Partial<AscentSteps>, plan: Plan, etas: readonly number[], random: Random): Exercise {
  while (true) {
    const exercise = made({ ...plan, eta: anyOf(etas, random) }, random);
    const right = allowedLabels(ALGORITHMS.lr, exercise);
    const slipped = allowedLabels(ALGORITHMS.lr, exercise, [{ swap: () => swaps }]).map(([label]) => label);
    const isSteady = right.filter(({ length }) => length === 1).length > right.length / 2;
    if (isSteady && strayRows(slipped, right).length >= 5) return exercise;
  }
}

/** Most of the ways to stop early or late change no label, unless the exercise is chosen for them. */
function stoppingExercises(random: Random): Exercise[] {
  const [twoClasses, threeClasses] = PLANS.lr;
  const oneLate = (iteration: number): boolean => iteration > DEFAULT_ITERATIONS;
  const tenTimesLooser = (iteration: number, delta: number): boolean =>
    delta < 10 * DEFAULT_TOLERANCE || iteration >= DEFAULT_ITERATIONS;
  const signsFirst = (before: Vector, after: Vector): number => Math.abs(sum(after) - sum(before));
  const ofTwoLabels: Plan = {
    name: "buds",
    classRows: [5, 3],
    labelCounts: [2, 2, 2, 2, 2, 2, 2],
    seen: "somewhere",
    isReversed: true,
  };
  return [
    // The first changes cancel out.
    exposing({ delta: signsFirst }, ofTwoLabels, [1 / 4], random),
    // An eta so large that the weights swing between two places, and one iteration more or less shows.
    exposing({ isDone: oneLate }, { ...twoClasses, name: "roots" }, [0.375, 0.5, 0.625], random),
    // One so small that one class's delta is under that tolerance from the start.
    exposing(
      { isDone: tenTimesLooser },
      { ...threeClasses, name: "moss", classRows: [4, 7, 5] },
      [1 / 8192, 1 / 16384],
      random,
    ),
  ];
}

export function madeExercises(kind: LabKind, seed: number): Exercise[] {
  const random = seededRandom(seed);
  const planned = PLANS[kind].map((plan) => made(plan, random));
  return [...planned, ...kind === "nb" ? [wideExercise(random)] : stoppingExercises(random)];
}

/** Tennis and the zoo, with the lab's eta. */
export function labExercises(kind: LabKind): Promise<Exercise[]> {
  const read = async (name: string): Promise<LabTable> =>
    labTable(await readArff(join(packageRoot(), "input", `${name}.arff`)));
  const eta = kind === "lr" ? 0.1 : undefined;
  return Promise.all(
    ["tennis", "zoo"].map(async (name) => ({
      name,
      eta,
      train: await read(`${name}_train`),
      test: await read(`${name}_test`),
    })),
  );
}
