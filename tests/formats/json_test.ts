import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { readTable } from "classlab";
import { RecordScanner } from "../../lib/formats/json/scanner.ts";
import { cells, fileWith, fixturePath, quietly, readText, SEEDED } from "../support/helpers.ts";

const read = (text, options, name = "t.json") => quietly(() => readTable(fileWith(name, text), options));
const ROWS = [{ size: 1.5, note: 'a "b" }\\', y: "p" }, { size: null, note: "é", y: "q" }];

Deno.test("orders.ndjson is 60 rows of 3 columns", async () => {
  const path = fixturePath("files/orders.ndjson");
  const records = readText(path).trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([...await readTable(path)], records.map((row) => ({ ...row, late: String(row.late) })));
});

Deno.test("lines, an array and an array within a record are one table, under any name", async () => {
  const lines = ROWS.map((row) => JSON.stringify(row));
  const FORMS = [
    [lines.join("\n"), "t.jsonl"],
    [`\ufeff${lines.join("\r\n\r\n")}\r\n`, "t.ndjson"],
    [JSON.stringify(ROWS), "t.json"],
    [JSON.stringify(ROWS, null, 2), "export.txt"],
    [JSON.stringify({ page: 1, data: ROWS }), "t.json"],
    [gzipSync(lines.join("\n")), "t.jsonl.gz"],
  ];
  for (const [text, name] of FORMS) assert.deepEqual([...await read(text, {}, name)], ROWS, name);
  assert.deepEqual([...await read(Buffer.from(lines.join("\n"), "latin1"), { encoding: "latin1" })], ROWS);
});

Deno.test("records within records are columns, and a member that the first lacks does not become the class", async () => {
  const data = await read('{"home": null, "y": "a"}\n{"home": {"town": "Oslo", "floor": 2}, "age": 30, "y": "b"}');
  assert.deepEqual([data.target, data.row(1)], ["y", { "home.town": "Oslo", "home.floor": 2, "age": 30, "y": "b" }]);
});

Deno.test("long integers keep their digits, and Python's NaN is missing", async () => {
  const text =
    '{"code": 12345678901234567890, "x": NaN, "y": "NaN"}\n{"code": 12345678901234567891, "x": 0.1234567890123456, "y": "b"}';
  assert.deepEqual(cells(await read(text)), [["12345678901234567890", null, "NaN"], [
    "12345678901234567891",
    0.1234567890123456,
    "b",
  ]]);
});

const REFUSED = {
  "a broken record": ['{"x": 1, "y": "a"}\n{"x": 2,, "y": "b"}', /line 2: the record is not valid JSON/],
  "a file that is cut off": ['[{"x": 1, "y": "a"},\n{"x": 2', /line 2: the record .* is not closed/],
  "an array that is cut off": ['[{"x": 1, "y": "a"},\n', /the array is not closed/],
  "an array of arrays": ["[[1, 2], [3, 4]]", /line 1: a record .* should start here/],
  "pandas' columns": ['{"x": {"0": 1, "1": 2}, "y": {"0": "a", "1": "b"}}', /orient="records"/],
  "a list in a cell": ['{"tags": [1], "y": "a"}\n{"tags": [], "y": "b"}', /Column "tags" holds.*--drop "tags"/],
  "a word among numbers": [
    '{"x": 1, "y": "a"}\n\n{"x": 2, "y": "a"}\n{"x": "big", "y": "b"}',
    /line 4: column "x" has "big"/,
  ],
  "Latin-1": [Buffer.from('{"x": "é"}\n{"x": "a"}', "latin1"), /line 1: .*not valid UTF-8/],
  "no records": ["[]", /no records/],
  "nesting past the limit": [`{"x": ${"[".repeat(5e6)}`, /line 1: .*limit of 64 levels of JSON/],
};

for (const [name, [text, message]] of Object.entries(REFUSED)) {
  Deno.test(`JSON refuses ${name}`, () => assert.rejects(read(text), message));
}

Deno.test("the records are found wherever the chunks are cut", () => {
  const records = fc.array(
    fc.dictionary(fc.string({ unit: fc.constantFrom(...'a"\\{]é') }), fc.jsonValue({ maxDepth: 3 })),
  );
  fc.assert(
    fc.property(records, fc.array(fc.nat(), { size: "large" }), (rows, cuts) => {
      const bytes = Buffer.from(JSON.stringify(rows, null, 1));
      const ends = [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length];
      const scanner = new RecordScanner("t.json");
      const found = ends.map((end, i) => scanner.add(bytes.subarray(ends[i - 1] ?? 0, end)))
        .flatMap(({ bytes, spans }) =>
          spans.map(([start, end]) => JSON.parse(new TextDecoder().decode(bytes.subarray(start, end))))
        );
      scanner.end();
      assert.deepEqual(found, JSON.parse(bytes.toString()));
    }),
    SEEDED,
  );
});
