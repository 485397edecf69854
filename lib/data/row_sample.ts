// An even sample of a table or a stream. Which rows it has depends on their places alone, and not on the chunks.
import { indicesWhere } from "../math/vectors.ts";
import { type Dataset, takeRows } from "./dataset.ts";
import { joinTables } from "./join.ts";
import { changedRows, type Rows } from "./rows.ts";

/** Multiples of this, modulo 2^32, are spread evenly and fall in step with no pattern. It is 2^32 / the golden ratio. */
const GOLDEN = 0x9e3779b9 | 0;

/** Whether a row is among about `size` of `total`. One that is, is also among those of any smaller total. */
function isSampled(place: number, size: number, total: number): boolean {
  return (Math.imul(place, GOLDEN) >>> 0) < 2 ** 32 * size / total;
}

/** The places of about `size` of `total` rows, or of all if there are no more. */
export function samplePlaces(total: number, size: number, first = 0): number[] {
  const places: number[] = [];
  for (let place = first; place < total; place++) if (isSampled(place, size, total)) places.push(place - first);
  return places;
}

export class RowSample {
  /** The number of rows that it has been shown. */
  total = 0;
  readonly #size: number;
  readonly #pieces: { rows: Dataset; places: number[] }[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  /** `first` is the place of the chunk's first row. A chunk that comes again, in a later pass, is passed over. */
  add(chunk: Dataset, first: number): void {
    if (first < this.total) return;
    this.total = first + chunk.length;
    const places = samplePlaces(this.total, this.#size, first);
    this.#pieces.push({ rows: takeRows(chunk, places), places: places.map((place) => first + place) });
  }

  /** The same rows. A table is sampled at once, and a stream as it is read. */
  watch(rows: Rows): Rows {
    return changedRows(rows, (chunk, first) => {
      this.add(chunk, first);
      return chunk;
    });
  }

  /** Undefined if it has been shown no chunk. Early chunks gave more than their share, which is now known. */
  get table(): Dataset | undefined {
    const pieces = this.#pieces.map(({ rows, places }) =>
      takeRows(rows, indicesWhere(places.length, (i) => isSampled(places[i], this.#size, this.total)))
    );
    return pieces.length > 0 ? joinTables(pieces) : undefined;
  }
}
