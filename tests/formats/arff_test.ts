import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { FileError, NaiveBayes, readArff, streamArff, writeArff } from "classlab";
import { ArffParser } from "../../lib/formats/arff/parser.ts";
import {
  arff,
  cells,
  fileWith,
  fixturePath,
  probabilities,
  quietly,
  readText,
  ROOT,
  SEEDED,
} from "../support/helpers.ts";
import { JAVA_DATES } from "../support/java_dates.ts";

const contents = (data) =>
  JSON.parse(JSON.stringify({ attributes: data.attributes, rows: cells(data), weights: data.weights }));

async function roundTrip(data) {
  const path = fileWith("copy.arff", "");
  await writeArff(data, path);
  return await readArff(path);
}

for (const [name, expected] of Object.entries(JSON.parse(readText(fixturePath("arff/expected.json"))))) {
  Deno.test(`ARFF case ${name}`, async () => {
    const reading = readArff(fixturePath(`arff/${name}`));
    if (!expected.error) {
      assert.deepEqual(contents(await reading), expected);
      return assert.deepEqual(contents(await roundTrip(await reading)), expected);
    }
    const error = await reading.catch((error) => error);
    assert.equal(error.line, expected.error.line);
    for (const word of [name, ...expected.error.mentions]) {
      assert.ok(error.message.includes(word), `${error.message} lacks ${word}`);
    }
  });
}

function parse(bytes, cuts = []) {
  const parser = new ArffParser("made.arff");
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  ends.forEach((end, i) => parser.push(bytes.subarray(ends[i - 1] ?? 0, end)));
  parser.end();
  return parser.take();
}

const text = fc.string({ unit: fc.constantFrom(..."ab1 ,'\"\\%?{}\t\né日😀@"), maxLength: 6 });
const number = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer().map((n) => n / 1000)).map((
  x,
) => x + 0);
const column = fc.oneof(
  fc.uniqueArray(text, { minLength: 1, maxLength: 4 }).map((
    values,
  ) => [{ type: "nominal", values }, fc.constantFrom(...values)]),
  fc.constant([{ type: "numeric" }, number]),
  fc.constant([{ type: "string" }, text]),
);

/** A table, and its text under random choices of quoting, blanks, comments and line ends. */
const written = fc.array(column, { minLength: 1, maxLength: 5 }).chain((columns) =>
  fc.tuple(
    fc.array(fc.tuple(...columns.map(([, cell]) => fc.option(cell))), { maxLength: 12 }),
    fc.array(fc.nat(), { minLength: 9 }),
  ).map(([rows, choices]) => {
    let turn = 0;
    const pick = (...items) => items[choices[turn++ % choices.length] % items.length];
    const end = pick("\n", "\r\n", "\r");
    const spell = (value) => {
      if (typeof value !== "string") return value === null ? "?" : pick(String(value), value.toExponential());
      const mark = /^[ab1é日]+$/.test(value) ? pick("", "'", '"') : pick("'", '"');
      return mark + value.replace(/[\\\n]/g, (c) => c === "\n" ? "\\n" : "\\\\").replaceAll(mark || "'", `\\${mark}`) +
        mark;
    };
    const attributes = columns.map(([attribute], j) => ({ name: `col ${j}`, ...attribute }));
    const lines = [
      "@relation r",
      ...attributes.map(({ name, type, values }) =>
        `${pick("@attribute", "@ATTRIBUTE")} ${spell(name)} ${values ? `{${values.map(spell)}}` : type}`
      ),
      "@data",
      ...rows.map((row) => row.map(spell).join(pick(",", ", ", " ,\t")) + pick("", "", " % note", end)),
    ];
    return { attributes, rows, bytes: new TextEncoder().encode(lines.join(end) + pick("", end)) };
  })
);

Deno.test("a table reads back the same under any quoting, cut at any byte, and after writeArff", async () => {
  await fc.assert(
    fc.asyncProperty(written, fc.array(fc.nat()), async ({ attributes, rows, bytes }, cuts) => {
      const data = parse(bytes, cuts);
      const expected = JSON.parse(JSON.stringify({ attributes, rows }));
      assert.deepEqual(contents(data), expected);
      assert.deepEqual(contents(await roundTrip(data)), expected);
    }),
    { ...SEEDED, numRuns: 200 },
  );
});

