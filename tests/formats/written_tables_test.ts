// Generated tables, written in mixtures of the forms that people use, and read back.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import pl from "nodejs-polars";
import { Dataset, FileError } from "classlab";
import { Reporter } from "../../lib/core/reporter.ts";
import { csvSource } from "../../lib/formats/csv/source.ts";
import { readSource, streamSource } from "../../lib/formats/file_source.ts";
import { cells, quietly, SEEDED } from "../support/helpers.ts";

const ROWS = 12;
const two = (number) => String(number).padStart(2, "0");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** A column is its values and their texts. The first value settles what the others could leave open. */
const columnOf = (first, value, write, missing = ["", "NA", "\\N", "null", "?"]) =>
  fc.tuple(
    fc.array(fc.option(value, { freq: 8 }), { minLength: ROWS - 1, maxLength: ROWS - 1 }),
    fc.constantFrom(...missing),
  )
    .map(([values, gap]) =>
      [first, ...values].map((each) => ({ value: each, text: each === null ? gap : write(each) }))
    );

const numbers = fc.record({
  marks: fc.constantFrom([".", ""], [".", ","], [",", "."], [",", "\u00a0"], [".", "'"], [",", ""]),
  unit: fc.constantFrom("#", "$#", "# €", "#%", "# kg", "EUR #"),
  negative: fc.constantFrom("-#", "(#)", "−#"),
}).chain(({ marks: [decimal, thousands], unit, negative }) =>
  columnOf(1234.25, fc.integer({ min: -1e9, max: 1e9 }).map((n) => n / 1000), (value) => {
    const [whole, decimals] = String(Math.abs(value)).split(".");
    const text = unit.replace("#", whole.replace(/\B(?=(\d{3})+$)/g, thousands) + (decimals ? decimal + decimals : ""));
    return value < 0 ? negative.replace("#", () => text) : text;
  })
);
const doubles = columnOf(0.5, fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0), String);
const durations = columnOf(
  4000,
  fc.nat(400_000),
  (s) => `${Math.floor(s / 3600)}:${two(Math.floor(s / 60) % 60)}:${two(s % 60)}`,
);

const DAYS = [
  (y, m, d) => `${y}-${two(m)}-${two(d)}`,
  (y, m, d) => `${two(d)}/${two(m)}/${y}`,
  (y, m, d) => `${m}/${d}/${y}`,
  (y, m, d) => `${two(d)}.${two(m)}.${y}`,
  (y, m, d) => `${d}-${MONTHS[m - 1]}-${two(y % 100)}`,
  (y, m, d) => `${MONTHS[m - 1]} ${d}, ${y}`,
];
const TIMES = [
  (iso) => iso.endsWith("T00:00:00.000Z") ? "" : ` ${iso.slice(11, 23)}`,
  (iso) =>
    ` ${(Number(iso.slice(11, 13)) + 11) % 12 + 1}${iso.slice(13, 23)} ${iso.slice(11, 13) < "12" ? "AM" : "PM"}`,
];
const moments = fc.oneof(
  fc.integer({ min: 3000, max: 18_000 }).map((day) => day * 864e5),
  fc.integer({ min: 3e11, max: 15e11 }),
);
const dates = fc.tuple(fc.constantFrom(...DAYS), fc.constantFrom(...TIMES)).chain(([day, time]) =>
  columnOf(
    new Date("1999-03-25"),
    moments.map((ms) => new Date(ms)),
    (date) => day(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()) + time(date.toISOString()),
  )
);

const labels = columnOf("red", fc.constantFrom("red", "dark green", "crème", "a,b;c", "日本"), String, ["?", "\\N"]);
const codes = columnOf(
  "00501",
  fc.oneof(fc.nat(99_999).map((n) => String(n).padStart(5, "0")), fc.bigInt(2n ** 60n, 2n ** 60n + 3n).map(String)),
  String,
  ["", "?"],
);
const inner = fc.string({ unit: fc.constantFrom(..."ab1 ,;|\t\"'#\né😀"), maxLength: 30 });
const texts = columnOf("<one two>", inner.map((text) => `<${text}>`), String, ["?"]).map((column) =>
  column.map(({ value, text }, row) =>
    value === null ? { value, text } : { value: `${value} row ${row}`, text: `${text} row ${row}` }
  )
);

