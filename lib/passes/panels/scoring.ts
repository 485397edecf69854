// The library's way to score rows, which gives what `scorePlainly` does, faster.
import type { Reporter } from "../../core/reporter.ts";
import { blocksOf } from "../../core/row_blocks.ts";
import { isSparse } from "../../data/columns.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { sum } from "../../math/vectors.ts";
import { type ScoreBlock, scoreFunction, scorePlainly, type Scoring } from "../../predict/score_function.ts";
import type { Additive } from "../../predict/terms.ts";
import { entriesIn } from "../../recipe/bag.ts";
import { type Batch, isBag, sliceBatch } from "../../recipe/batch.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { gaussianScorer } from "./gaussians.ts";
import { Scorer } from "./scorer.ts";

/** Up to this many rows, laying them out for the kernels takes longer than the sums. */
const FEW_ROWS = 4;
/** Sparse terms hold a score for each row and output. Those of a block stay in the processor's cache. */
const SPARSE_BLOCK_BYTES = 2 ** 22;

/**
 * A batch in parts whose scores fit in memory, however many classes there are. A caller that has `ownBytes` of work for
 * every block gets blocks of at least that size.
 */
export function* scoringBlocks<B extends Batch>(
  batch: B,
  outputs: number,
  ownBytes = 0,
): Generator<{ first: number; block: B }> {
  const hasSparse = batch.inputs.some((input) => !isBag(input) && isSparse(input));
  const mostBytes = hasSparse ? Math.max(SPARSE_BLOCK_BYTES, ownBytes) : Infinity;
  for (const [first, end] of blocksOf(batch.rows, 8 * outputs, mostBytes)) {
    yield { first, block: sliceBatch(batch, first, end) };
  }
}

/** A few documents have far fewer words than the table that the kernels would be given. */
function isQuickerPlainly({ rows, inputs }: Batch, { width }: Encoding): boolean {
  if (rows <= FEW_ROWS) return true;
  return inputs.some(isBag) && 8 * sum(inputs.map((input) => isBag(input) ? entriesIn(input) : rows)) < width;
}

function scoreAdditive(formula: Additive, batch: Batch, reporter: Reporter, visit: (block: ScoreBlock) => void): void {
  for (const { first, block } of scoringBlocks(batch, formula.start.length)) {
    Workspace.borrow((space) => {
      const scorer = new Scorer(space, block, formula);
      const { pitch } = scorer.panels;
      scorer.run(formula.start, scorer.byKernel(formula), reporter, (panel, scores) => {
        visit({ first: first + panel.first, rows: panel.rows, pitch, scores });
      });
    });
  }
}

export function kernelScoring(reporter: Reporter): Scoring {
  return (score, batch, visit) => {
    if (isQuickerPlainly(batch, score.encoding)) return scorePlainly(score, batch, visit);
    score.translate({
      additive: (formula) => scoreAdditive(formula, batch, reporter, visit),
      quadratic: (formula) =>
        Workspace.borrow((space) => {
          const scores = gaussianScorer(space, formula, score.encoding, reporter);
          scorePlainly({ ...score, scores }, batch, visit);
        }),
    });
  };
}

/** Every row's scores, one output after another. */
export function allScores(score: Additive, encoding: Encoding, batch: Batch, reporter: Reporter): Float64Array {
  const outputs = score.start.length;
  const all = new Float64Array(outputs * batch.rows);
  kernelScoring(reporter)(scoreFunction(score, encoding), batch, ({ first, rows, pitch, scores }) => {
    for (let k = 0; k < outputs; k++) all.set(scores.subarray(k * pitch, k * pitch + rows), k * batch.rows + first);
  });
  return all;
}
