// Slips in reading the files, which either program can make.
import { range } from "../../math/vectors.ts";
import { type Exercise, type LabTable, withFeatures, withTables } from "../table.ts";
import type { KnownSlip } from "./slip.ts";

function keeping(choose: (features: number[]) => number[]): (exercise: Exercise) => Exercise {
  return (exercise) => withTables(exercise, (table) => withFeatures(table, choose(range(table.features.length))));
}

function withClassAsFeature(table: LabTable): LabTable {
  const features = [...table.features, { name: "class", labels: table.classes }];
  return { ...table, features, X: table.X.map((x, i) => [...x, table.Y[i]]) };
}

export function readingSlips<Steps>(): KnownSlip<Steps>[] {
  return [
    {
      id: "first-feature-skipped",
      part: "first feature",
      did: "It never uses the first feature.",
      asks: "Every column but the last is a feature.",
      formula: "features = row[0 : n - 1]",
      forms: [{ change: keeping((features) => features.slice(1)) }],
    },
    {
      id: "last-feature-skipped",
      part: "last feature",
      did: "It never uses the last feature, the one before the class.",
      asks: "Every column but the last is a feature, so the class is taken off once only.",
      formula: "features = row[0 : n - 1]",
      forms: [{ change: keeping((features) => features.slice(0, -1)) }],
    },
    {
      id: "class-as-feature",
      part: "last feature",
      did: "It uses the class column as a feature, and so sees each test row's answer.",
      asks: "The last column is Y, and is no part of X.",
      formula: "features = row[0 : n - 1]",
      forms: [{ change: (exercise) => withTables(exercise, withClassAsFeature) }],
    },
    {
      id: "trained-on-test",
      part: "file",
      did: "It trains on the test file.",
      asks: "Train on input/NAME_train.arff, and only predict input/NAME_test.arff.",
      formula: "train(X_train, Y_train), then predict(x) for x in X_test",
      forms: [{ change: (exercise) => ({ ...exercise, train: exercise.test }) }],
    },
  ];
}
