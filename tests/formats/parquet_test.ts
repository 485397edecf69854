import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import pl from "nodejs-polars";
import { Dataset, FileError, NaiveBayes, readParquet, streamParquet } from "classlab";
import {
  cells,
  fileWith,
  fixturePath,
  folderWith,
  probabilities,
  quietly,
  sample,
  SEEDED,
  task,
} from "../support/helpers.ts";

const file = (name) => fixturePath(`parquet/${name}.parquet`);
const moment = new Date("2024-02-29T13:05:07.250Z");

// The values that make.py wrote.
const FIRST_ROW = {
  "half": 1.5,
  "tiny": -7,
  "unsigned": 4e9,
  "long": 2 ** 53 - 1,
  "vast": "18446744073709551615",
  "decimal": 1.25,
  "vast decimal": "-12345678901234567891",
  ...Object.fromEntries(["s", "ms", "us", "ns"].map((unit) => [`duration ${unit}`, 90])),
  "time": 3723,
  "day": new Date("1939-09-01"),
  ...Object.fromEntries(["ms", "us", "ns"].map((unit) => [`moment ${unit}`, moment])),
  "zoned": moment,
  "flag": "true",
  "category": "07",
  "bytes": "abc",
  "price": 1250.5,
  "nulls": null,
  "y": "a",
};

Deno.test("every flat type is read from Parquet, and the same from polars", async () => {
  const nulls = Object.fromEntries(Object.keys(FIRST_ROW).map((name) => [name, null]));
  const data = await quietly(() => readParquet(file("types")));
  assert.deepEqual([...data], [FIRST_ROW, { ...nulls, flag: "(blank)", y: "b" }]);
  assert.equal(data.notations.get("duration ns").unit, "s");
  const frame = pl.readParquet(file("types"));
  assert.throws(() => Dataset.from(frame), /"bytes" has the polars type binary.*drop/);
  assert.deepEqual(
    cells(await quietly(() => Dataset.from(frame, { drop: ["bytes"] }))),
    cells(data.select({ drop: ["bytes"] })),
  );
});

Deno.test("a column that cannot be read is named, and drop gets past it", async () => {
  const drop = [];
  for (const name of ["list", "record", "picture"]) {
    await assert.rejects(
      readParquet(file("nested"), { drop }),
      new RegExp(`nested.parquet: Column "${name}" holds.*drop`),
    );
    assert.throws(
      () => Dataset.from(pl.readParquet(file("nested")), { drop }),
      new RegExp(`"${name}" has the polars type`),
    );
    drop.push(name);
  }
  const data = await readParquet(file("nested"), { drop });
  assert.deepEqual(cells(data), [[1.5, "a"], [2.5, "b"]]);
  assert.deepEqual(cells(await readParquet(file("nested"), { like: data })), cells(data));
});

for (const codec of ["snappy", "zstd", "gzip", "brotli", "lz4"]) {
  Deno.test(`row groups in ${codec} are judged together, whole and streamed`, async () => {
    const data = await readParquet(file(`groups-${codec}`));
    const stream = await streamParquet(file(`groups-${codec}`));
    assert.deepEqual(data.row(1), { id: "1", x: 9.25, paid: new Date("2021-03-02"), digit: "1" });
    assert.equal(data.row(299).id, String(2n ** 62n + 299n));
    assert.deepEqual((await Array.fromAsync(stream)).flatMap(cells), cells(data));
    const [whole, streamed] = await quietly(
      async () => [new NaiveBayes().train(data), await new NaiveBayes().trainStream(stream)],
    );
    assert.deepEqual([streamed.attributes.map(({ name }) => name), streamed.classes.length], [
      ["x", "paid", "digit"],
      100,
    ]);
    assert.deepEqual(probabilities(streamed, data), probabilities(whole, data));
  });
}

