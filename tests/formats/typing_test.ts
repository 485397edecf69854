// The one judgement of types: each case is read from a CSV file, from records and from a DataFrame.
import assert from "node:assert/strict";
import pl from "nodejs-polars";
import { Dataset, evaluate, loadModel, NaiveBayes, readCsv, saveModel } from "classlab";
import { firstYearFor } from "../../lib/schema/notation/centuries.ts";
import { fileWith, probabilities, quietly, withWarnings } from "../support/helpers.ts";

const classOf = (i) => i % 2 ? "a" : "b";
const csvOf = (texts, name = "x") =>
  fileWith("t.csv", `${name},c\n${texts.map((text, i) => `"${text}",${classOf(i)}\n`).join("")}`);
const SOURCES = {
  csv: (texts, options, name) => readCsv(csvOf(texts, name), { header: true, ...options }),
  records: (texts, options, name = "x") =>
    Dataset.from(texts.map((text, i) => ({ [name]: text, c: classOf(i) })), options),
  frame: (texts, options, name = "x") =>
    Dataset.from(pl.DataFrame({ [name]: texts, c: texts.map((_, i) => classOf(i)) }), options),
};
const valuesOf = (data) => [...data].map((row) => row[data.attributes[0].name]);
const times = (count, ...texts) => Array(count).fill(texts).flat();
const count = (length, make) => Array.from({ length }, (_, i) => make(i));
const dates = (...texts) => texts.map((text) => text && new Date(text.length > 10 ? `${text}Z` : text));

