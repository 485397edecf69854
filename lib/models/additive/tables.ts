// What an additive model has learnt, as tables.
import type { Cell } from "../../core/cell.ts";
import { Table } from "../../data/table.ts";
import { columnOf, dot, greatest, range, rowOf, sum } from "../../math/vectors.ts";
import type { Batch } from "../../recipe/batch.ts";
import type { EncodedStep, Encoding, Span } from "../../recipe/encoding.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import { nodeValues } from "../../recipe/steps/grid.ts";
import type { Fitted } from "../contract/kind.ts";
import type { Prior } from "../evidence/prior.ts";
import type { AdditiveParameters } from "./parameters.ts";

type Model = Fitted<AdditiveParameters>;

function formOf(step: EncodedStep): string {
  if (step.form !== "grid") return { bag: "words", numbers: "line", codes: "labels" }[step.form];
  return step.axes.length > 1 ? "pair" : "knots" in step.axes[0] ? "curve" : "labels";
}

/** The standard deviation over the rows of what a term adds to a score, as if each row were on one node. */
function spreadOfTerm({ step, first, width }: Span, weights: Float64Array): number {
  const own = weights.subarray(first, first + width);
  if (step.form === "numbers") return step.scale > 0 ? Math.abs(own[0]) : 0;
  const mean = step.form === "bag" ? 0 : dot(own, step.means);
  return Math.sqrt(Math.max(0, sum(own.map((weight, i) => step.means[i] * weight ** 2)) - mean ** 2));
}

export function termTable({ parameters: { runs, degreesOfFreedom } }: Model, { spans }: Encoding): Table {
  const sizes = spans.map((span) =>
    Math.sqrt(sum(runs.map(({ weights }) => spreadOfTerm(span, weights) ** 2)) / runs.length)
  );
  const rows = greatest(sizes, sizes.length).map((
    j,
  ) => [spans[j].step.name, formOf(spans[j].step), sizes[j], Number(degreesOfFreedom[j].toFixed(1))]);
  const note =
    "Size is how far a term moves the log-odds in a typical row. Effective weights are its effective degrees of freedom.";
  return Table.fromRows(["term", "form", "size", "effective weights"], rows, { title: "Terms", notes: [note] });
}

/** What each of a step's encoded columns stands for. */
function columnValues(step: EncodedStep, { steps }: Recipe): Cell[][] {
  if (step.form === "numbers") return [["per deviation", ""]];
  if (step.form !== "grid") {
    return (step.form === "bag" ? step.words : step.labels.slice(step.firstEncoded)).map((value) => [value, ""]);
  }
  const [down, across = [""]] = step.axes.map((axis) => nodeValues(axis, steps[axis.source]));
  return down.flatMap((first) => across.map((second) => [first, second]));
}

/** What a grid adds in the average row. Its effects are measured from that, as those of `explain` are. */
function averageEffect({ step, first, width }: Span, weights: Float64Array): number {
  return step.form === "grid" ? dot(step.means, weights.subarray(first, first + width)) : 0;
}

/** A node that stands for no rows, and adds nothing, is left out. */
export function effectTable({ recipe, parameters: { runs, heldBack } }: Model, { spans }: Encoding): Table {
  // The stored errors are of a class against the rest. Its weight, which is against the mean of all, is this share of that.
  const errorShare = runs.length > 1 ? (runs.length - 1) / runs.length : 1;
  const rows = runs.flatMap(({ class: k, weights, standardErrors }) =>
    spans.flatMap((span) => {
      const { step, first } = span;
      const average = averageEffect(span, weights);
      return columnValues(step, recipe).flatMap((values, i) => {
        const isIdle = step.means[i] === 0 && step.form !== "numbers" && Math.abs(weights[first + i]) < 1e-12;
        const effect = weights[first + i] - average;
        return isIdle ? [] : [[
          recipe.classes[k],
          step.name,
          ...values,
          effect,
          standardErrors ? errorShare * standardErrors[first + i] : null,
          heldBack?.includes(first + i) ? "held back" : "",
        ]];
      });
    })
  );
  const biases = runs.map(({ class: k, weights }) => {
    const bias = weights.at(-1)! + sum(spans.map((span) => averageEffect(span, weights)));
    return [recipe.classes[k], "bias", "", "", bias, "", ""];
  });
  const notes = [
    "Between two knots the effect is a straight line, and beyond the outer ones it is level.",
    ...heldBack
      ? ["Where it is held back, on the way from the line above, the rows alone would have gone the other way."]
      : [],
  ];
  const header = ["class", "term", "value", "and", "effect", "standard error", ...heldBack ? ["monotone"] : []];
  return Table.fromRows(header, [...biases, ...rows], {
    title: "Effects",
    notes,
  });
}

export function basisTable(prior: Prior, batch: Batch): Table {
  const { encoding, terms, size } = prior;
  const cells = encoding.expand(batch);
  const withOnes = new Float64Array(batch.rows * (encoding.width + 1)).fill(1);
  for (let row = 0; row < batch.rows; row++) {
    withOnes.set(rowOf(cells, row, encoding.width), row * (encoding.width + 1));
  }
  const inBasis = prior.timesBasis(withOnes);
  const names = terms.flatMap(({ span, groups }) =>
    groups.flatMap(({ kind, count }) => range(count).map((r) => `${span.step.name}: ${kind} ${r + 1}`))
  );
  return new Table([...names, "bias"].map((name, j) => [name, columnOf(inBasis, j, size)]), { rows: 15 });
}
