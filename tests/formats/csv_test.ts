import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { NaiveBayes, readCsv, streamCsv } from "classlab";
import { csvField } from "../../lib/formats/csv/write.ts";
import { assertClose, cells, fileWith, probabilities, quietly, SEEDED, withWarnings } from "../support/helpers.ts";

const HEADER = ["height", "café", "sown", "alive"];
const ROWS = Array.from(
  { length: 12 },
  (
    _,
    i,
  ) => [
    i === 4 ? "" : `${i * 7 % 12}.25`,
    ["crème", "noir", "a b"][i % 3],
    `2024-03-${10 + i % 5}`,
    i % 2 ? "yes" : "no",
  ],
);
const join = (rows, delimiter = ",", end = "\n") => rows.map((row) => row.join(delimiter) + end).join("");
const ALL = [HEADER, ...ROWS];
const CLEAN = join(ALL);
const each = (change) => ALL.map((row) => row.map(change));
const read = (text, options, name = "data.csv") => quietly(() => readCsv(fileWith(name, text), options));
const withCell = (row, column, text) => join(ALL.with(row, ALL[row].with(column, text)));

const ATTRIBUTES = [
  { name: "height", type: "numeric" },
  { name: "café", type: "nominal", values: ["a b", "crème", "noir"] },
  { name: "sown", type: "date" },
  { name: "alive", type: "nominal", values: ["no", "yes"] },
];
const CELLS = ROWS.map(([height, label, day, alive]) => [height ? Number(height) : null, label, new Date(day), alive]);

const FORMS = {
  "clean": CLEAN,
  "a byte order mark": `\ufeff${CLEAN}`,
  "Windows line ends": join(ALL, ",", "\r\n"),
  "old Mac line ends": join(ALL, ",", "\r"),
  "no last line end": CLEAN.trimEnd(),
  "semicolons": join(ALL, ";"),
  "tabs": join(ALL, "\t"),
  "Excel's sep= line": `sep=;\r\n${join(ALL, ";", "\r\n")}`,
  "decimal commas": join(each((cell) => cell.replace(".", ",")), ";"),
  "decimal commas in quotes": join(each((cell) => `"${cell.replace(".", ",")}"`)),
  "everything quoted": join(each((cell) => `"${cell}"`)),
  "padding": join(each((cell) => `  ${cell} `)),
  "blank and separator-only rows": `\n${join(ALL.toSpliced(3, 0, [], ["", "", "", ""]))},,,\n\n`,
  "an empty last column": join(ALL.map((row) => [...row, ""])),
  "a title": `Trial of 2024\n\n${CLEAN}`,
  "a title padded with separators": `Trial of 2024,,,\n${CLEAN}`,
  "a comment at the top": `# site B, plot 2, row 5, seed 7\n# units: cm\n${CLEAN}`,
  "a header behind a hash": `# ${CLEAN}`,
  "comments among the rows": join(ALL.toSpliced(4, 0, ["#paused"], ["# a", "b", "c", "d"])),
  "a row of units": join(ALL.toSpliced(1, 0, ["cm", "", "", ""])),
  "a header that repeats": join(ALL.toSpliced(7, 0, HEADER)),
  "a row of totals": `${CLEAN}Total,,,\n`,
  "dashes under the header": join(ALL.toSpliced(1, 0, ["------", "----", "----", "-----"])),
  "single quotes": join(each((cell) => /[ è]/.test(cell) ? `'${cell}'` : cell)),
  "a tab after each comma": join(ALL, ",\t"),
  "months first": CLEAN.replace(/2024-03-1(\d)/g, "03/1$1/2024"),
  "Yes and yes": withCell(6, 3, "Yes"),
  "yes. and yes": withCell(6, 3, "yes."),
  "an error cell for a missing number": withCell(5, 0, "#DIV/0!"),
  "decomposed accents": CLEAN.normalize("NFD"),
  ...Object.fromEntries(
    ["NA", "n/a", "?", "#N/A", "\\N"].map((gap) => [`${gap} for a missing number`, withCell(5, 0, gap)]),
  ),
};

