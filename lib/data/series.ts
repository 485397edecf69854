// From a polars Series to a column that is yet to be judged.
import { range } from "../math/vectors.ts";
import { TIME_UNIT } from "../schema/notation/clock.ts";
import { loadPolars, type Series } from "./polars.ts";
import { type CodedTexts, type HeldColumn, MOST_CODED } from "./source_column.ts";

const PER_SECOND: Record<string, number> = { ms: 1e3, μs: 1e6, ns: 1e9 };

/** The type as polars prints it, such as "i64" or "duration[ms]". `dtype` throws for some, and forgets a time unit. */
function typeName(series: Series): string {
  const printed = series.slice(0, 0).toString();
  return /^' \[(.*)\]$/m.exec(printed.slice(printed.lastIndexOf("' [")))![1];
}

function numbersOf(series: Series): Float64Array {
  const pl = loadPolars();
  const doubles = series.cast(pl.Float64);
  if (doubles.length === 0) return new Float64Array(0);
  const filled = doubles.nullCount() === 0
    ? doubles
    : pl.DataFrame([doubles.alias("x")]).select(pl.col("x").fillNull(NaN)).getColumn("x");
  return (filled.toTypedArray() as Float64Array).slice();
}

function secondsOf(series: Series, perSecond: number): Float64Array {
  return numbersOf(series.cast(loadPolars().Int64)).map((ticks) => ticks / perSecond);
}

/** Whether some integers would merge as doubles. */
function hasUnsafeIntegers(series: Series): boolean {
  const doubles = series.cast(loadPolars().Float64);
  return Math.max(-(doubles.min() ?? 0), doubles.max() ?? 0) > Number.MAX_SAFE_INTEGER;
}

/** Each string that comes out of polars is slow, so of texts that repeat only one does. */
function textsOf(strings: Series): (string | null)[] | CodedTexts {
  const pl = loadPolars();
  const repeats = strings.length > 4 * MOST_CODED && strings.head(MOST_CODED).nUnique() < MOST_CODED / 2;
  const texts = repeats ? strings.unique().toArray() as (string | null)[] : [];
  if (!repeats || texts.length > MOST_CODED) return strings.toArray() as (string | null)[];
  const present = texts.filter((text) => text !== null);
  const coded = pl.col("x").replaceStrict(present, range(present.length), present.length, pl.UInt32);
  const codes = pl.DataFrame([strings.alias("x")]).select(coded).getColumn("x").toTypedArray() as Uint32Array;
  return { texts: [...present, null], codes: codes.slice() };
}

/** Categoricals are labels whatever they look like. Times and durations are seconds. */
export function seriesColumn(series: Series): HeldColumn {
  const pl = loadPolars();
  const { name } = series;
  const type = typeName(series);
  const texts = (): (string | null)[] | CodedTexts => textsOf(series.cast(pl.String));
  const isWideInteger = /^([iu](64|128)|decimal\[.*,\s?0\])$/.test(type);
  if (type === "str" || type === "bool" || (isWideInteger && hasUnsafeIntegers(series))) {
    return { name, holds: "text", cells: texts };
  }
  if (/^(cat|enum)/.test(type)) return { name, holds: "labels", cells: texts };
  if (/^([iuf]\d+$|decimal|null$)/.test(type)) return { name, holds: "numeric", cells: () => numbersOf(series) };
  if (type.startsWith("date")) return { name, holds: "date", cells: () => numbersOf(series.cast(pl.Datetime("ms"))) };
  const perSecond = type === "time" ? PER_SECOND.ns : PER_SECOND[/^duration\[(.+)\]$/.exec(type)?.[1] ?? ""];
  if (perSecond) return { name, holds: "numeric", unit: TIME_UNIT, cells: () => secondsOf(series, perSecond) };
  return {
    name,
    holds: "text",
    fault: `has the polars type ${type}. Cast it to numbers, dates or strings`,
    cells: texts,
  };
}
