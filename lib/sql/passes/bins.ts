// The histograms of a model's profile, by one query.
import { indicesWhere } from "../../math/vectors.ts";
import type { TrainingScan } from "./training_scan.ts";

/** As `RemoteRows.countBins` has it. */
export async function countBinsBySql(
  rows: TrainingScan,
  allCuts: readonly (Float64Array | null)[],
): Promise<(Float64Array | null)[]> {
  const { scan, query, inputs, weight } = rows;
  const places = indicesWhere(allCuts.length, (j) => allCuts[j]);
  const keys = places.map((j) => {
    const x = inputs.of(j);
    const cuts = allCuts[j]!;
    const branches = Array.from(cuts, (cut, bin) => `WHEN ${x} <= ${query.number(cut)} THEN ${bin}`);
    return `CASE WHEN ${x} IS NULL THEN ${cuts.length + 1} ${branches.join(" ")} ELSE ${cuts.length} END`;
  });
  const found = keys.length > 0 ? await scan.sumBy({ purpose: "histograms", keys, sums: [`sum(${weight})`] }) : [];
  return allCuts.map((cuts, j) => {
    if (!cuts) return null;
    const groups = found[places.indexOf(j)];
    return new Float64Array(cuts.length + 2).map((_, bin) => groups.get(String(bin))?.[0] ?? 0);
  });
}