const READ = {
  "plain numbers": [["1.5", "-2", "+3e2", ".5", "7.", "1E-30", "NA"], [
    1.5,
    -2,
    300,
    0.5,
    7,
    1e-30,
    null,
  ]],
  "long numbers": [["0.12345678901234567", "-1234.5678901234567891234", "1e300"], [
    0.12345678901234567,
    -1234.5678901234568,
    1e300,
  ]],
  "long numbers with a comma": [["0,12345678901234567", "12,5"], [0.12345678901234567, 12.5]],
  "thousands": [["1,234.5", "12", "1,234,567", "12,34,567", "1'000", "10 000"], [
    1234.5,
    12,
    1234567,
    1234567,
    1000,
    10000,
  ]],
  "thousands with points": [["1.234,5", "2.450", "7"], [1234.5, 2450, 7]],
  "dollars": [["$67,349", "-$5", "$-6", "($1,200)", "$ -", "0", "12"], [67349, -5, -6, -1200, 0, 0, 12], "$"],
  "euros": [["12,50 €", "1.200,00 €", "3\u00a0€"], [12.5, 1200, 3], "€"],
  "percentages": [["8.90%", "12 %", "−0.5%", "0"], [8.9, 12, -0.5, 0], "%"],
  "brackets and a last minus": [["(1,200)", "300", "45-", "–7"], [-1200, 300, -45, -7]],
  "a unit": [["3 kg", "4.5kg", "12 kg"], [3, 4.5, 12], "kg"],
  "a unit in the plural": [["1 year", "20 years"], [1, 20], "year"],
  "durations": [["0:21:20", "100:00:00.5", "-0:00:01", "2 days 03:00:00"], [1280, 360000.5, -1, 183600], "s"],
  "race times": [["59:30", "1:02:11"], [3570, 3731], "s"],
  "times of day": [["08:30", "12:05 AM", "1:00 pm"], [30600, 300, 46800], "s"],
  "padded race times": [["59:30", "01:02:11"], [3570, 3731], "s"],
  "thousands and millions": [["$691K", "$1.3M", "$2bn", "-$4.25k", "$950"], [691_000, 1_300_000, 2e9, -4250, 950], "$"],
  "the same without a currency": [["1.5K", "2.5M", "691K", "12"], [1500, 2_500_000, 691_000, 12]],
  "full-width digits": [["８．２", "3.5", "－３２"], [8.2, 3.5, -32]],
  "kelvins": [["273.15K", "300.5K"], [273.15, 300.5], "K"],
  "screens": [times(3, "4K", "8K", "1080"), times(3, "4K", "8K", "1080")],
  "error cells and a bare unit": [
    ["9.5 kg", "#DIV/0!", "kg", "#WERT!", "NA kg", "7 kg", "Err:502", "1 kg"],
    [9.5, null, null, null, null, 7, null, 1],
    "kg",
  ],
  "an error cell among labels": [["red", "#REF!", "#1", "green"], ["red", null, "#1", "green"]],
  "None among booleans": [["True", "None", "False", "NA"], ["True", "None", "False", null]],
  "spellings of a word": [["Low Fat", "low fat", "Low  Fat.", "Low Fat", "no", "NO", "no"], [
    ...times(4, "Low Fat"),
    ...times(3, "no"),
  ]],
  "short codes": [["AA", "Aa", "aa", "AaBb", "aabb", "mW", "MW"], ["AA", "Aa", "aa", "AaBb", "aabb", "mW", "MW"]],
  "initials": [["Y", "y", "Y", "N", "n", "N"], ["Y", "Y", "Y", "N", "N", "N"]],
  "a stray last zero": [[...times(3, "3.1", "3.25"), "3.10"], [...times(3, 3.1, 3.25), 3.1]],
  "months": [
    ["2024-03", "04/2024", "May 2024", "Jun-24", "2024M07", "September, 2024", "2024 Oct", "NA"],
    dates("2024-03-01", "2024-04-01", "2024-05-01", "2024-06-01", "2024-07-01", "2024-09-01", "2024-10-01", null),
  ],
  "months with a point": [["01.2022", "10.2020", "12.2021"], dates("2022-01-01", "2020-10-01", "2021-12-01")],
  "quarters": [["2024Q1", "2024-Q2", "Q3 2024", "4Q24"], dates("2024-01-01", "2024-04-01", "2024-07-01", "2024-10-01")],
  "rates that look like months": [["1.2015", "1.2022", "1.1999"], [1.2015, 1.2022, 1.1999]],
  "seasons": [["2010-11", "2011-12", "2012-13"], ["2010-11", "2011-12", "2012-13"]],
  "ordinals": [["1st", "2nd", "3rd"], ["1st", "2nd", "3rd"]],
  "a scale with words": [
    times(3, "1 year", "2 years", "10+ years", "n/a"),
    times(3, "1 year", "2 years", "10+ years", null),
  ],
  "a scale with None": [times(3, "None", "1-2", "3+"), times(3, "None", "1-2", "3+")],
  "codes": [["007", "42", "1234"], ["007", "42", "1234"]],
  "integers past 2^53": [["9007199254740992", "9007199254740993"], ["9007199254740992", "9007199254740993"]],
  "a late integer past 2^53": [["1007199254740992", "9007199254740993"], ["1007199254740992", "9007199254740993"]],
  "integers just under 2^53": [["9007199254740991", "1700000000000001"], [2 ** 53 - 1, 1700000000000001]],
  "version numbers": [["1.2.10", "1.10.12"], ["1.2.10", "1.10.12"]],
  "a box of ones": [times(3, "1", ""), times(3, "1", "(blank)")],
  "day first": [["03/04/2024", "13/04/2024 09:30", "1/5/2024"], dates("2024-04-03", "2024-04-13T09:30", "2024-05-01")],
  "month first": [["03/04/2024 12:05:09 AM", "4/13/2024 1:00 PM"], dates("2024-03-04T00:05:09", "2024-04-13T13:00")],
  "dotted dates": [["31.12.2024", "01.02.2024", "NaT"], dates("2024-12-31", "2024-02-01", null)],
  "months by name": [
    ["3 Mar 2024", "01-June-2020", "December 31st, 2024", "05JAN2021", "Tue, 2 Sept. 2025"],
    dates("2024-03-03", "2020-06-01", "2024-12-31", "2021-01-05", "2025-09-02"),
  ],
  "fractions and zones": [
    [
      "2024-01-02T03:04:05.5",
      "2024-01-02 03:04:05.123456789+01:30",
      "2024-01-02 03:04:05 PST",
      "2024-01-02T03:04-0200",
      "2024/1/2",
    ],
    dates(
      "2024-01-02T03:04:05.500",
      "2024-01-02T01:34:05.123",
      "2024-01-02T11:04:05",
      "2024-01-02T05:04",
      "2024-01-02",
    ),
  ],
  "birth dates": [
    ["15/03/39", "02/11/68", "20/01/99", "04/04/05"],
    dates("1939-03-15", "1968-11-02", "1999-01-20", "2005-04-04"),
  ],
  "the year first in two digits": [["98-03-04", "99-12-11"], dates("1998-03-04", "1999-12-11")],
  "dates whose order makes no difference": [["01/01/2020", "02/02/2021"], dates("2020-01-01", "2021-02-02")],
};

