// A fit never touches the rows. It asks for a pass, as plain data, and gets an answer that was merged over chunks.
import type { Reporter } from "../core/reporter.ts";
import type { TrainingBatch } from "../recipe/batch.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { GradientCache } from "./panels/gradient.ts";

/** What the passes of one fit have to work with. */
export interface Workshop {
  /** The recipe that reads the rows. */
  readonly recipe: Recipe;
  readonly reporter: Reporter;
  /** Rows that stay in the kernels' layout from one pass to the next. */
  readonly gradients: GradientCache;
}

/** One kind of pass. */
export interface Pass<Request, Answer> {
  /** For a pass whose answers are large beside its work: the most pieces that a batch is worth cutting into. */
  mostPieces?(recipe: Recipe): number;
  /** The answer for one batch. `first` is the place of its first row among all training rows. */
  answer(request: Request, batch: TrainingBatch, workshop: Workshop, first: number): Answer;
  /** The answer for the rows of both. It may take over the arrays of either. */
  merge(earlier: Answer, later: Answer, request: Request, workshop: Workshop): Answer;
}
