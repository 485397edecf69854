// A trained model as one SELECT.
import { checkArgument, checkOptions, is } from "../core/options.ts";
import { distinctNames, printable, shortenMiddle } from "../core/text.ts";
import type { ToSqlOptions } from "../models/contract/extensions.ts";
import type { Predictor } from "../predict/predictor.ts";
import { namesRead } from "../recipe/recipe.ts";
import { anyCells } from "./cells.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { SqlInputs } from "./inputs.ts";
import { checkNames, inEitherCase } from "./names.ts";
import { A_DIALECT, A_SOURCE, dialectNamed, sourceSql } from "./options.ts";
import { checkLength, Query } from "./query.ts";
import { cellSql, nameSql, textSql } from "./syntax.ts";
import { verdictSql } from "./verdict.ts";

const RULES = { dialect: A_DIALECT, from: A_SOURCE, keep: is.texts };

/** Names that the engine will neither cut nor take for one another. */
function resultNames(names: readonly string[], { mostNameBytes }: Dialect): string[] {
  const fits = (name: string): boolean => new TextEncoder().encode(name).length <= mostNameBytes;
  const cut = (name: string): string => fits(`${name} (999)`) ? name : cut(shortenMiddle(name, [...name].length - 1));
  return distinctNames(names.map((name) => fits(name) ? name : cut(name)));
}

export function selectFor(predictor: Predictor, options: ToSqlOptions): string {
  const { from, keep = [], ...checked } = checkOptions("toSql", options, RULES);
  const dialect = dialectNamed("toSql", checked.dialect);
  checkArgument("toSql", "from", from, A_SOURCE);
  const { recipe } = predictor.encoding;
  const { classes } = recipe;
  const read = namesRead(recipe);
  checkNames(dialect, dialect.keepsCase ? [...read, ...keep] : read);
  const { source, column } = dialect.keepsCase
    ? inEitherCase(sourceSql(from), read, keep)
    : { source: sourceSql(from), column: undefined };
  const query = new Query(dialect, source);
  const kept = keep.map((name) => query.column(name, cellSql(name)));
  const verdict = verdictSql(new SqlInputs(query, recipe, anyCells(dialect, column), false), predictor);

  const results = [
    ...kept,
    verdict.choose((k) => textSql(classes[k])),
    ...classes.map((_, k) => verdict.probabilityOf(k)),
  ];
  // A kept column of one of our names gets a number.
  const own = resultNames(["prediction", ...classes.map((label) => `P(${printable(label)})`), ...keep], dialect);
  const names = [...own.slice(1 + classes.length), ...own.slice(0, 1 + classes.length)];
  const list = results.map((result, i) => `${result} AS ${nameSql(names[i])}`).join(",\n  ");
  return checkLength(query.text((stage) => `SELECT\n  ${list}\nFROM ${stage}`), dialect);
}
