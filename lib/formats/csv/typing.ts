// Judging a column's type from all of its cells. What could be read in two ways is an error that names its line.
import type { AttributeType } from "../../data/attribute.ts";
import type { Field } from "../../data/columns.ts";
import { spellsMissing } from "../../data/convert.ts";
import { type DateReader, readIsoDate } from "../../data/dates.ts";
import { labelsOrText } from "../../data/inference.ts";
import { labelField, parseDecimal } from "../../data/labels.ts";
import { FileError } from "../../support/errors.ts";
import { fold } from "../../support/spelling.ts";
import { quote } from "../../support/text.ts";
import { warn } from "../../support/warnings.ts";
import { type DecimalMark, isNumber, isQuantity, provenMark, readNumber } from "./numbers.ts";

/** What is known of the whole file. */
export interface Conventions {
  file: string;
  /** Each row's line. */
  lines: readonly number[];
  /** The user's choice. */
  decimal?: DecimalMark;
  /** The mark for a column that does not prove its own, if the rest of the file settles it. */
  usualDecimal: (text: string) => DecimalMark | undefined;
  readDate?: DateReader;
  missing: ReadonlySet<string>;
}

const DAY_AND_MONTH =
  /^(\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})|\d\d?[- ][a-z]{3,9}[- ](\d\d|\d{4})|[a-z]{3,9} \d\d?, \d{4})([ T]\d\d?:\d\d.*)?$/i;
const NOT_AVAILABLE = /^(na|n\/a|nan|null)$/i;

/** One column of text, on its way to a type. */
export class TextColumn {
  readonly #name: string;
  readonly #cells: readonly string[];
  readonly #file: Conventions;
  /** Whether the user or the training data gave the type. */
  #isTyped = false;

  constructor(name: string, cells: readonly string[], conventions: Conventions) {
    this.#name = name;
    this.#cells = cells;
    this.#file = conventions;
  }

