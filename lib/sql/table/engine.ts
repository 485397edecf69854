// Sending a query through the user's function.
import { ArgumentError, ClasslabError } from "../../core/errors.ts";
import { describeValue } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { printable, shorten } from "../../core/text.ts";
import { range } from "../../math/vectors.ts";

/** Runs some SQL, and gives its rows as objects by column name. It throws if the engine refuses. */
export type SqlQuery = (sql: string) => readonly object[] | Promise<readonly object[]>;

/** While a query runs, progress is shown and Stop is heard this often. */
const WATCH_MS = 200;

function failure(cause: unknown): ClasslabError {
  const message = (cause as Partial<Error> | undefined)?.message ?? String(cause);
  return new ClasslabError(`The query failed: ${printable(shorten(String(message).replace(/\s+/g, " "), 1000))}`, {
    cause,
  });
}

/** The rows of a query whose result has the column `name`. `purpose` is for the progress line. */
export async function rowsOf(
  run: SqlQuery,
  sql: string,
  name: string,
  purpose: string,
  reporter: Reporter,
): Promise<Record<string, unknown>[]> {
  reporter.progress(purpose);
  let watch: ReturnType<typeof setInterval> | undefined;
  const stopped = new Promise<never>((_, reject) => {
    watch = setInterval(() => Promise.resolve().then(() => reporter.progress()).catch(reject), WATCH_MS);
  });
  const answered = Promise.resolve(sql).then(run).catch((cause) => Promise.reject(failure(cause)));
  const rows = await Promise.race([answered, stopped]).finally(() => clearInterval(watch));
  if (Array.isArray(rows) && rows.every((row) => typeof row === "object" && row !== null && name in row)) return rows;
  throw new ArgumentError(
    "sqlTable: the query function must give an array of rows, each an object by column name, " +
      `not ${describeValue(rows)}.`,
  );
}

/** A select list. Only doubles and text are ever asked for, since those come alike through every driver. */
export function numbered(expressions: readonly string[]): string {
  return expressions.map((expression, i) => `${expression} AS c${i}`).join(",\n  ");
}

/** The cells of a row of such a list. */
export function cellsOf(row: Record<string, unknown>, count: number): unknown[] {
  return range(count).map((i) => row[`c${i}`] ?? null);
}

/** NaN for NULL. */
export function asNumber(cell: unknown): number {
  return cell === null ? NaN : Number(cell);
}
