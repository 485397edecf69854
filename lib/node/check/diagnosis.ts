// What a check has found, of one subject and of many.
import { sentences } from "../../core/text.ts";
import { Table } from "../../data/table.ts";
import { debugBundle } from "../../models/contract/debug_output.ts";
import type { Block } from "../../view/blocks.ts";
import { blocksBundle, showAs } from "../../view/displayable.ts";
import { toHtml } from "../../view/html.ts";
import { toPlainText } from "../../view/plain_text.ts";
import type { LabKind } from "./algorithms.ts";
import type { Examination, Finding } from "./examiner.ts";
import { argumentsOf, exerciseFiles } from "./tables.ts";
import { exampleBlocks, exampleSteps, quotedLines, rowInQuestion } from "./working.ts";

function findingBlocks({ id, did, asks, formula, details = [] }: Finding): Block[] {
  const isOfCalls = id === "usage-errors";
  const more = details.length === 0 || isOfCalls ? "" : ` Here: ${details.slice(0, 4).join(", or ")}.`;
  return [
    { heading: `Slip: ${id}` },
    { text: `What it does: ${did}${more}` },
    ...isOfCalls ? quotedLines(details) : [],
    { text: `${id === "unknown" ? "What to do" : "What the lab asks"}: ${asks}` },
    ...formula ? [{ text: `Formula: ${formula}` }] : [],
  ];
}

/**
 * Whether a program is right and, if not, its slip and a small example.
 *
 * @example
 * ```ts
 * import { check, NaiveBayes } from "classlab";
 *
 * const diagnosis = await check("nb", () => new NaiveBayes({ alpha: 0 }));
 * console.log(diagnosis.verdict, diagnosis.slip); // differs prior-unsmoothed+likelihoods-unsmoothed
 * ```
 */
export class Diagnosis {
  /** The folder as it was given, or the name of the class. */
  readonly folder: string;
  /** "failed" is a crash, a hang or missing labels, with no wrong label to say why. */
  readonly verdict: "correct" | "differs" | "failed";
  /** The ids of its slips, joined by "+". Wrong labels that no slip explains are "unknown". */
  readonly slip: string | null;
  /** The example's two ARFF files, by name. */
  readonly files: Readonly<Record<string, string>>;
  readonly #kind: LabKind;
  readonly #examination: Examination;
  readonly #command: string | undefined;

  /** @internal */
  constructor(kind: LabKind, folder: string, examination: Examination, command?: string) {
    this.folder = folder;
    this.verdict = examination.verdict;
    this.slip = examination.slips.map(({ id }) => id).join("+") || null;
    this.files = examination.example ? exerciseFiles(examination.example.exercise) : {};
    this.#kind = kind;
    this.#examination = examination;
    this.#command = command;
  }

  /** @internal */
  get summary(): string {
    const { failure } = this.#examination;
    return this.verdict === "failed" ? sentences(failure!.message, failure!.lines?.at(-1)) : this.slip ?? "";
  }

  /** The call that runs the example again. */
  get #call(): string | undefined {
    return this.#command && [this.#command, ...argumentsOf(this.#examination.example!.exercise)].join(" ");
  }

  /** The verdict, the slips and the example. `savedIn` is where its files have been written. */
  view(savedIn?: string): Block[] {
    const { slips, failure, example, exerciseCount } = this.#examination;
    const heading = { heading: `${this.folder}: ${this.verdict}` };
    if (this.verdict === "correct") {
      return [heading, { text: `Its labels are the lab's on all ${exerciseCount} datasets.` }];
    }
    const failed = failure
      ? [{ text: sentences(failure.on && `On "${failure.on}":`, failure.message) }, ...quotedLines(failure.lines)]
      : [];
    const source = savedIn ? `the two files in ${savedIn}` : "the two texts in .files";
    return [
      heading,
      ...failed,
      ...slips.flatMap(findingBlocks),
      // A subject that fails on its first dataset has no use for our working yet.
      ...example && exerciseCount ? exampleBlocks(this.#kind, example) : [],
      ...example && this.#call ? [{ text: `To see it again, put ${source} in input/ and run: ${this.#call}` }] : [],
    ];
  }

  /** The view as plain text. */
  toString(): string {
    return toPlainText(this.view());
  }

  /** What `--json` prints. */
  toJSON(): Record<string, unknown> {
    const { folder, verdict, slip, files } = this;
    const { slips, failure = null, example } = this.#examination;
    if (!example) return { folder, verdict, slip, example: null, slips, failure };
    const { exercise: { name, eta }, labels } = example;
    const { row, expected } = rowInQuestion(this.#kind, example);
    const described = {
      name,
      eta,
      command: this.#call,
      files,
      row,
      expected: expected[0],
      given: labels?.[row] ?? null,
    };
    return { folder, verdict, slip, example: described, slips, failure };
  }

  /**
   * The view, and then the example to step through.
   * @internal
   */
  html(savedIn?: string): string {
    const { example, exerciseCount } = this.#examination;
    return toHtml(this.view(savedIn)) +
      (example && exerciseCount ? debugBundle(exampleSteps(this.#kind, example))["text/html"] : "");
  }
}

showAs(Diagnosis.prototype, (diagnosis) => ({ "text/html": diagnosis.html(), "text/plain": String(diagnosis) }));

/** A diagnosis for each folder, in their order. It shows itself as one table. */
export type Diagnoses = Diagnosis[] & { readonly table: Table };

export function withTable(all: Diagnosis[]): Diagnoses {
  const rows = all.map(({ folder, verdict, summary }) => [folder, verdict, summary]);
  const correct = all.filter(({ verdict }) => verdict === "correct").length;
  const table = Table.fromRows(["folder", "verdict", "why"], rows, {
    rows: Infinity,
    notes: [`Correct: ${correct} of ${all.length}.`],
  });
  Object.defineProperties(all, { table: { value: table }, toString: { value: () => String(table) } });
  showAs(all, () => blocksBundle(table.view()));
  return all as Diagnoses;
}
