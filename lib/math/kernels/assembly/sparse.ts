// Sparse columns against a dense array that has `lanes` doubles (an even number) for each row.
// Column c has the entries up to ends[c] of `rows` and `values`, and a line of `lanes` doubles in `lines`.

function addScaledPair(to: usize, factor: v128, from: usize): void {
  v128.store(to, f64x2.add(v128.load(to), f64x2.mul(factor, v128.load(from))));
}

function addScaledLanes(to: usize, factor: v128, from: usize, bytes: usize): void {
  const end = to + bytes;
  for (; to + 64 <= end; to += 64, from += 64) {
    inline.always(addScaledPair(to, factor, from)), inline.always(addScaledPair(to + 16, factor, from + 16));
    inline.always(addScaledPair(to + 32, factor, from + 32)), inline.always(addScaledPair(to + 48, factor, from + 48));
  }
  for (; to < end; to += 16, from += 16) inline.always(addScaledPair(to, factor, from));
}

/** For each entry, dense[row] += value * line or, with `gather`, line += value * dense[row]. */
export function addEntries(
  dense: usize,
  lanes: usize,
  lines: usize,
  ends: usize,
  count: usize,
  rows: usize,
  values: usize,
  gather: bool,
): void {
  const bytes = lanes * 8;
  for (let c: usize = 0, e: usize = 0; c < count; c++, lines += bytes) {
    for (const end = load<usize>(ends + c * 4); e < end; e++) {
      const row = dense + load<usize>(rows + e * 4) * bytes;
      const value = v128.load64_splat(values + e * 8);
      inline.always(addScaledLanes(gather ? lines : row, value, gather ? row : lines, bytes));
    }
  }
}
