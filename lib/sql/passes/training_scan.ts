// The rows that a pass is over, and sums over them within each label.
import type { Reporter } from "../../core/reporter.ts";
import { range } from "../../math/vectors.ts";
import { joinCodes, type Joint } from "../../passes/panels/joint_codes.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import { labelsOf } from "../../recipe/steps/grid.ts";
import { SqlInputs } from "../inputs.ts";
import type { Query } from "../query.ts";
import { sumSql } from "../syntax.ts";
import type { Groups, Scan } from "../table/scan.ts";
import { SelectedRows, type Selection } from "../table/selection.ts";

/** The lines of a joint key, which is as many rows as come back for it. */
const MOST_COMBINATIONS = 256;

/** Some label columns as one key. See lib/passes/panels/joint_codes.ts. */
export interface JointKey extends Pick<Joint, "count" | "members" | "places"> {
  readonly key: string;
}

/** One query in the making, over the selected rows that have a class. */
export class TrainingScan {
  readonly scan: Scan;
  readonly query: Query;
  readonly inputs: SqlInputs;
  /** A column with each row's class, and 0 for a row without. */
  readonly classCode: string;
  /** A column with each row's weight, and 0 if it is no training row. */
  readonly weight: string;

  constructor(selection: Selection, recipe: Recipe, reporter: Reporter) {
    const selected = new SelectedRows(selection, reporter);
    const { query } = selected.scan;
    const { target, classes, notations } = recipe;
    const code = query.column("class", selected.code(target, classes, notations.get(target)));
    this.scan = selected.scan;
    this.query = query;
    this.inputs = new SqlInputs(query, recipe, selected, true);
    this.classCode = query.column("class", `CASE WHEN ${code} < ${classes.length} THEN ${code} ELSE 0 END`);
    this.weight = query.column("weight", `CASE WHEN ${code} < ${classes.length} THEN ${selected.weight} ELSE 0 END`);
  }

  /** The label columns of some steps, joined where they have few labels. */
  jointKeys(places: readonly number[], most = MOST_COMBINATIONS): JointKey[] {
    const counts = places.map((j) => labelsOf(this.inputs.recipe.steps[j]).length + 1);
    let next = 0;
    return joinCodes(counts.map((count) => ({ count, column: new Uint8Array() })), most).map((joint) => {
      let step = 1;
      const digits = range(joint.members).map(() => {
        const digit = `${step} * ${this.inputs.of(places[next])}`;
        step *= counts[next++];
        return digit;
      });
      return { ...joint, key: this.query.column("labels", `CAST(${sumSql(digits)} AS BIGINT)`) };
    });
  }
}

/** The places, among all the joined columns' labels, of those in one combination. */
export function labelsIn({ members, places }: JointKey, combination: number): Uint32Array {
  return places.subarray(combination * members, (combination + 1) * members);
}

/** For each key: each group's two parts, as `first * count + second`, and its sums. */
export function forEachGroup(
  found: readonly Groups[],
  countOf: (key: number) => number,
  visit: (key: number, first: number, second: number, sums: Float64Array) => void,
): void {
  found.forEach((groups, key) => {
    const count = countOf(key);
    for (const [value, sums] of groups) visit(key, Math.floor(Number(value) / count), Number(value) % count, sums);
  });
}
