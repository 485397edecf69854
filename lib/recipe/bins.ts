// The bins in which a column's later rows are compared with its training rows. The last bin is for missing.
import { binNames, numberTexts } from "../core/value_texts.ts";
import { greatest, sum } from "../math/vectors.ts";
import { type Binned, binOf, type Histogram } from "./histogram.ts";
import type { Profile } from "./profile.ts";
import type { Recipe } from "./recipe.ts";
import type { CodesStep, NumbersStep, RecipeStep } from "./step.ts";
import { isProduct } from "./steps/product.ts";

/** Rarer labels share one bin, since in a file of any usual size their shares are mostly noise. */
const MOST_LABELS = 20;

export interface ColumnBins extends Binned {
  /** A number's bin, or a label's by its code. The code after that of missing is for labels that training never saw. */
  binOf(cell: number): number;
  names(): string[];
  /** A cell of each bin, which for missing is NaN. */
  examples(): number[];
}

/** What later rows are compared with. */
export interface Baseline {
  /** One for each step that reads a column of labels, numbers or dates. */
  readonly bins: readonly (ColumnBins | undefined)[];
  /** Whether training left out the rows with missing values, so that their share is not known. */
  readonly lacksGaps: boolean;
}

function withMissing(shares: ArrayLike<number>, { missingShare }: RecipeStep): Float64Array {
  return Float64Array.of(...Array.from(shares, (share) => share * (1 - missingShare)), missingShare);
}

function labelBins(step: CodesStep, rows: number): ColumnBins {
  const { labels, means, firstEncoded, missingShare } = step;
  const shares = firstEncoded && missingShare < 1
    ? [1 - means[0], means[0]]
    : Array.from(labels, (_, code) => means[code] ?? 0);
  const kept = greatest(shares, MOST_LABELS).filter((code) => shares[code] > 0).sort((a, b) => a - b);
  const binOfCode = new Uint8Array(labels.length + 2).fill(kept.length);
  kept.forEach((code, bin) => binOfCode[code] = bin);
  binOfCode[labels.length] = kept.length + 1;
  const ofOthers = sum(shares.filter((_, code) => binOfCode[code] === kept.length));
  return {
    rows,
    shares: withMissing([...kept.map((code) => shares[code]), ofOthers], step),
    binOf: (code) => binOfCode[Number.isNaN(code) ? labels.length : code], // A sparse column has NaN for missing.
    names: () => [...kept.map((code) => labels[code]), "(other labels)", "(missing)"],
    examples: () => [...kept, NaN, NaN],
  };
}

/** Without a histogram, all values share one bin. */
function numberBins(
  step: NumbersStep,
  histogram: Histogram | null | undefined,
  rows: number,
  unit?: string,
): ColumnBins {
  const { cuts, shares } = histogram ?? { cuts: new Float64Array(), shares: [1] };
  const deviation = step.scale > 0 ? 1 / step.scale : 0;
  return {
    rows,
    shares: withMissing(shares, step),
    binOf: (value) => binOf(cuts, value),
    names: () => [...binNames(cuts, numberTexts([...cuts], unit)), "(missing)"],
    examples: () => [...cuts, cuts.length > 0 ? cuts.at(-1)! + deviation / 2 : step.center, NaN],
  };
}

export function baselineOf(
  { recipe, rows, incompleteRows }: { recipe: Recipe; rows: number; incompleteRows?: number },
  profile: Profile | undefined,
): Baseline {
  const worth = profile?.rows ?? rows;
  const bins = recipe.steps.map((step, j) => {
    if (step.form === "bag" || isProduct(step)) return undefined;
    if (step.form === "codes") return labelBins(step, worth);
    return numberBins(step, profile?.numbers[j], worth, recipe.notations.get(step.name)?.unit);
  });
  return { bins, lacksGaps: Boolean(incompleteRows) };
}