/** The cells, the error, and options that settle it with the values that they give. */
const OPEN = {
  "mixed currencies": [
    ["$5", "€6", "$7"],
    /"€6", and also "\$5", so its units are mixed/,
    { types: { x: "nominal" } },
    ["$5", "€6", "$7"],
  ],
  "shares beside percentages": [["5%", "0.07", "9%"], /"0.07".*units are mixed/],
  "metres beside kilometres": [["1.5m", "2.5km", "3.5m"], /units are mixed/],
  "an infinite number": [["1.5", "inf", "-inf"], /"inf", an infinite value/, { missing: ["inf", "-inf"] }, [
    1.5,
    null,
    null,
  ]],
  "versions or numbers": [
    times(3, "3.1", "3.10", "3.2"),
    /"3.10", and also "3.1", which are one number/,
    { types: { x: "nominal" } },
    times(3, "3.1", "3.10", "3.2"),
  ],
  "two decimal marks": [["1.5", "2,5"], /two decimal marks/],
  "thousands or decimals": [["1,250", "2,500"], /decimals or thousands/, { decimal: "," }, [1.25, 2.5]],
  "a list or a number": [["1", "1,2", "2,3"], /number or a list/, { decimal: "," }, [1, 1.2, 2.3]],
  "a word among numbers": [["1.5", "2", "lots"], /"lots", which is not a number/, { missing: ["lots"] }, [
    1.5,
    2,
    null,
  ]],
  "a date for missing": [
    ["2024-01-02", "0000-00-00", "2024-03-04"],
    /not a real date/,
    { missing: ["0000-00-00"] },
    dates("2024-01-02", null, "2024-03-04"),
  ],
  "day or month": [["03/04/2024", "05/06/2024"], /never guessed.*"dd\/MM\/yyyy" or "MM\/dd\/yyyy"/, {
    dateFormat: "MM/dd/yyyy",
  }, dates("2024-03-04", "2024-05-06")],
  "day or year": [
    count(9, (i) => `24-03-${11 + i}`),
    /never guessed.*"yy-MM-dd"/,
    { dateFormat: { x: "yy-MM-dd" } },
    dates(...count(9, (i) => `2024-03-${11 + i}`)),
  ],
  "both orders": [["13/04/2024", "04/13/2024"], /both orders/],
  "30 February": [["13/02/2024", "30/02/2024", "14/02/2024"], /"30\/02\/2024", which is not a real date/],
  "75 minutes": [["1:10:00", "1:75:00"], /"1:75:00", which is not a real time/],
};

for (const [source, read] of Object.entries(SOURCES)) {
  Deno.test(`${source}: columns are read as people write them`, async () => {
    for (const [name, [texts, values, unit]] of Object.entries(READ)) {
      const data = await quietly(() => read(texts));
      assert.deepEqual([valuesOf(data), data.notations.get("x")?.unit], [values, unit], name);
    }
  });

  Deno.test(`${source}: what is open is an error with its place, and its option settles it`, async () => {
    for (const [name, [texts, message, options, values]] of Object.entries(OPEN)) {
      const reading = quietly(() => read(texts));
      await assert.rejects(reading, message, name);
      await assert.rejects(reading, source === "csv" ? /t\.csv, line \d+: column "x"/ : /Row \d: column "x"/, name);
      if (options) assert.deepEqual(valuesOf(await read(texts, options)), values, name);
    }
  });

  Deno.test(`${source}: the last row can decide a column's type, mark or order`, async () => {
    const numbers = count(40_000, (i) => `${1 + i % 9}.${100 + i % 900}`);
    assert.deepEqual(valuesOf(await read([...numbers, "0,5"])).slice(-2), [4499, 0.5]);
    const whole = count(40_000, (i) => `${100 + i % 50}`);
    assert.deepEqual(valuesOf(await quietly(() => read([...whole, "007"]))).slice(-2), ["149", "007"]);
    const days = count(40_000, (i) => `${1 + i % 12}/${1 + i % 11}/2020`);
    assert.deepEqual(valuesOf(await read([...days, "1/13/2020"]))[12], new Date("2020-01-02"));
    const late = await read([...times(40_000, ""), ...times(10, "red", "green")]);
    assert.deepEqual(late.attributes[0].values, ["green", "red"]);
    await assert.rejects(quietly(() => read([...numbers, "oops"])), /(line 40002|Row 40000): .*"oops"/);
  });
}

