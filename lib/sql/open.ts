// Opening a table in a database.
import { ArgumentError, ClasslabError } from "../core/errors.ts";
import { runJob } from "../core/job.ts";
import { checkArgument, checkOptions, is } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { grouped, printable, quote } from "../core/text.ts";
import { newColumn } from "../data/columns.ts";
import { Dataset } from "../data/dataset.ts";
import { continuousClass } from "../data/labels.ts";
import { type ColumnPlan, planColumns } from "../data/reading/column_plan.ts";
import { A_TEMPLATE, type Template, TYPE_RULES, type TypeOptions } from "../data/roles.ts";
import { WEIGHT_RULE } from "../data/weights.ts";
import type { DialectName, SqlSource } from "../models/contract/extensions.ts";
import { decide } from "../schema/decide.ts";
import { askAll, inRow } from "../schema/questions.ts";
import { questionsIn, reportDoubts } from "../schema/schema.ts";
import { A_DIALECT, A_SOURCE, dialectNamed, sourceSql } from "./options.ts";
import { SqlTable } from "./sql_table.ts";
import { applySchemas, type OpenColumn } from "./table/apply.ts";
import { type DeclaredColumn, declaredColumns, holdingOf } from "./table/columns.ts";
import type { SqlQuery } from "./table/engine.ts";
import { type Origin, Scan } from "./table/scan.ts";
import { surveyTable } from "./table/survey.ts";

/** Options of {@linkcode sqlTable}. They mean what they do for a file. */
export interface SqlTableOptions extends TypeOptions {
  /** The engine behind the query function. */
  dialect: DialectName;
  /** For a table to test on: the training data or the model, which says what each column is and how it is written. */
  like?: Template;
}

const RULES = { ...TYPE_RULES, dialect: A_DIALECT, like: A_TEMPLATE };

/** A stage of a query has each column about twice, and PostgreSQL allows 1,664. */
const MOST_COLUMNS = 500;
/** So many rows count as distinct if at most this share repeats, or if each stands about so many times in the table. */
const REPEATS = { rows: 2000, share: 0.01, times: 3 };

/** The columns to read. One of a type that is not known is refused, unless the user asks for its text as labels. */
function columnsToRead(declared: readonly DeclaredColumn[], options: SqlTableOptions): ColumnPlan[] {
  const columns = declared.map((column) => ({ name: column.name, holds: holdingOf(column) }));
  const plans = planColumns({ columns }, { ...options, onlyKnown: true });
  if (!plans.some(({ context }) => context.isClass)) {
    throw new ArgumentError(
      options.like ? "sqlTable: the table lacks the class column." : "sqlTable: no column is left for the class.",
    );
  }
  if (plans.length > MOST_COLUMNS) {
    throw new ClasslabError(
      `The table has ${grouped(plans.length)} columns, and the limit for SQL is ${MOST_COLUMNS}. Select fewer.`,
    );
  }
  const unknown = plans.find(({ place, context }) =>
    declared[place].declared === "other" && context.type !== "nominal"
  );
  if (!unknown) return plans;
  const name = quote(unknown.column.name);
  throw new ClasslabError(
    `Column ${name} has the type ${
      printable(declared[unknown.place].typeName)
    }, which is not numbers, dates or labels. ` +
      `Cast it in { sql }, or leave it out with { drop: [${name}] }.`,
  );
}

function checkWeights({ name, missing, range }: OpenColumn): void {
  if (missing === 0 && range![0] >= 0) return;
  throw new ClasslabError(
    `weight: column ${quote(name)} has ${missing > 0 ? "gaps" : "a negative number"}. ${WEIGHT_RULE}`,
  );
}

/** Whether rows are seldom alike in every cell, so that their hashes are as good as random. One query, of a few rows. */
async function areDistinct(scan: Scan): Promise<boolean> {
  const some = await scan.select("its first rows", [scan.asDouble(scan.hash)], `LIMIT ${REPEATS.rows}`);
  const distinct = new Set(some.flat()).size;
  return distinct >= (1 - REPEATS.share) * some.length || scan.rows / distinct <= REPEATS.times;
}

function nameOf(from: SqlSource): string {
  return typeof from === "string" ? from : "sql" in from ? "query" : from.join(".");
}

async function open(run: SqlQuery, from: SqlSource, options: SqlTableOptions, reporter: Reporter): Promise<SqlTable> {
  const dialect = dialectNamed("sqlTable", options.dialect);
  const source = sourceSql(from);
  const declared = await declaredColumns(run, dialect, source, reporter);
  const plans = columnsToRead(declared, options);
  const asked = plans.map(({ place, context }) => ({ column: declared[place], context }));
  const origin: Origin = {
    run,
    dialect,
    source,
    cells: { columns: asked.map(({ column }) => column), ranges: new Map() },
  };
  const newScan = (): Scan => new Scan(origin, reporter);

  const { columns: surveyed, rows } = await surveyTable(newScan, asked);
  const schemas = decide(surveyed, rows, true);
  askAll(questionsIn(schemas), (problem) => inRow(problem));
  const target = schemas[asked.findIndex(({ context }) => context.isClass)].attribute;
  if (target.type === "numeric" || target.type === "date") throw continuousClass(target.name);
  const all = await applySchemas(newScan(), surveyed, schemas);
  reportDoubts(schemas, reporter);

  const weight = all.find((_, j) => plans[j].use === "weights");
  if (weight) checkWeights(weight);
  const columns = all.filter((column) => column !== weight);
  for (const { column, extent } of surveyed) if (column.declared === "float") origin.cells.ranges.set(column, extent!);
  const header = new Dataset({
    name: nameOf(from),
    fields: columns.map(({ attribute }) => ({ attribute, column: newColumn(attribute, 0) })),
    rows: 0,
    target: target.name,
    leftOut: new Map(schemas.flatMap(({ attribute, leftOut }) => leftOut ? [[attribute.name, leftOut]] : [])),
    notations: new Map(
      columns.flatMap(({ name, notation }) => Object.keys(notation).length > 0 ? [[name, notation]] : []),
    ),
  });
  const table = { origin, rows, declared, columns, weight, areRowsDistinct: await areDistinct(newScan()) };
  return new SqlTable({ table, header, rows, conditions: [] });
}

/**
 * Opens a table in DuckDB, PostgreSQL or Trino, to train and test on where it is. `query` is your own function from SQL
 * to rows, and is only ever given queries that read.
 *
 * @example
 * ```ts ignore
 * const orders = await sqlTable(query, "sales.orders", { dialect: "trino", target: "returned" });
 * const model = await new LogisticRegression().trainStream(orders);
 * ```
 */
export async function sqlTable(query: SqlQuery, from: SqlSource, options: SqlTableOptions): Promise<SqlTable> {
  checkArgument("sqlTable", "the first argument", query, is.function);
  checkArgument("sqlTable", "the second argument", from, A_SOURCE);
  const checked = checkOptions("sqlTable", options ?? {}, RULES) as SqlTableOptions;
  return await runJob(`Opening ${nameOf(from)}`, (reporter) => open(query, from, checked, reporter));
}
