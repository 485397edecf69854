// A column before its type is judged.
import { ContentError } from "../core/errors.ts";
import { quote } from "../core/text.ts";

export interface SourceColumn {
  readonly name: string;
  /** "text" is yet to be judged. "labels" are strings that the source itself calls labels. */
  readonly holds: "text" | "labels" | "numeric" | "date";
  readonly unit?: string;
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

/** A column in memory, whose cells are fetched only if they are needed. */
export interface HeldColumn extends SourceColumn {
  cells(): readonly (string | null)[] | Float64Array | CodedTexts;
}

export function unreadable({ name, fault }: SourceColumn): ContentError {
  return new ContentError(
    `Column ${quote(name)} ${fault}. To leave it out, pass { drop: [${quote(name)}] } or --drop ${quote(name)}.`,
  );
}
