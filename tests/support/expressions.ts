// Rows and expressions on which every way of deriving columns must agree.
import * as fc from "fast-check";
import { Dataset } from "classlab";

export const COLUMNS = {
  id: "integer",
  a: "number",
  b: "number",
  "plan name": "text",
  note: "text",
  t: "zoned",
  u: "zoned",
  y: "text",
};
const day = (text) => new Date(`${text}Z`);
const A = [7, -2.5, 0, null, 1e149, 3, 1e-140, 0.5, 1e200, 30];
const B = [2, 0, -3, 4, null, 1e100, 0.5];
const PLANS = ["Basic", "Plus", null, "Family"];
const NOTES = ["AB-12 x", " 😀é z ", null, "a", "NA", "it's", "none"];
const TIMES = ["2024-02-29T23:30:00", "1969-12-31T00:00:00", "2023-01-01T05:00:00", "1999-12-27T12:00:00"].map(day);

export const ROWS = Array.from({ length: 70 }, (_, id) => ({
  id,
  a: A[id % 10],
  b: B[id % 7],
  "plan name": PLANS[id % 4],
  note: NOTES[Math.floor(id / 3) % 7],
  t: TIMES[id % 5] ?? null,
  u: TIMES[(id + 2) % 3],
  y: id % 3 ? "no" : "yes",
}));
const TYPES = { a: "numeric", b: "numeric", "plan name": "nominal", note: "string" };
export const TABLE = Dataset.from(ROWS, { types: TYPES, drop: ["id"] });
export const ALL_DROPPED = { drop: ["a", "b", "plan name", "note", "t", "u"] };

/** Each with its value in the first row, worked out by hand. */
export const EXPRESSIONS = [
  ["a + b * 2 - 1", 10],
  ["-a / b", -3.5],
  ["a % b", 1],
  ["a / (b - 2)", null],
  ["(a > b) + (a <= b) + (a >= 7) + (a < 7)", 2],
  ["a = 7 and b != 2", 0],
  ["a == 7 || !b", 1],
  ["not(a) OR b", 1],
  ["if(a > 5, b, -b)", 2],
  ["if(a > 5, null, b)", null],
  ["if(b, a)", 7],
  ["missing(a) + missing(note) + missing(t) + missing(`plan name`)", 0],
  ["coalesce(a / 0, b, 9)", 2],
  ["min(a, b, 5) + max(a, b)", 9],
  ["abs(-a) + floor(a / b)", 10],
  ["round(-a / b)", -4],
  ["sqrt(a + b)", 3],
  ["log(a)", 1.9459101490553132],
  ["log10(b * 50)", 2],
  ["exp(b)", 7.38905609893065],
  ["pow(a, b)", 49],
  ["pow(b, -a)", 1 / 128],
  ["a * a * b", 98],
  ["t - u", 424 + 18.5 / 24],
  ['t > date("2024-02-29")', 1],
  ["max(t, u)", TIMES[0]],
  ["year(t) * 10000 + month(t) * 100 + day(t)", 20240229],
  ["weekday(t) * 100 + hour(t)", 423],
  ["bin(a, 0, 7, 10.5)", "7 to under 10.5"],
  ["label(weekday(u))", "7"],
  ["label(a)", "7"],
  ['`plan name` == "basic"', 1],
  ['coalesce(`plan name`, "unknown")', "Basic"],
  ["length(note)", 7],
  ["left(note, 2)", "AB"],
  ["right(note, 2)", "x"],
  ["substr(note, b, 3)", "B-1"],
  ['contains(note, "\'") + contains(note, "-")', 1],
];

/** Nested expressions of numbers. They leave out the functions whose last digit may differ between engines. */
export const { number: nestedExpressions } = fc.letrec((tie) => {
  const call = (write, count) => fc.tuple(...Array(count).fill(tie("number"))).map((args) => write(...args));
  return {
    number: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", "a", "b", "0", "-1.5", "1e150", "(t - u)", "length(note)", "hour(t)"),
      ...["+", "-", "*", "/", "%", "==", "and", "or"].map((sign) => call((x, y) => `(${x} ${sign} ${y})`, 2)),
      ...["abs", "floor", "round", "sqrt", "not", "missing"].map((name) => call((x) => `${name}(${x})`, 1)),
      ...["min", "max", "coalesce", "if"].map((name) => call((x, y) => `${name}(${x}, ${y})`, 2)),
      call((x, y, z) => `if(${x} < 1, ${y}, ${z})`, 3),
    ),
  };
});

export const deriveOf = (texts) => Object.fromEntries(texts.map((text, j) => [`d${j}`, text]));

/** What a model's explanation gives as the value of each feature. */
export const valuesIn = (model, row) => model.explain(row).reasons.slice(1).map(({ value }) => value);
