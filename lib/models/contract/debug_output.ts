import { pagePath, replaceFile } from "../../core/files.ts";
import { isRecord } from "../../core/options.ts";
import { isGenerator } from "../../core/task.ts";
import { type Block, type Grid, leftOutOfView } from "../../view/blocks.ts";
import { showAs } from "../../view/displayable.ts";
import { toHtml, toPage } from "../../view/html.ts";
import { toPlainText } from "../../view/plain_text.ts";

/**
 * What a model has to show of its work.
 * @internal
 */
export interface Debugging {
  readonly title: string;
  /** The quantities of training. */
  training(): Block[];
  /** The first `most` test rows' results, if there are test rows. */
  results(most: number): Grid | undefined;
  readonly testRows: number;
  /** Every quantity. A long list may be a generator. */
  quantities(): Record<string, unknown>;
  /** Adds the script that makes these tables something to step through. */
  stepThrough?(tables: string): string;
}

/** Where scripts do not run, a cell shows this much. */
const STATIC = { rows: 20, blocks: 8 };

/** A value with arrays in place of its generators. */
function gathered(value: unknown): unknown {
  if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, gathered(item)]));
  return isGenerator(value) ? Array.from(value, gathered) : value;
}

function cutShort(block: Block, rows = "grid" in block ? block.grid.rows.length : 0): Block[] {
  if (!("grid" in block) || rows <= STATIC.rows) return [block];
  const grid = { ...block.grid, rows: block.grid.rows.slice(0, STATIC.rows) };
  return [{ grid }, { text: `… ${leftOutOfView(rows - STATIC.rows, 0)} not shown.` }];
}

/**
 * The lab's debugging output. In a cell it is something to step through, and as text it is what `--debug` prints.
 *
 * @example
 * ```ts
 * import { NaiveBayes, readArff } from "classlab";
 *
 * const nb = new NaiveBayes().train(await readArff("input/tennis_train.arff"));
 * const output = nb.debug(await readArff("input/tennis_test.arff"));
 * console.log(output);
 * await output.save("output/tennis.html");
 * ```
 */
export class DebugOutput {
  /** @internal */
  readonly debugging: Debugging;

  /** @internal */
  constructor(debugging: Debugging) {
    this.debugging = debugging;
  }

  /** Every count or iteration, and then every test row. */
  toString(): string {
    const grid = this.debugging.results(Infinity);
    return toPlainText([...this.debugging.training(), ...grid ? [{ heading: "Predictions" }, { grid }] : []]);
  }

  /** Every quantity, unrounded. */
  toJSON(): Record<string, unknown> {
    return gathered(this.debugging.quantities()) as Record<string, unknown>;
  }

  /** A whole page, which needs no network. */
  toHTML(): string {
    return toPage(this.debugging.title, debugBundle(this)["text/html"]);
  }

  /** Writes that page as a `.html` file. */
  async save(path: string | URL): Promise<void> {
    await replaceFile(pagePath(path), this.toHTML());
  }
}

export function debugBundle({ debugging }: DebugOutput): { "text/html": string; "text/plain": string } {
  const training = debugging.training();
  const grid = debugging.results(STATIC.rows);
  const blocks = [
    ...training.slice(0, STATIC.blocks).flatMap((block) => cutShort(block)),
    ...training.length > STATIC.blocks
      ? [{ text: "… The rest is not shown; printed as text, this output has it all." }]
      : [],
    ...grid ? [{ heading: "Predictions" }, ...cutShort({ grid }, debugging.testRows)] : [],
  ];
  const tables = toHtml(blocks);
  return { "text/html": debugging.stepThrough?.(tables) ?? tables, "text/plain": toPlainText(blocks) };
}

showAs(DebugOutput.prototype, debugBundle);
