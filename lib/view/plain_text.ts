import stringWidth from "fast-string-width";
import { printable } from "../core/text.ts";
import { type Block, type Grid, layOut } from "./blocks.ts";

/** How many terminal cells text takes: East Asian letters and emoji two, combining marks none. */
export function displayWidth(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** Pads text to a width, on its left if `alignRight`. */
export function pad(text: string, width: number, alignRight: boolean): string {
  const blanks = " ".repeat(Math.max(0, width - displayWidth(text)));
  return alignRight ? blanks + text : text + blanks;
}

function gridText(grid: Grid): string {
  const { lines, numeric } = layOut(grid);
  const widths = numeric.map((_, j) => lines.reduce((most, line) => Math.max(most, displayWidth(line[j])), 1));
  return lines.toSpliced(1, 0, widths.map((width) => "─".repeat(width)))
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
