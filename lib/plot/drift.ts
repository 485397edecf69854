import { ClasslabError } from "../core/errors.ts";
import { wrongArgument } from "../core/options.ts";
import { formatNumber, percent, sentences } from "../core/text.ts";
import type { Table } from "../data/table.ts";
import { type Distributions, DriftTable } from "../evaluate/drift_table.ts";
import { indicesWhere, largestSize, range } from "../math/vectors.ts";
import type { Panel } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { leftOut } from "./common.ts";

const MOST_COLUMNS = 6;

/** Bins that have no rows, then or now, are left out. */
function driftPanel({ column, psi, bins, training, now }: Distributions): Panel {
  const used = indicesWhere(bins.length, (bin) => training[bin] > 0 || now[bin] > 0);
  const y = range(used.length);
  const percentages = (shares: readonly number[]): number[] => used.map((bin) => 100 * shares[bin]);
  const notes = used.map((bin) => `${bins[bin]}: ${percent(now[bin])} now, ${percent(training[bin])} in training`);
  return {
    x: {
      title: `${column}: share of the rows (psi ${formatNumber(psi, 2)})`,
      unit: "%",
      range: [0, 108 * largestSize([...training, ...now])],
    },
    y: { title: "", labels: used.map((bin) => bins[bin]) },
    marks: [
      { kind: "bars", name: "now", color: 5, y, to: percentages(now), notes },
      { kind: "points", name: "in training", color: 6, x: percentages(training), y, notes },
    ],
  };
}

export function distributionsFigure(title: string, shown: readonly Distributions[], hidden = 0): Figure {
  return new Figure({
    title,
    subtitle: sentences("Where a bar ends at its dot, nothing has changed.", leftOut(hidden, "column")),
    alt: `The shares of the rows now and in training, for ${shown.map(({ column }) => column).join(", ")}.`,
    panels: shown.map(driftPanel),
  });
}

/** Each column's distribution now and in training, from a review. Those that have changed are drawn. */
export function drift(review: { readonly drift: Table }): Figure {
  if (!(review?.drift instanceof DriftTable)) {
    throw wrongArgument("plot.drift", "the first argument", review, "a review");
  }
  const { distributions, changes } = review.drift;
  if (distributions.length === 0) throw new ClasslabError("plot.drift needs a model with labels or numbers.");
  const shown = distributions.slice(0, Math.min(MOST_COLUMNS, changes.length || 2));
  const title = changes.length > 0
    ? "The columns that have changed"
    : "The columns that have moved most, though by little";
  return distributionsFigure(title, shown, distributions.length - shown.length);
}
