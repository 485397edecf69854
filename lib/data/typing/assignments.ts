// From the options, and the training data's columns, to what is asked of each column of a source.
import { ContentError } from "../../core/errors.ts";
import { finder } from "../../core/spelling.ts";
import { quote } from "../../core/text.ts";
import { EMPTY } from "../identifiers.ts";
import { datePattern } from "../lazy_dates.ts";
import type { DatePattern } from "../notation/date_pattern.ts";
import { columnFinder, resolveRoles } from "../roles.ts";
import { type SourceColumn, unreadable } from "../source_column.ts";
import type { ColumnContext } from "./context.ts";
import type { ReadOptions, Source } from "./source.ts";

/** One column to be read. */
export interface Assignment {
  /** Its place in the source. */
  readonly place: number;
  readonly column: SourceColumn;
  readonly context: ColumnContext;
  /** Whether the user or the training data gave its type, so that it is used whatever it looks like. */
  readonly isChosen: boolean;
  /** Whether it is wanted as the source has it, for `keep`. */
  readonly isCopy: boolean;
}

/** The patterns that the user gave: one for all columns, or some by place. */
function userPatterns(
  names: readonly string[],
  { dateFormat = {} }: ReadOptions,
): [DatePattern | undefined, Map<number, DatePattern>] {
  if (typeof dateFormat === "string") return [datePattern(dateFormat), new Map()];
  const find = columnFinder(names);
  return [
    undefined,
    new Map(Object.entries(dateFormat).map(([name, text]) => [find(name, "dateFormat"), datePattern(text)])),
  ];
}

/** The columns to read, in the source's order, and then the copies. */
export function assignColumns(source: Source, options: ReadOptions): Assignment[] {
  const { columns, delimiter, locate } = source;
  const { like, keep = [], onlyKnown, mergeLabels = false } = options;
  const names = columns.map(({ name }) => name);
  const roles = resolveRoles(names, options, (place) => Boolean(columns[place].isSpare || columns[place].isIndex));
  if (like && options.target === undefined) roles.target = like.target === undefined ? -1 : finder(names)(like.target);
  if (options.hasClass === false) roles.target = -1;
  const findTrained = finder(like?.attributes.map(({ name }) => name) ?? []);
  const [sharedPattern, ownPatterns] = userPatterns(names, options);
  const missing = new Set(options.missing?.map((text) => text.trim()));

  const assign = (column: SourceColumn, place: number): Assignment[] => {
    const attribute = like?.attributes[findTrained(column.name)];
    const known = attribute && like!.leftOut?.get(attribute.name) !== EMPTY ? attribute : undefined;
    const isAskedFor = known !== undefined || roles.types.has(place) || place === roles.target;
    const isUnused = like !== undefined && !isAskedFor;
    const isNoUse = column.fault !== undefined || column.isBinary || column.isSpare;
    const isPassedOver = (column.isIndex && !isAskedFor) || (isUnused && (onlyKnown || isNoUse));
    if (roles.dropped.has(place) || isPassedOver) return [];
    if (column.fault) throw unreadable(column);
    // What the model does not use stays as it is, so that nothing in it can be wrong.
    const asItIs = column.holds === "text" || column.holds === "labels" ? "string" : column.holds;
    const chosen = roles.types.get(place) ?? known?.type ?? (isUnused ? asItIs : undefined);
    const trained = known && (like!.notations?.get(known.name) ?? {});
    const trainedPattern = trained?.dateFormat === undefined ? undefined : datePattern(trained.dateFormat);
    const context: ColumnContext = {
      name: column.name,
      type: chosen ?? (column.holds === "labels" ? "nominal" : undefined),
      isClass: place === roles.target,
      isVerbatim: column.holds === "labels",
      trained,
      trainedLabels: known?.values,
      delimiter,
      decimal: column.holds === "numeric" ? "." : options.decimal,
      datePattern: ownPatterns.get(place) ?? sharedPattern ?? trainedPattern,
      isPatternShared: !ownPatterns.has(place),
      missing: trained?.missing ? new Set([...trained.missing, ...missing]) : missing,
      mergesLabels: mergeLabels,
      locate,
    };
    return [{ place, column, context, isChosen: chosen !== undefined, isCopy: false }];
  };

  const findKept = columnFinder(names);
  const copy = (name: string): Assignment => {
    const place = findKept(name, "--keep");
    const column = columns[place];
    if (column.fault) throw new ContentError(`Column ${quote(column.name)} ${column.fault}.`);
    const plain = { isClass: false, isVerbatim: true, isPatternShared: false, mergesLabels: false };
    const context: ColumnContext = { ...plain, name: column.name, type: "string", missing: new Set(), locate };
    return { place, column, context, isChosen: true, isCopy: true };
  };
  return [...columns.flatMap(assign), ...keep.map(copy)];
}
