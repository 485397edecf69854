import type { Cell } from "../core/cell.ts";
import { distinctNames } from "../core/text.ts";
import { Table } from "../data/table.ts";
import type { Evaluation } from "./evaluation.ts";
import { type Candidate, CRITERIA, type Criterion, isAhead, meritOf } from "./paired.ts";
import { headlineFigures, intervalText } from "./views.ts";

/** A table of models from the best down, with the baseline that gives every row the same class. */
export class Comparison extends Table {
  /** The figure that they are ranked by. Ties go by log-loss. */
  readonly by: Criterion;
  /** The models' evaluations, the best first. */
  readonly results: readonly Evaluation[];
  /** The best of them, and those that it is not ahead of by more than chance. */
  readonly asGood: readonly Evaluation[];
  /** The evaluation of always giving the commonest class or, with costs, the cheapest. */
  readonly baseline: Evaluation;
  /** Whether the best model is ahead of that by more than chance. */
  readonly beatsGuessing: boolean;

  /** @internal */
  constructor(models: readonly Candidate[], guessing: Candidate, by: Criterion) {
    const ranked = [guessing, ...models].sort((a, b) =>
      meritOf(b.result, by) - meritOf(a.result, by) || a.result.logLoss - b.result.logLoss
    );
    const results = ranked.map(({ result }) => result);
    const names = distinctNames(results.map((result) => result.model));
    const isBehind = ranked.map((candidate) => isAhead(ranked[0], candidate, by));
    const best = ranked.find((candidate) => candidate !== guessing)!;
    const beatsGuessing = isAhead(best, guessing, by);
    const figures = results.map(headlineFigures);
    const close = names.filter((_, i) => i > 0 && !isBehind[i]);
    const notes = [
      !beatsGuessing && `No model beats guessing: none has a better ${CRITERIA[by].name} by more than chance.`,
      close.length > 0 && `As good as the leader, within the 95% interval of their difference: ${close.join("; ")}.`,
    ];
    const columns: [string, Cell[]][] = [
      ["accuracy", results.map((result) => result.accuracy)],
      ["95% interval", results.map(intervalText)],
      ...figures[0].map(([name], j): [string, Cell[]] => [name, figures.map((row) => row[j][1])]),
    ];
    super([
      ["model", names],
      [CRITERIA[by].name, results.map((result) => result[by] ?? null)],
      ...columns.filter(([name]) => name !== CRITERIA[by].name),
    ], {
      title: `Models ranked by ${CRITERIA[by].name}, ${guessing.result.method}`,
      blank: "undefined",
      notes: notes.filter((note) => note !== false),
    });
    this.by = by;
    this.baseline = guessing.result;
    this.beatsGuessing = beatsGuessing;
    this.results = results.filter((result) => result !== this.baseline);
    this.asGood = ranked.filter((candidate) => candidate !== guessing && !isAhead(best, candidate, by)).map((
      { result },
    ) => result);
  }
}
