import { ClasslabError } from "../support/errors.ts";
import { finder } from "../support/spelling.ts";
import { counted, listOf, quote } from "../support/text.ts";
import { warn } from "../support/warnings.ts";
import { bagOfCounts, bagOfTexts, dampened } from "./bags.ts";
import { type Column, dense, type Field, isSparse, newCodes } from "./columns.ts";
import { convertField } from "./convert.ts";
import { type Data, Dataset } from "./dataset.ts";
import { plainField, tableColumns, unitsOf } from "./from_cells.ts";
import type { Notation } from "./notation/notation.ts";
import { recode, sameLabels } from "./recode.ts";
import { reconcile } from "./reconcile.ts";
import type { Bag, Batch, Schema } from "./schema.ts";

/** A sparse column with more than this share of its cells stored is faster, and more exact, dense. */
const DENSE_ABOVE = 0.25;

/** Each known name's field. An exact name wins; two loose spellings of one name are an error. */
export function matchFields(known: readonly string[], fields: readonly Field[]): (Field | undefined)[] {
  if (known.every((name, j) => fields[j]?.attribute.name === name)) return fields.slice(0, known.length);
  const find = finder(known), exact = new Map(fields.map((field) => [field.attribute.name, field]));
  const matched = known.map((name) => exact.get(name));
  for (const field of fields) {
    const j = find(field.attribute.name);
    if (j < 0 || exact.has(known[j])) continue;
    if (matched[j]) {
      const both = listOf([matched[j].attribute.name, field.attribute.name]);
      throw new ClasslabError(`Two columns, ${both}, could be ${quote(known[j])}. Rename or drop one.`);
    }
    matched[j] = field;
  }
  return matched;
}

/** Any table as a Dataset, with no more than the columns that a model can use and no judging of their types. */
export function tableFor(schema: Schema, data: Data): Dataset {
  if (data instanceof Dataset) return data;
  const find = finder([...schema.attributes.map(({ name }) => name), schema.target]);
  const { columns, rows } = tableColumns(data, (name) => find(name) >= 0);
  return new Dataset({ name: "table", fields: columns.map(plainField), rows, notations: unitsOf(columns) });
}

/** Puts tables into a model's terms, and counts the values that the model has never seen. */
export class Matcher {
  readonly schema: Schema;
  /** How many batches it has made. */
  batches = 0;
  readonly #dampen: boolean;
  readonly #unseen = new Map<string, Map<string, number>>();

  /** With `dampen`, a word counts ln(1 + its count). */
  constructor(schema: Schema, dampen: boolean) {
    this.schema = schema;
    this.#dampen = dampen;
  }

  /** With `learn`, new words join the vocabulary. */
  batch({ parts: { fields, rows, weights, notations } }: Dataset, learn = false): Batch {
    const { attributes, features, counts } = this.schema;
    const matched = matchFields(attributes.map(({ name }) => name), fields);
    if (rows > 0 && matched.includes(undefined)) {
      const lacking = attributes.filter((_, j) => !matched[j]).map(({ name }) => name);
      throw new ClasslabError(
        `The data lacks ${counted(lacking.length, "column")} that the model was trained on: ${listOf(lacking)}. ` +
          `Give every column, with null or ? where a value is missing.`,
      );
    }
    const inputs: (Column | Bag)[] = [], countFields: Field[] = [];
    const scaled = (bag: Bag): Bag => this.#dampen ? dampened(bag) : bag;
    attributes.forEach((attribute, j) => {
      const field = matched[j] ?? { attribute, column: attribute.type === "string" ? [] : new Float64Array(0) };
      const { name, type, values } = attribute;
      const trained = this.schema.notations.get(name);
      const own = notations?.get(field.attribute.name);
      if (values) return inputs.push(this.#codes(field, rows, name, values, trained, own));
      // A column that was taken for boxes here was not in training, so its blanks are missing.
      const missing = own?.blank === undefined ? trained?.missing : [own.blank, ...trained?.missing ?? []];
      const converted = convertField(field, rows, type, { ...trained, missing }).column;
      const column = type === "string" || !(own || trained) ? converted : reconcile(name, converted, own, trained);
      const typed = { attribute, column };
      if (counts && attribute.type === "numeric") countFields.push(typed);
      else if (attribute.type !== "string") inputs.push(isThin(column, rows) ? column : dense(column, rows));
      else inputs.push(scaled(bagOfTexts(column as string[], features[inputs.length].values as string[], learn)));
    });
    if (counts) inputs.push(scaled(bagOfCounts(countFields)));
    this.batches++;
    return { rows, inputs, weights };
  }

  #codes(
    field: Field,
    rows: number,
    name: string,
    known: readonly string[],
    trained?: Notation,
    own?: Notation,
  ): Column {
    if (isThin(field.column, rows) && sameLabels(field.attribute.values, known)) return field.column;
    const { codes, unknown } = recode(field, rows, known, trained, own);
    if (unknown.length === 0) return codes;
    const tally = this.#unseen.get(name) ?? new Map<string, number>(), cells = newCodes(known.length, rows);
    this.#unseen.set(name, tally);
    codes.forEach((code, row) => {
      const label = unknown[code - known.length];
      if (label !== undefined) tally.set(label, (tally.get(label) ?? 0) + 1);
      cells[row] = Math.min(code, known.length);
    });
    return cells;
  }

  /** One warning for each column with values that training never saw. */
  reportUnseen(): void {
    for (const [name, tally] of this.#unseen) {
      const shown = [...tally].slice(0, 5).map(([value, times]) => `${quote(value)} (${counted(times, "time")})`);
      const others = tally.size > 5 ? ` and ${counted(tally.size - 5, "other value")}` : "";
      warn(`Column ${quote(name)} has ${shown.join(", ")}${others}, not seen in training and treated as missing.`);
    }
    this.#unseen.clear();
  }
}

function isThin(column: Column, rows: number): boolean {
  return isSparse(column) && column.end - column.start <= DENSE_ABOVE * rows;
}
