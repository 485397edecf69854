import { pagePath, replaceFile } from "../core/files.ts";
import type { Warning } from "../core/reporter.ts";
import { formatNumber } from "../core/text.ts";
import type { Table } from "../data/table.ts";
import type { Distributions } from "../evaluate/drift_table.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import type { Block } from "../view/blocks.ts";
import { Displayable } from "../view/displayable.ts";
import { type Findings, reviewSummary, verdictOf } from "./summary.ts";

/** So many columns' drift, and importance, are shown as text. */
const MOST_COLUMNS = 12;

/** How a model does on later rows. It shows itself as text, and saves itself as a page with figures. */
export class Review extends Displayable {
  /** False if it does worse than it did or than guessing, or if the data has changed and it is not seen to do as well. */
  readonly holds: boolean;
  /** The verdict, and a few plain sentences. */
  readonly summary: readonly string[];
  /** Each column's population stability index, with the changes that matter most to the model first. */
  readonly drift: Table;
  /** The same for the model's probabilities. Undefined if the model has no profile of them. */
  readonly scores: Distributions | undefined;
  /** How it did. This and the next three need the class. */
  readonly result: Evaluation | undefined;
  /** Its figures now, when it was tested, and those of guessing. */
  readonly figures: Table | undefined;
  /** The slices where it does worst. There are none unless they are beyond chance. */
  readonly slices: Table | undefined;
  /** What it relies on, in these rows. */
  readonly importance: Table | undefined;
  /** A row for each group of `segments`, and each period of `time`. */
  readonly segments: Table | undefined;
  /** Every warning of reading and testing, and one for each column that has changed. */
  readonly warnings: readonly Warning[];
  readonly #findings: Findings;

  /** @internal */
  constructor(findings: Findings) {
    super();
    const { drift, judged } = findings;
    this.holds = verdictOf(findings)[0];
    this.summary = reviewSummary(findings);
    this.drift = drift;
    this.scores = findings.scores;
    this.result = judged?.result;
    this.figures = judged?.figures;
    this.slices = judged?.slices;
    this.importance = judged?.importance;
    this.segments = findings.segments;
    this.warnings = [
      ...findings.warnings,
      ...drift.changes.map((change): Warning => ({ code: "drift", message: `Column ${change}.` })),
    ];
    this.#findings = findings;
  }

  get #title(): string {
    return `Review of ${this.#findings.model.name} on ${this.#findings.name}`;
  }

  /** The whole review as a page, which needs no network. */
  async toHTML(): Promise<string> {
    const { reviewPage } = await import("./page.ts");
    return await reviewPage(this.#title, this.summary, this.#findings);
  }

  /** Writes that page as a `.html` file. */
  async save(path: string | URL): Promise<void> {
    await replaceFile(pagePath(path), await this.toHTML());
  }

  /** Everything as plain data, with each column's bins. */
  toJSON(): Record<string, unknown> {
    const { model, rows, drift, segments } = this.#findings;
    const { result } = this;
    return {
      model: model.name,
      rows,
      holds: this.holds,
      summary: this.summary,
      drift: drift.distributions,
      scores: this.scores,
      figures: this.figures,
      result: result?.figures,
      calibration: result?.positive === undefined ? undefined : result.calibration(),
      importance: this.importance,
      slices: this.slices,
      segments: segments ?? [],
      gaps: segments?.gaps ?? [],
      warnings: this.warnings,
    };
  }

  /** The summary, and then the tables. */
  view(): Block[] {
    const { figures, slices, segments, importance, scores, result } = this;
    const part = (heading: string, blocks: Block[] | undefined): Block[] => blocks ? [{ heading }, ...blocks] : [];
    const ofScores = scores
      ? [{ text: `The scores, ${scores.column}, have a psi of ${formatNumber(scores.psi)}.` }]
      : [];
    return [
      { heading: this.#title },
      ...this.summary.map((text) => ({ text })),
      ...part("Drift", [...this.drift.view(MOST_COLUMNS), ...ofScores]),
      ...part("Figures", figures?.view()),
      ...result?.positive === undefined ? [] : result.calibration(undefined, 5).view(),
      ...part("Where it does worst", slices?.length ? slices.view() : undefined),
      ...part("Segments", segments?.view()),
      ...importance?.view(MOST_COLUMNS) ?? [],
    ];
  }
}
