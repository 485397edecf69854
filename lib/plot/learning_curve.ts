import { checkArgument, rule } from "../core/options.ts";
import { percent } from "../core/text.ts";
import { Table } from "../data/table.ts";
import type { Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";

/** Test and training accuracy against the number of training rows, from the table that `learningCurve` gives. */
export function learningCurve(curve: Table): Figure {
  const isCurve = (): boolean => curve instanceof Table && curve.columns.includes("test accuracy");
  checkArgument("plot.learningCurve", "the first argument", curve, rule("the result of learningCurve", isCurve));
  const points = [...curve];
  const models = [...new Set(curve.column("model") as string[])];
  const marks = models.flatMap((name, color) => {
    const own = points.filter(({ model }) => model === name) as Record<string, number>[];
    return (["test accuracy", "training accuracy"] as const).map((column, i): Trace => ({
      kind: i ? "guide" : "dotted line",
      name,
      color,
      x: own.map(({ rows }) => rows),
      y: own.map((point) => point[column]),
      notes: own.map((point) => `${name}, ${point.rows} rows: ${column} ${percent(point[column])}`),
    }));
  });
  const ends = marks.filter(({ kind }) => kind !== "guide").map(({ name, y }) =>
    `${name} goes from ${percent(y[0])} to ${percent(y.at(-1)!)}`
  );
  return new Figure({
    title: "Learning curve",
    subtitle: "Solid lines are the accuracy on held-out rows; dashed lines, on the training rows.",
    alt: `As the training rows grow, ${ends.join("; ")}.`,
    panels: [{
      x: { title: "training rows", log: true, range: [marks[0].x[0] / 1.1, marks[0].x.at(-1)! * 1.1] },
      y: { title: "accuracy" },
      marks,
    }],
  });
}