Deno.test("what polars writes is read back", async () => {
  const [titanic] = await sample("titanic");
  const path = fileWith("t.parquet", "");
  titanic.df.writeParquet(path);
  assert.deepEqual(cells(await readParquet(path)), cells(titanic));
});

Deno.test("a damaged Parquet file gives a table or an error that names it", async () => {
  await assert.rejects(readParquet(fileWith("t.parquet", "not parquet")), /not a whole Parquet file/);
  const bytes = readFileSync(file("groups-snappy"));
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), fc.boolean(), async (at, byte, isCut) => {
      const broken = isCut ? bytes.subarray(0, at) : Uint8Array.from(bytes).with(at, byte);
      const outcome = await quietly(() => readParquet(fileWith("t.parquet", broken))).catch((error) => error);
      assert.ok(outcome instanceof Dataset || outcome instanceof FileError, outcome.stack);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

Deno.test("NaN among pandas' notes, and an Int128 column that is dropped, leave a sound file readable", async () => {
  assert.deepEqual([...await readParquet(file("attrs"))], [{ key: 7, x: 1.5, y: "a" }, { key: 9, x: 2.5, y: "b" }]);
  await assert.rejects(readParquet(file("int128")), /Column "vast" holds 128-bit integers.*drop/);
  const data = await readParquet(file("int128"), { drop: ["vast"] });
  assert.deepEqual([data.row(0), data.notations.get("wait").unit], [{ wait: 90, kind: "7", y: "a" }, "s"]);
});

Deno.test("a pandas index with a name is the first column, even if the file has only its range", async () => {
  assert.deepEqual(cells(await readParquet(file("attrs"))), [[7, 1.5, "a"], [9, 2.5, "b"]]);
  assert.deepEqual(cells(await readParquet(file("range"))), [[892, 1.5, "a"], [894, 2.5, "b"]]);
});

Deno.test("a folder of parts is one table, with its partition's columns first", async () => {
  const folder = fixturePath("parquet/parts");
  const written = Array.from(
    { length: 12 },
    (_, i) => [2023 + Math.floor(i / 6), ["São Paulo/SP", "Oslo", null][Math.floor(i / 2) % 3], i / 2, "ab"[i % 2]],
  );
  const inOrder = (rows) => rows.sort((a, b) => a[2] - b[2]);
  const data = await readParquet(folder);
  assert.deepEqual([data.target, inOrder(cells(data))], ["y", written]);
  assert.deepEqual((await Array.fromAsync(await streamParquet(folder))).flatMap(cells), cells(data));
  assert.match((await task(folderWith(), "nb", folder, "--folds", "2")).stdout, /out of 12 correct/);
});

Deno.test("parts come in the order of their numbers, and must have the same columns", async () => {
  const partsOf = (parts) => {
    const folder = folderWith({ "_SUCCESS": "", "_temporary/part-1.parquet": "half written" });
    for (const [name, columns] of Object.entries(parts)) {
      pl.DataFrame(columns).writeParquet(`${folder}/${name}.parquet`);
    }
    return readParquet(folder);
  };
  const first = { x: [1.5], y: ["a"] };
  assert.deepEqual(cells(await partsOf({ "part-10": { y: ["b"], x: [2] }, "part-2": first })), [[1.5, "a"], [2, "b"]]);
  await assert.rejects(partsOf({ a: first, b: { z: [1], y: ["b"] } }), /b\.parquet: only one of .* has "x", "z"/);
  await assert.rejects(partsOf({ a: first, b: { x: [new Date(0)], y: ["b"] } }), /"x" has one type in some parts/);
  await assert.rejects(
    partsOf({ a: { x: ["1", "2"], y: ["a", "b"] }, b: { x: ["3", "big"], y: ["a", "b"] } }),
    /b\.parquet: row 1: .*"big"/,
  );
  await assert.rejects(partsOf({}), /no Parquet files/);
  await assert.rejects(readParquet(folderWith({ "_delta_log/0.json": "{}" })), /Delta/);
});
