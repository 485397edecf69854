// A schema is the list of what was decided about a table's columns. Once it is there, a cell's value depends on that
// cell and the schema alone.
import type { Reporter, WarningCode } from "../core/reporter.ts";
import type { Attribute } from "./attribute.ts";
import type { ColumnContext } from "./context.ts";
import type { Notation } from "./notation/notation.ts";
import type { Question } from "./questions.ts";
import type { ColumnSurvey } from "./survey.ts";

/** A column: what its cells show, and what else is known of it. */
export interface Surveyed {
  readonly survey: ColumnSurvey;
  readonly context: ColumnContext;
}

export interface ColumnSchema {
  readonly attribute: Attribute;
  readonly notation: Notation;
  /** Why no model should use the column, if none should. */
  readonly leftOut?: string;
  /** The reasons for what was decided, which the user should hear. */
  readonly warnings?: readonly { readonly code: WarningCode; readonly message: string }[];
  /** What could not be decided. A column with any cannot be read. */
  readonly questions?: readonly Question[];
}

/**
 * Numbers or dates that the source declares. Milliseconds are not years, days or seconds, so a number cannot become a
 * date, nor a date a number.
 */
export function asDeclaredValues({ survey: { holds, unit, isEmpty }, context }: Surveyed): ColumnSchema {
  const { name, type = holds } = context;
  const says = `should be of type ${type}, but is of type ${holds}.`;
  return {
    attribute: { name, type } as Attribute,
    notation: { unit },
    questions: type === holds || isEmpty ? undefined : [{ column: name, says, answers: [] }],
  };
}

export function questionsIn(schemas: readonly ColumnSchema[]): Question[] {
  return schemas.flatMap(({ questions = [] }) => questions);
}

/** Tells the user what was decided but is not certain. */
export function reportDoubts(schemas: readonly ColumnSchema[], reporter: Reporter): void {
  for (const { code, message } of schemas.flatMap(({ warnings = [] }) => warnings)) reporter.warn(code, message);
}
