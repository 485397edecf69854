import { ContentError } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { quote } from "../../core/text.ts";
import { datePattern } from "../../data/lazy_dates.ts";
import type { Attribute } from "../../schema/attribute.ts";
import type { DatePattern } from "../../schema/notation/date_pattern.ts";
import { parseDecimal } from "../../schema/notation/numbers.ts";
import type { Tokenizer } from "./tokenizer.ts";

const DEFAULT_DATE_PATTERN = "yyyy-MM-dd'T'HH:mm:ss";

/** The declarations above @data, read a line at a time. */
export class Header {
  relation: string | undefined;
  readonly attributes: Attribute[] = [];
  /** By column. */
  readonly dates = new Map<number, DatePattern>();
  readonly #names = new Set<string>();
  readonly #asWritten: ReadonlySet<number>;

  /** The numbers and dates at the places `asWritten` are to be read as strings. */
  constructor(asWritten: ReadonlySet<number>) {
    this.#asWritten = asWritten;
  }

  /** Reads one line. Returns true at @data, leaving the rest of that line, which may hold a row. */
  readLine(tokens: Tokenizer): boolean {
    if (tokens.next() === "end") return false;
    const keyword = tokens.token === "word" ? tokens.text().toLowerCase() : "";
    const expected = this.relation === undefined ? ["@relation"] : ["@attribute", "@data"];
    if (!expected.includes(keyword)) {
      const hint = this.relation === undefined ? "An ARFF file starts with @relation; a comment starts with %." : "";
      throw new ContentError(`expected ${expected.join(" or ")}, but found ${tokens.describe()}. ${hint}`.trim());
    }
    if (keyword === "@relation") {
      const words: string[] = [];
      while (tokens.next() !== "end") words.push(tokens.text());
      this.relation = words.join(" ");
    } else if (keyword === "@attribute") this.#readAttribute(tokens);
    else if (this.attributes.length === 0) throw new ContentError("there is no @attribute before @data.");
    return keyword === "@data";
  }

  #readAttribute(tokens: Tokenizer): void {
    tokens.next();
    if (!tokens.isValue) throw new ContentError(`@attribute needs a name, but found ${tokens.describe()}.`);
    const name = tokens.text();
    if (this.#names.has(name)) throw new ContentError(`attribute ${quote(name)} is declared twice. Rename one.`);
    checkLimit("columns", this.#names.add(name).size, "the header");
    const attribute: Attribute = tokens.next() === "{"
      ? { name, type: "nominal", values: readLabels(name, tokens) }
      : { name, type: this.#readType(name, tokens) };
    // Weka may write an attribute's weight, {2.0}, after its type. No model here uses it.
    const rest: string[] = [];
    for (; tokens.token !== "end"; tokens.next()) rest.push(tokens.text());
    const isWeight = rest.length === 3 && rest[0] + rest[2] === "{}" && parseDecimal(rest[1]) !== undefined;
    if (rest.length > 0 && !isWeight) {
      throw new ContentError(
        `attribute ${quote(name)} has ${quote(rest.join(" "))} after its type. Quote a name or a date pattern that ` +
          `has blanks, and start a comment with %.`,
      );
    }
    const isString = !attribute.values && this.#asWritten.has(this.attributes.length);
    this.attributes.push(isString ? { name, type: "string" } : attribute);
  }

  #readType(name: string, tokens: Tokenizer): "numeric" | "string" | "date" {
    const type = tokens.isValue ? tokens.text().toLowerCase() : "";
    const found = tokens.describe();
    if (type === "relational") {
      throw new ContentError(`attribute ${quote(name)} is relational (a table in each cell), which is not supported.`);
    }
    if (!/^((numeric|real|integer)([[(].*)?|string|date)$/.test(type)) {
      throw new ContentError(
        `attribute ${quote(name)} needs a type (numeric, string, date or {labels}), but found ${found}. ` +
          `Quote a name that has blanks.`,
      );
    }
    tokens.next();
    if (type === "string") return type;
    if (type === "date") {
      const pattern = tokens.isValue ? tokens.text() : DEFAULT_DATE_PATTERN;
      this.dates.set(this.attributes.length, datePattern(pattern));
      if (tokens.isValue) tokens.next();
      return type;
    }
    const hasRange = /[[(]/.test(type) || (tokens.token === "word" && /^[[(]/.test(tokens.text()));
    while (hasRange && tokens.token === "word") tokens.next(); // Weka does not enforce it either.
    return "numeric";
  }
}

function readLabels(name: string, tokens: Tokenizer): string[] {
  const labels = new Set<string>();
  const subject = `attribute ${quote(name)}`;
  while (tokens.next() !== "}") {
    if (!tokens.isValue) {
      throw new ContentError(
        `the labels of ${subject} must end with } on the same line, but found ${tokens.describe()}.`,
      );
    }
    const label = tokens.text();
    if (labels.has(label)) {
      throw new ContentError(`${subject} declares the label ${quote(label)} twice. Quote a label that has blanks.`);
    }
    checkLimit("labels per column", labels.add(label).size, subject);
  }
  tokens.next();
  return [...labels];
}
