// Model files, as docs/model-file.md describes them.
import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { makeSchema, vocabulariesOf } from "../data/schema.ts";
import { ArgumentError, ContentError } from "../support/errors.ts";
import { aboutFile, pathArgument, replaceFile } from "../support/files.ts";
import { checkLimit } from "../support/limits.ts";
import { checkArgument, isRecord } from "../support/options.ts";
import { quote } from "../support/text.ts";
import { CATALOGUE } from "./catalogue.ts";
import { A_MODEL, type Classifier } from "./contract/classifier.ts";
import { Statistics, tallyLines } from "./contract/statistics.ts";
import type { StoredModel } from "./model_schema.ts";

const FORMAT = "classlab model";
const VERSION = 2;

/** Objects with their keys in order, so that a formatter that sorts them changes nothing. */
function canonical(value: unknown): unknown {
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(canonical) : value;
  return isRecord(value)
    ? Object.fromEntries(Object.keys(value).sort().map((key) => [key, canonical(value[key])]))
    : value;
}

export function checksum(model: unknown): string {
  return createHash("sha256").update(JSON.stringify(canonical(model))).digest("hex");
}

function mapValues<A, B>(record: Record<string, A>, change: (value: A) => B): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

/**
 * Writes a trained model, with its encoding, as JSON. An earlier file is replaced whole or not at all.
 *
 * @example
 * ```ts
 * import { loadModel, NaiveBayes, readArff, saveModel } from "classlab";
 *
 * const tennis = await readArff("input/tennis_train.arff");
 * await saveModel(new NaiveBayes().train(tennis), "output/tennis.model.json");
 * console.log((await loadModel("output/tennis.model.json")).predictAll(tennis));
 * ```
 */
export async function saveModel(model: Classifier, path: string | URL): Promise<void> {
  checkArgument("saveModel", "the first argument", model, A_MODEL);
  const file = pathArgument("saveModel", path),
    { statistics: { schema, rows, totals, tallies }, parameters } = model.trained;
  const { attributes, target, classes } = schema;
  await replaceFile(file, (write) => {
    const numbers = [...tallies, ...Object.values(parameters)].reduce((total, { length }) => total + length, 0);
    checkLimit("bytes per model file", 2 * numbers, "the model");
    const stored: StoredModel = {
      kind: model.kind.command,
      options: { ...model.options },
      attributes,
      target,
      classes,
      notations: Array.from(schema.notations, ([name, notation]) => ({ name, ...notation })),
      vocabularies: vocabulariesOf(schema),
      rows,
      totals: Array.from(totals),
      tallies: tallies.map((tally) => Array.from(tally)),
      parameters: mapValues(parameters, (values) => Array.from(values)),
    };
    const text = `${JSON.stringify({ format: FORMAT, version: VERSION, sha256: checksum(stored), model: stored })}\n`;
    checkLimit("bytes per model file", new TextEncoder().encode(text).length, "the model");
    write(text);
  });
}

/** The outer object, if it is of this format and version. */
function openEnvelope(text: string): Record<string, unknown> {
  let envelope: Record<string, unknown> | null;
  try {
    envelope = JSON.parse(text);
  } catch {
    throw new ContentError("this is not a whole model file: it is cut off, or is another kind of file.");
  }
  if (envelope?.format !== FORMAT || typeof envelope.version !== "number") {
    throw new ContentError("this is not a classlab model file. Make one with saveModel or --save.");
  }
  if (envelope.version !== 1 && envelope.version !== VERSION) {
    throw new ContentError(
      `this file has format version ${envelope.version}, and this classlab reads up to version ${VERSION}. Use a newer classlab.`,
    );
  }
  return envelope;
}

function rebuild(
  { kind, options, notations: written, vocabularies, rows, totals, tallies, parameters, ...columns }: StoredModel,
): Classifier | undefined {
  const model = CATALOGUE.get(kind)!.create(options), count = columns.classes.length;
  const notations = new Map(written.map(({ name, ...notation }) => [name, notation]));
  const schema = makeSchema({ ...columns, notations, counts: model.options.numeric === "counts" }, vocabularies);
  const counted = {
    rows,
    totals: Float64Array.from(totals),
    tallies: tallies.map((tally) => Float64Array.from(tally)),
  };
  model.trained = {
    statistics: new Statistics(schema, counted),
    parameters: mapValues(parameters, (values) => Float64Array.from(values)),
  };
  const fits = totals.length === count &&
    schema.features.every((feature, j) => tallies[j].length === tallyLines(feature) * count);
  const blankRow = Object.fromEntries(schema.attributes.map(({ name }) => [name, null]));
  return fits && !model.predictions([blankRow]).scores().some(Number.isNaN) ? model : undefined;
}

/** Each model knows the shapes of its own parameters, so the check that serves all is to score a row. */
function restore(stored: StoredModel): Classifier {
  if (!CATALOGUE.has(stored.kind)) {
    throw new ContentError(`this classlab has no model ${quote(stored.kind)}. Use a newer classlab.`);
  }
  try {
    const model = rebuild(stored);
    if (model) return model;
  } catch (error) {
    if (![RangeError, TypeError, ArgumentError].some((kind) => error instanceof kind)) throw error;
  }
  throw new ContentError("the model's options or numbers do not fit its columns. Save the model again.");
}

/**
 * Reads a file that {@linkcode saveModel} wrote. The file is checked, and nothing in it is executed.
 * The model is of the class that was saved, and gives the same probabilities, bit for bit.
 */
export async function loadModel<Model extends Classifier = Classifier>(path: string | URL): Promise<Model> {
  const file = pathArgument("loadModel", path), { checkShape } = await import("./model_schema.ts");
  return await aboutFile(file, async () => {
    checkLimit("bytes per model file", (await stat(file)).size, "the file");
    const { model, version, sha256 } = openEnvelope(new TextDecoder().decode(await readFile(file)));
    const stored = checkShape(model, version as number);
    if (sha256 !== checksum(model)) {
      throw new ContentError("the model was changed after it was saved: its checksum does not match. Save it again.");
    }
    return restore(stored) as Model;
  });
}
