// Questions, names and formats on the command line.
import assert from "node:assert/strict";
import { join } from "node:path";
import { loadModel } from "classlab";
import { fixturePath, folderWith, readText, ROOT, run, task } from "../support/helpers.ts";

const file = (name) => fixturePath(`files/${name}`);
const lines = (length, make) => Array.from({ length }, (_, i) => `${make(i)}\n`).join("");
const columnsOf = async (folder) => (await loadModel(join(folder, "m.json"))).attributes.map(({ name }) => name);

Deno.test("everything is asked at once, and the command that is offered settles it all in a shell", async () => {
  const size = (i) => ({ 3: "it's $(big)", 9: "about 1,5", 11: "inf" })[i] ?? i % 7;
  const row = (i) =>
    [
      18 + i,
      size(i),
      `0${1 + i % 9}/0${1 + i % 7}/2024`,
      `1,${250 + i % 3}`,
      i === 20 ? "1:75:00" : "1:10:00",
      i < 30 ? "a" : "b",
    ].join(";");
  const folder = folderWith({ "my data.csv": `age, in years;size;born;dose;lap;c\n${lines(60, row)}` });
  const { code, stderr } = await task(folder, "nb", "my data.csv");
  assert.equal(code, 1);
  assert.deepEqual(stderr.match(/(?<=: column )"[^"]+"/g), ['"age, in years"', '"size"', '"born"', '"dose"', '"lap"']);
  const command = stderr.trimEnd().split("\n").at(-1).replace("classlab", '"$0" task --quiet --config "$1"');
  const settled = await run("sh", ["-c", command, Deno.execPath(), join(ROOT, "deno.json")], { cwd: folder });
  assert.match(settled.stdout, /out of 60 correct/, settled.stderr);
});

Deno.test("any column's name can be given to any option", async () => {
  const folder = folderWith({
    "t.csv": `"a,b",a,k=v: w,"n, all",-x,"y, at last"\n${
      lines(40, (i) => [i % 7, i % 5, "pq"[i % 2], 1 + i % 2, i % 3, i % 3 ? '"u,1"' : "v"])
    }`,
  });
  const trained = await task(
    folder,
    ...["lr", "t.csv", "--save", "m.json", "--target", "y, at last", "--features", "a,b,k=v: w", "--weight", "n, all"],
    ...["--nominal", "a,b", "--reference", "k=v: w=q", "--interactions", "a,b:k=v: w", "--costs", "u,1=2"],
  );
  assert.deepEqual(await columnsOf(folder), ["a,b", "k=v: w", "y, at last"], trained.stderr);
  const { options } = await loadModel(join(folder, "m.json"));
  assert.deepEqual([options.reference, options.interactions, options.costs], [{ "k=v: w": "q" }, [["a,b", "k=v: w"]], {
    "u,1": 2,
  }]);
  assert.match(
    (await task(folder, "predict", "m.json", "t.csv", "--keep=-x,n, all")).stdout,
    /^'-x,"n, all",prediction/,
  );
  assert.equal((await task(folder, "lr", file("colon.csv"), "--interactions", "Q1: age:Q2: pay")).code, 0);
});

Deno.test("--features keeps the columns that the folds go by out of the model", async () => {
  const folder = folderWith();
  await task(folder, "nb", file("stores.csv"), "--features", "x", "--groups", "store_id", "--save", "m.json");
  assert.deepEqual(await columnsOf(folder), ["x", "y"]);
  await task(folder, "nb", file("stores.csv"), "--features", "store_id", "--time", "week", "--save", "m.json");
  assert.deepEqual(await columnsOf(folder), ["store_id", "y"]);
});

Deno.test("predict --as writes a file to hand in, and --test without the class points to it", async () => {
  const folder = folderWith({ "new.jsonl": '{"id": 7, "x": 0.5}\n{"id": 8, "x": 9}\n' });
  const tested = await task(folder, "nb", file("true-false.csv"), "--test", "new.jsonl");
  assert.match(tested.stderr, /new\.jsonl: the file lacks the class column "y".*predict model\.json new\.jsonl/);
  await task(folder, "nb", file("true-false.csv"), "--folds", "3", "--save", "m.json");
  assert.equal(
    (await task(folder, "predict", "m.json", "new.jsonl", "--keep", "id", "--as", "Survived")).stdout,
    "id,Survived\n7,False\n8,True\n",
  );
  assert.equal((await task(folder, "predict", "m.json", "new.jsonl", "--as", "y", "--why", "1")).code, 2);
});

Deno.test("--sheet chooses a workbook's sheet, and kept cells are as R wrote them", async () => {
  const folder = folderWith({ "r.csv": '"note","size"\nNA,1\n"x",2\n' });
  const flags = ["--sheet", "2023", "--missing", "big", "--test", fixturePath("workbooks/orders.xlsx")];
  await task(folder, "nb", fixturePath("workbooks/orders.xlsx"), ...flags, "--nominal", "note", "--save", "m.json");
  assert.equal(readText(join(folder, "output/NB/orders.labels")), "no\nno\nyes\n");
  assert.equal(
    (await task(folder, "predict", "m.json", "r.csv", "--keep", "note", "--as", "late")).stdout,
    "note,late\nNA,no\nx,no\n",
  );
});

Deno.test("one --date-format for all columns does not undo the order that a training column proved", async () => {
  const folder = folderWith({
    "old.csv": `a,b,c\n${
      lines(20, (i) => `0${1 + i % 5}/06/2024,${i % 2 ? "01" : "11"}/${14 + i % 9}/2024,${i % 2 ? "early" : "late"}`)
    }`,
    "new.csv": "a,b,c\n03/06/2024,11/01/2024,late\n",
  });
  const { stdout } = await task(folder, "nb", "old.csv", "--test", "new.csv", "--date-format", "dd/MM/yyyy");
  assert.match(stdout, /1 out of 1 correct/);
});
