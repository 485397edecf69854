import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { unzipSync, zipSync } from "fflate";
import { writeXlsx } from "hucre/xlsx";
import { ClasslabError, Dataset, readTable } from "classlab";
import { cells, fileWith, fixturePath, quietly, SEEDED, withWarnings } from "../support/helpers.ts";

const file = (name) => fixturePath(`workbooks/${name}.xlsx`);

// The values that make.py wrote.
const ORDERS = Array.from({ length: 6 }, (_, i) => ({
  zip: ["00501", "98101"][i % 2],
  region: i < 3 ? "North" : "South",
  placed: new Date(Date.UTC(2024, 2, 1 + i, 6 * (i % 2))),
  lap: 600 + i,
  wait: 86400 * (1.5 + 30 * i),
  share: 7 * (i + 1),
  price: 1.125 + i,
  double: i === 2 ? null : 2.25 + 2 * i,
  gift: i % 2 ? "true" : "(blank)",
  late: ["no", "yes"][i % 2],
}));

for (const name of ["orders", "orders-1904"]) {
  Deno.test(`${name}.xlsx gives its dates, times, percentages and formulas' values, under a title`, async () => {
    const [data, warnings] = await withWarnings(() => readTable(file(name)));
    assert.deepEqual([...data], ORDERS);
    assert.equal(data.notations.get("share").unit, "%");
    assert.match(warnings.join("\n"), /sheet "2024" is read, and not "Cover", "2023"[^]*title[^]*totals/);
  });
}

Deno.test("a sheet is chosen by its name, and a message names the sheet and the row", async () => {
  await assert.rejects(readTable(file("orders"), { sheet: "2023" }), /sheet "2023", row 4: column "size" has "big"/);
  assert.equal((await readTable(file("orders"), { sheet: "2023", missing: ["big"] })).row(0).note, "two\nlines");
  await assert.rejects(readTable(file("orders"), { sheet: "2025" }), /no sheet is named "2025".*"2024", "2023"/);
  await assert.rejects(readTable(file("orders"), { sheet: "Cover" }), /the sheet "Cover" is empty/);
  await assert.rejects(readTable(fileWith("t.csv", "x,y\n"), { sheet: "a" }), /is no workbook/);
});

Deno.test("a first sheet of notes is passed over", async () => {
  const sheets = [{ name: "Notes", rows: [["Read me"], ["Made in May"]] }, {
    name: "Data",
    rows: [["x", "y"], [1.5, "a"]],
  }];
  const path = fileWith("t.xlsx", await writeXlsx({ sheets }));
  assert.deepEqual(cells(await quietly(() => readTable(path))), [[1.5, "a"]]);
});

Deno.test("a formula without a saved value is refused, and is not taken for a gap", () =>
  assert.rejects(readTable(file("unsaved")), /cell B2 .* never saved/));

Deno.test("so is the 0 that XlsxWriter puts in its place, except among the totals", async () => {
  await assert.rejects(readTable(file("placeholders"), { sheet: "Rows" }), /cell B2 .* never saved/);
  assert.deepEqual(cells(await quietly(() => readTable(file("placeholders"), { sheet: "Totals" }))), [["a", 1.5, "p"], [
    "b",
    2.5,
    "q",
  ]]);
});

Deno.test("a merged heading stands over each of its columns", async () => {
  const rows = [
    ["Body", null, "Meta", null],
    ["h", "w", "g", "y"],
    ...[1, 2, 3, 4].map((i) => [i / 2, i / 4, "a", "No"]),
  ];
  const merges = [0, 2].map((startCol) => ({ startRow: 0, endRow: 0, startCol, endCol: startCol + 1 }));
  const path = fileWith("t.xlsx", await writeXlsx({ sheets: [{ name: "s", rows, merges }] }));
  const { attributes } = await quietly(() => readTable(path));
  assert.deepEqual(attributes.map(({ name }) => name), ["Body: h", "Body: w", "Meta: g", "Meta: y"]);
});

