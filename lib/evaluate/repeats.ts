// Noticing test rows that repeat training rows. A model has seen those, so its figures flatter it.
//
// In a table of a few labels, rows repeat by chance, and that does no harm. So a repeat counts only if it is beyond chance.
import type { Cell } from "../core/cell.ts";
import type { Reporter } from "../core/reporter.ts";
import { cellAt, type Codes, dense, type Field, isSparse } from "../data/columns.ts";
import { type Dataset, featureFields } from "../data/dataset.ts";
import { textCells } from "../data/labels.ts";
import { matchFields } from "../data/match_fields.ts";
import { samplePlaces } from "../data/row_sample.ts";
import { evenlySpaced, indicesWhere, pick, range, sum } from "../math/vectors.ts";

/** So many rows are looked for among the others. */
const PROBES = 500;
/**
 * A row is distinctive if, with independent columns, the table would be expected to have at most so many like it. Columns
 * are seldom independent, so it must also have a cell that at most this share of the rows have.
 */
const DISTINCTIVE = { mostExpected: 1e-3, rareShare: 0.03 };
/** The share of repeats that is worth a word: of a test file, and within one table. */
const LEAST_SHARE = { test: 0.05, within: 0.1 };
const LONG_TABLE = 30_000;
/** After each so many columns, the rows that can no longer be equal to a probe are dropped. */
const COLUMNS_PER_SIEVE = 4;
const SIEVE_BITS = 16;

/** A column of the training rows as numbers that are equal where the cells are, and the probes' cells likewise. */
interface Keys {
  readonly rows: Codes | Float64Array;
  readonly probes: Float64Array;
}

function keysOf(field: Field, rows: number, probes: readonly Cell[]): Keys {
  const { attribute: { type, values }, column } = field;
  if (values) {
    const codeOf = new Map<Cell, number>(values.map((label, code) => [label, code]));
    const codes = Float64Array.from(probes, (cell) => cell === null ? values.length : codeOf.get(String(cell)) ?? -1);
    return { rows: dense(column, rows, values.length), probes: codes };
  }
  if (type !== "string") {
    return {
      rows: dense(column, rows),
      probes: Float64Array.from(probes, (cell) => Number(cell ?? NaN)),
    };
  }
  const placeOf = new Map<Cell, number>(probes.map((cell, place) => [cell, place]));
  return {
    rows: Float64Array.from(textCells(field, rows), (text) => placeOf.get(text) ?? -1),
    probes: Float64Array.from(probes, (cell) => placeOf.get(cell)!),
  };
}

/** Mixes each row's cell into its hash. Without `places`, the hashes are those of all rows. */
function mixInto(hashes: Int32Array, cells: Codes | Float64Array, places?: readonly number[]): void {
  const words = cells instanceof Float64Array
    ? new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length)
    : undefined;
  for (let i = 0; i < hashes.length; i++) {
    const row = places ? places[i] : i;
    const cell = !words
      ? cells[row]
      : Number.isNaN(cells[row])
      ? -1
      : Math.imul(words[2 * row], 0x85ebca6b) ^ words[2 * row + 1];
    const mixed = Math.imul(hashes[i] ^ cell, 0x9e3779b1);
    hashes[i] = mixed ^ (mixed >>> 15);
  }
}

/** For each probe, how many of the training rows, or of those `among` them, equal it, and whether it is distinctive. */
function findMatches(
  fields: readonly Field[],
  rows: number,
  probeCells: (j: number) => Cell[],
  among?: number[],
): { found: number[]; isDistinctive: boolean[] } {
  const count = probeCells(0).length;
  const probeHashes = new Int32Array(count);
  const expected = new Float64Array(count).fill(rows);
  const rarest = new Float64Array(count).fill(1);
  let places = among;
  let hashes = new Int32Array(places?.length ?? rows);
  for (let j = 0; j < fields.length && hashes.length > 0; j++) {
    const keys = keysOf(fields[j], rows, probeCells(j));
    mixInto(hashes, keys.rows, places);
    mixInto(probeHashes, keys.rows instanceof Float64Array ? keys.probes : Uint32Array.from(keys.probes));
    const times = new Map<number, number>();
    for (const key of keys.probes) times.set(key, (times.get(key) ?? 0) + 1);
    keys.probes.forEach((key, probe) => {
      const share = times.get(key)! / count;
      expected[probe] *= share;
      rarest[probe] = Math.min(rarest[probe], share);
    });

    if ((j + 1) % COLUMNS_PER_SIEVE > 0 && j < fields.length - 1) continue;
    const sieve = new Uint8Array(2 ** SIEVE_BITS);
    for (const hash of probeHashes) sieve[hash >>> (32 - SIEVE_BITS)] = 1;
    const kept: number[] = [];
    for (let i = 0; i < hashes.length; i++) if (sieve[hashes[i] >>> (32 - SIEVE_BITS)]) kept.push(i);
    if (kept.length > hashes.length / 2) continue;
    hashes = Int32Array.from(pick(hashes, kept));
    places = places ? kept.map((i) => places![i]) : kept;
  }
  const times = new Map(Array.from(probeHashes, (hash) => [hash, 0]));
  for (const hash of hashes) if (times.has(hash)) times.set(hash, times.get(hash)! + 1);
  return {
    found: Array.from(probeHashes, (hash) => times.get(hash)!),
    isDistinctive: range(count).map((probe) =>
      expected[probe] < DISTINCTIVE.mostExpected && rarest[probe] <= DISTINCTIVE.rareShare
    ),
  };
}

