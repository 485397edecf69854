// The bridge to nodejs-polars, whose native library is loaded only when a DataFrame is first wanted.
import type polars from "nodejs-polars";
import type { Cell } from "../core/cell.ts";
import { ClasslabError } from "../core/errors.ts";
import { host } from "../core/host.ts";
import { quote } from "../core/text.ts";
import { dense, type Field } from "./columns.ts";

/** @internal */
export type DataFrame = polars.DataFrame;
/** @internal */
export type Series = polars.Series;

let library: typeof polars | undefined;

/** `require`, not `import`, because `.df` is a plain property. */
export function loadPolars(): typeof polars {
  try {
    return library ??= host.requirePackage("nodejs-polars") as typeof polars;
  } catch (error) {
    if (error instanceof ClasslabError) throw error;
    const { name, message } = error as Error;
    throw new ClasslabError(
      name === "NotCapable"
        ? "polars needs --allow-ffi, --allow-sys and --allow-env. Run with those, or with -A."
        : `polars could not be loaded: ${
          quote(message, 200)
        }. Install classlab again, with its optional dependencies and scripts.`,
      { cause: error },
    );
  }
}

// These go by shape, so that frames from another copy of polars are taken too.
export function isDataFrame(value: unknown): value is DataFrame {
  return Object.prototype.toString.call(value) === "[object DataFrame]";
}

/** A column hides the frame's member of the same name, such as `height`, so frames are read through this alone. */
export function columnsOf(frame: DataFrame): { columns: Series[]; rows: number } {
  const columns: Series[] = typeof frame.getColumns === "function" ? frame.getColumns() : Object.values(frame);
  return { columns, rows: columns[0]?.length ?? 0 };
}

export function isSeries(value: unknown): value is Series {
  return typeof (value as Series | undefined)?.toFrame === "function";
}

function numberSeries(name: string, numbers: Float64Array): Series {
  const pl = loadPolars();
  if (!numbers.includes(NaN)) return pl.Series(name, numbers);
  return pl.DataFrame([pl.Series("x", numbers)]).select(pl.col("x").fillNan(null)).getColumn("x").alias(name);
}

function dateSeries(name: string, milliseconds: Float64Array): Series {
  const pl = loadPolars();
  return numberSeries(name, milliseconds).cast(pl.Int64).cast(pl.Datetime("ms"));
}

/** A stored column as a Series: Categorical, Float64, String or Datetime, with nulls for missing cells. */
export function fieldSeries({ attribute, column }: Field, rows: number): Series {
  const pl = loadPolars();
  const { name, type, values } = attribute;
  if (type === "string") return pl.Series(name, column as (string | null)[], pl.String);
  if (!values) return (type === "date" ? dateSeries : numberSeries)(name, dense(column, rows));
  const labels = pl.Series(name, [...values, null], pl.String).cast(pl.Categorical);
  return labels.gather(Array.from(dense(column, rows, values.length)));
}

/** A result's column as a Series. Where kinds of cell are mixed, all become text. */
export function cellSeries(name: string, cells: readonly Cell[] | Float64Array): Series {
  if (cells instanceof Float64Array) return numberSeries(name, cells);
  const present = cells.filter((cell) => cell !== null);
  const pl = loadPolars();
  const numbers = (): Float64Array => Float64Array.from(cells, (cell) => cell === null ? NaN : Number(cell));
  if (present.every((cell) => typeof cell === "number")) return numberSeries(name, numbers());
  if (present.every((cell) => cell instanceof Date)) return dateSeries(name, numbers());
  const text = (cell: Cell): string | null => cell instanceof Date ? cell.toISOString() : cell?.toString() ?? null;
  return pl.Series(name, cells.map(text), pl.String);
}
