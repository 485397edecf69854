// The lab's tables as Datasets and as files.
import { Dataset } from "../../data/dataset.ts";
import { labelField } from "../../data/labels.ts";
import type { Exercise, LabTable } from "../../lab/table.ts";

export function labTable(data: Dataset): LabTable {
  const features = data.X.attributes.map(({ name, values }) => ({ name, labels: values! }));
  const X = Array.from(data, (row) => features.map(({ name }) => row[name] as string));
  return { features, classes: data.Y.labels, X, Y: data.Y.toArray() as string[] };
}

export function labDataset({ features, classes, X, Y }: LabTable, name: string): Dataset {
  const fields = features.map(({ name, labels }, j) => labelField(name, X.map((x) => x[j]), labels));
  return new Dataset({ name, fields: [...fields, labelField("class", Y, classes)], rows: Y.length, target: "class" });
}

/** Laid out as the lab's files are, with no comment or quote, since a student's parser need read nothing else. */
export function plainArff({ features, classes, X, Y }: LabTable, relation: string): string {
  const attributes = [...features, { name: "class", labels: classes }];
  return [
    `@relation ${relation}`,
    "",
    ...attributes.map(({ name, labels }) => `@attribute ${name} {${labels.join(", ")}}`),
    "",
    "@data",
    ...X.map((x, i) => [...x, Y[i]].join(",")),
    "",
  ].join("\n");
}

/** An exercise's two files, by name. */
export function exerciseFiles({ name, train, test }: Exercise): Record<string, string> {
  return {
    [`${name}_train.arff`]: plainArff(train, `${name}_train`),
    [`${name}_test.arff`]: plainArff(test, `${name}_test`),
  };
}

/** What follows the command. */
export function argumentsOf({ name, eta }: Exercise): string[] {
  return eta === undefined ? [name] : [name, String(eta)];
}