/** The features and the class, with text last since it is slow. None of a sparse table, whose rows are mostly alike. */
function comparedFields(table: Dataset): Field[] {
  const fields = [...featureFields(table), table.Y.field];
  const isText = ({ attribute }: Field): number => Number(attribute.type === "string");
  return fields.some(({ column }) => isSparse(column)) ? [] : fields.sort((a, b) => isText(a) - isText(b));
}

function probePlaces({ length }: Dataset): number[] {
  return evenlySpaced(0, length - 1, Math.min(length, PROBES)).map((place) => Math.round(place) || 0);
}

/** Most tables have no repeats, which in a long one a tenth of its rows show. `own` are the probes' places in it, if any. */
function hasNoRepeats(
  fields: readonly Field[],
  rows: number,
  probeCells: (j: number) => Cell[],
  own: readonly number[] = [],
): boolean {
  if (rows < LONG_TABLE) return false;
  const isProbe = new Set(own);
  const some = samplePlaces(rows, rows / 10).filter((row) => own.length === 0 || !isProbe.has(row));
  return sum(findMatches(fields, rows, probeCells, some).found) === 0;
}

function shareWhere(count: number, test: (probe: number) => boolean): number {
  return indicesWhere(count, test).length / count;
}

/** For cross-validation, where a row's copy in another fold is among its training rows. */
export function warnOfCopies(table: Dataset, reporter: Reporter): void {
  const fields = comparedFields(table);
  if (fields.length === 0) return;
  const places = probePlaces(table);
  const probeCells = (j: number): Cell[] => places.map((row) => cellAt(fields[j], row));
  if (hasNoRepeats(fields, table.length, probeCells, places)) return;
  const { found, isDistinctive } = findMatches(fields, table.length, probeCells);
  const share = shareWhere(
    places.length,
    (probe) => found[probe] > 1 && isDistinctive[probe],
  );
  if (share < LEAST_SHARE.within) return;
  reporter.warn(
    "repeated rows",
    `About ${
      Math.round(100 * share)
    }% of the rows repeat another row exactly. So the folds are tested on rows that they were ` +
      `trained on, and the results may look too good. Remove the copies, unless they are separate cases.`,
  );
}

/** The share of the test rows that repeat a training row, or 0 if chance would explain it. */
export function repeatedShare(train: Dataset, test: Dataset): number {
  const fields = comparedFields(train);
  const matched = matchFields(fields.map(({ attribute }) => attribute.name), test.parts.fields);
  if (fields.length === 0 || matched.includes(undefined) || test.length === 0 || train.length === 0) return 0;
  const tested = probePlaces(test);
  if (hasNoRepeats(fields, train.length, (j) => tested.map((row) => cellAt(matched[j]!, row)))) return 0;
  const trained = probePlaces(train);
  const { found, isDistinctive } = findMatches(fields, train.length, (j) => [
    ...tested.map((row) => cellAt(matched[j]!, row)),
    ...trained.map((row) => cellAt(fields[j], row)),
  ]);
  const share = shareWhere(tested.length, (probe) => found[probe] > 0);
  const distinctive = shareWhere(tested.length, (probe) => found[probe] > 0 && isDistinctive[probe]);
  // A new row repeats a training row about as often as one training row repeats another.
  const byChance = shareWhere(trained.length, (probe) => found[tested.length + probe] > 1);
  const mean = (share + byChance) / 2;
  const error = Math.sqrt(mean * (1 - mean) * (1 / tested.length + 1 / trained.length));
  return distinctive >= LEAST_SHARE.test || share - byChance > Math.max(LEAST_SHARE.test, 3 * error) ? share : 0;
}

export function warnOfRepeats(share: number, reporter: Reporter): void {
  if (share === 0) return;
  reporter.warn(
    "repeated rows",
    `${
      share === 1 ? "All" : `About ${Math.round(100 * share)}%`
    } of the test rows repeat a training row. The model has seen ` +
      `those, so the results may look too good. Test on other rows, or cross-validate.`,
  );
}
