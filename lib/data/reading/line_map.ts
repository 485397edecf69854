import type { Block } from "./source.ts";

/** The line of each row that is held, for messages. Most blocks have a row on every line, and then take no room. */
export class LineMap {
  readonly #blocks: { firstRow: number; lines: number | Uint32Array }[] = [];
  #rows = 0;

  add(block: Pick<Block, "rows" | "lineOf">): void {
    const { rows } = block;
    const first = block.lineOf(0);
    const isEven = rows === 0 || block.lineOf(rows - 1) - first === rows - 1;
    const lines = isEven ? first : new Uint32Array(rows);
    for (let row = 0; typeof lines !== "number" && row < rows; row++) lines[row] = block.lineOf(row);
    this.#blocks.push({ firstRow: this.#rows, lines });
    this.#rows += rows;
  }

  lineOf(row: number): number {
    let low = 0;
    for (let high = this.#blocks.length - 1; low < high;) {
      const middle = Math.ceil((low + high) / 2);
      if (this.#blocks[middle].firstRow <= row) low = middle;
      else high = middle - 1;
    }
    const { firstRow, lines } = this.#blocks[low];
    return typeof lines === "number" ? lines + row - firstRow : lines[row - firstRow];
  }
}
