import { ArgumentError } from "../core/errors.ts";
import { checkLimit } from "../core/limits.ts";
import { describeValue } from "../core/options.ts";
import { columnsOf, type DataFrame, isDataFrame } from "./polars.ts";
import { areRecords, recordColumns, type Row } from "./records.ts";
import { seriesColumn } from "./series.ts";
import type { HeldColumn } from "./source_column.ts";

/** The columns of a DataFrame or of records, of those that `wanted` names. */
export function tableColumns(
  table: DataFrame | readonly Row[],
  wanted: (name: string) => boolean = () => true,
): { columns: HeldColumn[]; rows: number } {
  if (isDataFrame(table)) {
    const { columns, rows } = columnsOf(table);
    checkLimit("columns", columns.length, "The DataFrame");
    return { columns: columns.filter(({ name }) => wanted(name)).map(seriesColumn), rows };
  }
  if (areRecords(table)) return { columns: recordColumns(table, wanted), rows: table.length };
  const found = Array.isArray(table) ? "an array of something else" : describeValue(table);
  const isStream = Symbol.asyncIterator in Object(table);
  const advice = isStream ? " That is for trainStream, evaluateStream and crossValidateStream." : "";
  throw new ArgumentError(
    `Expected a Dataset, a polars DataFrame or an array of records such as { size: 3 }, but got ${found}.${advice}`,
  );
}
