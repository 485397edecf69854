// What the pages of a report and of a review share.
import { ClasslabError } from "../core/errors.ts";
import type { Warning } from "../core/reporter.ts";
import type { Table } from "../data/table.ts";
import { largestSize } from "../math/vectors.ts";
import * as plot from "../plot/mod.ts";
import { type Block, type Grid, layOut } from "../view/blocks.ts";
import { textWidth } from "../view/browser/wrapping.ts";
import type { Displayable } from "../view/displayable.ts";
import { embedded, type Figure } from "../view/figure.ts";
import { gridHtml, textHtml, toHtml, toPage } from "../view/html.ts";
import { plotlyScript } from "../view/plotly_page.ts";

/** In pixels: of the page, and of a phone. */
const ROOM = { wide: 690, narrow: 340 };

/** It is no wider than a sheet of paper, so its figures print as they are drawn. */
const STYLE = `<style>
body { max-width: 690px; overflow-wrap: break-word }
h1 { font-size: 1.5em; line-height: 1.25 }
h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid #8886; break-after: avoid }
h2 + p { break-after: avoid }
.verdict { font-size: 1.15em; font-weight: bold }
.warnings { border-left: 4px solid #e69f00; padding-left: 1.5em }
dt { font-weight: bold; margin-top: 0.6em }
dd { margin-left: 0 }
[data-classlab], [role=figure], tr, dl > div { break-inside: avoid }
[role=figure] { margin: 1em 0 }
th, td { padding: 3px 6px }
.narrow { display: none }
@media screen and (max-width: 720px) {
  .wide { display: none }
  .narrow { display: block }
}
@media print {
  :root { color-scheme: light }
  body { margin: 0 auto }
  div { filter: none !important; overflow: visible !important; min-width: 0 !important }
  table { font-size: 12px }
  .modebar, .slider-container { display: none !important }
}
</style>`;

export function paragraph(text: string): string {
  return `<p>${textHtml(text)}</p>`;
}

/** About how wide a column is, in pixels. Long text wraps. */
function columnWidth(cells: readonly string[]): number {
  return 14 + 1.25 * Math.min(170, largestSize(cells.map(textWidth)));
}

/** The columns after the first, in runs that each fit beside the first. */
function columnRuns(grid: Grid, room: number): number[][] {
  const { lines } = layOut(grid);
  const [first, ...widths] = grid.header.map((_, j) => columnWidth(lines.map((cells) => cells[j])));
  const runs: number[][] = [[]];
  let used = first;
  widths.forEach((width, j) => {
    if (used + width > room && runs.at(-1)!.length > 0) {
      runs.push([]);
      used = first;
    }
    runs.at(-1)!.push(j + 1);
    used += width;
  });
  return runs;
}

/** A table that is too wide is continued below, so that the edge of a screen or a sheet cuts no number. */
function fittedGrid(grid: Grid): string {
  const [wide, narrow] = [ROOM.wide, ROOM.narrow].map((room) =>
    columnRuns(grid, room).map((run) => gridHtml(grid, [0, ...run])).join("")
  );
  return wide === narrow ? wide : `<div class="wide">${wide}</div><div class="narrow">${narrow}</div>`;
}

export function shown(part: Displayable | readonly Block[]): string {
  return toHtml("view" in part ? part.view() : part, fittedGrid);
}

/** A figure after its explanation, or nothing. Each function of `plot` itself refuses what it cannot draw. */
export async function drawn(make: () => Figure, explanation?: string): Promise<string> {
  try {
    return (explanation ? paragraph(explanation) : "") + await embedded(make());
  } catch (error) {
    if (error instanceof ClasslabError) return "";
    throw error;
  }
}

/** The title, the verdict and the summary; the warnings; and each section that has any HTML, under its heading. */
export async function wholePage(
  title: string,
  [verdict, ...summary]: readonly string[],
  warnings: readonly Warning[],
  sections: Readonly<Record<string, string | false | undefined>>,
): Promise<string> {
  const opening = `<h1>${textHtml(title)}</h1><p class="verdict">${textHtml(verdict)}</p>${
    summary.map(paragraph).join("")
  }`;
  const items = warnings.map(({ message }) => `<li>${textHtml(message)}</li>`).join("");
  const all = { "Warnings": items && `<ul class="warnings">${items}</ul>`, ...sections };
  const body = Object.entries(all).map(([heading, html]) => html ? `<h2>${heading}</h2>${html}` : "").join("");
  return toPage(title, STYLE + opening + body.replaceAll("; .df has everything", "") + await plotlyScript());
}

export async function segmentsPart(segments: Table | undefined): Promise<string | undefined> {
  return segments && shown(segments) + await drawn(() => plot.segments({ segments }));
}

export const ON_CALIBRATION =
  "On the diagonal, a probability means what it says: of the rows given 0.3, three in ten are of the class.";
export const ON_CONFUSION =
  "Each cell counts the rows of one class that got one answer. Those on the diagonal are right.";
