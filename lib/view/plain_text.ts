import stringWidth from "fast-string-width";
import { printable } from "../core/text.ts";
import { range } from "../math/vectors.ts";
import { type Block, type Grid, layOut } from "./blocks.ts";
import { breakLines } from "./browser/wrapping.ts";

/** How many terminal cells text takes: East Asian letters and emoji two, combining marks none. */
export function displayWidth(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** Pads text to a width, on its left if `alignRight`. */
export function pad(text: string, width: number, alignRight: boolean): string {
  const blanks = " ".repeat(Math.max(0, width - displayWidth(text)));
  return alignRight ? blanks + text : text + blanks;
}

/** A cell that is wider than this takes more lines. */
const WIDEST_CELL = 56;

function wrapCell(text: string): string[] {
  if (text.length <= WIDEST_CELL / 2 || displayWidth(text) <= WIDEST_CELL) return [text];
  return breakLines([...text], displayWidth, WIDEST_CELL).map((line) => line.trimEnd());
}

function gridText(grid: Grid): string {
  const { lines, numeric } = layOut(grid);
  const [header, ...body] = lines.map((cells) => {
    const wrapped = cells.map(wrapCell);
    const height = wrapped.reduce((most, parts) => Math.max(most, parts.length), 1);
    return range(height).map((i) => wrapped.map((parts) => parts[i] ?? ""));
  });
  const all = [...header, ...body.flat()];
  const widths = numeric.map((_, j) => all.reduce((most, line) => Math.max(most, displayWidth(line[j])), 1));
  return all.toSpliced(header.length, 0, widths.map((width) => "─".repeat(width)))
    .map((line) => line.map((cell, j) => pad(cell, widths[j], numeric[j])).join("  ").trimEnd())
    .join("\n");
}

/** Blocks for a terminal. */
export function toPlainText(blocks: readonly Block[]): string {
  return blocks.map((block, i) => {
    const apart = i > 0 && ("heading" in block || ("grid" in block && !("heading" in blocks[i - 1])));
    const text = "grid" in block ? gridText(block.grid) : printable("heading" in block ? block.heading : block.text);
    return apart ? `\n${text}` : text;
  }).join("\n");
}
