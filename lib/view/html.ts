import { printable } from "../core/text.ts";
import { range } from "../math/vectors.ts";
import { type Block, type Grid, layOut } from "./blocks.ts";
import { RIGHT_TO_LEFT } from "./direction.ts";

/** Text as HTML that shows it as typed. */
export function escapeHtml(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The same for running text, in which words of a right-to-left script leave their neighbours in order. */
export function textHtml(text: string): string {
  return text.split(RIGHT_TO_LEFT).map((part, i) => i % 2 === 1 ? `<bdi>${escapeHtml(part)}</bdi>` : escapeHtml(part))
    .join("");
}

/** Keeps Jupyter from typesetting text between dollar signs. */
export const NO_MATH = 'class="mathjax_ignore tex2jax_ignore"';

/** Text of more characters than this may wrap. A width is given, since a table would otherwise squeeze it to a word. */
const LONG_TEXT = 32;
const WRAPPING = `white-space:pre-wrap;overflow-wrap:anywhere;min-width:14em;max-width:30em`;

function cellHtml(text: string, tag: string, isNumeric: boolean): string {
  const content = text.length > LONG_TEXT ? `<div style="${WRAPPING}">${textHtml(text)}</div>` : textHtml(text);
  return `<${tag}${isNumeric ? "" : ' style="text-align:left"'}>${content}</${tag}>`;
}

/** With only some of its `columns`, if they are given. */
export function gridHtml(grid: Grid, columns: readonly number[] = range(grid.header.length)): string {
  const { lines: [header, ...body], numeric } = layOut(grid);
  const row = (cells: string[], tag: string): string =>
    `<tr>${columns.map((j) => cellHtml(cells[j], tag, numeric[j])).join("")}</tr>`;
  return `<div style="overflow-x:auto"><table style="margin:4px 0 8px;text-align:right;white-space:pre;table-layout:auto">` +
    `<thead>${row(header, "th")}</thead><tbody>${body.map((cells) => row(cells, "td")).join("")}</tbody></table></div>`;
}

/** Blocks for a notebook or a page. No colour is set, so the reader's light or dark theme applies. */
export function toHtml(blocks: readonly Block[], drawGrid: (grid: Grid) => string = gridHtml): string {
  const parts = blocks.map((block) => {
    if ("grid" in block) return drawGrid(block.grid);
    return "heading" in block
      ? `<div style="margin:6px 0 2px"><strong>${textHtml(block.heading)}</strong></div>`
      : `<div style="margin:2px 0">${textHtml(block.text)}</div>`;
  });
  return `<div ${NO_MATH} style="overflow-wrap:break-word;min-width:0">${parts.join("")}</div>`;
}

/** A whole page around `body`, which is already HTML. Its policy forbids every request to the network. */
export function toPage(title: string, body: string): string {
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:">
<title>${escapeHtml(title)}</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 1000px; margin: 2em auto; padding: 0 1em; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 10px; border-bottom: 1px solid #8884; }
th { text-align: right; }
</style></head><body>${body}</body></html>
`;
}
