// From the options, and the training data's columns, to what is asked of each column of a source.
import { ContentError } from "../../core/errors.ts";
import { finder } from "../../core/spelling.ts";
import { quote } from "../../core/text.ts";
import { orderGivenBy } from "../../schema/apply/dates.ts";
import type { ColumnContext } from "../../schema/context.ts";
import { EMPTY } from "../../schema/judge/identifiers.ts";
import { datePattern, loadDateLibrary } from "../lazy_dates.ts";
import { columnFinder, resolveRoles } from "../roles.ts";
import { type SourceColumn, unreadable } from "../source_column.ts";
import type { ReadOptions, Source } from "./source.ts";

/** One column to be read. */
export interface ColumnPlan {
  /** Its place in the source. */
  readonly place: number;
  readonly column: SourceColumn;
  readonly context: ColumnContext;
  /** A "copy" is wanted as the source has it, for `keep`. */
  readonly use: "column" | "weights" | "copy";
}

/** The patterns that the user gave, checked: one for all columns, or some by place. */
function userPatterns(
  names: readonly string[],
  { dateFormat = {} }: ReadOptions,
): [string | undefined, Map<number, string>] {
  if (typeof dateFormat === "string") return [datePattern(dateFormat).text, new Map()];
  const find = columnFinder(names);
  const own = Object.entries(dateFormat).map(([name, text]) =>
    [find(name, "dateFormat"), datePattern(text).text] as const
  );
  return [undefined, new Map(own)];
}

/** The copies, and then the columns to read, in the source's order. */
export function planColumns(source: Pick<Source, "columns" | "delimiter">, options: ReadOptions): ColumnPlan[] {
  const { columns, delimiter } = source;
  const { like, keep = [], onlyKnown, mergeLabels, areTrainingOptions } = options;
  const names = columns.map(({ name }) => name);
  const isSpare = (place: number): boolean => Boolean(columns[place].isSpare || columns[place].isIndex);
  const givenTarget = options.hasClass === false
    ? -1
    : like && options.target === undefined
    ? like.target === undefined ? -1 : finder(names)(like.target)
    : undefined;
  const roles = resolveRoles(names, options, isSpare, givenTarget);
  const findTrained = finder(like?.attributes.map(({ name }) => name) ?? []);
  const [sharedPattern, ownPatterns] = userPatterns(names, options);
  const others = options.others?.map((name) => columnFinder(names)(name, "segments or time")) ?? [];
  const missing = options.missing?.map((text) => text.trim()) ?? [];

  const assign = (column: SourceColumn, place: number): ColumnPlan[] => {
    const { name, holds } = column;
    const isWeight = place === roles.weight;
    const attribute = like?.attributes[findTrained(name)];
    const known = attribute && !isWeight && like!.leftOut?.get(attribute.name) !== EMPTY ? attribute : undefined;
    const asked = isWeight ? "numeric" : roles.types.get(place);
    const isAskedFor = known !== undefined || asked !== undefined || place === roles.target ||
      roles.features.has(place);
    const isUnused = like !== undefined && !isAskedFor;
    const isNoUse = column.fault !== undefined || column.isBinary || column.isSpare;
    const isPassedOver = (column.isIndex && !isAskedFor) ||
      (isUnused && ((onlyKnown && !others.includes(place)) || isNoUse));
    if (roles.dropped.has(place) || isPassedOver) return [];
    if (column.fault) throw unreadable(column);

    // What the model does not use stays as it is, so that nothing in it can be wrong.
    const asItIs = holds === "text" || holds === "labels" ? "string" : holds;
    const trained = known && (like!.notations?.get(known.name) ?? {});
    const trainedPattern = trained?.dateFormat === undefined ? undefined : datePattern(trained.dateFormat);
    const isPatternSettled = areTrainingOptions && trainedPattern &&
      (orderGivenBy(trainedPattern) || !trainedPattern.isUsual);
    const context: ColumnContext = {
      name,
      type: asked ?? known?.type ?? (isUnused ? asItIs : undefined),
      isClass: place === roles.target,
      isFeature: roles.features.has(place),
      trained,
      // In text, ? is missing even if an ARFF file has declared such a label.
      trainedLabels: holds === "labels" ? known?.values : known?.values?.filter((label) => label !== "?"),
      delimiter,
      subheadings: column.subheadings,
      dateLibrary: loadDateLibrary,
      decimal: holds === "numeric"
        ? "."
        : column.decimal ?? (areTrainingOptions && trained?.decimal ? undefined : options.decimal),
      dateFormat: isPatternSettled ? undefined : ownPatterns.get(place) ?? sharedPattern,
      isFormatShared: !ownPatterns.has(place),
      missing: trained?.missing ? [...new Set([...trained.missing, ...missing])] : missing,
      mergeLabels,
    };
    return [{ place, column, context, use: isWeight ? "weights" : "column" }];
  };

  const findKept = columnFinder(names);
  const copy = (name: string): ColumnPlan => {
    const place = findKept(name, "--keep");
    const column = { ...columns[place], quotesLabels: false };
    if (column.fault) throw new ContentError(`Column ${quote(column.name)} ${column.fault}.`);
    const context: ColumnContext = { name: column.name, type: "string", missing: [], dateLibrary: loadDateLibrary };
    return { place, column, context, use: "copy" };
  };
  return [...keep.map(copy), ...columns.flatMap(assign)];
}
