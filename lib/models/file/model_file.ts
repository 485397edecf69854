// Saving and loading model files, with their checksums.
import { utf8Bytes } from "../../core/bytes.ts";
import { ArgumentError, ContentError } from "../../core/errors.ts";
import { aboutFile, pathArgument, replaceFile } from "../../core/files.ts";
import { host } from "../../core/host.ts";
import { checkLimit, overLimit } from "../../core/limits.ts";
import { checkArgument, checkOptions, isRecord, type Rule, rule } from "../../core/options.ts";
import { damaged } from "../../core/stored.ts";
import { type FileInput, InputFile } from "../../formats/input_file.ts";
import { sum } from "../../math/vectors.ts";
import type { TestRecord } from "../../recipe/profile.ts";
import { storedRecipe } from "../../recipe/schema.ts";
import { CATALOGUE } from "../catalogue.ts";
import { A_MODEL, type Classifier } from "../contract/classifier.ts";
import { FORMAT, type OpenedModel, openEnvelope, openModel, VERSION } from "./open.ts";

/** Nobody reads a longer array, and as its bytes it takes half the room and a tenth of the time. */
const MOST_NUMBERS_SPELT = 2 ** 16;

/** Plain JSON data, with the keys of objects in order, so that a formatter that sorts them changes no checksum. */
function canonical(value: unknown): unknown {
  if (value instanceof Float64Array) {
    if (value.length <= MOST_NUMBERS_SPELT) return Array.from(value);
    return host.toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  }
  if (Array.isArray(value)) return value.some((item) => typeof item === "object") ? value.map(canonical) : value;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, canonical(value[key])]));
}

export function checksum(model: unknown): string {
  return host.sha256(JSON.stringify(canonical(model)));
}

function countNumbers(value: unknown): number {
  if (value instanceof Float64Array) return value.length;
  return typeof value === "object" && value !== null ? sum(Object.values(value).map(countNumbers)) : 0;
}

/** The text of a trained model's file. */
export function modelText(model: Classifier, tested: TestRecord | undefined = model.fitted.tested): string {
  const { recipe, rows, classWeights, parameters, decision, incompleteRows } = model.fitted;
  const stored = {
    kind: model.kind.command,
    options: model.options,
    recipe: storedRecipe(recipe),
    rows,
    classWeights,
    parameters,
    decision,
    incompleteRows,
    profile: model.profile,
    tested,
  };
  // A number takes at least two bytes. This is checked first, since a string has a greatest length.
  checkLimit("bytes per model file", 2 * countNumbers(stored), "The model");
  const json = jsonWithinLimit(canonical(stored));
  const text = `{"format":"${FORMAT}","version":${VERSION},"sha256":"${host.sha256(json)}","model":${json}}\n`;
  checkLimit("bytes per model file", utf8Bytes(text).length, "The model");
  return text;
}

function jsonWithinLimit(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    throw error instanceof RangeError ? new ContentError(overLimit("bytes per model file", "The model")) : error;
  }
}

/** The result of `evaluate` or `crossValidate`. */
export interface TestResult {
  /** The name of the model that was tested. */
  readonly model: string;
  /** @internal */
  readonly record: TestRecord;
}

/** Options of {@linkcode saveModel}. */
export interface SaveOptions {
  /** How the model did on rows that it had not seen. The file keeps the figures, for `review` to compare with. */
  tested?: TestResult;
}

/** The rule that an option is the result of testing this model. */
export function testOf({ name }: Classifier): Rule {
  return rule(
    `the result of evaluate or crossValidate for ${name}`,
    (value) =>
      typeof value === "object" && value !== null && "record" in value && "model" in value && value.model === name,
  );
}

/**
 * Writes a trained model, with its recipe, as JSON. An earlier file is replaced whole or not at all. A page
 * downloads it.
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
export async function saveModel(model: Classifier, path: string | URL, options: SaveOptions = {}): Promise<void> {
  checkArgument("saveModel", "the first argument", model, A_MODEL);
  const { tested } = checkOptions("saveModel", options, { tested: testOf(model) });
  await replaceFile(pathArgument("saveModel", path), modelText(model, tested?.record));
}

function parseModelFile(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new ContentError("this is not a whole model file: it is cut off, or is another kind of file.");
  }
}

async function blankModel({ kind, options }: OpenedModel): Promise<Classifier> {
  const Model = await CATALOGUE.get(kind.command)!();
  try {
    return new Model(options);
  } catch (error) {
    throw error instanceof ArgumentError ? damaged("options", error.message) : error;
  }
}

/**
 * Reads a file that {@linkcode saveModel} wrote. The file is checked, and nothing in it is executed.
 * The model is of the class that was saved, and gives the same probabilities, bit for bit.
 */
export async function loadModel<Model extends Classifier = Classifier>(file: FileInput): Promise<Model> {
  const input = await InputFile.open(file, "loadModel");
  return await aboutFile(input.path, async () => {
    checkLimit("bytes per model file", input.size, "the file");
    const envelope = openEnvelope(parseModelFile(input.range(0, input.size)));
    const opened = openModel(envelope);
    const model = await blankModel(opened);
    if (envelope.sha256 !== checksum(envelope.model)) {
      throw new ContentError("the model was changed after it was saved: its checksum does not match. Save it again.");
    }
    model.fitted = opened.fitted;
    return model as Model;
  });
}
