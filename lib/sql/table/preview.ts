// What a table's first rows show: which columns only identify a row, and what its strings hold.
import { ClasslabError } from "../../core/errors.ts";
import type { Field } from "../../data/columns.ts";
import { identifierReason } from "../../data/identifiers.ts";
import { classLabels } from "../../data/labels.ts";
import { numberSql } from "../cells.ts";
import { cellSql } from "../syntax.ts";
import type { PlannedColumn } from "./columns.ts";
import { asNumber } from "./engine.ts";
import type { Scan } from "./scan.ts";
import { judgeTexts, type Texts, type TextVerdict } from "./text_columns.ts";

const PREVIEW = { rows: 2000, cells: 100_000, characters: 200 };
/** Rows count as distinct if at most this share repeats, or if each stands about so many times in the table. */
const REPEATS = { share: 0.01, times: 3 };

export interface Preview {
  readonly leftOut: Map<string, string>;
  /** The first cells of the columns whose strings may be numbers. */
  readonly numbersInText: Map<PlannedColumn, Texts>;
  /** Columns with integers past 2^53, which are labels so that none of them merge. */
  readonly vast: Set<PlannedColumn>;
  /** Whether rows are seldom alike in every cell, so that their hashes are as good as random. */
  areRowsDistinct(rows: number): boolean;
}

function needsJudging({ declared, isChosen, type }: PlannedColumn): boolean {
  return isChosen ? declared === "text" && type === "numeric" : declared !== "date" && declared !== "boolean";
}

/** One query. `target` is the class column if it is of numbers, which must be few. */
export async function preview(scan: Scan, columns: readonly PlannedColumn[], target?: PlannedColumn): Promise<Preview> {
  const { query } = scan;
  const judged = columns.filter(needsJudging);
  // Integers come as text, which has all their digits.
  const shown = ({ name, cell, declared }: PlannedColumn): string =>
    declared === "real" ? cell : `substr(${query.dialect.text(cellSql(name))}, 1, ${PREVIEW.characters})`;
  const list = [
    scan.asDouble(scan.hash),
    query.column("class", target ? numberSql(query.dialect, cellSql(target.name)) : query.number(0)),
    ...judged.map((column) => query.column(column.name, shown(column))),
  ];
  const limit = Math.min(PREVIEW.rows, Math.ceil(PREVIEW.cells / list.length));
  const rows = await scan.select("its first rows", list, `LIMIT ${limit}`);
  if (rows.length === 0) throw new ClasslabError("The table has no rows.");
  const numberField = (name: string, i: number): Field => ({
    attribute: { name, type: "numeric" },
    column: Float64Array.from(rows, (cells) => asNumber(cells[i])),
  });
  if (target) classLabels(numberField(target.name, 1), rows.length);

  const leftOut = new Map<string, string>();
  const numbersInText = new Map<PlannedColumn, Texts>();
  const vast = new Set<PlannedColumn>();
  judged.forEach((column, i) => {
    const texts = rows.map((cells) => cells[2 + i]) as Texts;
    const isVast = column.declared === "integer" && texts.some((text) => !Number.isSafeInteger(Number(text)));
    const place = {
      rows: rows.length,
      totalRows: rows.length,
      place: columns.indexOf(column),
      columns: columns.length,
    };
    const verdict: TextVerdict = column.declared === "text" || isVast
      ? judgeTexts(column, texts)
      : { leftOut: identifierReason(numberField(column.name, 2 + i), { ...place, origin: "code" }) };
    if (verdict.leftOut) leftOut.set(column.name, verdict.leftOut);
    else if (verdict.notation) numbersInText.set(column, texts);
    else if (isVast) vast.add(column);
  });
  const repeats = 1 - new Set(rows.map(([hash]) => hash)).size / rows.length;
  const timesIn = (all: number): number => all / rows.length / (1 - repeats);
  return {
    leftOut,
    numbersInText,
    vast,
    areRowsDistinct: (all) => repeats <= REPEATS.share || timesIn(all) <= REPEATS.times,
  };
}
