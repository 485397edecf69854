// Two methods of every model whose code is in the folders above: `toSql` and `debug`. The library hands that code in
// (lib/library.ts), so that a command that only trains loads neither.
import type { Reporter } from "../../core/reporter.ts";
import type { Dataset } from "../../data/dataset.ts";
import type { Predictor } from "../../predict/predictor.ts";
import type { DebugOutput } from "./debug_output.ts";

/** An engine's kind of SQL. */
export type DialectName = "duckdb" | "postgres" | "trino";

/** A table's name, with dots between its parts or as an array of them; or a SELECT of your own. */
export type SqlSource = string | readonly string[] | { readonly sql: string };

/** Options of `toSql`. */
export interface ToSqlOptions {
  /** The engine that will run it. */
  dialect: DialectName;
  /** The rows to score. */
  from: SqlSource;
  /** Columns to copy into the result, such as an id. */
  keep?: readonly string[];
}

/** @internal */
export interface Extensions<Model> {
  toSql(predictor: Predictor, options: ToSqlOptions): string;
  debug(model: Model, test: Dataset | undefined, reporter: Reporter): DebugOutput;
}
