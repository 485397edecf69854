// A folder of Parquet parts as one table. A folder named as year=2024 gives the rows within it a column.
import { ContentError, FileError } from "../../core/errors.ts";
import { aboutFile, blameFile } from "../../core/files.ts";
import { host } from "../../core/host.ts";
import { listOf, quote } from "../../core/text.ts";
import type { CellSpace } from "../../data/reading/cell_space.ts";
import type { Block } from "../../data/reading/source.ts";
import type { SourceColumn } from "../../data/source_column.ts";
import { firstAtLeast, sum } from "../../math/vectors.ts";
import { type FileSource, tableName } from "../file_source.ts";
import { InputFile } from "../input_file.ts";
import { type ParquetFile, parquetSource } from "./source.ts";

/** What Hive, Spark and Arrow call the folder of the rows whose cell is null. */
const NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

interface Part {
  readonly source: ParquetFile;
  readonly partition: ReadonlyMap<string, string | null>;
  /** By name. */
  readonly places: ReadonlyMap<string, number>;
}

/** In order of their names, with part-2 before part-10. Names that start with _ or a point are the writer's own notes. */
function partsIn(folder: string): { path: string; names: string[] }[] {
  const all = host.files.walk(folder);
  if (all.some(({ names }) => ["_delta_log", ".hoodie", "metadata"].includes(names[0]))) {
    throw new ContentError(
      "this is a Delta, Hudi or Iceberg table, whose folder also holds rows that were deleted. Export it, or use sqlTable.",
    );
  }
  const isOwn = (name: string): boolean => /^[_.]/.test(name) && !name.includes("=");
  const parts = all.filter(({ path, names }) => /\.(parquet|parq|pq)$/i.test(path) && !names.some(isOwn));
  if (parts.length === 0) throw new ContentError("this is a folder, and it has no Parquet files.");
  const { compare } = new Intl.Collator("en", { numeric: true });
  return parts.sort((a, b) => compare(a.path, b.path));
}

/** A folder's name has %2F for a slash. A % that starts no such code, and a plus sign, are themselves. */
function unescaped(text: string): string {
  return new URLSearchParams(`name=${text.replace(/[+&]/g, encodeURIComponent)}`).get("name")!;
}

async function openPart(path: string, names: readonly string[]): Promise<Part> {
  const input = await InputFile.open(path);
  const source = await aboutFile(input.path, () => parquetSource(input));
  const pairs = names.slice(0, -1).flatMap((name) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(name) ?? [];
    return key ? [[unescaped(key), value === NO_VALUE ? null : unescaped(value)] as const] : [];
  });
  const places = new Map(source.columns.map(({ name }, place) => [name, place]));
  return { source, places, partition: new Map(pairs.filter(([key]) => !places.has(key))) };
}

function namesOf({ partition, places }: Part): string[] {
  return [...partition.keys(), ...places.keys()];
}

/** What a column holds in all the parts. Integers that are too long for a number in one part are text in all. */
function commonColumn(name: string, parts: readonly Part[]): SourceColumn {
  const all = parts.map(({ source, places }) => source.columns[places.get(name)!] ?? { name, holds: "text" });
  const typed = all.filter(({ isNull }) => !isNull);
  const column = typed.find(({ fault }) => fault) ?? typed.find(({ holds }) => holds === "text") ?? typed[0] ?? all[0];
  const fits = ({ holds, unit }: SourceColumn): boolean =>
    unit === column.unit && (holds === column.holds || (column.holds === "text" && holds !== "date"));
  return typed.every(fits) || column.fault
    ? column
    : { ...column, fault: "has one type in some parts, and another in others" };
}

/** The partition's columns come first, so that the class is still the parts' last. */
export async function parquetFolderSource(folder: string): Promise<FileSource> {
  const parts: Part[] = [];
  for (const { path, names } of partsIn(folder)) parts.push(await openPart(path, names));
  const names = namesOf(parts[0]);
  for (const part of parts) {
    const own = new Set(namesOf(part));
    if (own.size === names.length && names.every((name) => own.has(name))) continue;
    const others = [...names.filter((name) => !own.has(name)), ...[...own].filter((name) => !names.includes(name))];
    throw new FileError(
      part.source.file,
      `only one of this part and ${quote(parts[0].source.file, 300)} has ${listOf(others)}.`,
    );
  }
  const columns = names.map((name) => commonColumn(name, parts));
  let rows = 0;
  const ends = parts.map(({ source }) => rows += source.rows);

  async function* blocks(space: CellSpace, wanted: readonly number[]): AsyncGenerator<Block> {
    for (const [index, { source, partition, places }] of parts.entries()) {
      const first = ends[index] - source.rows;
      try {
        for await (const block of source.blocks(space, wanted.flatMap((place) => places.get(names[place]) ?? []))) {
          const cellsOf: Block["cellsOf"] = (place) => {
            const own = places.get(names[place]);
            return own === undefined
              ? { texts: [partition.get(names[place])!], codes: new Uint32Array(block.rows) }
              : block.cellsOf(own);
          };
          yield { ...block, expectedRows: rows, lineOf: (row) => first + block.lineOf(row), cellsOf };
        }
      } catch (error) {
        throw blameFile(source.file, error);
      }
    }
  }

  return {
    file: folder,
    name: tableName(folder),
    columns,
    size: sum(parts.map(({ source }) => source.size)),
    memoryNeeded: sum(parts.map(({ source }) => source.memoryNeeded)),
    notes: () => [],
    warnings: () => [],
    locate(problem, row): Error {
      if (row === undefined) return new FileError(folder, problem);
      const index = firstAtLeast(ends, row + 1);
      return parts[index].source.locate(problem, row - (ends[index - 1] ?? 0));
    },
    blocks,
  };
}
