// From a parsed model file to a fitted model. docs/model-file.md describes the format.
import * as v from "valibot";
import { ContentError } from "../../core/errors.ts";
import { isRecord } from "../../core/options.ts";
import { checked, COUNT, damaged, numbers } from "../../core/stored.ts";
import { quote } from "../../core/text.ts";
import { sum } from "../../math/vectors.ts";
import { decisionSchema } from "../../predict/decision.ts";
import type { Predictor } from "../../predict/predictor.ts";
import { scorePlainly } from "../../predict/score_function.ts";
import { emptyBag } from "../../recipe/bag.ts";
import type { Input } from "../../recipe/batch.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { profileSchema, TEST_RECORD } from "../../recipe/profile.ts";
import { RECIPE } from "../../recipe/schema.ts";
import { presentClasses } from "../../recipe/tally.ts";
import { ADDITIVE_KIND } from "../additive/parameters.ts";
import { type Fitted, type ModelKind, type ModelOptions, predictorOf } from "../contract/kind.ts";
import { LDA_KIND } from "../lda/parameters.ts";
import { LOGISTIC_KIND } from "../logistic/parameters.ts";
import { NAIVE_BAYES_KIND } from "../naive_bayes/parameters.ts";
import { POINTS_KIND } from "../points/parameters.ts";
import { QDA_KIND } from "../qda/parameters.ts";
import { fromVersion1 } from "./version1.ts";
import { fromVersion2 } from "./version2.ts";

export const FORMAT = "classlab model";
export const VERSION = 3;

/** Every kind of model that a file may hold. */
export const MODEL_KINDS: readonly ModelKind[] = [
  NAIVE_BAYES_KIND,
  LOGISTIC_KIND,
  LDA_KIND,
  QDA_KIND,
  ADDITIVE_KIND,
  POINTS_KIND,
];

export interface Envelope {
  readonly version: 1 | 2 | typeof VERSION;
  readonly sha256: unknown;
  readonly model: unknown;
}

export interface OpenedModel {
  readonly kind: ModelKind;
  readonly options: ModelOptions;
  readonly fitted: Fitted<unknown>;
  readonly predictor: Predictor;
}

const MODEL = v.strictObject({
  kind: v.string(),
  options: v.custom<ModelOptions>(isRecord, "Expected an object"),
  recipe: RECIPE,
  rows: v.pipe(COUNT, v.minValue(2)),
  classWeights: numbers(undefined, 0),
  parameters: v.unknown(),
  decision: v.optional(v.unknown()),
  incompleteRows: v.optional(COUNT),
  profile: v.optional(v.unknown()),
  tested: v.optional(TEST_RECORD),
});

/** The outer object, if it is of this format and of a version that can be read. */
export function openEnvelope(file: unknown): Envelope {
  if (!isRecord(file) || file.format !== FORMAT || typeof file.version !== "number") {
    throw new ContentError("this is not a classlab model file. Make one with saveModel or --save.");
  }
  const { version, sha256, model } = file;
  if (version === 1 || version === 2 || version === VERSION) return { version, sha256, model };
  throw new ContentError(
    `this file has format version ${version}, and this classlab reads up to version ${VERSION}. Use a newer classlab.`,
  );
}

/** Numbers may each be finite and still have no score together, as a deviation of 1e-320 has none. */
function checkScores({ encoding, score }: Predictor): void {
  const inputs = encoding.recipe.steps.map((step): Input => {
    if (step.form === "bag") return emptyBag([0]);
    return step.form === "codes" ? Uint32Array.of(step.labels.length) : Float64Array.of(step.center);
  });
  scorePlainly(score, { rows: 1, inputs }, ({ scores }) => {
    if (scores.some((each) => Number.isNaN(each) || each === Infinity)) {
      throw damaged("parameters", "They give no score");
    }
  });
}

/** The model as today's version has it. */
function migrated({ version, model }: Envelope): unknown {
  if (version === 1) return fromVersion2(fromVersion1(model));
  return version === 2 ? fromVersion2(model) : model;
}

/** Checks every member, and that they fit each other, so that nothing can go wrong with the model later. */
export function openModel(envelope: Envelope): OpenedModel {
  const { recipe, rows, classWeights, ...stored } = checked(MODEL, migrated(envelope));
  const kind = MODEL_KINDS.find(({ command }) => command === stored.kind);
  if (!kind) throw new ContentError(`this classlab has no model ${quote(stored.kind)}. Use a newer classlab.`);
  const totals = { rows, classWeights };
  if (
    classWeights.length !== recipe.classes.length || presentClasses(totals).length < 2 || sum(classWeights) === Infinity
  ) {
    throw damaged("classWeights", "Expected one for each class, and at least two above 0");
  }
  const encoding = new Encoding(recipe);
  const parameters = checked(kind.schema(encoding, totals), stored.parameters, "parameters");
  const decision = checked(v.optional(decisionSchema(totals)), stored.decision, "decision");
  const profile = checked(v.optional(profileSchema(recipe)), stored.profile, "profile");
  const { incompleteRows, tested } = stored;
  const fitted = { recipe, ...totals, parameters, decision, incompleteRows, profile, tested };
  const predictor = predictorOf(kind, fitted, encoding);
  checkScores(predictor);
  return { kind, options: stored.options, fitted, predictor };
}
