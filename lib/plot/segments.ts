import { ClasslabError } from "../core/errors.ts";
import { wrongArgument } from "../core/options.ts";
import { percent } from "../core/text.ts";
import type { Table } from "../data/table.ts";
import { Segments } from "../evaluate/segments.ts";
import { indicesWhere } from "../math/vectors.ts";
import type { Panel } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";

/** Each group's rates with their intervals, from a review or a report that was given `segments`. */
export function segments(review: { readonly segments?: Table }): Figure {
  const table = review?.segments;
  if (!(table instanceof Segments)) {
    throw wrongArgument("plot.segments", "the first argument", review, "a review or a report that was given segments");
  }
  const { measures } = table;
  if (measures.length === 0) throw new ClasslabError("plot.segments needs a positive class, or the rows' classes.");
  const columns = [...new Set(table.column("column") as string[])];
  const drawn = measures.length > 1 ? measures.slice(1) : measures;
  const panels = columns.flatMap((column) =>
    drawn.map((measure, color): Panel => {
      const rows = [...table].filter((row) => row.column === column);
      const y = indicesWhere(rows.length, (i) => rows[i][measure] !== null);
      const [rates, from, to] = [measure, `${measure} low`, `${measure} high`].map((name) =>
        y.map((i) => 100 * Number(rows[i][name]))
      );
      const notes = y.map((i) => `${rows[i].value}: ${percent(Number(rows[i][measure]))}`);
      return {
        x: { title: `${measure}, by ${column}`, unit: "%" },
        y: { title: "", labels: rows.map(({ value }) => String(value)) },
        marks: [{ kind: "bars", color, y, to: rates, notes }, { kind: "whiskers", y, from, to }],
      };
    })
  );
  return new Figure({
    title: `The model in each group of ${columns.join(", ")}`,
    subtitle: "Thin lines are 95% intervals.",
    alt: `The ${drawn.join(" and ")} in each group.`,
    panels,
  });
}
