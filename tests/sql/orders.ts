// A table with gaps, dates, weights, values far from 0, and labels that engines would sort or fold differently.
import { Dataset, seededRandom, sqlTable } from "classlab";
import { range } from "../../lib/math/vectors.ts";
import { quietly } from "../support/helpers.ts";

const { normal, uniform } = seededRandom(17);
const anyOf = (items) => items[Math.floor(items.length * uniform())];
const orGap = (cell, gap = null) => uniform() < 0.08 ? gap : cell;
const DAY = 86_400_000;

export const COLUMNS = {
  id: "integer",
  far: "number",
  amount: "number",
  day: "date",
  seen: "zoned",
  at: "timestamp(3)",
  shop: "loose",
  member: "boolean",
  times: "number",
  outcome: "loose",
};

export const ROWS = range(700).map((i) => {
  const k = Math.floor(3 * uniform());
  const z = normal();
  const moment = () => new Date(Date.UTC(2020, 0) + Math.round((300 * normal() + 40 * k) * DAY));
  return {
    id: i + 1,
    far: 1e9 + z + k / 2,
    amount: orGap(orGap(20 + 5 * (1 + k) * normal() + 3 * z * z), NaN),
    day: orGap(new Date(Date.UTC(1969, 6, 1 + Math.floor(500 * uniform()) + 30 * k))),
    seen: orGap(moment()),
    at: moment(),
    shop: orGap(anyOf(["a", "A", "á", "Z", " Z ", "10", "9", "", "a"].slice(k))),
    member: orGap(uniform() < 0.3 + k / 5),
    times: anyOf([0, 0.5, 1, 1, 2, 3]),
    outcome: i % 97 === 5 ? null : ["b", "B", "a"][k],
  };
});

const TYPES = { shop: "nominal", outcome: "nominal" };

export function inMemory(rows = ROWS) {
  const { parts } = Dataset.from(rows, { drop: ["times"], types: TYPES });
  return new Dataset({ ...parts, weights: Float64Array.from(rows, ({ times }) => times) });
}

const made = new Map();

/** The parts of the table's name. */
export function ordersIn(engine) {
  if (!made.has(engine)) made.set(engine, engine.create("orders", COLUMNS, ROWS));
  return made.get(engine);
}

export async function openOrders(engine, query = engine.query, from = undefined) {
  const types = from ? { outcome: "nominal" } : TYPES;
  const orders = await ordersIn(engine);
  return await quietly(() =>
    sqlTable(query, from?.(orders.join(".")) ?? orders, { dialect: engine.dialect, weight: "times", types })
  );
}
