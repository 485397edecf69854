// Predictions by the kernels, with many rows in pieces that threads share.
import { runPieces } from "../core/parallel.ts";
import type { Reporter } from "../core/reporter.ts";
import type { PieceRunner } from "../core/workers.ts";
import { Predictions } from "../predict/predictions.ts";
import type { Predictor } from "../predict/predictor.ts";
import { type ScoreFormula, scoreFunction } from "../predict/score_function.ts";
import { type Batch, sliceBatch } from "../recipe/batch.ts";
import { Encoding } from "../recipe/encoding.ts";
import type { Recipe } from "../recipe/recipe.ts";
import { kernelScoring } from "./panels/scoring.ts";
import { pieceOf, scoringPieces } from "./pieces.ts";

type Wanted = "codes" | "scores" | "logProbabilities";

interface Shared {
  /** A predictor, as plain data. */
  readonly model: Omit<Predictor, "encoding" | "score">;
  readonly formula: ScoreFormula;
  readonly recipe: Recipe;
  readonly batch: Batch;
  readonly count: number;
  readonly wanted: Wanted;
}

/** What each thread does. */
export function scoringRunner(
  { model, formula, recipe, batch, count, wanted }: Shared,
  reporter: Reporter,
  encoding: Encoding = new Encoding(recipe),
): PieceRunner<object, Uint16Array | Float64Array> {
  const predictor = { ...model, encoding, score: scoreFunction(formula, encoding) };
  return {
    run: (_, piece) => new Predictions(predictor, pieceOf(batch, count, piece), kernelScoring(reporter))[wanted](),
  };
}

/** @internal */
export class SharedPredictions extends Predictions {
  readonly #predictor: Predictor;
  readonly #batch: Batch;
  readonly #reporter: Reporter;

  constructor(predictor: Predictor, batch: Batch, reporter: Reporter) {
    super(predictor, batch, kernelScoring(reporter));
    this.#predictor = predictor;
    this.#batch = batch;
    this.#reporter = reporter;
  }

  /** The pieces' results, which have one or more lines of a cell per row, joined line by line. */
  #gathered<T extends Uint16Array | Float64Array>(wanted: Wanted, from = 0, to = this.rows): T {
    const { encoding, score, ...model } = this.#predictor;
    const { recipe } = encoding;
    const batch = sliceBatch(this.#batch, from, to);
    const count = scoringPieces(batch, recipe, score.usesPerCell);
    const shared = { model, formula: score.formula, recipe, batch, count, wanted };
    const runner = scoringRunner(shared, this.#reporter, encoding);
    if (count === 1) return runner.run({}, 0) as T;

    const lines = wanted === "codes" ? 1 : recipe.classes.length;
    const all = wanted === "codes" ? new Uint16Array(batch.rows) : new Float64Array(lines * batch.rows);
    const job = { name: "scoring", runner, data: () => shared } as const;
    let first = 0;
    for (const cells of runPieces(job, count, this.#reporter)) {
      const rows = cells.length / lines;
      for (let k = 0; k < lines; k++) all.set(cells.subarray(k * rows, (k + 1) * rows), k * batch.rows + first);
      first += rows;
    }
    return all as T;
  }

  override codes(): Uint16Array {
    return this.#gathered("codes");
  }

  override scores(from?: number, to?: number): Float64Array {
    return this.#gathered("scores", from, to);
  }

  override logProbabilities(from?: number, to?: number): Float64Array {
    return this.#gathered("logProbabilities", from, to);
  }
}
