// Applying a schema to a table in SQL: each column's cells as an expression.
import { ClasslabError, infiniteValue } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import type { Field } from "../../data/columns.ts";
import { CellConverter } from "../../data/reading/convert_cells.ts";
import { indicesWhere, largestSize } from "../../math/vectors.ts";
import { labelParser } from "../../schema/apply/labels.ts";
import type { ColumnSchema } from "../../schema/schema.ts";
import { cellCount, spellingsOf } from "../../schema/survey.ts";
import { withoutMissingSql } from "../cells.ts";
import type { Dialect } from "../dialects/dialect.ts";
import { refuseText } from "../inputs.ts";
import { caseSql, textSql } from "../syntax.ts";
import { writtenNumberSql } from "../written.ts";
import { cellAsText, type DeclaredColumn, valueSql } from "./columns.ts";
import type { Scan } from "./scan.ts";
import { type Extent, extentsOf, type Surveying, type Texts, tooManyLabels } from "./survey.ts";

export interface OpenColumn extends DeclaredColumn, Pick<ColumnSchema, "attribute" | "notation"> {
  /** Over the source: a double for numbers and dates, and otherwise text. */
  readonly cell: string;
  /** Its distinct cells, if they are few, and what to compare them with. */
  readonly texts?: Texts & { readonly cell: string };
  readonly missing: number;
  /** For numbers and dates. */
  readonly range?: Float64Array;
}

/** A column's distinct cells, each in a row of its own. */
export function textsField({ name, texts, notation }: OpenColumn): Field {
  const column = texts!.spelt.map((text) => notation.missing?.includes(text?.trim() ?? "") ? "?" : text);
  return { attribute: { name, type: "string" }, column };
}

/** Dates and times in text are read here, one distinct cell at a time, since each engine reads them in its own way. */
function lookupSql(dialect: Dialect, { column, context, texts }: Surveying, schema: ColumnSchema): string {
  if (!texts) {
    throw new ClasslabError(`Column ${quote(column.name)} holds too many dates or times as text. Cast it in { sql }.`);
  }
  const { spellings, codes } = spellingsOf(texts.spelt);
  const values = new CellConverter(schema, context).convert(
    { storage: "dictionary", codes },
    spellings,
    () => 0,
  ) as Float64Array;
  const branches = indicesWhere(values.length, (i) => !Number.isNaN(values[i]))
    .map((i) => [textSql(texts.own[i]!), dialect.number(values[i])] as const);
  return caseSql(cellAsText(dialect, column), branches, `CAST(NULL AS ${dialect.double})`);
}

function cellOf(dialect: Dialect, each: Surveying, schema: ColumnSchema): string {
  const { column, survey: { holds } } = each;
  const { attribute: { name, type }, notation, leftOut } = schema;
  if (type === "string" && !leftOut) throw refuseText(name, `Leave it out with { drop: [${quote(name)}] }.`);
  if (type === "nominal" && !each.texts) throw tooManyLabels(name);
  if (type === "string" || type === "nominal") return cellAsText(dialect, column);
  if (holds === "date") return valueSql(dialect, column);
  if (holds === "numeric") return withoutMissingSql(dialect, valueSql(dialect, column), notation);
  if (type === "date" || notation.shortTime) return lookupSql(dialect, each, schema);
  const isMarkKnown = !each.context.trained;
  return withoutMissingSql(
    dialect,
    writtenNumberSql(dialect, cellAsText(dialect, column), notation, isMarkKnown),
    notation,
  );
}

/** One query, if some numbers or dates are not as the table declares them. */
export async function applySchemas(
  scan: Scan,
  surveyed: readonly Surveying[],
  schemas: readonly ColumnSchema[],
): Promise<OpenColumn[]> {
  const { dialect } = scan.query;
  const cells = surveyed.map((each, j) => cellOf(dialect, each, schemas[j]));
  const hasValues = (j: number): boolean => /^(numeric|date)$/.test(schemas[j].attribute.type);
  const changed = indicesWhere(
    cells.length,
    (j) => hasValues(j) && !(surveyed[j].extent && cells[j] === valueSql(dialect, surveyed[j].column)),
  );
  const extents: Extent[] = changed.length > 0 ? await extentsOf(scan, changed.map((j) => cells[j])) : [];
  return surveyed.map(({ column, survey, texts, extent }, j): OpenColumn => {
    const { attribute, notation: decided } = schemas[j];
    const notation = hasValues(j) && survey.holds === "text" ? { ...decided, isHeldAsText: true } : decided;
    const open = {
      ...column,
      attribute,
      notation,
      cell: cells[j],
      texts: texts && { ...texts, cell: cellAsText(dialect, column) },
    };
    if (hasValues(j)) {
      const { present, least, greatest } = extents[changed.indexOf(j)] ?? extent;
      const range = Float64Array.of(least, greatest);
      if (largestSize(range) === Infinity) throw infiniteValue(column.name);
      return { ...open, range, missing: scan.rows - present };
    }
    const labelOf = labelParser(attribute.values ?? [], notation);
    const gaps = survey.spellings!.filter(({ text }) => labelOf(text) === null);
    return { ...open, missing: cellCount(gaps) };
  });
}
