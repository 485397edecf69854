// Where `monotone` binds: the stretches of a curve along which the rows alone would go the other way.
import { indicesWhere, range, sum } from "../../math/vectors.ts";
import type { Prior } from "../evidence/prior.ts";

/** A stretch is nearly level if it rises by under this share of what the curve's stretches do on average. */
const NEARLY_LEVEL = 0.25;

/**
 * The encoded column of the node at the end of each such stretch. Its ramp is held at 0, and it is level or nearly so: a
 * pair may still lift it a little, for some rows.
 */
export function heldBackColumns({ terms }: Prior, x: Float64Array, weights: Float64Array): number[] {
  return terms.flatMap((term) => {
    const { span: { step, first }, groups } = term;
    const ramps = groups.findIndex(({ kind }) => kind === "ramps");
    if (ramps < 0 || step.form !== "grid") return [];
    const [axis] = step.axes;
    const stretches = ("knots" in axis ? axis.knots : axis.kept).length - 1;
    const rises = range(stretches).map((i) => Math.abs(weights[first + i + 1] - weights[first + i]));
    const firstRamp = term.first + sum(groups.slice(0, ramps).map(({ count }) => count));
    const isHeld = (i: number): boolean => i >= groups[ramps].count || x[firstRamp + i] === 0; // Two knots have only a line.
    const least = NEARLY_LEVEL * sum(rises) / stretches;
    return indicesWhere(stretches, (i) => isHeld(i) && rises[i] <= least).map((i) => first + i + 1);
  });
}
