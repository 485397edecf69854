/** Where a rising function crosses 0 between `low` and `high`, after so many halvings. */
export function bisect(rising: (x: number) => number, low: number, high: number, halvings: number): number {
  for (let i = 0; i < halvings; i++) {
    const middle = (low + high) / 2;
    if (rising(middle) < 0) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
