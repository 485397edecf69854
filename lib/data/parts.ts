import type { Warning } from "../core/reporter.ts";
import type { Notations } from "../schema/notation/notation.ts";
import type { Field } from "./columns.ts";

/**
 * What a Dataset holds.
 * @internal
 */
export interface DatasetParts {
  readonly name: string;
  readonly fields: readonly Field[];
  readonly rows: number;
  readonly weights?: Float64Array;
  readonly target?: string;
  /** The columns that every division into folds must follow, whether or not they are features too. */
  readonly keys?: { readonly groups?: Field; readonly time?: Field };
  /** The columns that no model uses, such as those that only identify a row, each with the reason. */
  readonly leftOut?: ReadonlyMap<string, string>;
  readonly notations?: Notations;
  /** Columns that no model reads: those of `predict --keep`, as the file has them, or of a report's segments. */
  readonly copies?: readonly Field[];
  /** What the reader decided, in sentences. */
  readonly notes?: readonly string[];
  /** What it warned of, which a report repeats. */
  readonly warnings?: readonly Warning[];
}
