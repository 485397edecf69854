// What a model chose for itself, which its command prints before the results: a card, its features, or its l1.
import { counted, formatNumber, grouped, listOf } from "../../core/text.ts";
import type { Classifier } from "../../models/contract/classifier.ts";
import type { LogisticRegression } from "../../models/logistic/logistic_regression.ts";
import type { PointsModel } from "../../models/points/points_model.ts";
import { featureNames } from "../../recipe/recipe.ts";

/** The options and members that only some models have. */
type Choosing = Classifier & Partial<Pick<LogisticRegression, "l1" | "weightsOf" | "runs"> & Pick<PointsModel, "card">>;

export function makesChoices({ kind, options }: Classifier): boolean {
  const { maxFeatures, l1 } = options as { maxFeatures?: number; l1?: unknown };
  return Boolean(kind.isCard || maxFeatures || l1);
}

/** Of a trained model. */
export function choicesOf(model: Choosing): { text: string; json: Record<string, unknown> } {
  const card = model.card?.();
  if (card) return { text: String(card), json: { card, totals: card.totals } };
  const features = "maxFeatures" in model.options ? featureNames(model.recipe) : undefined;
  const l1 = model.l1 || undefined;
  const weights = l1 && model.runs!.flatMap((run) => [...model.weightsOf!(run.class).values()].slice(0, -1));
  const weightsKept = weights ? weights.filter(Boolean).length : undefined;
  const lines = [
    features && `The features chosen on all training rows: ${listOf(features, Infinity)}.`,
    weights &&
    `On all training rows, an l1 of ${formatNumber(l1)} keeps ${grouped(weightsKept!)} of ${
      counted(weights.length, "weight")
    }.`,
  ];
  return { text: lines.filter(Boolean).join("\n"), json: { features, l1, weightsKept } };
}
