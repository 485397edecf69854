// A column before its type is judged.
import { ContentError } from "../core/errors.ts";
import { quote } from "../core/text.ts";
import type { DecimalMark } from "../schema/notation/notation.ts";
import type { Holding } from "../schema/survey.ts";

export interface SourceColumn {
  readonly name: string;
  readonly holds: Holding;
  readonly unit?: string;
  /** The decimal mark, where the source has itself written its numbers as text. */
  readonly decimal?: DecimalMark;
  /** Whether a text file has its labels in quotes, so that an NA without them is an empty cell, as R writes one. */
  readonly quotesLabels?: boolean;
  /** What stands under its name, in further header rows. */
  readonly subheadings?: readonly string[];
  /** Why no model should use it, where the source knows. */
  readonly leftOut?: string;
  /** Whether it names the rows, and is read only if it is asked for by name. */
  readonly isIndex?: boolean;
  /** Whether it has no name and seems to have no cells. It is dropped if it really has none. */
  readonly isSpare?: boolean;
  /** Whether it holds bytes, which may turn out not to be text. */
  readonly isBinary?: boolean;
  /** Why it cannot be read, which matters only if it is needed. */
  readonly fault?: string;
}

/** A column with more distinct texts than this is handed over as plain strings. */
export const MOST_CODED = 1000;

/** Texts that repeat, each row's as a place among them. */
export interface CodedTexts {
  readonly texts: readonly (string | null)[];
  readonly codes: Uint32Array;
}

/** Numbers as texts, each spelt once if they are few. NaN is an empty cell. */
export function codedTexts(numbers: Float64Array, spell: (number: number) => string): CodedTexts | (string | null)[] {
  const textOf = (number: number): string | null => Number.isNaN(number) ? null : spell(number);
  const places = new Map<number, number>();
  const codes = new Uint32Array(numbers.length);
  for (let row = 0; row < numbers.length && places.size <= MOST_CODED; row++) {
    codes[row] = places.get(numbers[row]) ?? places.set(numbers[row], places.size).size - 1;
  }
  return places.size > MOST_CODED ? Array.from(numbers, textOf) : { texts: Array.from(places.keys(), textOf), codes };
}

/** A column in memory, whose cells are fetched only if they are needed. */
export interface HeldColumn extends SourceColumn {
  cells(): readonly (string | null)[] | Float64Array | CodedTexts;
}

export function unreadable({ name, fault }: SourceColumn): ContentError {
  return new ContentError(
    `Column ${quote(name)} ${fault}. To leave it out, pass { drop: [${quote(name)}] } or --drop ${quote(name)}.`,
  );
}