for (const [name, text] of Object.entries(FORMS)) {
  Deno.test(`CSV: ${name}`, async () => {
    const data = await read(text, {}, "DATA.CSV");
    assert.deepEqual([data.attributes, cells(data)], [ATTRIBUTES, CELLS]);
  });
}

const AMBIGUOUS = {
  "a stray word": [withCell(3, 0, "tall"), /line 4: .*"height" has "tall".*not a number/],
  "a short row": [join(ALL.with(2, ROWS[1].slice(0, 3))), /line 3: .*3 fields.*has 4/],
  "a long row": [withCell(2, 1, "a,b"), /line 3: .*5 fields/],
  "day and month": [
    CLEAN.replace(/2024-03-1(\d)/g, "03/0$1/2024").replaceAll("/00/", "/05/"),
    /line 2: .*never guessed.*dateFormat/,
  ],
  "an open quote": [withCell(2, 1, '"noir'), /line 3: .*quote/],
  "thousands or decimals": ["x;c\n1,250;a\n2,500;b\n", /line 2: .*decimal/],
  "numbers that may be names": ["0,1,2\n1,0,2\n2,2,0\n0,1,1\n", /line 1: .*names or the first row.*header/],
  "quotes that take in rows": [
    withCell(2, 1, '"noir').replace(/a b(?=,2024-03-10)/, 'a b"'),
    /line 3: .*5 lines that look like rows.*quote/,
  ],
  "a zero byte": [withCell(5, 1, "no\0ir"), /line 6: .*zero byte/],
  "a value too long": [withCell(5, 1, "x".repeat(17 * 2 ** 20)), /line 6: .*bytes per value/],
  "a line too long": [withCell(5, 1, "x".repeat(65 * 2 ** 20)), /line 6: .*bytes per line/],
  "Windows-1252": [Buffer.from(CLEAN, "latin1"), /UTF-8.*encoding/],
  "UTF-16": [Buffer.from(`\ufeff${CLEAN}`, "utf16le"), /UTF-8.*encoding/],
  "nothing": ["", /empty/],
  "too many columns": [`${"a,".repeat(1_000_001)}\n`, /1,000,000 columns/],
};

for (const [name, [text, message]] of Object.entries(AMBIGUOUS)) {
  Deno.test(`CSV refuses ${name}`, () => assert.rejects(read(text), message));
}

Deno.test("options settle what a file leaves open", async () => {
  assert.deepEqual(cells(await read(AMBIGUOUS["Windows-1252"][0], { encoding: "windows-1252" })), CELLS);
  assert.deepEqual(
    (await read(AMBIGUOUS["day and month"][0], { dateFormat: "MM/dd/yyyy" })).row(1).sown,
    new Date("2024-03-01"),
  );
  assert.deepEqual((await read(FORMS["Yes and yes"], { mergeLabels: false })).Y.labels, ["Yes", "no", "yes"]);
  assert.deepEqual(cells(await read(join(ALL, "§"), { delimiter: "§" })), CELLS);
  const swallowing = AMBIGUOUS["quotes that take in rows"][0];
  assert.deepEqual(
    [(await read(swallowing, { quote: null })).length, (await read(swallowing, { quote: '"' })).length],
    [12, 8],
  );
  const numbers = AMBIGUOUS["numbers that may be names"][0];
  assert.deepEqual([(await read(numbers, { header: true })).length, (await read(numbers, { header: false })).length], [
    3,
    4,
  ]);
  assert.deepEqual(cells(await read(withCell(5, 0, "-999"), { missing: ["-999"] })), CELLS);
  assert.equal((await read(AMBIGUOUS["a stray word"][0], { types: { height: "nominal" } })).row(2).height, "tall");
});

