// What maximum likelihood needs beyond the penalised optimum, and the inference that it allows.
import { Table } from "../../data/table.ts";
import { Cholesky, submatrix, unitVector } from "../../math/matrices.ts";
import { twoSidedTail, Z_95 } from "../../math/probability.ts";
import { dot, greatest, largestSize, range, rowOf } from "../../math/vectors.ts";
import { ClasslabError } from "../../support/errors.ts";
import { grouped, listOf } from "../../support/text.ts";
import type { Fit } from "../contract/classifier.ts";
import type { Encoding } from "../encoded/encoding.ts";
import { gramMatrix } from "./curvature.ts";
import type { Objective } from "./objective.ts";

/** The column of each nominal feature's first label, where it has one. */
function baselines({ spans, schema }: Encoding): Set<number> {
  return new Set(
    spans.flatMap(({ first, width, firstLabel }, j) =>
      schema.features[j].kind === "nominal" && width && !firstLabel ? first : []
    ),
  );
}

/** The unknowns that the data can tell apart. Baselines, and columns that earlier ones explain, stay at 0. */
export function* freeUnknowns(objective: Objective, most: number): Fit<number[]> {
  const { encoding, size, blocks } = objective, pinned = baselines(encoding);
  if (size * blocks > most) {
    throw new ClasslabError(
      `l2: 0 is limited to ${grouped(most)} weights, and this model would have ${
        grouped(size * blocks)
      }. Drop columns, or keep a penalty.`,
    );
  }
  const order = [size - 1, ...range(size - 1).filter((j) => !pinned.has(j))];
  const { independent } = new Cholesky(submatrix(yield* gramMatrix(objective), size, order), 1e-12);
  const columns = independent.map((i) => order[i]).sort((a, b) => a - b);
  return range(blocks).flatMap((block) => columns.map((j) => block * size + j));
}

export function separationWarning({ encoding: { names }, size }: Objective, direction: Float64Array): string {
  const speeds = names.map((_, j) => largestSize(direction.filter((_, at) => at % size === j)));
  const causes = greatest(speeds, speeds.length).filter((j) => speeds[j] > 0.1 * largestSize(speeds)).map((j) =>
    names[j]
  );
  return `The classes are separable, in whole or in part, by ${
    listOf(causes, 5)
  }. The likelihood then has no maximum, so ` +
    `those weights are arbitrary and there are no standard errors. The default l2 of 1 gives finite weights.`;
}

/** A coefficient in the data's own units is a . w for some a, so its variance is a' H^-1 a. */
export function standardErrors(
  { encoding, size, blocks }: Objective,
  hessian: Cholesky,
  free: readonly number[],
): Float64Array {
  const scales = encoding.perColumn("scale"),
    ofBias = Float64Array.from([...encoding.perColumn("center").map((c, j) => -c * scales[j]), 1]);
  const errors = new Float64Array(size * blocks);
  free.forEach((at, i) => {
    const j = at % size, sameRow = (other: number): boolean => other >= at - j && other <= at;
    const a = j < size - 1
      ? unitVector(free.length, i)
      : Float64Array.from(free, (other) => sameRow(other) ? ofBias[other % size] : 0);
    const solved = hessian.solveLower(a);
    errors[at] = Math.sqrt(dot(solved, solved)) * (scales[j] ?? 1);
  });
  return errors;
}

/** Coefficients in the data's own units with their odds ratios and, given standard errors, Wald tests and intervals. */
export function coefficientTable(
  encoding: Encoding,
  classes: readonly string[],
  weights: Float64Array,
  errors: Float64Array | undefined,
  notes: readonly string[],
): Table {
  const names = [...encoding.names, "bias"], hidden = errors ? baselines(encoding) : new Set();
  const rows = classes.flatMap((label, i) => {
    const own = encoding.inOwnUnits(rowOf(weights, i, names.length));
    return range(names.length).filter((j) => !hidden.has(j)).map((j) => {
      const error = errors?.[i * names.length + j] || NaN, value = errors && Number.isNaN(error) ? NaN : own[j];
      const odds = [value, value - Z_95 * error, value + Z_95 * error].map(Math.exp);
      const cells = errors ? [value, error, value / error, twoSidedTail(value / error), ...odds] : [value, odds[0]];
      return [...classes.length > 1 ? [label] : [], names[j], ...cells];
    });
  });
  const figures = errors ? ["standard error", "z", "p", "odds ratio", "95% low", "95% high"] : ["odds ratio"];
  const header = [...classes.length > 1 ? ["class"] : [], "column", "coefficient", ...figures];
  return Table.fromRows(header, rows, { title: "Coefficients, in the data's own units", notes, blank: "undefined" });
}