Deno.test("a damaged file gives a table or a located error", async () => {
  const damage = fc.array(
    fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...new TextEncoder().encode("{}',\n\\ 9e")))),
    { minLength: 1, maxLength: 4 },
  );
  await fc.assert(
    fc.asyncProperty(written, damage, fc.nat(20), async ({ bytes }, changes, lost) => {
      const broken = bytes.slice(0, bytes.length - lost);
      for (const [at, byte] of changes) broken[at % broken.length] = byte;
      const outcome = await arff(broken).then(cells, (error) => error);
      assert.ok(Array.isArray(outcome) || (outcome instanceof FileError && outcome.line >= 1), String(outcome));
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

Deno.test("numbers parse to the nearest double", () => {
  const decimal = fc.tuple(fc.stringMatching(/^-?\d{1,12}\.\d{0,14}$/), fc.constantFrom("", "", "e-7", "E+22", "e-300"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(decimal, { minLength: 30 }), (texts) => {
      const data = parse(new TextEncoder().encode(`@relation r\n@attribute x numeric\n@data\n${texts.join("\n")}\n`));
      assert.deepEqual(cells(data).flat(), texts.map(Number));
    }),
    SEEDED,
  );
});

Deno.test("dates take Java's pattern letters and zones", async () => {
  for (const [pattern, text, expected] of JAVA_DATES) {
    const data = await arff(`@relation r\n@attribute t date "${pattern}"\n@data\n"${text}"\n"${text}"\n`);
    assert.deepEqual(cells(data).flat(), [new Date(expected), new Date(expected)], pattern);
  }
  await assert.rejects(
    arff("@relation r\n@attribute t date yyyy-mm-dd\n@data\n"),
    /line 2: .*minutes \(mm\) but no hours/,
  );
});

Deno.test("two-digit years get the column's centuries, and in a test file those of training", async () => {
  const table = (...years) =>
    arff(
      `@relation r\n@attribute born date dd/MM/yy\n@attribute c {a,b}\n@data\n${
        years.map((year, i) => `01/02/${year},${"ab"[i % 2]}\n`).join("")
      }`,
    );
  const train = await table(39, 70, 41, 72);
  assert.deepEqual(train.row(0).born, new Date("1939-02-01"));
  const model = new NaiveBayes().train(train);
  assert.deepEqual(probabilities(model, await table(20)), probabilities(model, { born: new Date("1920-02-01") }));
});

Deno.test("integers past 2^53 stay apart, and a stream leaves its id out", async () => {
  const rows = Array.from({ length: 20 }, (_, i) => `${i + 1},${2n ** 60n + BigInt(i % 2)},1e300,${"ab"[i % 2]}\n`);
  const text = `@relation r\n${
    ["id", "shop", "mass"].map((name) => `@attribute ${name} numeric\n`).join("")
  }@attribute c {a,b}\n@data\n${rows.join("")}`;
  const data = await quietly(() => arff(text));
  assert.deepEqual(data.row(1), { id: 2, shop: "1152921504606846977", mass: 1e300, c: "b" });
  const model = await quietly(async () => new NaiveBayes().trainStream(await streamArff(fileWith("t.arff", text))));
  assert.ok(model.attributes.every(({ name }) => name !== "id"));
});

const titanic = readText(`${ROOT}/input/titanic_train.arff`);

Deno.test("gzip is read, and a cut-off one is refused", async () => {
  const packed = gzipSync(titanic);
  assert.deepEqual(contents(await readArff(fileWith("t.ARFF.GZ", packed))), contents(await arff(titanic)));
  await assert.rejects(readArff(fileWith("t.arff.gz", packed.subarray(0, 2000))), FileError);
});

Deno.test("a stream gives every row, in several chunks, each time it is read", async () => {
  const [head, body] = titanic.split(/(?<=@data\n)/i);
  const stream = await streamArff(fileWith("big.arff", head + body.repeat(500)));
  for (const _ of [1, 2]) {
    const lengths = (await Array.fromAsync(stream)).map((chunk) => chunk.length);
    assert.ok(lengths.length > 1);
    assert.equal(lengths.reduce((a, b) => a + b), 873 * 500);
  }
});

Deno.test("input past a limit is refused by the limit's name", async () => {
  const header = "@relation r\n@attribute s string\n@data\n";
  const labels = (count) => Array.from({ length: count }, (_, i) => `v${i}`);
  await assert.rejects(arff(header + "x".repeat(17 * 2 ** 20)), /line 4.*bytes per value/);
  await assert.rejects(arff(header + "x".repeat(65 * 2 ** 20)), /line 4.*bytes per line/);
  await assert.rejects(arff(`@relation r\n@attribute c {${labels(1_000_001)}}\n@data\n`), /labels per column/);
  await assert.rejects(readArff(fileWith("b.arff.gz", gzipSync(header + "\n".repeat(2 ** 28)))), /after decompression/);
  const many = await arff(`@relation r\n@attribute c {${labels(1001)}}\n@data\n`);
  assert.throws(() => many.Y, /1,000 classes/);
});
