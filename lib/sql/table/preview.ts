// What a table's first rows show: which columns only identify a row, and which are text.
import { ClasslabError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import type { AttributeType } from "../../data/attribute.ts";
import type { Field } from "../../data/columns.ts";
import { EMPTY, identifierReason } from "../../data/identifiers.ts";
import { classLabels } from "../../data/labels.ts";
import type { DatasetParts } from "../../data/parts.ts";
import { readColumns } from "../../data/typing/in_memory.ts";
import { refuseText } from "../inputs.ts";
import { cellAs, type DeclaredColumn } from "./columns.ts";
import { asNumber } from "./engine.ts";
import type { Scan } from "./scan.ts";

const PREVIEW = { rows: 2000, cells: 100_000, characters: 200 };
/** Rows count as distinct if at most this share repeats, or if each stands about so many times in the table. */
const REPEATS = { share: 0.01, times: 3 };

/** A column, and the type that it is to have. */
export interface PlannedColumn extends DeclaredColumn {
  readonly type: AttributeType;
  /** Its cells as that type. */
  readonly cell: string;
  /** Whether it is used whatever it looks like. */
  readonly isChosen: boolean;
}

export interface Preview {
  readonly leftOut: Map<string, string>;
  /** Whether rows are seldom alike in every cell, so that their hashes are as good as random. */
  areRowsDistinct(rows: number): boolean;
}

/** As in memory. Where that judgement is in doubt, the engine's own type settles it. */
function textReason(name: string, texts: readonly (string | null)[]): string | undefined {
  let parts: DatasetParts;
  try {
    parts = readColumns([{ name, holds: "text", cells: () => texts }], texts.length, {
      hasClass: false,
      mergeLabels: true,
    });
  } catch (error) {
    if (error instanceof ClasslabError) return undefined;
    throw error;
  }
  const reason = parts.leftOut!.get(name);
  if (reason) return reason === EMPTY ? undefined : reason;
  if (parts.fields[0].attribute.type !== "string") return undefined;
  throw refuseText(name, `Leave it out with { drop: [${quote(name)}] }.`);
}

/** One query. `target` is the class column if it is of numbers, which must be few. */
export async function preview(scan: Scan, columns: readonly PlannedColumn[], target?: PlannedColumn): Promise<Preview> {
  const { query } = scan;
  const judged = columns.filter(({ declared, isChosen }) => !isChosen && declared !== "date" && declared !== "boolean");
  const shortened = ({ cell, type }: PlannedColumn): string =>
    type === "numeric" ? cell : `substr(${cell}, 1, ${PREVIEW.characters})`;
  const list = [
    scan.asDouble(scan.hash),
    query.column("class", target ? cellAs(query.dialect, target, "numeric") : query.number(0)),
    ...judged.map((column) => query.column(column.name, shortened(column))),
  ];
  const rows = await scan.select(
    "its first rows",
    list,
    `LIMIT ${Math.min(PREVIEW.rows, Math.ceil(PREVIEW.cells / list.length))}`,
  );
  if (rows.length === 0) throw new ClasslabError("The table has no rows.");
  const numberField = (name: string, i: number): Field => ({
    attribute: { name, type: "numeric" },
    column: Float64Array.from(rows, (cells) => asNumber(cells[i])),
  });
  if (target) classLabels(numberField(target.name, 1), rows.length);

  const leftOut = new Map<string, string>();
  judged.forEach((column, i) => {
    const where = {
      rows: rows.length,
      totalRows: rows.length,
      place: columns.indexOf(column),
      columns: columns.length,
    };
    const reason = column.type === "numeric"
      ? identifierReason(numberField(column.name, 2 + i), { ...where, origin: "code" })
      : textReason(column.name, rows.map((cells) => cells[2 + i] as string | null));
    if (reason) leftOut.set(column.name, reason);
  });
  const repeats = 1 - new Set(rows.map(([hash]) => hash)).size / rows.length;
  const timesIn = (all: number): number => all / rows.length / (1 - repeats);
  return { leftOut, areRowsDistinct: (all) => repeats <= REPEATS.share || timesIn(all) <= REPEATS.times };
}
