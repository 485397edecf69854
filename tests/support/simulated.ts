// Tables whose truth is known.
import { Dataset, seededRandom } from "classlab";

/** Standard normal columns x0, x1..., and a class that is "yes" with the log-odds that `logOddsOf` gives a row. */
export function simulated(rows, columns, seed, logOddsOf) {
  const random = seededRandom(seed);
  const cells = Array.from({ length: columns }, () => Float64Array.from({ length: rows }, () => random.normal()));
  const classes = new Uint8Array(rows).map((_, row) =>
    random.uniform() < 1 / (1 + Math.exp(-logOddsOf((j) => cells[j][row])))
  );
  const fields = [
    ...cells.map((column, j) => ({ attribute: { name: `x${j}`, type: "numeric" }, column })),
    { attribute: { name: "y", type: "nominal", values: ["no", "yes"] }, column: classes },
  ];
  return new Dataset({ name: "simulated", fields, rows, target: "y" });
}

export const featuresOf = (model) => model.attributes.slice(0, -1).map(({ name }) => name);

export const FIVE = [7, 1234, 2500, 3777, 4999];
export const fiveOfMany = (rows, seed) =>
  simulated(rows, 5000, seed, (x) => FIVE.reduce((total, j, i) => total + (i % 2 ? -1.2 : 1.2) * x(j), 0));
