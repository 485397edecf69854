import { printable } from "../support/text.ts";
import { type Block, type Grid, layOut } from "./blocks.ts";

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\p{Emoji_Presentation}]/gu;

/** How many terminal cells text takes: East Asian letters and emoji two, combining marks none. */
export function displayWidth(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...text.replace(/\p{Mn}/gu, "").replace(WIDE, "..")].length;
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
