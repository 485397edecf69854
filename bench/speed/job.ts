// A job as both sides do it.
import type { Dataset } from "../../mod.ts";
import type { Sample } from "./peer.ts";

type Side = () => Sample | Promise<Sample>;

export interface Sides {
  ours: Side;
  /** By name. Each gets a line of the table. */
  peers: Record<string, Side>;
  /** How far the answers may differ, as a share. A thousandth by default. */
  leeway?: number;
}

/** `prepare` is not timed. */
export interface Job {
  name: string;
  prepare(): Promise<Sides>;
}

export async function timed<T>(work: () => T | Promise<T>, answerOf: (result: T) => number): Promise<Sample> {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, answer: answerOf(result) };
}

export function shareEqual(labels: readonly unknown[], data: Dataset): number {
  return data.Y.toArray().filter((label, i) => label === labels[i]).length / data.length;
}
