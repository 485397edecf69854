// The answers to a file's questions, as the command line takes them.
import type { Chosen } from "../../schema/questions.ts";

/** Some answers as the arguments of a command. In a list, a backslash keeps a comma from ending an item. */
export function asFlags(chosen: readonly Chosen[]): string[] {
  const flag = (name: string, value: string): string[] =>
    value.startsWith("-") ? [`--${name}=${value}`] : [`--${name}`, value];
  const listed = (items: readonly string[]): string => items.map((item) => item.replaceAll(",", "\\,")).join(",");
  const firstMark = chosen.find(([, { option }]) => option === "decimal");
  return chosen.flatMap((each) => {
    const [column, { option, value }] = each;
    if (option === "decimal") return each === firstMark ? flag("decimal", value) : [];
    if (option === "dateFormat") return flag("date-format", `${column}=${value}`);
    return option === "missing" ? flag("missing", listed(value)) : flag(value ?? "drop", listed([column]));
  });
}
