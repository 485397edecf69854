import { ClasslabError } from "../support/errors.ts";
import { finder } from "../support/spelling.ts";
import { counted, listOf, quote } from "../support/text.ts";
import { warn } from "../support/warnings.ts";
import { bagOfCounts, bagOfTexts, dampened } from "./bags.ts";
import { type Codes, type Column, dense, type Field, isSparse, newCodes } from "./columns.ts";
import { convertField } from "./convert.ts";
import { type Data, Dataset, NUMBERED_CLASSES } from "./dataset.ts";
import { tableFields } from "./from_cells.ts";
import { asLabels, parseDecimal } from "./labels.ts";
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
  return new Dataset({ name: "table", ...tableFields(data, (name) => find(name) >= 0) });
}

/** A column's cells as codes of `known`, with the labels that are not among them. Those get codes past `known`. */
export function recode(field: Field, rows: number, known: readonly string[]): { codes: Codes; strangers: string[] } {
  const { attribute: { values }, column } = asLabels(field, rows);
  if (sameLabels(values, known)) return { codes: column, strangers: [] };
  const find = finder(known), strangers: string[] = [], used = new Uint8Array(values.length + 1);
  for (let i = 0; i < rows; i++) used[column[i]] = 1;
  // Numbers have lost their spelling, so 1 is the label "1.0" or "01" if only one label has that value.
  const byValue = (label: string): number => {
    const value = parseDecimal(label), same = (other: string): boolean => parseDecimal(other) === value;
    const comparable = value !== undefined &&
      (field.attribute.type === "numeric" || NUMBERED_CLASSES.has(field.attribute));
    return comparable && known.findIndex(same) === known.findLastIndex(same) ? known.findIndex(same) : -1;
  };
  const places = values.map((label, code) => {
    const place = !used[code] ? 0 : find(label) >= 0 ? find(label) : byValue(label);
    return place >= 0 ? place : known.length + strangers.push(label) - 1;
  });
  const codes = newCodes(places[values.length] = known.length + strangers.length, rows);
  for (let i = 0; i < rows; i++) codes[i] = places[column[i]];
  return { codes, strangers };
}

function sameLabels(a: readonly string[] | undefined, b: readonly string[]): boolean {
  return a === b || (a?.length === b.length && a.every((label, code) => label === b[code]));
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
  batch({ parts: { fields, rows, weights } }: Dataset, learn = false): Batch {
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
      if (attribute.values) return inputs.push(this.#codes(field, rows, attribute.name, attribute.values));
      const typed = convertField(field, rows, attribute.type), { column } = typed;
      if (counts && attribute.type === "numeric") countFields.push(typed);
      else if (attribute.type !== "string") inputs.push(isThin(column, rows) ? column : dense(column, rows));
      else inputs.push(scaled(bagOfTexts(column as string[], features[inputs.length].values as string[], learn)));
    });
    if (counts) inputs.push(scaled(bagOfCounts(countFields)));
    this.batches++;
    return { rows, inputs, weights };
  }

  #codes(field: Field, rows: number, name: string, known: readonly string[]): Column {
    if (isThin(field.column, rows) && sameLabels(field.attribute.values, known)) return field.column;
    const { codes, strangers } = recode(field, rows, known);
    if (strangers.length === 0) return codes;
    const tally = this.#unseen.get(name) ?? new Map<string, number>(), cells = newCodes(known.length, rows);
    this.#unseen.set(name, tally);
    codes.forEach((code, row) => {
      const stranger = strangers[code - known.length];
      if (stranger !== undefined) tally.set(stranger, (tally.get(stranger) ?? 0) + 1);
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
