// Made-up loans, in which the chance of being late depends on the income, the debt and the plan, and not on the rest.
import { Dataset, seededRandom } from "classlab";

const pickFrom = (items, random) => items[Math.floor(items.length * random.uniform())];

/** `change` may alter each row after its class has been drawn. */
export function loanRows(count, seed, change = (row) => row) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const income = Math.round(40_000 * Math.exp(0.4 * random.normal()));
    const debt = Number((10 * random.uniform()).toFixed(2));
    const plan = pickFrom(["basic", "basic", "plus", "pro"], random);
    const logOdds = -1 - 2 * Math.log(income / 40_000) + 0.5 * (debt - 5) + (plan === "basic" ? 0.5 : -0.5);
    const age = random.uniform() < 0.05 ? null : 20 + Math.floor(50 * random.uniform());
    const region = pickFrom(["north", "south", "east", "west"], random);
    const late = random.uniform() < 1 / (1 + Math.exp(-logOdds)) ? "yes" : "no";
    return change({ income, debt, plan, age, region, late }, random);
  });
}

export const loans = (count, seed, change) => Dataset.from(loanRows(count, seed, change));

export function csvOf(rows) {
  return [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(",")}\n`).join("");
}
