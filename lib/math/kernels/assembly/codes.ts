// Nominal features as codes. `cells` holds, feature after feature, each row's code in `size` bytes (1 or 4).
// `tables` holds each feature's address of a table with one line of `lanes` doubles (an even number) per code.

function lineOf(cell: usize, table: usize, lineBytes: usize, size: usize): usize {
  return load<usize>(table) + (size == 1 ? <usize> load<u8>(cell) : <usize> load<u32>(cell)) * lineBytes;
}

export function loadPair(at: usize, stride: usize): v128 {
  return v128.load64_lane(at + stride, v128.load64_zero(at), 1);
}

export function storePair(at: usize, stride: usize, pair: v128): void {
  v128.store64_lane(at, pair, 0);
  v128.store64_lane(at + stride, pair, 1);
}

/** Moves `pairs` pairs of outputs, from lane `lane` on, from the tables to the panel or, with `scatter`, back. */
function exchange(
  panel: usize,
  lanes: usize,
  lane: usize,
  cells: usize,
  tables: usize,
  count: usize,
  rows: usize,
  stride: usize,
  size: usize,
  pairs: usize,
  scatter: bool,
): void {
  const lineBytes = lanes * 8;
  const shift = lane * 8;
  const end = tables + count * 4;
  const step = stride / 8 * size;
  for (let r: usize = 0; r < rows; r++) {
    const at = panel + lane * stride + r * 8;
    let s0 = loadPair(at, stride);
    let s1 = s0;
    let s2 = s0;
    if (pairs > 1) s1 = loadPair(at + 2 * stride, stride);
    if (pairs > 2) s2 = loadPair(at + 4 * stride, stride);
    for (let table = tables, cell = cells + r * size; table < end; table += 4, cell += step) {
      const line = inline.always(lineOf(cell, table, lineBytes, size)) + shift;
      if (scatter) {
        v128.store(line, f64x2.add(v128.load(line), s0));
        if (pairs > 1) v128.store(line, f64x2.add(v128.load(line, 16), s1), 16);
        if (pairs > 2) v128.store(line, f64x2.add(v128.load(line, 32), s2), 32);
      } else {
        s0 = f64x2.add(s0, v128.load(line));
        if (pairs > 1) s1 = f64x2.add(s1, v128.load(line, 16));
        if (pairs > 2) s2 = f64x2.add(s2, v128.load(line, 32));
      }
    }
    if (scatter) continue;
    storePair(at, stride, s0);
    if (pairs > 1) storePair(at + 2 * stride, stride, s1);
    if (pairs > 2) storePair(at + 4 * stride, stride, s2);
  }
}

/** Picks a copy of `exchange` in which the code size and the number of pairs are constants. */
function exchangeAll(
  panel: usize,
  lanes: usize,
  cells: usize,
  tables: usize,
  count: usize,
  rows: usize,
  stride: usize,
  size: usize,
  scatter: bool,
): void {
  for (let lane: usize = 0; lane < lanes; lane += 6) {
    const pairs = min<usize>(3, (lanes - lane) / 2);
    if (size != 1) inline.always(exchange(panel, lanes, lane, cells, tables, count, rows, stride, 4, pairs, scatter));
    else if (pairs == 1) inline.always(exchange(panel, lanes, lane, cells, tables, count, rows, stride, 1, 1, scatter));
    else if (pairs == 2) inline.always(exchange(panel, lanes, lane, cells, tables, count, rows, stride, 1, 2, scatter));
    else inline.always(exchange(panel, lanes, lane, cells, tables, count, rows, stride, 1, 3, scatter));
  }
}

/** panel[k][r] += sum over features of table[code[r]][k]. */
export function addLookups(
  panel: usize,
  lanes: usize,
  cells: usize,
  tables: usize,
  count: usize,
  rows: usize,
  stride: usize,
  size: usize,
): void {
  inline.always(exchangeAll(panel, lanes, cells, tables, count, rows, stride, size, false));
}

/** table[code[r]][k] += panel[k][r], for each feature. */
export function addByCode(
  panel: usize,
  lanes: usize,
  cells: usize,
  tables: usize,
  count: usize,
  rows: usize,
  stride: usize,
  size: usize,
): void {
  inline.always(exchangeAll(panel, lanes, cells, tables, count, rows, stride, size, true));
}
