// Opening a table in a database.
import { ArgumentError, ClasslabError } from "../core/errors.ts";
import { runJob } from "../core/job.ts";
import { checkArgument, checkOptions, is } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { gist } from "../core/spelling.ts";
import { grouped, printable, quote } from "../core/text.ts";
import type { AttributeType } from "../data/attribute.ts";
import { newColumn } from "../data/columns.ts";
import { Dataset } from "../data/dataset.ts";
import { EMPTY, isNamedAsId } from "../data/identifiers.ts";
import { COLUMN_RULES, columnFinder, type ColumnOptions, resolveRoles, TYPE_RULES } from "../data/roles.ts";
import { indicesWhere } from "../math/vectors.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { refuseText } from "./inputs.ts";
import { A_DIALECT, A_SOURCE, type DialectName, dialectNamed, sourceSql, type SqlSource } from "./options.ts";
import { SqlTable } from "./sql_table.ts";
import { cellAs, type DeclaredColumn, declaredColumns, type PlannedColumn, usualType } from "./table/columns.ts";
import type { SqlQuery } from "./table/engine.ts";
import { preview } from "./table/preview.ts";
import { type Origin, Scan } from "./table/scan.ts";
import { surveyColumns, type SurveyedColumn } from "./table/survey.ts";
import { settleNumbers } from "./table/text_columns.ts";

/** Options of {@linkcode sqlTable}. */
export interface SqlTableOptions extends ColumnOptions {
  /** The engine behind the query function. */
  dialect: DialectName;
  /** Types by column name, instead of those that the engine declares. A column named here is never taken for an id. */
  types?: Readonly<Record<string, AttributeType>>;
  /** A column of row weights. */
  weight?: string;
  /** Whether labels that differ only in case, spacing or a last full stop are one. Otherwise they are an error. */
  mergeLabels?: boolean;
}

const RULES = {
  ...COLUMN_RULES,
  dialect: A_DIALECT,
  types: TYPE_RULES.types,
  mergeLabels: TYPE_RULES.mergeLabels,
  weight: is.text,
};

/** A stage of a query has each column about twice, and PostgreSQL allows 1,664. */
const MOST_COLUMNS = 500;

function planned(dialect: Dialect, column: DeclaredColumn, chosen: AttributeType | undefined): PlannedColumn {
  const name = quote(column.name);
  if (chosen === "string") throw refuseText(column.name, `Leave it out with { drop: [${name}] }.`);
  const isSameKind = !chosen || chosen === "nominal" || (chosen === "date") === (column.declared === "date");
  if ((column.declared === "other" && chosen !== "nominal") || !isSameKind) {
    const wanted = chosen ?? "numbers, dates or labels";
    throw new ClasslabError(
      `Column ${name} has the type ${printable(column.typeName)}, which is not ${wanted}. ` +
        `Cast it in { sql }, or leave it out with { drop: [${name}] }.`,
    );
  }
  const type = chosen ?? usualType(column);
  return { ...column, type, cell: cellAs(dialect, column, type), isChosen: chosen !== undefined };
}

function checkWeights({ name, missing, range }: SurveyedColumn): void {
  if (missing === 0 && range![0] >= 0) return;
  const fault = missing > 0 ? "gaps" : "a negative number";
  throw new ClasslabError(`weight: column ${quote(name)} has ${fault}. Every row needs a weight of 0 or more.`);
}

function checkVariants({ name, attribute: { values = [] } }: SurveyedColumn): void {
  const gists = values.map(gist);
  const later = gists.findIndex((own, i) => gists.indexOf(own) < i);
  if (later < 0) return;
  const [one, other] = [gists.indexOf(gists[later]), later].map((i) => quote(values[i]));
  throw new ClasslabError(
    `Column ${quote(name)} has ${one} and ${other}, which differ only in case, spacing or a full stop. ` +
      `To make them one label, pass { mergeLabels: true }; if they do differ, { types: { ${
        quote(name)
      }: "nominal" } }.`,
  );
}

function nameOf(from: SqlSource): string {
  return typeof from === "string" ? from : "sql" in from ? "query" : from.join(".");
}

async function open(run: SqlQuery, from: SqlSource, options: SqlTableOptions, reporter: Reporter): Promise<SqlTable> {
  const dialect = dialectNamed("sqlTable", options.dialect);
  const source = sourceSql(from);
  const declared = await declaredColumns(run, dialect, source, reporter);
  const names = declared.map(({ name }) => name);
  const weightAt = options.weight === undefined ? -1 : columnFinder(names)(options.weight, "weight");
  const roles = resolveRoles(names, options, (j) => j === weightAt);
  if (roles.target < 0 || roles.target === weightAt) {
    throw new ArgumentError("sqlTable: no column is left for the class.");
  }
  const used = indicesWhere(names.length, (j) => j === weightAt || !roles.dropped.has(j));
  if (used.length > MOST_COLUMNS) {
    throw new ClasslabError(
      `The table has ${grouped(used.length)} columns, and the limit for SQL is ${MOST_COLUMNS}. Select fewer.`,
    );
  }
  const chosenFor = (j: number): AttributeType | undefined =>
    j === weightAt ? "numeric" : j === roles.target ? "nominal" : roles.types.get(j);
  const plans = used.map((j) => planned(dialect, declared[j], chosenFor(j)));
  const isText = ({ type, declared }: PlannedColumn): boolean => type === "nominal" || declared === "text";
  const texts = plans.filter(isText).map(({ cell }) => cell);
  const numbers = plans.filter((plan) => !isText(plan)).map(({ cell }) => cell);
  const origin: Origin = { run, dialect, source, texts, numbers };

  const target = plans[used.indexOf(roles.target)];
  const isNumbered = usualType(target) === "numeric" && !roles.types.has(roles.target);
  const first = await preview(new Scan(origin, reporter), plans, isNumbered ? target : undefined);
  const { leftOut, areRowsDistinct } = first;
  const written = await settleNumbers(new Scan(origin, reporter), first.numbersInText);
  const settled = plans.map((plan): PlannedColumn => {
    if (plan.declared === "text" && leftOut.has(plan.name)) return { ...plan, type: "string" };
    if (first.vast.has(plan)) return planned(dialect, plan, "nominal");
    return written.find(({ name }) => name === plan.name) ?? plan;
  });
  const surveyed = await surveyColumns(new Scan(origin, reporter), settled, options.mergeLabels ?? false);
  for (const column of surveyed) if (!roles.types.has(names.indexOf(column.name))) checkVariants(column);
  const { rows } = origin.fingerprint!;
  const weight = surveyed[used.indexOf(weightAt)];
  if (weight) checkWeights(weight);
  const columns = surveyed.filter((column) => column !== weight);
  for (const { name, missing, isChosen, range } of columns) {
    if (missing === rows && !isChosen) leftOut.set(name, EMPTY);
    // The first rows of a sorted table may count up where all its rows do not.
    const isRepeated = range && range[1] - range[0] < (rows - missing) / 2;
    if (isRepeated && !isNamedAsId(name)) leftOut.delete(name);
  }

  const header = new Dataset({
    name: nameOf(from),
    fields: columns.map(({ attribute }) => ({ attribute, column: newColumn(attribute, 0) })),
    rows: 0,
    target: target.name,
    leftOut,
    notations: new Map(
      columns.flatMap(({ name, notation }) => notation ? [[name, notation]] : []),
    ),
  });
  const table = { origin, rows, declared, columns, weight, areRowsDistinct: areRowsDistinct(rows) };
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
