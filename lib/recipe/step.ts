// A step turns raw columns into one input of a model. Each kind of step has a file in steps/. Whatever its kind, its
// input has one of three forms, and those are all that the passes and the models know of.
import * as v from "valibot";
import type { Reporter } from "../core/reporter.ts";
import { numbers, type Schema, SHARE } from "../core/stored.ts";
import type { Column } from "../data/columns.ts";
import type { Attribute, AttributeType } from "../schema/attribute.ts";
import type { Input } from "./batch.ts";
import type { FeatureTally, Totals } from "./tally.ts";

interface StepBase {
  /** Its key in `STEP_KINDS`. */
  readonly kind: string;
  /** What tables and explanations call the feature. */
  readonly name: string;
  /** The training mean of each of its encoded columns, which is what a missing cell becomes. */
  readonly means: Float64Array;
  /** The share of the training rows that lacked it. */
  readonly missingShare: number;
}

/** Gives each row the place of its label, or one past the last for missing. Each encoded label is a 0/1 column. */
export interface CodesStep extends StepBase {
  readonly form: "codes";
  readonly labels: readonly string[];
  /** Labels before this one have no column. */
  readonly firstEncoded: number;
}

/** Gives each row a number, or NaN for missing. Its one column is (x - center) * scale. */
export interface NumbersStep extends StepBase {
  readonly form: "numbers";
  readonly center: number;
  /** 0 for a constant. */
  readonly scale: number;
  /** Values outside this range are far from the training rows. */
  readonly usual: Interval;
}

/** Gives each row a count of each word. Each word is a column. */
export interface BagStep extends StepBase {
  readonly form: "bag";
  readonly words: string[];
  /** Whether a count becomes ln(1 + count), so that one repeated word cannot swamp a linear model. */
  readonly isDampened: boolean;
}

/** @internal */
export type RecipeStep = CodesStep | NumbersStep | BagStep;

export type Interval = readonly [low: number, high: number];

/** What a model asks of its recipe. */
export interface RecipeOptions {
  /** Whether the numeric columns are the counts of one bag of words. */
  readonly numbersAreCounts: boolean;
  readonly dampensCounts: boolean;
}

/** The columns that a step reads, which are all of one type. */
export interface RawColumns {
  readonly names: readonly string[];
  readonly type: AttributeType;
  /** For a nominal column. */
  readonly labels?: readonly string[];
}

/** The rows that a step is reading. */
export interface StepContext {
  readonly rows: number;
  /** Whether they are training rows, whose new words and values are yet to be learnt. */
  readonly isTraining: boolean;
  readonly reporter: Reporter;
  /** The recipe's steps, and what those before this one have given. */
  readonly steps: readonly RecipeStep[];
  readonly inputs: readonly Input[];
}

/** Everything that is known of one kind of feature. `Tally` is the tally of its form. */
export interface StepKind<Step extends RecipeStep = RecipeStep, Tally extends FeatureTally = FeatureTally> {
  /** The step as a model file holds it. */
  readonly schema: Schema<Step>;
  /** Whether all the columns that it takes become one step, which comes last. */
  readonly isJoint?: boolean;
  /** Whether it learns from the least and the greatest value, which cost time to find. */
  readonly needsRange?: boolean;
  /** Whether its numbers are times. Tables and figures then give them as dates, and spans of them in days. */
  readonly isTime?: boolean;
  /** What to tell the user when most raw values are outside `usual`. A kind that transforms its numbers has none. */
  readonly driftAdvice?: string;
  takes(type: AttributeType, options: RecipeOptions): boolean;
  /** A step that can read training rows, but has learnt nothing yet. */
  start(attributes: readonly Attribute[], options: RecipeOptions): Step;
  learn(step: Step, tally: Tally, totals: Totals): Step;
  reads(step: Step): RawColumns;
  /** `columns` are those that it reads, each in the type that it had in training. */
  apply(step: Step, columns: readonly Column[], context: StepContext): Input;
  /** The names of its encoded columns. */
  columnNames(step: Step): readonly string[];
}

/** The members that every stored step has. */
export const STEP_MEMBERS = { name: v.string(), means: numbers(), missingShare: SHARE };

/** Whether a stored step has a mean for each of its encoded columns. */
export function hasMeans<Step extends RecipeStep>(width: (step: Step) => number): v.CheckAction<Step, string> {
  return v.check((step) => step.means.length === width(step), "Expected a mean for each column");
}
