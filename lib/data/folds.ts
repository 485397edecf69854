/**
 * A division of some rows for cross-validation.
 * @internal
 */
export interface Folds {
  readonly count: number;
  /** From a row's place among all rows to its fold, from 0. A row that no fold tests has a negative one. */
  foldOf(row: number): number;
  /** Whether a fold trains on a row. By default it does on those of all other folds. */
  trainsOn?(fold: number, row: number): boolean;
  /** Each row's group, if there are groups. */
  readonly groups?: Uint32Array;
}
