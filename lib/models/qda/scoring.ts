import { rowProducts } from "../../math/matrices.ts";
import { addScaled, dot, rowOf, sum } from "../../math/vectors.ts";
import type { Trained } from "../contract/classifier.ts";
import type { Scoring, Share } from "../contract/predictions.ts";
import { Encoding } from "../encoded/encoding.ts";

const BLOCK_ROWS = 256;

/** score(k) = ln P(k) - ln |S_k| / 2 - (x - m_k)' S_k^-1 (x - m_k) / 2 */
export function quadraticScoring({ statistics, parameters }: Trained): Scoring {
  const encoding = new Encoding(statistics), { width, spans, schema } = encoding, means = encoding.classMeans();
  const { columns, units, peak, ridge } = parameters, size = columns.length, { present } = statistics;
  const offsetsFrom = (k: number, cells: Float64Array, rows: number): Float64Array => {
    const offsets = new Float64Array(rows * size);
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < size; j++) {
        offsets[i * size + j] = (cells[i * width + columns[j]] - means[k * width + columns[j]]) * units[j];
      }
    }
    return offsets;
  };
  return {
    score(batch, emit): void {
      for (let first = 0; first < batch.rows; first += BLOCK_ROWS) {
        const rows = Math.min(BLOCK_ROWS, batch.rows - first), cells = encoding.expand(batch, first, first + rows);
        const scores = new Float64Array(peak.length * rows);
        for (const k of present) {
          const offsets = offsetsFrom(k, cells, rows), turned = rowProducts(offsets, parameters[`factor ${k}`], size);
          for (let i = 0; i < rows; i++) {
            const x = rowOf(offsets, i, size), y = rowOf(turned, i, turned.length / rows);
            scores[k * rows + i] = peak[k] - (ridge[k] ? ridge[k] * dot(x, x) - dot(y, y) : dot(y, y)) / 2;
          }
        }
        emit({ first, rows, stride: rows, scores });
      }
    },
    /** Column j's share of x' S^-1 x is x_j (S^-1 x)_j, which splits each product of two columns evenly. */
    explain(batch): Share[] {
      const byColumn = new Float64Array(peak.length * width);
      for (const k of present) {
        const x = offsetsFrom(k, encoding.expand(batch), 1), factor = parameters[`factor ${k}`];
        const solved = x.map((cell) => ridge[k] * cell);
        rowProducts(x, factor, size).forEach((y, i) => addScaled(solved, ridge[k] ? -y : y, rowOf(factor, i, size)));
        columns.forEach((column, j) => byColumn[k * width + column] = -x[j] * solved[j] / 2);
      }
      const shares = spans.map((span, j) => ({
        feature: schema.features[j].name,
        amounts: peak.map((_, k) => sum(rowOf(byColumn, k, width).subarray(span.first, span.first + span.width))),
      }));
      return [{ feature: "prior and spread", amounts: peak }, ...shares];
    },
  };
}
