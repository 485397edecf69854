// Cells are not type-checked, so anything may be passed to anything.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as classlab from "classlab";
import { folderWith, quietly, ROOT } from "../support/helpers.ts";
import { mixed, MODELS } from "../support/tables.ts";

const { ClasslabError, Dataset, evaluate, plot, tokenise } = classlab;
const WRONG = [undefined, null, 5, NaN, true, [], [5], {}, { a: 1 }, () => 5];

/** The methods that an object has from the library. */
function methodsOf(object) {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([, { value }]) => value);
  return [...own.map(([name]) => name), ...methodsOf(prototype)];
}

const INTERNAL =
  /^(constructor|estimate|details|training|fitting|testing|scored|withOptions|trainFurther|read|reader|predictions|debug(ging|Output|Scores)|view)$/;

Deno.test("a wrong argument gives a ClasslabError, never a TypeError", async () => {
  const data = mixed(30);
  const models = MODELS.map((blank) => blank.untrained().train(data));
  const result = evaluate(models[0], data);
  const functions = [...Object.entries(classlab), ...Object.entries(plot), ["Dataset.from", Dataset.from]]
    .filter(([, value]) => typeof value === "function" && !/^class\b/.test(String(value)));
  const methods = [data, data.Y, result, result.perClass, plot.confusion(result), ...models].flatMap((object) =>
    methodsOf(object).filter((name) => !INTERNAL.test(name))
      .map((name) => [`${object.constructor.name}.${name}`, object[name].bind(object)])
  );
  const firsts = [models[0], models, data, result, join(ROOT, "input/seedlings.csv")];
  const folder = folderWith();
  const faults = new Set();
  for (const [name, call] of [...functions, ...methods]) {
    const calls = WRONG.flatMap((
      wrong,
    ) => [[wrong], ...firsts.map((first) => [first, wrong]), [models[0], data, wrong]]);
    for (const args of calls) {
      if (name === "Figure.save" && typeof args[0] === "string") args[0] = join(folder, "x");
      await quietly(async () => (await call(...args))?.next?.())
        .catch((error) => error instanceof ClasslabError || faults.add(`${name}: ${error.message}`));
    }
  }
  assert.deepEqual([...faults], []);
  assert.throws(() => data.pipe(5), /pipe: the step must be a function, not 5/);
  assert.throws(() => tokenise(5), /tokenise: the text must be a string, not 5/);
});
