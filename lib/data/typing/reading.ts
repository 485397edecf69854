import type { Attribute } from "../attribute.ts";
import type { Codes, DenseColumn } from "../columns.ts";
import type { Notation } from "../notation/notation.ts";
import type { Example, Spelling } from "./spelling.ts";

/** What was decided about a column. */
export interface Decision {
  readonly attribute: Attribute;
  readonly notation?: Notation;
  /** Why no model should use the column, if none should. */
  readonly leftOut?: string;
  /** What the Dataset says of the decision. */
  readonly note?: string;
  /** What the user should hear of it even without looking at the Dataset. */
  readonly warning?: string;
}

/** The same for a column of text, with how its cells get their values. */
export interface Reading extends Decision {
  /** A converter for one TextColumn, whose codes it learns as they come. */
  converter(): Converter;
}

/** The cells of some rows. */
export type HeldCells =
  | { storage: "shapes"; codes: Codes; digits: Float64Array; afterColon: Float64Array | undefined }
  | { storage: "texts"; codes: Codes }
  | { storage: "list"; texts: string[] };

export interface Lines {
  lineOf(row: number): number;
}

/** From cells, their column's spellings by code and each row's line, to a column of the Dataset. */
export type Converter = (cells: HeldCells, spellings: readonly Spelling[], lines: Lines) => DenseColumn;

/** A function that gives `workOut` of each spelling, and works out only those that are new since its last call. */
export function perSpelling<T>(workOut: (spelling: Spelling) => T): (spellings: readonly Spelling[]) => T[] {
  const results: T[] = [];
  return (spellings) => {
    while (results.length < spellings.length) results.push(workOut(spellings[results.length]));
    return results;
  };
}

/** A converter to numbers or dates. Cells that are not held by their shapes go through `valueOf`, once for each text. */
export function valueConverter(
  valueOf: (cell: Example) => number,
  convertShapes: (cells: HeldCells & { storage: "shapes" }, spellings: readonly Spelling[], lines: Lines) => void,
): Converter {
  const valuesOf = perSpelling(valueOf);
  return (cells, spellings, lines) => {
    if (cells.storage === "list") {
      return Float64Array.from(cells.texts, (text, row) => valueOf({ text: text.trim(), line: lines.lineOf(row) }));
    }
    if (cells.storage === "shapes") {
      convertShapes(cells, spellings, lines);
      return cells.digits;
    }
    const { codes } = cells;
    const values = valuesOf(spellings);
    const column = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) column[row] = values[codes[row]];
    return column;
  };
}
