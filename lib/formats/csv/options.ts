import * as v from "valibot";
import { is, type Rules } from "../../core/options.ts";
import { A_TEMPLATE, type Template, TYPE_RULES, type TypeOptions } from "../../data/roles.ts";
import { ENCODING_RULE } from "../bytes.ts";

/** Options of {@linkcode readCsv}. Each settles something that the file itself may leave open. */
export interface CsvOptions extends TypeOptions {
  /** For a test file: the training data or the model, which says what each column is and how it is written. */
  like?: Template;
  /** The file's encoding, such as "windows-1252", if it is not UTF-8. */
  encoding?: string;
  /** What separates the fields. A blank stands for any run of blanks. */
  delimiter?: string;
  /** What stands around a field, or null if quotes are only text. */
  quote?: '"' | "'" | null;
  /** "\\" if a backslash makes the next character text, as in `\"`, and null if it never does. */
  escape?: "\\" | null;
  /** With true, exactly one line names the columns. With false, none does, and they are "column 1", "column 2"... */
  header?: boolean;
}

export const CSV_RULES: Rules = {
  ...TYPE_RULES,
  like: A_TEMPLATE,
  encoding: ENCODING_RULE,
  delimiter: { expected: "one character", schema: v.pipe(v.string(), v.regex(/^[^"\r\n\0]$/u)) },
  quote: { expected: `'"', "'" or null`, schema: v.nullable(v.picklist(['"', "'"])) },
  escape: { expected: '"\\\\" or null', schema: v.nullable(v.literal("\\")) },
  header: is.flag,
};