Deno.test("patterns: other forms, one column at a time, and slips", async () => {
  const read = (text, dateFormat) => readCsv(fileWith("t.csv", text), { dateFormat }).then((data) => data.row(0));
  assert.deepEqual((await read("x,c\n20240229,a\n", "yyyyMMdd")).x, new Date("2024-02-29"));
  assert.deepEqual(
    (await read("x,c\n03/04/2024 01:30:05.5 PM,a\n", "dd/MM/yyyy HH:mm:ss.SSS a")).x,
    new Date("2024-04-03T13:30:05.5Z"),
  );
  assert.deepEqual((await read("x,c\n03.04.2024 12.30,a\n", "DD.MM.YYYY hh.mm")).x, new Date("2024-04-03T12:30Z"));
  const two = "x,y,z,c\n03/04/2024,04/13/2024 10:00,2024-05-06,a\n";
  assert.deepEqual(Object.values(await read(two, "dd/MM/yyyy")), [
    ...dates("2024-04-03", "2024-04-13T10:00", "2024-05-06"),
    "a",
  ]);
  await assert.rejects(read("x,c\n04/13/2024,a\n", "dd/MM/yyyy"), /line 2.*not a real date of the form "dd\/MM\/yyyy"/);
  await assert.rejects(read(two, "dd/mm/yyyy"), /minutes \(mm\) but no hours.*MM for the month/);
  await assert.rejects(read(two, "dd/MM/yyyy HH:MM"), /month \(MM\) after the hour/);
  await assert.rejects(read(two, "%d/%b/%Y"), /letter "b"/);
});

Deno.test("two labels that differ only in case are no tick box", () => {
  const data = Dataset.from(times(3, "b", "B", null).map((x) => ({ x, c: "c" })), { types: { x: "nominal" } });
  assert.deepEqual(valuesOf(data), times(3, "b", "B", null));
});

Deno.test("a boolean is yes or no, and two other words stay apart", async () => {
  const trainedOn = (yes, no) => new NaiveBayes().train(times(3, { x: yes, c: "a" }, { x: no, c: "b" }));
  assert.deepEqual(trainedOn("Y", "N").predictAll([{ x: false }, { x: true }]), ["b", "a"]);
  assert.deepEqual(trainedOn(true, false).predictAll([{ x: "No" }, { x: "Yes" }]), ["b", "a"]);
  const [, warnings] = await withWarnings(() => trainedOn("T", "F").predict({ x: "N" }));
  assert.match(warnings[0], /"N" \(1 time\), not seen in training/);
});

Deno.test("two-digit years take the shortest span that is not all in the future", () => {
  const place = (years) =>
    years.map((year) => firstYearFor(years, 2026) + (year - firstYearFor(years, 2026) % 100 + 100) % 100);
  assert.deepEqual(place([39, 60, 99]), [1939, 1960, 1999]);
  assert.deepEqual(place([98, 2]), [1998, 2002]);
  assert.deepEqual(place([24, 35]), [2024, 2035]);
  assert.deepEqual(place([39]), [1939]);
  assert.deepEqual(place([20, 40, 60, 80, 95]), [1920, 1940, 1960, 1980, 1995]);
  assert.deepEqual(place(count(100, (year) => year)).slice(26, 28), [2026, 1927]);
});

Deno.test("how a column was written goes through the model file to new rows", async () => {
  const rows = count(
    40,
    (i) =>
      `${13 + i % 9}/0${1 + i % 2}/${50 + i};${i % 7 ? `${i},5 kg` : "-999"};${i % 5 ? "red" : "unknown"};${
        classOf(i)
      }\n`,
  );
  const train = await readCsv(fileWith("t.csv", `born;mass;tint;c\n${rows.join("")}`), {
    missing: ["-999", "unknown"],
  });
  const path = fileWith("m.json", "");
  await saveModel(new NaiveBayes().train(train), path);
  const model = await loadModel(path);
  assert.match(String(train), /in kg[^]*/);
  const expected = probabilities(model, [
    { born: new Date("1935-04-03"), mass: 1250, tint: null },
    { born: new Date("1960-02-01"), mass: null, tint: "red" },
  ]);
  const text = "born;mass;tint\n03/04/35;1.250 kg;unknown\n01/02/60;-999;red\n";
  const records = [{ born: "03/04/35", mass: "1.250", tint: "unknown" }, { born: "01/02/60", mass: -999, tint: "red" }];
  for (const data of [await readCsv(fileWith("t.csv", text), { like: model }), records]) {
    assert.deepEqual(await withWarnings(() => probabilities(model, data)), [expected, []]);
  }
  await assert.rejects(readCsv(fileWith("t.csv", text.replace("kg", "lb")), { like: model }), /line 2: .*was in "kg"/);
  assert.throws(
    () => model.predictAll(Dataset.from([{ ...records[0], born: "13/01/50", mass: "3 lb" }])),
    /"mass" is in "lb".*"kg"/,
  );
});

