// A review as one offline page.
import { distributionsFigure } from "../plot/drift.ts";
import * as plot from "../plot/mod.ts";
import { drawn, ON_CALIBRATION, ON_CONFUSION, paragraph, segmentsPart, shown, wholePage } from "../report/layout.ts";
import type { Findings } from "./summary.ts";

const MOST_COLUMNS = 12;

export async function reviewPage(title: string, summary: readonly string[], findings: Findings): Promise<string> {
  const { drift, scores, segments, judged, warnings } = findings;
  const importance = judged?.importance;
  return await wholePage(title, summary, warnings, {
    "What has changed": drift.length > 0 &&
      shown(drift.view(Math.max(MOST_COLUMNS, drift.changes.length))) + await drawn(() => plot.drift({ drift })),
    "The model's probabilities": scores &&
      await drawn(() => distributionsFigure("The scores, now and in training", [scores])),
    "How it does now": judged && shown(judged.figures) +
        await drawn(() => plot.confusion(judged.result), ON_CONFUSION) +
        await drawn(() => plot.calibration(judged.result), ON_CALIBRATION),
    "Where it does worst": judged &&
      (judged.slices.length > 0
        ? shown(judged.slices)
        : paragraph("No slice of the rows has many more mistakes than equally sure answers have, beyond chance.")),
    "Segments": await segmentsPart(segments),
    "What matters most": importance && await drawn(
      () => plot.importance(importance),
      "The longer its bar, the more the model's probabilities suffer without a column, on these rows.",
    ),
  });
}
