// What a column of strings holds: labels, numbers, identifiers or text. It is judged as the same cells are in memory.
import { ClasslabError, infiniteValue } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { EMPTY } from "../../data/identifiers.ts";
import type { Notation } from "../../data/notation/notation.ts";
import type { DatasetParts } from "../../data/parts.ts";
import { readColumns } from "../../data/typing/in_memory.ts";
import { refuseText } from "../inputs.ts";
import { writtenNumberSql } from "../written_numbers.ts";
import type { PlannedColumn } from "./columns.ts";
import type { Scan } from "./scan.ts";

/** Numbers come in few shapes, so a column with more holds something else. */
const MOST_SHAPES = 1000;

export type Texts = readonly (string | null)[];

export interface TextVerdict {
  /** Set if it holds numbers, or nothing. */
  readonly notation?: Notation;
  readonly leftOut?: string;
}

function refuse({ name, isChosen }: PlannedColumn, problem: string): ClasslabError {
  const asLabels = isChosen ? "" : `, or take it as labels with { types: { ${quote(name)}: "nominal" } }`;
  return new ClasslabError(`${problem}. Cast it in { sql }${asLabels}.`);
}

function readTexts(column: PlannedColumn, cells: Texts, shapes: Texts): DatasetParts {
  const { name, isChosen, type } = column;
  const texts = [...cells, ...shapes];
  // Rows have no numbers here, and any advice after the first sentence is about the options of files.
  const locate = (problem: string, row: number): Error => {
    const [cause] = problem.replace(/^c/, "C").split(/\. (?=[A-Z])/);
    return new ClasslabError(row < cells.length ? cause : cause.replace('" has "', '" has a cell of the form "'));
  };
  const options = { hasClass: false, mergeLabels: true, types: isChosen ? { [name]: type } : {} };
  try {
    return readColumns([{ name, holds: "text", cells: () => texts }], texts.length, options, locate);
  } catch (error) {
    throw error instanceof ClasslabError ? refuse(column, error.message.replace(/\.$/, "")) : error;
  }
}

/** From its first cells, and the shapes of the rest if those are known. */
export function judgeTexts(column: PlannedColumn, cells: Texts, shapes: Texts = []): TextVerdict {
  const name = quote(column.name);
  const { fields: [field], leftOut, notations } = readTexts(column, cells, shapes);
  const { type } = field.attribute;
  const reason = leftOut!.get(column.name);
  if (reason && reason !== EMPTY) return { leftOut: reason };
  if (type === "nominal") return {};
  if (type === "string") throw refuseText(column.name, `Leave it out with { drop: [${name}] }.`);
  // Each engine reads these in its own way, and some by a setting.
  if (type === "date" || [...cells, ...shapes].some((text) => text?.includes(":"))) {
    throw refuse(column, `Column ${name} holds dates or times as text`);
  }
  const infinite = (field.column as Float64Array).some((value) => Math.abs(value) === Infinity);
  if (infinite) throw infiniteValue(column.name);
  return { notation: { ...notations!.get(column.name), isHeldAsText: true } };
}

/** A cell with 1 for each digit but a leading zero, which marks a code. */
function shapeSql(text: string): string {
  const shapeOf = (part: string, digits: string): string =>
    `translate(${part}, '${digits}', '${"1".repeat(digits.length)}')`;
  return `${shapeOf(`substr(trim(${text}), 1, 1)`, "23456789")} || ${shapeOf(`substr(trim(${text}), 2)`, "023456789")}`;
}

/**
 * Settles the columns whose first rows, `firsts`, are numbers or empty, on the shapes of all their cells. One query.
 * Those that do hold numbers come back as such.
 */
export async function settleNumbers(scan: Scan, firsts: ReadonlyMap<PlannedColumn, Texts>): Promise<PlannedColumn[]> {
  const columns = [...firsts.keys()];
  if (columns.length === 0) return [];
  const tooMany = (j: number): never => {
    throw refuse(columns[j], `Column ${quote(columns[j].name)} has too many kinds of text to be numbers or labels`);
  };
  const found = await scan.sumBy({
    purpose: "its numbers in text",
    keys: columns.map(({ cell }) => `COALESCE(${shapeSql(cell)}, '')`),
    sums: [],
    limit: { most: MOST_SHAPES, refuse: tooMany },
  });
  return columns.flatMap((column, j): PlannedColumn[] => {
    const { notation } = judgeTexts(column, firsts.get(column)!, [...found[j].keys()]);
    if (!notation) return [];
    return [{
      ...column,
      type: "numeric",
      notation,
      cell: writtenNumberSql(scan.query.dialect, column.cell, notation, true),
    }];
  });
}
