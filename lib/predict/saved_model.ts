// What `classlab/predict` gives: a model that predicts from records, with plain JavaScript alone.
import { checkArgument, isRecord, rule } from "../core/options.ts";
import { Reporter, type Warning, warnOnConsole } from "../core/reporter.ts";
import { finder } from "../core/spelling.ts";
import type { Field } from "../data/columns.ts";
import { areRecords, plainField, recordColumns, type Row } from "../data/records.ts";
import type { Baseline } from "../recipe/bins.ts";
import { RecipeReader } from "../recipe/reader.ts";
import { attributesWithClass, namesRead, type Recipe } from "../recipe/recipe.ts";
import type { Attribute } from "../schema/attribute.ts";
import { type Account, accountFor } from "./account.ts";
import { positiveOf, thresholdOf } from "./decision.ts";
import { Predictions } from "./predictions.ts";
import type { Predictor } from "./predictor.ts";
import { convertPlainly } from "./read_records.ts";
import { scorePlainly } from "./score_function.ts";

/** Options of `modelFrom`. */
export interface SavedModelOptions {
  /** Is told of unknown labels, blank columns and drift, which otherwise go to `console.warn`. */
  onWarning?: (warning: Warning) => void;
}

const RECORDS = rule("an array of records such as { size: 3 }", areRecords);
const A_RECORD = rule("one record, such as { size: 3 }", isRecord);

/** A trained model that can only predict. Rows are records, whose cells may be strings as a form or a file has them. */
export class SavedModel {
  readonly #predictor: Predictor;
  readonly #baseline: Baseline;
  readonly #showWarning: (warning: Warning) => void;
  readonly #findColumn: (name: string) => number;

  /** @internal */
  constructor(predictor: Predictor, baseline: Baseline, { onWarning = warnOnConsole }: SavedModelOptions) {
    this.#predictor = predictor;
    this.#baseline = baseline;
    this.#showWarning = onWarning;
    this.#findColumn = finder(namesRead(this.#recipe));
  }

  get #recipe(): Recipe {
    return this.#predictor.encoding.recipe;
  }

  /** The classes, in declared order. */
  get classes(): string[] {
    return [...this.#recipe.classes];
  }

  /** The class of interest: the one that the model was given, or else the second of two. */
  get positive(): string | undefined {
    return positiveOf(this.#recipe, this.#predictor);
  }

  /** For two classes, the probability of the positive one above which it is predicted. */
  get threshold(): number | undefined {
    return thresholdOf({ ...this.#predictor, recipe: this.#recipe });
  }

  /** The name of the class column. */
  get target(): string {
    return this.#recipe.target;
  }

  /** The columns that the model reads, and the class column last. */
  get attributes(): Attribute[] {
    return attributesWithClass(this.#recipe);
  }

  #fieldsOf(rows: readonly Row[]): Field[] {
    return recordColumns(rows, (name) => this.#findColumn(name) >= 0).map(plainField);
  }

  #predictions(fields: readonly Field[], rows: number): Predictions {
    const reporter = new Reporter({ showWarning: this.#showWarning });
    const reader = new RecipeReader(this.#recipe, convertPlainly, reporter, { baseline: () => this.#baseline });
    return new Predictions(this.#predictor, reader.readWhole({ fields, rows }), scorePlainly);
  }

  /** The class of one row, such as `{ Outlook: "Sunny", Wind: null }`. */
  predict(row: Row): string {
    checkArgument("predict", "the row", row, A_RECORD);
    return this.predictAll([row])[0];
  }

  /** The class of each row. */
  predictAll(rows: readonly Row[]): string[] {
    checkArgument("predictAll", "the rows", rows, RECORDS);
    return this.#predictions(this.#fieldsOf(rows), rows.length).labels();
  }

  /** One row's probability of each class, by its label. */
  predictProba(row: Row): Record<string, number>;
  /** The same for each of some rows. */
  predictProba(rows: readonly Row[]): Record<string, number>[];
  predictProba(data: Row | readonly Row[]): Record<string, number> | Record<string, number>[] {
    if (isRecord(data)) return this.predictProba([data as Row])[0];
    checkArgument("predictProba", "the rows", data, RECORDS);
    const probabilities = this.#predictions(this.#fieldsOf(data), data.length).probabilities();
    const { classes } = this.#recipe;
    return data.map((_, row) =>
      Object.fromEntries(classes.map((label, k) => [label, probabilities[k * data.length + row]]))
    );
  }

  /** Each feature's share of each class's score, for one row. */
  explain(row: Row): Account {
    checkArgument("explain", "the row", row, A_RECORD);
    const fields = this.#fieldsOf([row]);
    const features = new RecipeReader(this.#recipe, convertPlainly, new Reporter()).withDerived({ fields, rows: 1 });
    return accountFor(this.#predictions(fields, 1), this.#recipe, features.fields);
  }
}
