/** Cuts `rows` rows into runs of at most `mostBytes`, or of one row if even that is more. */
export function* blocksOf(
  rows: number,
  bytesPerRow: number,
  mostBytes: number,
): Generator<[first: number, end: number]> {
  const height = Math.max(1, Math.floor(mostBytes / bytesPerRow));
  for (let first = 0; first < rows; first += height) yield [first, Math.min(rows, first + height)];
}
