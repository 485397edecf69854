import assert from "node:assert/strict";
import pl from "nodejs-polars";
import { Dataset, NaiveBayes, readArff, writeArff } from "classlab";
import { cells, fileWith, fixturePath, sample } from "../support/helpers.ts";

const [[titanic], [tennis]] = await Promise.all(["titanic", "tennis"].map(sample));

Deno.test("a Dataset's DataFrame has true types and nulls", () => {
  assert.deepEqual(titanic.df.dtypes.slice(0, 3).map(({ variant }) => variant), [
    "Categorical",
    "Categorical",
    "Float64",
  ]);
  assert.deepEqual(titanic.df.toRecords(), [...titanic]);
  assert.ok(titanic.df.getColumn("age").nullCount() > 100);
});

Deno.test("every ordinary polars type comes in", async () => {
  const numbers = ["Int8", "Int16", "Int32", "Int64", "UInt8", "UInt16", "UInt32", "UInt64", "Float32", "Float64"];
  const day = new Date("2024-02-29");
  const days = pl.Series("", [day, null, day]);
  const frame = pl.DataFrame([
    ...numbers.map((type) => pl.Series(type, [1, null, 3]).cast(pl[type])),
    pl.Series("flag", [true, null, false]),
    pl.Series("category", ["z", null, "a"]).cast(pl.Categorical),
    days.alias("time"),
    days.cast(pl.Date).alias("day"),
    pl.Series("nulls", [null, null, null]),
    pl.Series("word", ["10", "9", "10"]),
  ]);
  const data = Dataset.from(frame);
  const path = fileWith("frame.arff", "");
  assert.deepEqual(cells(data).slice(0, 2), [[...numbers.map(() => 1), "true", "z", day, day, null, "10"], [
    ...Array(15).fill(null),
    "9",
  ]]);
  assert.deepEqual(data.Y.labels, ["9", "10"]);
  assert.equal(frame.withColumn(new NaiveBayes().train(frame).predictColumn(frame)).columns.at(-1), "predicted");
  await writeArff(frame, path);
  assert.deepEqual(cells(await readArff(path)), cells(data));
});

Deno.test("declared labels and row weights survive a polars step", async () => {
  assert.deepEqual(tennis.pipe((df) => df.head(2)).attributes, tennis.attributes);
  const weighted = await readArff(fixturePath("arff/row-weights.arff"));
  assert.deepEqual(weighted.pipe((df) => df.sort("heat")).weights, [3, 2.5, 1, 0.25]);
});

Deno.test("long columns of texts that repeat are read as records are", () => {
  const cycled = (cells) => Array.from({ length: 6000 }, (_, i) => i === 5900 ? "late é" : cells[i % cells.length]);
  const columns = {
    town: cycled(["b", null, "", "a c"]),
    price: cycled(["$5", "$6", null]).with(5900, "$7"),
    y: cycled(["p", "q"]),
  };
  const records = columns.y.map((y, i) => ({ town: columns.town[i], price: columns.price[i], y }));
  const expected = Dataset.from(records);
  assert.deepEqual(Dataset.from(pl.DataFrame(columns)).parts.fields, expected.parts.fields);
  const model = new NaiveBayes().train(expected);
  assert.deepEqual(model.predictProba(pl.DataFrame(columns)).toJSON(), model.predictProba(records).toJSON());
  assert.deepEqual(model.predictProba(expected.df).toJSON(), model.predictProba(records).toJSON());
});
