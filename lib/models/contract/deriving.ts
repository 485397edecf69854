// A model's derived columns at the start of training: their types, and the labels of those that are text.
import { silentReporter } from "../../core/job.ts";
import { checkLimit } from "../../core/limits.ts";
import type { Reporter } from "../../core/reporter.ts";
import { type Task, waitFor } from "../../core/task.ts";
import { quote } from "../../core/text.ts";
import { type Field, hasValue } from "../../data/columns.ts";
import { convertField } from "../../data/convert.ts";
import { Dataset, takeRows } from "../../data/dataset.ts";
import { asLabels, textCells } from "../../data/labels.ts";
import { matchFields } from "../../data/match_fields.ts";
import { samplePlaces } from "../../data/row_sample.ts";
import { eachChunk, headerOf, type Rows } from "../../data/rows.ts";
import { bindAll, type Derive } from "../../derive/bind.ts";
import { type Derivation, type Expression, typesOf } from "../../derive/expression.ts";
import { RemoteRows } from "../../passes/executors.ts";
import { startRecipe } from "../../passes/training_rows.ts";
import { RecipeReader } from "../../recipe/reader.ts";
import { attributesOf, type Recipe, startSteps, withSteps } from "../../recipe/recipe.ts";
import type { RecipeOptions } from "../../recipe/step.ts";
import { sortLabels } from "../../schema/apply/labels.ts";
import type { Attribute } from "../../schema/attribute.ts";
import { warnOfLeaksIn } from "./leaks.ts";

/** The check for leaks looks at no more rows than this anyway. */
const ROWS_CHECKED = 20_000;

/** The labels of an expression that only chooses among constants, in the order of its text. Undefined for any other. */
function constantLabels(expression: Expression): string[] | undefined {
  if ("text" in expression) return expression.text ? [expression.text] : [];
  if (!("call" in expression) || expression.call !== "if") return undefined;
  const branches = expression.args.slice(1).map(constantLabels);
  return branches.includes(undefined) ? undefined : [...new Set(branches.flat() as string[])];
}

/** A recipe that only derives. */
function derivingRecipe(header: Dataset, derivation: Derivation): Recipe {
  return { steps: [], derivation, target: header.target!, classes: header.Y.labels, notations: header.notations };
}

/** The texts that each of some derived columns has in these rows. One pass. */
function* findLabels(rows: Rows, recipe: Recipe, names: readonly string[], reporter: Reporter): Task<string[][]> {
  if (names.length === 0) return [];
  if (rows instanceof RemoteRows) return yield* waitFor(rows.derivedTexts(recipe, names, reporter));
  const reader = new RecipeReader(recipe, convertField, silentReporter());
  const found = names.map(() => new Set<string | null>());
  yield* eachChunk(rows, ({ parts }) => {
    matchFields(names, reader.withDerived(parts).fields).forEach((field, j) => {
      for (const text of textCells(field!, parts.rows)) found[j].add(text);
      checkLimit("labels per column", found[j].size, `Column ${quote(names[j])}`);
    });
  });
  return found.map((texts) => [...texts].filter((text) => text !== null));
}

/** A recipe that can read these rows, with a step for each column and derived column that is not left out. */
export function* startDeriving(rows: Rows, derive: Derive, options: RecipeOptions, reporter: Reporter): Task<Recipe> {
  const header = headerOf(rows);
  const plain = startRecipe(header, options, reporter);
  const derivation = bindAll(derive, header.attributes, plain.target);
  const types = typesOf(derivation);
  const features = derivation.columns.filter(({ name }) => !header.leftOut?.has(name));
  const unknown = features.filter(({ name, expression }) => types.get(name) === "text" && !constantLabels(expression))
    .map(({ name }) => name);
  const found = yield* findLabels(rows, derivingRecipe(header, derivation), unknown, reporter);
  const attributes = features.map(({ name, expression }): Attribute => {
    if (types.get(name) !== "text") return { name, type: types.get(name) === "date" ? "date" : "numeric" };
    return { name, type: "nominal", values: constantLabels(expression) ?? sortLabels(found[unknown.indexOf(name)]) };
  });
  const steps = startSteps([...attributesOf(plain), ...attributes], options);
  return withSteps({ ...plain, derivation, notations: header.notations }, steps);
}

/** Some rows with all the derived columns in front, whether or not a model uses them. `train` has the training rows' columns. */
export function withAllDerived(rows: Dataset, train: Dataset, derive: Derive | undefined): Dataset {
  if (!derive) return rows;
  const recipe = derivingRecipe(train, bindAll(derive, train.attributes, train.target!));
  return new Dataset(new RecipeReader(recipe, convertField, silentReporter()).withDerived(rows.parts));
}

/** Warns of a derived column that has no value, and of one that gives the class away, as the difference of two dates can. */
export function warnOfDerived(table: Dataset, derive: Derive | undefined, reporter: Reporter): void {
  if (!derive) return;
  const derivedIn = (rows: Dataset): Field[] =>
    withAllDerived(rows, table, derive).parts.fields.slice(0, Object.keys(derive).length);
  const sample = takeRows(table, samplePlaces(table.length, ROWS_CHECKED));
  const fields = derivedIn(sample);
  const mayBeBlank = fields.some(({ column }) => !hasValue(column, sample.length));
  for (const { attribute: { name }, column } of mayBeBlank ? derivedIn(table) : []) {
    if (!hasValue(column, table.length)) {
      reporter.warn("blank column", `The derived column ${quote(name)} is missing in every row.`);
    }
  }
  const typed = fields.map((field) => field.attribute.type === "string" ? asLabels(field, sample.length) : field);
  warnOfLeaksIn(new Dataset({ ...sample.parts, fields: [...typed, sample.Y.field] }), reporter);
}
