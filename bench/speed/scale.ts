// Ten times the rows: time, peak memory, and whether streaming gives the model that memory gives.
import { join } from "node:path";
import { loadModel, readArff, Table } from "../../mod.ts";
import { addScaled, largestSize } from "../../lib/math/vectors.ts";
import { csvWorkload } from "./csv_workloads.ts";
import { ourCommand } from "./command_jobs.ts";
import { measure } from "./peer.ts";
import { workload } from "./workloads.ts";
import { FOLDER } from "./shapes.ts";

export async function scaleTable(): Promise<Table> {
  const rows = [];
  const saved = join(FOLDER, "model.json");
  for (const name of ["A", "B10"] as const) {
    const files = [await workload(name), await workload(name, 10)];
    const [sample, all] = [(await readArff(files[0])).head(10_000), await readArff(files[1])];
    for (const command of ["nb", "lr", "lda"]) {
      const [once, tenfold] = files.map((file) => measure(ourCommand(command, file, "--test", file, "--save", saved)));
      const model = await loadModel(saved);
      const inMemory = model.untrained().train(all);
      const [ours, expected] = [model, inMemory].map((each) =>
        Float64Array.from([...each.predictProba(sample)].flatMap(Object.values))
      );
      const times = [once.ms, once.megabytes, tenfold.ms, tenfold.megabytes].map(Math.round);
      rows.push([
        `${command} on ${name}`,
        ...times,
        Number((tenfold.ms / once.ms).toFixed(1)),
        largestSize(addScaled(ours, -1, expected)),
      ]);
    }
  }
  const header = [
    "file to labels",
    "ms",
    "peak MB",
    "10x: ms",
    "10x: peak MB",
    "time ratio",
    "gap to in-memory probabilities",
  ];
  return Table.fromRows(header, rows);
}

/** A CSV file of 2 GB, from the command line: training with a test on the same file, and predicting from the model. */
export async function largeCsvTable(): Promise<Table> {
  const file = await csvWorkload("mixed", 30);
  const saved = join(FOLDER, "model.json");
  const commands = [
    ...["nb", "lda", "lr"].map((model) => ourCommand(model, file, "--test", file, "--save", saved)),
    [Deno.execPath(), "task", "--quiet", "predict", saved, file, "--keep", "id"],
  ];
  const rows = commands.map((command) => {
    const { ms, megabytes } = measure(command);
    return [command[3], Math.round(ms / 1000), Math.round(megabytes)];
  });
  return Table.fromRows(["2 GB of CSV", "seconds", "peak MB"], rows);
}