const tables = fc.array(fc.oneof(numbers, doubles, durations, dates, labels, codes, texts), {
  minLength: 1,
  maxLength: 5,
})
  .map((columns) => [
    Array.from({ length: ROWS }, (_, row) => ({ value: row * 5 % 7 + 0.5, text: `${row * 5 % 7}.5` })),
    ...columns,
    Array.from({ length: ROWS }, (_, row) => ({ value: row % 3 ? "yes" : "no", text: row % 3 ? "yes" : "no" })),
  ]);

const styles = fc.record({
  delimiter: fc.constantFrom(",", ";", "\t", "|"),
  end: fc.constantFrom("\n", "\r\n", "\r"),
  quotesAll: fc.boolean(),
  escape: fc.constantFrom('""', '\\"'),
  padding: fc.constantFrom("", " "),
  top: fc.constantFrom("", "\ufeff", "# made by a logger\n", "Trial of 2024\n\n"),
  hasHeader: fc.boolean(),
  hasLastEnd: fc.boolean(),
  blankRow: fc.option(fc.nat(ROWS)),
});

function write(columns, style) {
  const { delimiter, end, padding } = style;
  // Between tabs, a quote is known to be one only where the file quotes throughout.
  const quotesAll = style.quotesAll || (delimiter === "\t" && columns.flat().some(({ text }) => /["\t\n]/.test(text)));
  const field = (text) =>
    quotesAll || /["\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', style.escape)}"` : text;
  const rows = Array.from({ length: ROWS }, (_, row) => columns.map((column) => column[row].text));
  const lines = [...style.hasHeader ? [columns.map((_, j) => `name ${j}`)] : [], ...rows].map((row) =>
    row.map(field).join(delimiter + padding)
  );
  if (style.blankRow !== null) lines.splice(style.blankRow + 1, 0, delimiter.repeat(columns.length - 1));
  return new TextEncoder().encode(
    (style.top + lines.join("\n") + (style.hasLastEnd ? "\n" : "")).replaceAll("\n", end),
  );
}

/** A source whose bytes come in pieces, each of which is split as soon as it is there. */
function sourceOf(bytes, cuts) {
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  async function* chunks() {
    for (const [i, end] of ends.entries()) yield bytes.subarray(ends[i - 1] ?? 0, end);
  }
  return csvSource({ file: "made.csv", size: bytes.length, chunks, blockBytes: 1 }, {});
}

const RUNS = { ...SEEDED, numRuns: 200 };

Deno.test("a table reads back the same from CSV cut at any byte, from a stream, from records and from a DataFrame", async () => {
  await fc.assert(
    fc.asyncProperty(
      tables,
      styles,
      fc.array(fc.nat(), { maxLength: 40, size: "max" }),
      (columns, style, cuts) =>
        quietly(async () => {
          const expected = Array.from({ length: ROWS }, (_, row) => columns.map((column) => column[row].value));
          const source = await sourceOf(write(columns, style), cuts);
          assert.deepEqual(cells(await readSource(source, {}, new Reporter())), expected);
          assert.deepEqual(
            (await Array.fromAsync(await streamSource(source, {}, new Reporter()))).flatMap(cells),
            expected,
          );
          const records = expected.map((_, row) =>
            Object.fromEntries(columns.map((column, j) => [`name ${j}`, column[row].text]))
          );
          assert.deepEqual(cells(Dataset.from(records)), expected);
          const frame = pl.DataFrame(
            columns.map((column, j) => pl.Series(`name ${j}`, column.map(({ text }) => text))),
          );
          assert.deepEqual(cells(Dataset.from(frame)), expected);
        }),
    ),
    RUNS,
  );
});

Deno.test("a damaged file gives a located error, or the same table wherever it is cut", async () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...new TextEncoder().encode('",;\t\n\r\\ 9e#:\0')));
  const damage = fc.array(fc.tuple(fc.nat(), byte), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(
      tables,
      styles,
      damage,
      fc.nat(20),
      fc.array(fc.nat()),
      async (columns, style, changes, lost, cuts) => {
        const bytes = write(columns, style);
        const broken = bytes.slice(0, bytes.length - lost);
        for (const [at, value] of changes) broken[at % broken.length] = value;
        const read = (where) =>
          sourceOf(broken, where).then((source) => readSource(source, {}, new Reporter())).then(cells).catch((error) =>
            error
          );
        const outcomes = [await read([]), await read(cuts)];
        for (const outcome of outcomes) {
          assert.ok(Array.isArray(outcome) || (outcome instanceof FileError && outcome.line >= 1), outcome.stack);
        }
        if (outcomes.some(Array.isArray)) assert.deepEqual(outcomes[0], outcomes[1]);
      },
    ),
    RUNS,
  );
});
