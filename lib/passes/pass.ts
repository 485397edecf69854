// A fit never touches the rows. It asks for a pass over them, with a question that is plain data. The pass answers for
// each batch of rows, and merges the answers: map and reduce.
import type { Reporter } from "../core/reporter.ts";
import type { TrainingBatch } from "../recipe/batch.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { GradientCache } from "./panels/gradient.ts";

/**
 * What the passes of one fit have to work with.
 * @internal
 */
export interface PassContext {
  /** The recipe that reads the rows. */
  readonly recipe: Recipe;
  readonly reporter: Reporter;
  /** The rows that the likelihood pass keeps in the kernels' memory, from one iteration to the next. */
  gradients?: GradientCache;
}

/**
 * One kind of pass.
 * @internal
 */
export interface Pass<Question, Answer> {
  /** What a worker knows it by. */
  readonly name: string;
  /** For a pass whose answers are large beside its work: the most pieces that a batch is worth cutting into. */
  mostPieces?(recipe: Recipe): number;
  /** The answer for one batch. `first` is the place of its first row among all training rows. */
  answer(question: Question, batch: TrainingBatch, context: PassContext, first: number): Answer;
  /** The answer for the rows of both. It may take over the arrays of either. */
  merge(earlier: Answer, later: Answer, question: Question, context: PassContext): Answer;
}