  /** The column as `type`, or as the type that its cells show. `declared` are the training file's labels. */
  toField(type?: AttributeType, declared?: readonly string[]): Field {
    this.#isTyped = type !== undefined;
    const judged = type ?? this.#judge(), name = this.#name;
    if (judged === "numeric") return { attribute: { name, type: judged }, column: this.#numbers() };
    if (judged === "date") return { attribute: { name, type: judged }, column: this.#dates() };
    const cells = this.#labels(declared);
    if (type === "string") return { attribute: { name, type }, column: cells };
    const field = type ? labelField(name, cells) : labelsOrText(name, cells);
    if (!type && field.attribute.values) this.#checkLabels(field.attribute.values);
    return field;
  }

  /** The class column, which is never free text. */
  toClass(): Field {
    const judged = this.#judge();
    if (judged) return this.toField(judged);
    const field = labelField(this.#name, this.#labels());
    this.#checkLabels(field.attribute.values);
    return field;
  }

  #isMissing(text: string): boolean {
    return this.#file.missing.has(text) || spellsMissing(text);
  }

  #refuse(text: string, problem: string): never {
    const { file, lines } = this.#file,
      line = lines[this.#cells.findIndex((cell) => cell.normalize() === text.normalize())];
    throw new FileError(file, `column ${quote(this.#name)} has ${quote(text)}, ${problem}`, line);
  }

  get #asLabels(): string {
    return `to read the column as labels, pass { types: { ${quote(this.#name)}: "nominal" } } or --nominal ${
      quote(this.#name)
    }`;
  }

  #judge(): "numeric" | "date" | undefined {
    const present = this.#cells.filter((text) => !this.#isMissing(text));
    if (present.length === 0) {
      return this.#cells.some((text) => text === "-" || /^none$/i.test(text)) ? undefined : "numeric";
    }
    const mostly = (test: (text: string) => unknown): boolean => {
      let misses = 0;
      return present.every((text) => test(text) || ++misses <= present.length / 2);
    };
    const isDate = (text: string): boolean => (this.#file.readDate?.(text) ?? readIsoDate(text)) !== undefined;
    if (mostly(isDate)) return "date";
    if (mostly(isNumber)) {
      const strays = present.filter((text) => !isNumber(text));
      const padded = present.find((text) => /^0\d{3}/.test(text));
      if (padded && present.every((text) => text.length === padded.length && /^\d+$/.test(text))) {
        return void this.#warn(padded, "with a leading zero, as postcodes do, so the column is read as labels.");
      }
      if (strays.length === 0) return "numeric";
      // Whole numbers beside words that recur, as in 2, 3, 4, 5more, are labels. So are codes such as ticket numbers.
      const kinds = new Set(strays), numbers = new Set(present.filter(isNumber));
      const whole = [...numbers].every((text) => /^\d+$/.test(text)),
        common = strays.length >= Math.max(3, present.length / 10);
      const isScale = numbers.size <= 10 && strays.length >= 3 * kinds.size, areCodes = kinds.size >= 10;
      if (!(whole && common && (isScale || areCodes))) return "numeric";
      this.#warn(strays[0], "among whole numbers, so the column is read as labels.");
    } else if (mostly((text) => DAY_AND_MONTH.test(text) || isDate(text))) return "date";
    else if (
      mostly((text) => isQuantity(text) || isNumber(text)) && new Set(present).size > Math.min(10, present.length / 2)
    ) {
      this.#refuse(present.find(isQuantity)!, `a number with a unit. Remove the units, or, ${this.#asLabels}.`);
    }
    return undefined;
  }

  #warn(text: string, remark: string): void {
    const { file, lines } = this.#file;
    warn(
      new FileError(file, `column ${quote(this.#name)} has ${quote(text)} ${remark}`, lines[this.#cells.indexOf(text)])
        .message,
    );
  }

  #numbers(): Float64Array {
    const cells = this.#cells, { decimal, usualDecimal } = this.#file;
    const proof = decimal ? undefined : cells.find(provenMark);
    const doubtful = cells.find((text) => /[.,]/.test(text) && isNumber(text));
    const mark = decimal ?? (proof ? provenMark(proof) : doubtful ? usualDecimal(doubtful) : ".");
    if (!mark) {
      this.#refuse(
        doubtful!,
        `which may have decimals or thousands. Name the decimal mark: { decimal: "," } or --decimal ",", or ".".`,
      );
    }
    return Float64Array.from(cells, (text, row) => {
      const number = this.#file.missing.has(text) ? NaN : readNumber(text, mark);
      if (number !== undefined || this.#isMissing(text)) return number ?? NaN;
      if (isNumber(text)) {
        this.#refuse(text, `but its decimal mark is ${quote(mark)}${proof ? `, as in ${quote(proof)}` : ""}.`);
      }
      const cause = row === 0
        ? "If this is a row of units, remove it"
        : `Correct it; if it means missing, pass { missing: [${quote(text)}] } or --missing ${quote(text)}`;
      return this.#refuse(text, `which is not a number. ${cause}${this.#isTyped ? "" : `; or, ${this.#asLabels}`}.`);
    });
  }

  #dates(): Float64Array {
    return Float64Array.from(this.#cells, (text) => {
      const time = this.#isMissing(text) ? NaN : this.#file.readDate?.(text) ?? readIsoDate(text);
      return time ?? this.#refuse(
        text,
        `which is not a real date of the form 2024-12-31, and the order of day and month is never guessed. ` +
          `Give a pattern such as dd/MM/yyyy, MM/dd/yyyy or "d MMM yyyy" with { dateFormat } or --date-format, or drop the column.`,
      );
    });
  }

  #labels(declared: readonly string[] = []): (string | null)[] {
    const distinct = [...new Set(this.#cells)], known = new Set(declared), { missing } = this.#file;
    const real = distinct.filter((text) => !this.#isMissing(text));
    const boolean = real.length > 0 && real.every((text) => /^(true|false)$/i.test(text));
    // In a column of numbers or of true and false, "NA" cannot be a label.
    const plain = boolean || (real.length > 0 && real.every((text) => parseDecimal(text) !== undefined));
    const label = (text: string): string | null => {
      if (known.has(text) && text !== "" && text !== "?") return text;
      if (/^(|\?|#N\/A)$/.test(text) || missing.has(text) || (plain && spellsMissing(text))) return null;
      return boolean ? text.toLowerCase() : text.normalize("NFC");
    };
    const labels = new Map(distinct.map((text) => [text, label(text)]));
    return this.#cells.map((text) => labels.get(text)!);
  }

  #checkLabels(labels: readonly string[]): void {
    const spellings = new Map<string, string>(), cells = this.#cells;
    const times = (label: string): number => cells.filter((cell) => cell.normalize() === label).length;
    // Codes that never repeat are told apart by case on purpose.
    for (const label of labels.length < cells.length || cells.length < 10 ? labels : []) {
      const gist = fold(label.normalize("NFKC")).replace(/\s+/g, " ").replace(/(?<=\p{L})\.$/u, ""),
        other = spellings.get(gist);
      spellings.set(gist, label);
      if (other === undefined) continue;
      const [rare, usual] = times(label) <= times(other) ? [label, other] : [other, label];
      this.#refuse(
        rare,
        `and also ${
          quote(usual)
        }, which differs only in case, spacing or a full stop. Spell them alike; or, if they do differ, ${this.#asLabels}.`,
      );
    }
    if (labels.includes(this.#name.normalize()) && times(this.#name) === 1 && labels.length < cells.length / 3) {
      this.#refuse(this.#name, `its own name. If the header is repeated here, remove it; or, ${this.#asLabels}.`);
    }
    const doubtful = labels.find((label) => NOT_AVAILABLE.test(label));
    if (doubtful) {
      this.#warn(
        doubtful,
        `as a label. If it means missing, pass { missing: [${quote(doubtful)}] } or --missing ${doubtful}.`,
      );
    }
  }
}