Deno.test("a test label is matched by its value and its looseSpelling, and no known class is an error", async () => {
  const model = new NaiveBayes().train(count(8, (i) => ({ grade: i % 2 ? "1" : "2", pay: i % 2 ? ">50K" : "<=50K" })), {
    types: { grade: "nominal" },
  });
  const [result, warnings] = await withWarnings(() =>
    evaluate(model, [{ grade: "1.0", pay: ">50K." }, { grade: 2, pay: " <=50k" }])
  );
  assert.deepEqual([result.correct, result.classes.length, warnings], [2, 2, []]);
  assert.throws(
    () => evaluate(model, [{ grade: "1", pay: "high" }]),
    /No test row has a class that the model knows.*"high".*">50K"/,
  );
});

Deno.test("identifiers are left out, and measurements are not", async () => {
  const scattered = (i) => i * 7919 % 400;
  const drawn = (i) => Math.floor(400 * (Math.sin(i * 12.9898) * 43758.5453 % 1 + 1) / 2);
  const COLUMNS = [
    ["id", (i) => i % 50 ? 3 * i : 3, true],
    ["Unnamed: 0", (i) => scattered(i) % 130, true],
    ["index", (i) => i + 7, true],
    ["index", (i) => i % 80, false],
    ["PassengerId", (i) => 1e9 + 1e5 * scattered(i), true],
    ["entry", (i) => i + Math.floor(i / 9), true],
    ["entry", scattered, true],
    ["ref", (i) => `K-${i % 100 ? i : 0}`, true],
    ["income", drawn, false],
    ["hour", (i) => i % 24, false],
    ["store_id", (i) => drawn(i) % 12, false],
  ];
  for (const [source, read] of Object.entries(SOURCES)) {
    for (const [name, make, isLeftOut] of COLUMNS) {
      const texts = count(400, (i) => String(make(i)));
      const withOther = source === "csv"
        ? read(texts, {}, name)
        : Dataset.from(texts.map((text, i) => ({ [name]: text, other: i % 3, c: classOf(i) })));
      assert.equal((await withOther).leftOut.has(name), isLeftOut, `${source}: ${name}`);
    }
  }
  const madeUp = count(100, (x) => ({ x, noise: x % 3, c: x < 50 }));
  assert.deepEqual([...Dataset.from(madeUp).leftOut], [["x", "a running number"]]);
  assert.equal(Dataset.from(madeUp, { features: ["x"] }).leftOut.size, 0);
  assert.equal(Dataset.from(madeUp.map(({ x, c }) => ({ id: x, c })), { types: { id: "numeric" } }).leftOut.size, 0);
});

Deno.test("more than a million distinct codes are an identifier, not too many labels", async () => {
  const data = await readCsv(
    fileWith("t.csv", `ref,x,c\n${count(1_000_100, (i) => `K${i.toString(36)},${i % 7},a\n`).join("")}`),
  );
  assert.deepEqual([data.leftOut.get("ref"), data.row(1_000_099).ref], [
    "a unique code",
    `K${(1_000_099).toString(36)}`,
  ]);
});

Deno.test("the integers 0 to 99 are classes, and ages are not", () => {
  const digits = Dataset.from(count(300, (i) => ({ x: i / 7, y: i % 100 })));
  assert.deepEqual(digits.Y.labels, count(100, String));
  assert.equal(digits.select({ target: "x" }).attributes[1].type, "numeric");
  assert.throws(() => Dataset.from(count(300, (i) => ({ x: i / 7, age: 18 + i % 60 }))).Y, /continuous/);
});

Deno.test("numbers beside strings, and bigints past 2^53, are judged in records", async () => {
  const data = await quietly(() =>
    Dataset.from([{ x: 1.125, code: 2n ** 60n, c: "a" }, { x: "NA", code: 2n ** 60n + 1n, c: "b" }])
  );
  assert.deepEqual([...data], [{ x: 1.125, code: "1152921504606846976", c: "a" }, {
    x: null,
    code: "1152921504606846977",
    c: "b",
  }]);
  assert.throws(() => Dataset.from([{ x: 1, c: "a" }, { x: true, c: "b" }]), /"x" holds true in row 1/);
});
