// One judge for every source, and no judging once there is a model. tests/sql runs the first with databases too.
import * as fc from "fast-check";
import { LogisticRegression } from "classlab";
import { modelFrom } from "classlab/predict";
import { assertClose, parsedFileOf, probabilities, quietly, SEEDED } from "../support/helpers.ts";
import { checkOneSchema, IN_MEMORY, SOURCES, tables } from "../support/sources.ts";

Deno.test("a table has one schema and the same probabilities from every source", () => checkOneSchema({}, SEEDED));

Deno.test("a row has the same answer alone, and in any batch and order, from every source", () => {
  const batches = fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), { minLength: 3, maxLength: 3 });
  const check = async (table, picks) => {
    const train = await SOURCES.CSV(table);
    const model = new LogisticRegression().train(train);
    const saved = modelFrom(parsedFileOf(model), { onWarning() {} });
    const expected = probabilities(model, train);
    assertClose(table.rows.flatMap((row) => probabilities(model, row)), expected, 1e-12, "alone");
    for (const pick of [...picks, picks[0].slice(0, 1)]) {
      const places = pick.map((place) => place % train.length);
      const batch = { ...table, rows: places.map((place) => table.rows[place]) };
      const wanted = places.map((place) => expected[place]);
      for (const [name, read] of Object.entries(SOURCES)) {
        assertClose(probabilities(model, await read(batch, { like: model })), wanted, 1e-12, name);
      }
      for (const [name, make] of Object.entries(IN_MEMORY)) {
        assertClose(probabilities(model, make(batch)), wanted, 1e-12, name);
      }
      assertClose(saved.predictProba(batch.rows).map(Object.values), wanted, 1e-12, "classlab/predict");
    }
  };
  return quietly(() => fc.assert(fc.asyncProperty(tables, batches, check), { ...SEEDED, numRuns: 40 }));
});
