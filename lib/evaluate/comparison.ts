import type { Cell } from "../core/cell.ts";
import { distinctNames, formatNumber } from "../core/text.ts";
import { Table } from "../data/table.ts";
import type { Evaluation } from "./evaluation.ts";
import { type Candidate, CRITERIA, type Criterion, isAhead, meritOf } from "./paired.ts";
import { headlineFigures, intervalText } from "./views.ts";

/** How near to the leader's figures a model's must be, and how far its log-loss above, for calibration to be the cure. */
const CALIBRATION_HINT = { auc: 0.02, logLossRatio: 1.2 };

/** Whether a model orders the rows about as well as the leader does, and only its probabilities are off. */
function needsCalibrating(
  { result, isCalibrated }: Candidate,
  { result: leader }: Candidate,
  guessing: Candidate,
): boolean {
  const isAccurate = result.accuracy >= leader.interval[0] && result.accuracy > guessing.result.accuracy;
  const ordersWell = (result.auc ?? 1) >= (leader.auc ?? 1) - CALIBRATION_HINT.auc;
  return !isCalibrated && isAccurate && ordersWell && result.logLoss > CALIBRATION_HINT.logLossRatio * leader.logLoss;
}

/** What a card gives up for being simple, beside the best of the other models. */
function priceOfCard(ranked: readonly Candidate[], by: Criterion): string | undefined {
  const card = ranked.find(({ isCard }) => isCard);
  const other = ranked.find(({ isCard }) => !isCard);
  if (!card || !other) return undefined;
  if (ranked.indexOf(card) < ranked.indexOf(other)) return "The points card's simplicity costs nothing here.";
  const figures = [...new Set<Criterion>([by, "auc"])].flatMap((name) => {
    const [own, theirs] = [card, other].map(({ result }) => result[name]);
    return own === undefined || theirs === undefined
      ? []
      : `its ${CRITERIA[name].name} is ${formatNumber(own)} against ${formatNumber(theirs)}`;
  });
  const doubt = isAhead(other, card, by) ? "" : " That may be chance.";
  return `What the points card's simplicity costs, beside ${other.result.model}: ${figures.join(", and ")}.${doubt}`;
}

/** A table of models from the best down, with the baseline that gives every row the same class. */
export class Comparison extends Table {
  /** The figure that they are ranked by. Ties go by log-loss. */
  readonly by: Criterion;
  /** The models' evaluations, the best first. */
  readonly results: readonly Evaluation[];
  /** The best of them, and those that it is not ahead of by more than chance, unless they did no better than guessing. */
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
    const best = ranked.find((candidate) => candidate !== guessing)!;
    const beatsGuessing = isAhead(best, guessing, by);
    const figures = results.map(headlineFigures);
    const close = ranked.filter((candidate) => candidate !== guessing && !isAhead(best, candidate, by));
    const asGood = close.filter(({ result }) => meritOf(result, by) > meritOf(guessing.result, by));
    const namesOf = (some: readonly Candidate[]): string =>
      some.filter((candidate) => candidate !== ranked[0]).map((candidate) => names[ranked.indexOf(candidate)]).join(
        "; ",
      );
    const followers = namesOf(asGood);
    const undecided = namesOf(
      close.filter((candidate) => !asGood.includes(candidate) && !isAhead(ranked[0], candidate, by)),
    );
    const tooSure = namesOf(
      models.filter((model) => by === "logLoss" && beatsGuessing && needsCalibrating(model, best, guessing)),
    );
    const notes = [
      "Log-loss is how far off the probabilities are: 0 is perfect, and being sure and wrong counts most.",
      !beatsGuessing && `No model beats guessing: none has a better ${CRITERIA[by].name} by more than chance.`,
      followers && `As good as the leader, within the 95% interval of their difference: ${followers}.`,
      undecided &&
      `The rows are too few to tell these from the leader, though here they did no better than guessing: ${undecided}.`,
      tooSure &&
      `About as accurate as the leader, but with worse probabilities, which calibrate (--calibrate) may correct: ${tooSure}.`,
      beatsGuessing && priceOfCard(ranked.filter((candidate) => candidate !== guessing), by),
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
      notes: notes.flatMap((note) => note || []),
    });
    this.by = by;
    this.baseline = guessing.result;
    this.beatsGuessing = beatsGuessing;
    this.results = results.filter((result) => result !== this.baseline);
    this.asGood = asGood.map(({ result }) => result);
  }
}
