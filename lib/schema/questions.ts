// What a table leaves open. All its questions are asked at once, with the options that settle them.
import { ClasslabError } from "../core/errors.ts";
import { counted, listOf, quote, shellWord } from "../core/text.ts";
import type { AttributeType } from "./attribute.ts";
import type { ColumnContext } from "./context.ts";
import type { DecimalMark } from "./notation/notation.ts";
import type { Example } from "./survey.ts";

/** An option that settles a question about a column. */
export type Answer =
  | { readonly option: "missing"; readonly value: readonly string[] }
  | { readonly option: "types"; readonly value: AttributeType }
  | { readonly option: "decimal"; readonly value: DecimalMark }
  | { readonly option: "dateFormat"; readonly value: string }
  | { readonly option: "drop"; readonly value?: undefined };

/** Why a cell cannot be read, as the rest of a sentence that names it. The likelier or safer answer comes first. */
export interface Problem {
  readonly says: string;
  readonly answers: readonly Answer[];
}

export interface Question extends Problem {
  readonly column: string;
  /** Without a cell, it is about the column as a whole. */
  readonly cell?: Example;
}

/** An error that says where a line is. */
export type Locate = (problem: string, line?: number) => ClasslabError;

/** For tables that are no files. */
export const inRow: Locate = (problem, row) =>
  new ClasslabError(row === undefined ? problem.replace(/^c/, "C") : `Row ${row}: ${problem}`);

export const AS_LABELS: Answer = { option: "types", value: "nominal" };
export const AS_NUMBERS: Answer = { option: "types", value: "numeric" };
export const DROP: Answer = { option: "drop" };
export const EITHER_MARK: readonly Answer[] = [{ option: "decimal", value: "." }, { option: "decimal", value: "," }];

/** More distinct cells than this are not ways to write that a value is missing. */
export const MOST_STRAYS = 12;
const MOST_QUESTIONS_SHOWN = 20;

/** The problem with a cell that is not of its column's type. */
export function stray(text: string, says: string): Problem {
  return { says, answers: [{ option: "missing", value: [text] }] };
}

/** The ways to do without a column's numbers or dates. */
export function otherUses({ type, isClass, trained }: ColumnContext): Answer[] {
  return trained ? [] : isClass ? [AS_LABELS] : type ? [DROP] : [DROP, AS_LABELS];
}

/** One question for all of a column's stray cells, and one for the first cell that has any other problem. */
export function questionsAbout(context: ColumnContext, problems: readonly (readonly [Example, Problem])[]): Question[] {
  const column = context.name;
  const strays = problems.filter(([, { answers }]) => answers[0]?.option === "missing");
  const other = problems.find(([, { answers }]) => answers[0]?.option !== "missing");
  const questions: Question[] = other ? [{ column, cell: other[0], ...other[1] }] : [];
  if (strays.length === 0) return questions;
  const [cell, { says }] = strays[0];
  const texts = [...new Set(strays.map(([{ text }]) => text))];
  const more = texts.length > 1 ? ` It also has ${listOf(texts.slice(1), 3)}.` : "";
  const answers: Answer[] = texts.length > MOST_STRAYS
    ? otherUses(context)
    : [{ option: "missing", value: texts }, ...otherUses(context).slice(-1)];
  return [{ column, cell, says: says + more, answers }, ...questions];
}

export type Chosen = readonly [column: string, answer: Answer];

/** Some answers as the options of a call. */
function asOptions(chosen: readonly Chosen[]): string {
  const entryOf = ([column, { option, value }]: Chosen): string[] => {
    if (option === "missing") return value.map((text) => JSON.stringify(text));
    if (option === "types" || option === "dateFormat") return [`${JSON.stringify(column)}: ${JSON.stringify(value)}`];
    return [JSON.stringify(value ?? column)];
  };
  const options = [...new Set(chosen.map(([, { option }]) => option))].map((option) => {
    const entries = [...new Set(chosen.filter(([, answer]) => answer.option === option).flatMap(entryOf))];
    if (option === "decimal") return `decimal: ${entries[0]}`;
    const list = entries.join(", ");
    return `${option}: ${option === "missing" || option === "drop" ? `[${list}]` : `{ ${list} }`}`;
  });
  return `{ ${options.join(", ")} }`;
}

/** Writes some answers as the arguments of a command. */
type FlagWriter = (chosen: readonly Chosen[]) => string[];

function howToGive(chosen: readonly Chosen[], asFlags?: FlagWriter): string {
  return asOptions(chosen) + (asFlags ? ` or ${asFlags(chosen).map(shellWord).join(" ")}` : "");
}

function meaningOf({ option, value }: Answer): string {
  switch (option) {
    case "missing":
      return value.length > 1 ? "If they mean missing" : "If it means missing";
    case "types":
      return `To read the column as ${value === "nominal" ? "labels" : "numbers"}`;
    case "decimal":
      return `If the decimal mark is ${quote(value)}`;
    case "dateFormat":
      return `For ${quote(value)}`;
    case "drop":
      return "To leave the column out";
  }
}

/** Throws one error for all of a table's questions, if it has any. `asFlags` is given if the command line can read it. */
export function askAll(questions: readonly Question[], locate: Locate, asFlags?: FlagWriter): void {
  if (questions.length === 0) return;
  const wordsOf = ({ column, cell, says, answers }: Question): string => {
    const advice = answers.map((answer) => `${meaningOf(answer)}, pass ${howToGive([[column, answer]], asFlags)}.`);
    return [`column ${quote(column)}`, ...cell ? [`has ${quote(cell.text)},`] : [], says, ...advice].join(" ");
  };
  const isSettled = questions.every(({ answers }) => answers.length > 0);
  const firstAnswers = isSettled ? questions.map(({ column, answers }): Chosen => [column, answers[0]]) : [];
  const [first, ...others] = questions;
  const shown = others.slice(0, MOST_QUESTIONS_SHOWN - 1);
  const error = locate(wordsOf(first), first.cell?.line);
  error.message = [
    error.message,
    ...shown.map((question) => locate(wordsOf(question), question.cell?.line).message),
    ...others.length > shown.length ? [`… and ${counted(others.length - shown.length, "more question")}.`] : [],
    ...others.length > 0 && isSettled ? [`For the first answer to each, pass ${asOptions(firstAnswers)}.`] : [],
  ].join("\n");
  if (isSettled && asFlags) error.settlingFlags = asFlags(firstAnswers);
  throw error;
}
