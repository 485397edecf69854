/** One value of a table. `null` is missing or undefined. */
export type Cell = string | number | Date | null;
