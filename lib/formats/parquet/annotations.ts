// Parquet's own types know no durations, categories or index. pandas and Arrow note those in the file.
import { ByteBuffer } from "flatbuffers";
import type { FileMetaData } from "hyparquet";
import { fromBase64 } from "../../core/bytes.ts";
import { parseJson } from "../json/parse.ts";

/** What Arrow's schema says of a column beyond its Parquet type. */
export interface ArrowType {
  readonly isCategory: boolean;
  /** For a duration. */
  readonly ticksPerSecond?: number;
  readonly isInteger: boolean;
}

interface RangeIndex {
  readonly name: string;
  readonly start: number;
  readonly stop: number;
  readonly step: number;
}

export interface Annotations {
  readonly indexNames: ReadonlySet<string>;
  /** An index that counts in equal steps, of which the file has no cells. */
  readonly range?: RangeIndex;
  readonly arrowTypes: ReadonlyMap<string, ArrowType>;
  /** The frequency of each pandas Period, such as "M". */
  readonly periods: ReadonlyMap<string, string>;
}

interface PandasMetadata {
  index_columns?: (string | Partial<RangeIndex>)[];
  columns?: { field_name: string; numpy_type?: string }[];
}

/** The places of members in their tables, and the ids of types, from Arrow's Message.fbs and Schema.fbs. */
const MEMBER = { header: 8, fields: 6, name: 4, typeId: 8, type: 10, dictionary: 12, unit: 4 };
const TYPE = { integer: 2, duration: 18 };

/** Arrow's libraries refuse a whole schema for one type that they lack, such as polars' Int128. This looks at four members. */
function arrowTypesIn(message: Uint8Array): Map<string, ArrowType> {
  const hasMarker = message[3] === 0xff;
  const bytes = new ByteBuffer(message.subarray(hasMarker ? 8 : 4));
  // 0 for a member that is left out.
  const member = (table: number, place: number): number =>
    bytes.__offset(table, place) && table + bytes.__offset(table, place);
  const schema = bytes.__indirect(member(bytes.__indirect(0), MEMBER.header));
  const fields = member(schema, MEMBER.fields);
  const types = new Map<string, ArrowType>();
  for (let j = 0; j < Math.min(bytes.__vector_len(fields), message.length); j++) {
    const field = bytes.__indirect(bytes.__vector(fields) + 4 * j);
    const typeId = bytes.readUint8(member(field, MEMBER.typeId));
    const unit = typeId === TYPE.duration
      ? member(bytes.__indirect(member(field, MEMBER.type)), MEMBER.unit)
      : undefined;
    const name = member(field, MEMBER.name);
    types.set(name ? bytes.__string(name) as string : "", {
      isCategory: member(field, MEMBER.dictionary) !== 0,
      isInteger: typeId === TYPE.integer,
      // A unit that is left out is the millisecond.
      ticksPerSecond: unit === undefined ? undefined : 1000 ** (unit ? bytes.readUint8(unit) : 1),
    });
  }
  return types;
}

export function annotationsOf({ key_value_metadata = [] }: FileMetaData): Annotations {
  const noted = new Map(key_value_metadata.map(({ key, value }) => [key, value]));
  const pandas = parseJson(noted.get("pandas") ?? "{}") as PandasMetadata;
  const arrow = noted.get("ARROW:schema");
  const periods = pandas.columns?.flatMap(({ field_name, numpy_type = "" }) => {
    const frequency = /^period\[(.+)\]$/.exec(numpy_type)?.[1];
    return frequency ? [[field_name, frequency] as const] : [];
  });
  return {
    indexNames: new Set(pandas.index_columns?.filter((name) => typeof name === "string")),
    range: pandas.index_columns?.find((index): index is RangeIndex => typeof (index as RangeIndex).name === "string"),
    arrowTypes: arrow ? arrowTypesIn(fromBase64(arrow)) : new Map(),
    periods: new Map(periods),
  };
}
