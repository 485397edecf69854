// Weka reads what writeArff writes, and writes it out again for us to compare.
import assert from "node:assert/strict";
import { readArff, writeArff } from "classlab";
import { arff, cells, fileWith, fixturePath, readText, run } from "../support/helpers.ts";
import { JAVA_DATES } from "../support/java_dates.ts";
import { hostile, mixed } from "../support/tables.ts";

const cases = Object.entries(JSON.parse(readText(fixturePath("arff/expected.json")))).filter(([, { error }]) => !error);
const tables = [
  ...await Promise.all(cases.map(async ([name]) => [name, await readArff(fixturePath(`arff/${name}`))])),
  ["mixed", mixed()],
  ["hostile", hostile()],
];

/** Weka writes six decimals. */
const rounded = (data) =>
  cells(data).map((row) => row.map((cell) => typeof cell === "number" ? Number(cell.toFixed(6)) + 0 : cell));

for (const [name, data] of tables) {
  Deno.test(`Weka reads ${name}`, async () => {
    const path = fileWith("out.arff", "");
    await writeArff(data, path);
    const { stdout, stderr } = await run("java", [
      "-Dfile.encoding=UTF-8",
      "-cp",
      "/usr/share/java/weka.jar",
      "weka.core.converters.ArffLoader",
      path,
    ]);
    const echoed = await arff(stdout).catch((error) => assert.fail(`${error} ${stderr}`));
    assert.deepEqual([echoed.attributes, rounded(echoed), echoed.weights], [
      data.attributes,
      rounded(data),
      data.weights,
    ]);
  });
}

Deno.test("Weka reads the dates of the pattern tests as they expect", async () => {
  const attributes = JAVA_DATES.map(([pattern], j) => `@attribute t${j} date "${pattern}"\n`).join("");
  const path = fileWith(
    "dates.arff",
    `@relation r\n${attributes}@data\n${JAVA_DATES.map(([, text]) => `"${text}"`)}\n`,
  );
  const java = ["-Duser.timezone=UTC", "-Duser.language=en", "-Duser.country=US", "-cp", "/usr/share/java/weka.jar"];
  const filter = `weka.filters.unsupervised.attribute.ChangeDateFormat -F "yyyy-MM-dd'T'HH:mm:ss.SSSZ"`;
  const steps = JAVA_DATES.flatMap((_, j) => ["-F", `${filter} -C ${j + 1}`]);
  const { stdout, stderr } = await run("java", [...java, "weka.filters.MultiFilter", ...steps, "-i", path]);
  const echoed = await arff(stdout).catch((error) => assert.fail(`${error} ${stderr}`));
  assert.deepEqual(cells(echoed)[0], JAVA_DATES.map(([, , moment]) => new Date(moment)));
});