Deno.test("a number keeps its value beside text that has a decimal comma", async () => {
  const read = async (...column) => {
    const rows = [["x", "other", "y"], ...column.map((cell) => [cell, "1,5 kg", "a"])];
    return cells(await readTable(fileWith("t.xlsx", await writeXlsx({ sheets: [{ name: "s", rows }] })))).map(([x]) =>
      x
    );
  };
  assert.deepEqual(await read(1.125, 2.25, "NA"), [1.125, 2.25, null]);
  assert.deepEqual(await read(1.125, 3, "7"), [1.125, 3, 7]);
  await assert.rejects(read(1.125, "2,5", 3), /two decimal marks/);
});

Deno.test("a format counts where it is the workbook's only one", async () => {
  const read = async (numFmt, value) => {
    const rows = [["x", "y"], [value, "a"]];
    const sheet = { name: "s", rows, cells: new Map([["1,0", { value, style: { numFmt } }]]) };
    return (await quietly(async () => readTable(fileWith("t.xlsx", await writeXlsx({ sheets: [sheet] }))))).row(0).x;
  };
  assert.equal(await read("0%", 0.25), 25);
  assert.equal(await read("0.0%", 0.25), 25);
  assert.equal(await read("00000", 501), "00501");
  assert.equal(await read("h:mm", 0.25), 6 * 3600);
  assert.equal(await read('h:mm "daily"', 0.25), 6 * 3600);
  assert.equal(await read('0.0 "%"', 0.25), 0.25);
});

/** The workbook with another first part, which states this size. */
function withPart(name, content, size = content.length) {
  const { [name]: _, ...parts } = unzipSync(readFileSync(file("orders")));
  const bytes = Buffer.from(zipSync({ [name]: content, ...parts }));
  bytes.writeUInt32LE(size, bytes.indexOf(`PK\x01\x02`, bytes.lastIndexOf(name) - 46) + 24);
  return fileWith("t.xlsx", bytes);
}

Deno.test("a workbook that unpacks past a limit is refused unread, and so is one that understates its size", async () => {
  const name = "xl/sharedStrings.xml";
  await assert.rejects(readTable(withPart(name, randomBytes(6e5), 6e8)), /limit of 300,000,000 bytes per sheet/);
  await assert.rejects(readTable(withPart(name, new Uint8Array(7e7))), /limit of 500 bytes after decompression per/);
  await assert.rejects(readTable(withPart(name, new Uint8Array(1e6), 0)), /not a whole Excel workbook.*states no size/);
  await assert.rejects(readTable(withPart(name, new Uint8Array(1e6), 10)), /not a whole Excel workbook.*exceeds/);
  await assert.rejects(readTable(withPart("xl/styles.xml", new Uint8Array(1e6), 10)), /exceeds/);
  const parts = Object.fromEntries(["a", "b", "c", "d"].map((part) => [part, randomBytes(3e5)]));
  const many = Buffer.from(zipSync(parts));
  for (let at = many.indexOf("PK\x01\x02", 12e5); at >= 0; at = many.indexOf("PK\x01\x02", at + 1)) {
    many.writeUInt32LE(2.9e8, at + 24);
  }
  await assert.rejects(readTable(fileWith("t.xlsx", many)), /limit of 1,000,000,000 bytes in a workbook/);
  const far = '<worksheet><sheetData><row r="999999"><c r="ZZ999999"><v>1</v></c></row></sheetData></worksheet>';
  await assert.rejects(
    readTable(withPart("xl/worksheets/sheet3.xml", Buffer.from(far))),
    /limit of 20,000,000 cells per sheet/,
  );
});

Deno.test("a damaged workbook gives a table or an error that names it", async () => {
  const bytes = readFileSync(file("orders"));
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), fc.boolean(), async (at, byte, isCut) => {
      const broken = isCut ? bytes.subarray(0, at) : Uint8Array.from(bytes).with(at, byte);
      const outcome = await quietly(() => readTable(fileWith("t.xlsx", broken))).catch((error) => error);
      assert.ok(
        outcome instanceof Dataset || (outcome instanceof ClasslabError && /t\.xlsx/.test(outcome.message)),
        outcome.stack,
      );
    }),
    SEEDED,
  );
});
