// Generated tables, and the same cells through every source.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { writeXlsx } from "hucre/xlsx";
import pl from "nodejs-polars";
import { Dataset, NaiveBayes, readTable, seededRandom, streamCsv } from "classlab";
import { assertClose, fileWith, probabilities, quietly } from "./helpers.ts";

const two = (number) => String(number).padStart(2, "0");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/**
 * By name: the type that a source declares, a cell from the row's number and class and a random whole number, and what
 * the column must become. Typed cells are written in the usual way where a source has only text.
 */
const KINDS = {
  "size": ["number", (_i, k, n) => (n % 4000) / 8 - 200 + 40 * k, "numeric"],
  "children": ["number", (_i, k, n) => n % 4 + k, "numeric"],
  "index": ["number", (_i, k, n) => n % 25 + 5 * k, "numeric"],
  "seq": ["number", (i) => i, "left out"],
  "customer_id": ["number", (i) => 7000 + 131 * i, "left out"],
  "store_id": ["number", (_i, k, n) => 100 + n % 4 + k, "nominal"],
  "ones": ["number", (i, k, n) => i < 3 || n % 3 < k ? 1 : null, "nominal"],
  "member": ["boolean", (i, k, n) => i < 2 ? i === 0 : n % 3 <= k, "nominal"],
  "ticked": ["boolean", (i, k, n) => i < 1 || n % 3 < k || null, "nominal"],
  "day": ["date", (_i, k, n) => new Date(Date.UTC(2020, 0, n % 900 + 99 * k)), "date"],
  "fat": ["text", (_i, k, n) => ["Low Fat", "low fat", "Regular", "REGULAR", "None"][(n % 4 + k) % 5], "nominal"],
  "gene": ["text", (_i, k, n) => ["AA", "Aa", "aa"][(n % 2 + k) % 3], "nominal"],
  "ref": ["text", (i) => `K-${37 * i}`, "left out"],
  "zip": ["text", (i, _k, n) => i < 1 ? "02139" : ["02139", "98101", "10001"][n % 3], "nominal"],
  "version": ["text", (i, k, n) => ["3.1", "3.10", "3.2"][i < 2 ? i : (n % 2 + k) % 3], "nominal"],
  "takings": ["text", (_i, k, n) => n % 2 ? `$${100 + n % 800}K` : `$${1 + k}.${n % 10}M`, "numeric"],
  "mass": ["text", (i, k, n) => i > 4 && i % 9 === 0 ? "#DIV/0!" : i === 7 ? "kg" : `${k + n % 9},5 kg`, "numeric"],
  "balance": ["text", (_i, k, n) => `${n % 90}.${two(n % 97)}${n % 3 < k ? "-" : ""}`, "numeric"],
  "month": ["text", (_i, k, n) => `${MONTHS[n % 12]} ${2020 + k + n % 3}`, "date"],
  "paid": ["text", (i, k, n) => `${i < 1 ? 25 : 1 + n % 28}/${two(1 + n % 12)}/${2020 + k}`, "date"],
  "finish": [
    "text",
    (i, k, n) => i < 1 || n % 3 < k ? `1:${two(n % 60)}:07` : `${40 + n % 20}:${two(n % 60)}`,
    "numeric",
  ],
};

/** Names of columns with the class last, and rows sorted by class. Columns that may have gaps have some. */
export const tables = fc.record({
  names: fc.shuffledSubarray(Object.keys(KINDS), { minLength: 1, maxLength: 6 }),
  length: fc.integer({ min: 24, max: 70 }),
  seed: fc.nat(1e6),
}).map(({ names, length, seed }) => {
  const { uniform } = seededRandom(seed);
  const cellOf = (name, i, k) => {
    const [, make, becomes] = KINDS[name];
    const isGap = i > 4 && becomes !== "left out" && uniform() < 0.1;
    return isGap ? null : make(i, k, Math.floor(1e6 * uniform()));
  };
  const rows = Array.from({ length }, (_, i) => {
    const k = Math.floor(3 * i / length);
    return { ...Object.fromEntries(names.map((name) => [name, cellOf(name, i, k)])), y: "abc"[k] };
  });
  return { types: { ...Object.fromEntries(names.map((name) => [name, KINDS[name][0]])), y: "text" }, rows };
});

const textOf = (cell) => cell instanceof Date ? cell.toISOString().slice(0, 10) : String(cell ?? "");

export function csvOf(names, rows) {
  const field = (text) => text.includes(",") ? `"${text}"` : text;
  return [names, ...rows.map((row) => names.map((name) => textOf(row[name])))].map((cells) => `${cells.map(field)}\n`)
    .join("");
}

function frameOf({ types, rows }) {
  const seriesOf = ([name, type]) => {
    const cells = rows.map((row) => row[name]);
    if (type === "date") {
      return pl.Series(name, cells.map((cell) => cell && +cell), pl.Float64).cast(pl.Int64).cast(pl.Datetime("ms"));
    }
    return pl.Series(name, cells, { number: pl.Float64, boolean: pl.Bool, text: pl.String }[type]);
  };
  return pl.DataFrame(Object.entries(types).map(seriesOf));
}

/** Each reads a generated table, with any options. */
export const SOURCES = {
  "CSV": ({ types, rows }, options) => readTable(fileWith("t.csv", csvOf(Object.keys(types), rows)), options),
  async "a workbook"({ types, rows }, options) {
    const bytes = await writeXlsx({
      sheets: [{ name: "data", rows: [Object.keys(types), ...rows.map(Object.values)] }],
    });
    return await readTable(fileWith("t.xlsx", bytes), options);
  },
  "JSON lines": ({ rows }, options) =>
    readTable(fileWith("t.jsonl", rows.map((row) => JSON.stringify(row)).join("\n")), options),
  "Parquet"(table, options) {
    const path = fileWith("t.parquet", "");
    frameOf(table).writeParquet(path);
    return readTable(path, options);
  },
};

export const IN_MEMORY = { "records": ({ rows }) => rows, "a DataFrame": frameOf };

const schemaOf = ({ attributes, leftOut }) => ({ attributes, leftOut });

/** `others` are more sources, by name, whose tables are streams. */
export function checkOneSchema(others, runs) {
  const stream = async ({ types, rows }) => await streamCsv(fileWith("t.csv", csvOf(Object.keys(types), rows)));
  const inMemory = Object.entries(IN_MEMORY).map(([name, make]) => [name, (table) => Dataset.from(make(table))]);
  const sources = [...Object.entries({ ...SOURCES, "a stream": stream, ...others }), ...inMemory];
  const check = async (table) => {
    const first = await SOURCES.CSV(table);
    const kindOf = ({ name, type }) => first.leftOut.has(name) ? "left out" : type;
    assert.deepEqual(
      first.attributes.map(kindOf),
      Object.keys(table.types).map((name) => KINDS[name]?.[2] ?? "nominal"),
    );
    const expected = probabilities(new NaiveBayes().train(first), first);
    for (const [name, read] of sources) {
      const data = await read(table);
      assert.deepEqual(schemaOf(data.header ?? data), schemaOf(first), name);
      const model = data instanceof Dataset ? new NaiveBayes().train(data) : await new NaiveBayes().trainStream(data);
      assertClose(probabilities(model, data instanceof Dataset ? data : table.rows), expected, 1e-9, name);
      await data.check?.(model, expected);
    }
  };
  return quietly(() => fc.assert(fc.asyncProperty(tables, check), runs));
}
