// From a survey to a schema, for any source.
import { follow } from "./follow.ts";
import { judge } from "./judge/judge.ts";
import { compactNotation } from "./notation/notation.ts";
import type { ColumnSchema, Surveyed } from "./schema.ts";

/** A schema with what the options and the source say of its column. */
function completed(schema: ColumnSchema, { survey, context: { missing, subheadings } }: Surveyed): ColumnSchema {
  const notation = compactNotation({
    ...schema.notation,
    decimal: survey.holds === "text" ? schema.notation.decimal : undefined,
    missing: missing.length > 0 ? missing : undefined,
    subheadings,
  });
  return { ...schema, notation };
}

/** The columns that the training data had follow its schema, and the others are judged. */
export function decide(columns: readonly Surveyed[], rows: number, isFile: boolean): ColumnSchema[] {
  const followed = follow(columns.filter(({ context }) => context.trained), isFile).values();
  const judged = judge(columns.filter(({ context }) => !context.trained), rows).values();
  return columns.map((column) => completed((column.context.trained ? followed : judged).next().value!, column));
}
