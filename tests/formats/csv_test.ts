import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { NaiveBayes, readCsv } from "classlab";
import { csvField } from "../../lib/formats/csv/write.ts";
import { cells, fileWith, probabilities, SEEDED, withWarnings } from "../support/helpers.ts";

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
const ALL = [HEADER, ...ROWS], CLEAN = join(ALL), each = (change) => ALL.map((row) => row.map(change));
const read = (text, options, name = "data.csv") => readCsv(fileWith(name, text), options);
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
  "decomposed accents": CLEAN.normalize("NFD"),
  ...Object.fromEntries(["NA", "n/a", "?", "#N/A"].map((gap) => [`${gap} for a missing number`, withCell(5, 0, gap)])),
};

for (const [name, text] of Object.entries(FORMS)) {
  Deno.test(`CSV: ${name}`, async () => {
    const data = await read(text, {}, "DATA.CSV");
    assert.deepEqual([data.attributes, cells(data)], [ATTRIBUTES, CELLS]);
  });
}

const AMBIGUOUS = {
  "a stray word": [withCell(3, 0, "tall"), /line 4: .*"height" has "tall".*not a number/],
  "a units row": [join(ALL.toSpliced(1, 0, ["cm", "", "", ""])), /line 2: .*units/],
  "Yes and yes": [withCell(6, 3, "Yes"), /line 7: .*"Yes".*differs only in case/],
  "yes. and yes": [withCell(6, 3, "yes."), /line 7: .*"yes\.".*full stop/],
  "a short row": [join(ALL.with(2, ROWS[1].slice(0, 3))), /line 3: .*3 fields.*has 4/],
  "a long row": [withCell(2, 1, "a,b"), /line 3: .*5 fields/],
  "day and month": [CLEAN.replace(/2024-03-1(\d)/g, "03/1$1/2024"), /line 2: .*never guessed.*dateFormat/],
  "an open quote": [withCell(2, 1, '"noir'), /line 3: .*quote/],
  "thousands or decimals": ["x;c\n1,250;a\n2,500;b\n", /line 2: .*decimal/],
  "no header": [join(ROWS), /line 1: .*looks like data/],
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
  assert.deepEqual(cells(await read(AMBIGUOUS["day and month"][0], { dateFormat: "MM/dd/yyyy" })), CELLS);
  assert.deepEqual(cells(await read(withCell(5, 0, "-999"), { missing: ["-999"] })), CELLS);
  assert.equal((await read(AMBIGUOUS["a stray word"][0], { types: { height: "nominal" } })).row(2).height, "tall");
});

Deno.test("a test file takes the training file's types, under headers in any case or order", async () => {
  const train = await read("code,x,c\n01,1,a\nA7,2,b\nB1,3,a\nC2,5,b\n"),
    test = await read("X,CODE\n2,01\n", { like: train });
  assert.deepEqual(cells(test), [[2, "01"]]);
  const model = new NaiveBayes().train(train);
  assert.deepEqual(probabilities(model, test), probabilities(model, { code: "01", x: 2 }));
});

Deno.test("0 and 1, or true and false, are classes; a quantity is not", async () => {
  assert.deepEqual((await read("x,c\n1.5,1\n2.5,0\n")).Y.labels, ["0", "1"]);
  assert.deepEqual((await read("x,c\n1.5,TRUE\n2.5,false\n")).Y.labels, ["false", "true"]);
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
  const [data, warnings] = await withWarnings(() => read("zip,n,c\n02139,07,a\n98101,12,b\n"));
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
