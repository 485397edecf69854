// Dealing a table's rows into folds where they are.
import { ArgumentError, ClasslabError } from "../core/errors.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted, quote } from "../core/text.ts";
import { seededRandom, shuffle } from "../math/random.ts";
import { caseSql, cellSql, textSql } from "./syntax.ts";
import { Scan } from "./table/scan.ts";
import type { Selection } from "./table/selection.ts";

/** Up to this many groups are dealt in turn, since by their hashes a fold might get none. */
const MOST_GROUPS_DEALT = 1000;

/** Each row's fold, from 0. */
export type FoldColumn = (scan: Scan) => string;

function hashed({ query }: Scan, identity: string, count: number, salt: string): string {
  const { dialect } = query;
  return query.column("fold", `${dialect.hash([identity, textSql(salt)].map(dialect.text), [])} % ${count}`);
}

/** Rows without a group are one group. */
function groupOf({ query }: Scan, name: string): string {
  return query.column(name, `COALESCE('=' || ${query.dialect.text(cellSql(name))}, '')`);
}

export function foldsOfRows({ table, conditions, groups }: Selection, count: number, seed: number): FoldColumn {
  // Inner folds, as `calibrate` makes, get a hash of their own. With the outer one, they would be uneven.
  const salt = `${seed} ${conditions.length}`;
  if (groups !== undefined) return (scan) => hashed(scan, groupOf(scan, groups), count, salt);
  if (!table.areRowsDistinct) {
    throw new ClasslabError(
      "Many rows are alike in every cell that was read, so they cannot be dealt into folds. Select an id too, and do " +
        "not drop it: no model will use it.",
    );
  }
  return (scan) => hashed(scan, scan.hash, count, salt);
}

/** One query. */
export async function foldsOfGroups(
  { table }: Selection,
  name: string,
  count: number,
  seed: number,
  reporter: Reporter,
): Promise<FoldColumn> {
  const groupIn = (scan: Scan): string => groupOf(scan, name);
  const scan = new Scan(table.origin, reporter);
  const found = await scan.select("its groups", [groupIn(scan)], `GROUP BY 1 LIMIT ${MOST_GROUPS_DEALT + 1}`);
  if (found.length > MOST_GROUPS_DEALT) return (scan) => hashed(scan, groupIn(scan), count, String(seed));
  if (found.length < count) {
    throw new ArgumentError(
      `groups: ${quote(name)} has ${counted(found.length, "group")}, which is too few for ${count} folds.`,
    );
  }
  const groups = shuffle(found.map(([group]) => String(group)).sort(), seededRandom(seed));
  const branches = groups.map((group, i) => [textSql(group), i % count] as const);
  return (scan) => scan.query.column("fold", caseSql(groupIn(scan), branches, 0));
}
