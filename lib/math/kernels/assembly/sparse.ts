// Documents against a table that has a line of `lanes` doubles (an even number) for each word.
// Row r has the entries from starts[r] up to starts[r + 1]. `words` and `counts` begin with the first row's.
import { loadPair, storePair } from "./codes.ts";

/** sum + count * line or, with `scatter`, line += count * sum. */
function exchangePair(sum: v128, count: v128, line: usize, scatter: bool): v128 {
  if (!scatter) return f64x2.add(sum, f64x2.mul(count, v128.load(line)));
  v128.store(line, f64x2.add(v128.load(line), f64x2.mul(count, sum)));
  return sum;
}

/** One row's entries, for 1, 2, 4 or 8 pairs of outputs, which stay in registers. */
function exchangeRow(
  at: usize,
  stride: usize,
  table: usize,
  lineBytes: usize,
  word: usize,
  end: usize,
  counts: usize,
  pairs: usize,
  scatter: bool,
): void {
  let s0 = loadPair(at, stride);
  let s1 = pairs > 1 ? loadPair(at + 2 * stride, stride) : s0;
  let s2 = pairs > 2 ? loadPair(at + 4 * stride, stride) : s0;
  let s3 = pairs > 2 ? loadPair(at + 6 * stride, stride) : s0;
  let s4 = pairs > 4 ? loadPair(at + 8 * stride, stride) : s0;
  let s5 = pairs > 4 ? loadPair(at + 10 * stride, stride) : s0;
  let s6 = pairs > 4 ? loadPair(at + 12 * stride, stride) : s0;
  let s7 = pairs > 4 ? loadPair(at + 14 * stride, stride) : s0;
  for (; word < end; word += 4, counts += 8) {
    const line = table + load<usize>(word) * lineBytes;
    const count = v128.load64_splat(counts);
    s0 = inline.always(exchangePair(s0, count, line, scatter));
    if (pairs == 1) continue;
    s1 = inline.always(exchangePair(s1, count, line + 16, scatter));
    if (pairs == 2) continue;
    s2 = inline.always(exchangePair(s2, count, line + 32, scatter));
    s3 = inline.always(exchangePair(s3, count, line + 48, scatter));
    if (pairs == 4) continue;
    s4 = inline.always(exchangePair(s4, count, line + 64, scatter));
    s5 = inline.always(exchangePair(s5, count, line + 80, scatter));
    s6 = inline.always(exchangePair(s6, count, line + 96, scatter));
    s7 = inline.always(exchangePair(s7, count, line + 112, scatter));
  }
  if (scatter) return;
  storePair(at, stride, s0);
  if (pairs == 1) return;
  storePair(at + 2 * stride, stride, s1);
  if (pairs == 2) return;
  storePair(at + 4 * stride, stride, s2), storePair(at + 6 * stride, stride, s3);
  if (pairs == 4) return;
  storePair(at + 8 * stride, stride, s4), storePair(at + 10 * stride, stride, s5);
  storePair(at + 12 * stride, stride, s6), storePair(at + 14 * stride, stride, s7);
}

function exchangeRows(
  panel: usize,
  lanes: usize,
  table: usize,
  starts: usize,
  words: usize,
  counts: usize,
  rows: usize,
  stride: usize,
  scatter: bool,
): void {
  const bytes = lanes * 8;
  for (let r: usize = 0; r < rows; r++) {
    const entries = load<usize>(starts + 4 * r, 4) - load<usize>(starts + 4 * r);
    const end = words + 4 * entries;
    for (let lane: usize = 0; lane < lanes;) {
      const at = panel + lane * stride + r * 8;
      const lines = table + lane * 8;
      const pairs = min<usize>(8, 1 << (31 - clz((lanes - lane) / 2)));
      if (pairs == 8) inline.always(exchangeRow(at, stride, lines, bytes, words, end, counts, 8, scatter));
      else if (pairs == 4) inline.always(exchangeRow(at, stride, lines, bytes, words, end, counts, 4, scatter));
      else if (pairs == 2) inline.always(exchangeRow(at, stride, lines, bytes, words, end, counts, 2, scatter));
      else inline.always(exchangeRow(at, stride, lines, bytes, words, end, counts, 1, scatter));
      lane += 2 * pairs;
    }
    words = end;
    counts += 8 * entries;
  }
}

/** panel[k][r] += the sum over the row's entries of count * table[word][k]. */
export function addWordScores(
  panel: usize,
  lanes: usize,
  table: usize,
  starts: usize,
  words: usize,
  counts: usize,
  rows: usize,
  stride: usize,
): void {
  inline.always(exchangeRows(panel, lanes, table, starts, words, counts, rows, stride, false));
}

/** table[word][k] += count * panel[k][r], for each entry. */
export function addByWord(
  panel: usize,
  lanes: usize,
  table: usize,
  starts: usize,
  words: usize,
  counts: usize,
  rows: usize,
  stride: usize,
): void {
  inline.always(exchangeRows(panel, lanes, table, starts, words, counts, rows, stride, true));
}