Deno.test("without a header, columns are numbered, in the test file too", async () => {
  const train = await read(join(ROWS), {}, "trial.data");
  assert.deepEqual([train.attributes.map(({ name }) => name), cells(train)], [
    [1, 2, 3, 4].map((j) => `column ${j}`),
    CELLS,
  ]);
  assert.deepEqual(cells(await read(join([ROWS[0].slice(0, 3)]), { like: train })), [CELLS[0].slice(0, 3)]);
  const words = await read("ham\tsee you soon\nspam\twin a prize\nham\ton my way\n", {}, "messages");
  assert.equal(words.length, 3);
});

Deno.test("years and wavelengths can be names", async () => {
  const body = (cells) => Array.from({ length: 9 }, (_, i) => `${cells(i)},${i % 2}\n`).join("");
  assert.equal((await read(`2019,2020,class\n${body((i) => [i, 2 * i])}`)).length, 9);
  assert.equal((await read(`400.5,410.5,420.5,430.5\n${body((i) => [i / 9, i / 8, i / 7])}`)).length, 9);
});

Deno.test("runs of blanks separate fields where nothing else does", async () => {
  const data = await read(
    '  18.0   8 \t"chevy malibu"  a\n  15.5  12 \t"ford"   b\n   9.0   4 \t"fiat 500"  a\n',
    {},
    "cars.txt",
  );
  assert.deepEqual(cells(data), [[18, 8, "chevy malibu", "a"], [15.5, 12, "ford", "b"], [9, 4, "fiat 500", "a"]]);
});

Deno.test("a name that repeats is numbered, and # can be one", async () => {
  assert.deepEqual((await read("#,x,x,c\n1,2,3,a\n2,5,6,b\n")).row(0), { "#": 1, "x": 2, "x (2)": 3, "c": "a" });
});

Deno.test("backslashes escape where the file shows that, however late", async () => {
  assert.deepEqual(cells(await read("x,c\na\\,b,y\nc\\\\d,n\n")), [["a,b", "y"], ["c\\d", "n"]]);
  assert.deepEqual(cells(await read('x,c\n"C:\\new\\",y\n"D:\\",n\n')), [["C:\\new\\", "y"], ["D:\\", "n"]]);
  const late = await read(`x,c\n${'"plain text",y\n'.repeat(50_000)}"a \\"b\\", c",n\n`);
  assert.deepEqual([late.length, late.row(50_000).x], [50_001, 'a "b", c']);
});

Deno.test("stray quotes between tabs swallow no rows, however late, and quoted lines stay one value", async () => {
  const start = `x\tc\n${"plain text\ty\n".repeat(50_000)}`;
  const last = async (rest) => cells(await read(start + rest, {}, "t.tsv")).slice(50_000);
  assert.deepEqual(await last('"open\ty\nmid\tn\n5"\ty\n"last\tn\n'), [['"open', "y"], ["mid", "n"], ['5"', "y"], [
    '"last',
    "n",
  ]]);
  assert.deepEqual(await last('"two\nlines"\tn\n'), [["two\nlines", "n"]]);
});

Deno.test("a row of empty cells is a row of a test file wherever it stands, and a blank line is not", async () => {
  const like = await read("x,z,c\n1,2,a\n3,4,b\n");
  assert.deepEqual(cells(await read("x,z\n1,2\n,\n\n3,4\n,\n\n", { like })), [[1, 2], [null, null], [3, 4], [
    null,
    null,
  ]]);
});

Deno.test("a stream has the types of the whole file, and trains the model that memory does", async () => {
  const line = (i) =>
    `${i};${1 + i % 9}.${100 + i % 800};${i < 4e5 ? "old" : "new"};${1 + i % 12}/${1 + i % 11}/21;${i * i % 3}\n`;
  const text = `id;amount;kind;day;c\n${
    Array.from({ length: 410_000 }, (_, i) => line(i)).join("")
  }410000;0,5;last;13/1/21;1\n`;
  const path = fileWith("big.csv.gz", gzipSync(text, { level: 1 }));
  const [stream, data] = [await streamCsv(path), await readCsv(path)];
  assert.deepEqual(stream.header.attributes, data.attributes);
  const chunks = await Array.fromAsync(stream);
  assert.ok(chunks.length > 1);
  assert.deepEqual(chunks[0].row(12), { id: 12, amount: 4112, kind: "old", day: new Date("2021-02-01"), c: "0" });
  const [streamed, whole] = await quietly(
    async () => [await new NaiveBayes().trainStream(stream), new NaiveBayes().train(data)],
  );
  assert.deepEqual(streamed.attributes.map(({ name }) => name), ["amount", "kind", "day", "c"]);
  assertClose(probabilities(streamed, data.head(50)), probabilities(whole, data.head(50)));
});

