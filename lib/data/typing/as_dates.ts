// Reading a column of text as dates.
import { quote } from "../../core/text.ts";
import { firstYearFor, inCentury, yearOf } from "../notation/centuries.ts";
import type { DatePattern } from "../notation/date_pattern.ts";
import {
  type DateLayout,
  dateLayout,
  type DateOrder,
  hasShortYear,
  partsOf,
  patternOf,
  readDate,
  timeOf,
} from "../notation/dates.ts";
import { digitsOf, withDigits } from "../notation/digits.ts";
import { type ColumnContext, isMissingValue, presentValues, refusal, strayAdvice } from "./context.ts";
import { chooseOrder, type DateCell } from "./date_order.ts";
import { type Converter, perSpelling, type Reading, valueConverter } from "./reading.ts";
import type { Example, Spelling } from "./spelling.ts";

/** The times of a column's cells, once its order and its centuries are settled. */
class DateReader {
  readonly #context: ColumnContext;
  readonly #pattern: DatePattern | undefined;
  readonly #order: DateOrder;
  readonly #firstYear: number;

  /** `pattern` is one that is none of the usual forms. */
  constructor(context: ColumnContext, pattern: DatePattern | undefined, order: DateOrder, firstYear: number) {
    this.#context = context;
    this.#pattern = pattern;
    this.#order = order;
    this.#firstYear = firstYear;
  }

  #refuse(cell: Example): never {
    const layout = dateLayout(cell.text);
    const form = layout ? patternOf(layout, this.#order) : this.#pattern?.text;
    const problem = form
      ? `which is not a real date of the form ${quote(form)}.`
      : "which is not a date in a usual form. Give a pattern, such as yyyyMMdd, with { dateFormat } or --date-format.";
    throw refusal(this.#context, cell, `${problem} ${strayAdvice(this.#context, cell)}`);
  }

  valueOf(cell: Example): number {
    if (isMissingValue(this.#context, cell.text)) return NaN;
    const byPattern = this.#pattern?.read(cell.text) ?? NaN;
    if (!Number.isNaN(byPattern)) {
      return this.#pattern!.hasShortYear ? inCentury(byPattern, this.#firstYear) : byPattern;
    }
    const time = readDate(cell.text, this.#order, this.#firstYear);
    return Number.isNaN(time) ? this.#refuse(cell) : time;
  }

  /** A shape's layout, or the value of a text that has no digits. */
  #recipeFor(spelling: Spelling): DateLayout | number {
    return spelling.isShape ? dateLayout(spelling.text) ?? this.#refuse(spelling) : this.valueOf(spelling);
  }

  converter(): Converter {
    const recipesOf = perSpelling((spelling) => this.#recipeFor(spelling));
    return valueConverter((cell) => this.valueOf(cell), ({ codes, digits, afterColon }, spellings, lines) => {
      const recipes = recipesOf(spellings);
      for (let row = 0; row < codes.length; row++) {
        const recipe = recipes[codes[row]];
        if (typeof recipe === "number") {
          digits[row] = recipe;
          continue;
        }
        const clockDigits = recipe.clock ? afterColon![row] : 0;
        const time = timeOf(recipe, digits[row], clockDigits, this.#order, this.#firstYear);
        if (Number.isNaN(time)) {
          this.#refuse({
            text: withDigits(spellings[codes[row]].text, digits[row], clockDigits),
            line: lines.lineOf(row),
          });
        }
        digits[row] = time;
      }
    });
  }
}

/** Settles a column's order of day and month, and the centuries of its two-digit years. */
export function asDates(spellings: readonly Spelling[], context: ColumnContext): Reading {
  const { name, datePattern, trained } = context;
  const unusual = datePattern?.isUsual ? undefined : datePattern;
  const dates: DateCell[] = [];
  const shortYears = new Set<number>();
  let followsPattern = false;
  for (const cell of presentValues(context, spellings)) {
    const byPattern = unusual?.read(cell.text) ?? NaN;
    const layout = Number.isNaN(byPattern) ? dateLayout(cell.text) : undefined;
    if (layout) dates.push({ cell, layout, parts: [...partsOf(layout, digitsOf(cell.text)[0])] });
    if (Number.isNaN(byPattern)) continue;
    followsPattern = true;
    if (unusual!.hasShortYear) shortYears.add(yearOf(byPattern) % 100);
  }
  const order = chooseOrder(dates, context);
  for (const { layout, parts } of dates) {
    if (hasShortYear(layout)) shortYears.add(parts[(layout.order ?? order) === "ymd" ? 0 : 2]);
  }
  const firstYear = trained?.firstYear ?? (shortYears.size > 0 ? firstYearFor(shortYears) : undefined);
  // Where the order made no difference, no pattern is kept, since a test file could not rely on it.
  const example = dates.find(({ layout }) => !layout.order && order) ?? dates.find(({ layout }) => layout.order);
  const dateFormat = followsPattern ? unusual!.text : example && patternOf(example.layout, order ?? "dmy");
  const reader = new DateReader(context, followsPattern ? unusual : undefined, order ?? "dmy", firstYear ?? 0);
  // A stream hears of most faults now, and not in the middle of its first pass.
  for (const cell of spellings) if (!followsPattern && (cell.isShape || !dateLayout(cell.text))) reader.valueOf(cell);
  return {
    attribute: { name, type: "date" },
    notation: { dateFormat, firstYear },
    converter: () => reader.converter(),
  };
}