Deno.test("a test file takes the training file's types, under headers in any case or order", async () => {
  const train = await read("code,x,c\n01,1,a\nA7,2,b\nB1,3,a\nC2,5,b\n");
  const test = await read("X,CODE\n2,01\n", { like: train });
  assert.deepEqual(cells(test), [[2, "01"]]);
  const model = new NaiveBayes().train(train);
  assert.deepEqual(probabilities(model, test), probabilities(model, { code: "01", x: 2 }));
});

Deno.test("0 and 1, or true and false, are classes; a quantity is not", async () => {
  assert.deepEqual((await read("x,c\n1.5,1\n2.5,0\n")).Y.labels, ["0", "1"]);
  assert.deepEqual((await read("x,c\n1.5,TRUE\n2.5,false\n")).Y.labels, ["false", "TRUE"]);
  const priced = await read("c,price\na,1.5\nb,2.5\n");
  assert.throws(() => new NaiveBayes().train(priced), /"price" holds continuous values.*target/);
});

Deno.test("columns that only identify a row are left out, and the user is told; free text is not", async () => {
  const data = await read(
    join(ALL.map((row, i) => [...i ? [i - 1, `K-${i * 37}`, `this is note ${i}`] : ["", "ref", "note"], ...row])),
  );
  const [model, warnings] = await withWarnings(() => new NaiveBayes().train(data));
  assert.deepEqual(model.attributes.map(({ name }) => name), ["note", ...HEADER]);
  assert.match(warnings.join("\n"), /"unnamed: 0" is a running number[^]*"ref" is a unique code/);
});

Deno.test("postcodes are labels, and the user is told", async () => {
  const [data, warnings] = await withWarnings(() => readCsv(fileWith("t.csv", "zip,n,c\n02139,07,a\n98101,12,b\n")));
  assert.deepEqual(cells(data)[0], ["02139", 7, "a"]);
  assert.match(warnings[0], /leading zero/);
});

Deno.test("quoted text reads back the same with any delimiter", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab,;\t"\n é'), maxLength: 8 }).map((inner) => `<${inner}>`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(text, text), { minLength: 1 }),
      fc.constantFrom(",", ";", "\t"),
      async (rows, delimiter) => {
        const quoted = rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`));
        assert.deepEqual(
          cells(await read(join([["p", "q"], ...quoted], delimiter), { types: { p: "string", q: "string" } })),
          rows,
        );
      },
    ),
    SEEDED,
  );
});

Deno.test("written fields stay text in a spreadsheet", () => {
  assert.deepEqual(["=1+1", "@x", "-1", 'a,"b"', "\x1b[2J"].map(csvField), [
    "'=1+1",
    "'@x",
    "-1",
    '"a,""b"""',
    "\\u001b[2J",
  ]);
});

Deno.test("a row of totals is passed over at the end of a long file, though all its cells are filled", async () => {
  const rows = Array.from({ length: 200_000 }, (_, row) => [row % 7 + 0.5, row % 11, row % 2]);
  const data = await read(join([["price", "sales", "returned"], ...rows, ["Total", 105, 9]]));
  assert.equal(data.length, rows.length);
});

Deno.test("blanks separate the fields of a text file that has no other mark", async () => {
  const text = "size weight kind\n1.5 20 pear\n2.5 30 plum\n3.5 40 pear\n";
  assert.deepEqual(cells(await read(text, {}, "data.txt")), [[1.5, 20, "pear"], [2.5, 30, "plum"], [3.5, 40, "pear"]]);
});
