// The one source of rows for training and testing. A table is a stream of one chunk.
import { type Task, waitFor } from "../core/task.ts";
import { Dataset, takeRows } from "./dataset.ts";
import { DatasetStream } from "./stream.ts";

/** @internal */
export type Rows = Dataset | DatasetStream;

/** A Dataset with the columns and the class, which may have no rows. */
export function headerOf(rows: Rows): Dataset {
  return rows instanceof Dataset ? rows : rows.header;
}

/** One pass. `first` is the place of the chunk's first row among all rows. */
export function* eachChunk(rows: Rows, visit: (chunk: Dataset, first: number) => Task<void> | void): Task<void> {
  const chunks = rows instanceof Dataset ? [rows].values() : rows[Symbol.asyncIterator]();
  let first = 0;
  try {
    while (true) {
      const { done, value: chunk } = yield* waitFor<IteratorResult<Dataset>>(chunks.next());
      if (done) return;
      yield* visit(chunk, first) ?? [];
      first += chunk.length;
    }
  } finally {
    yield* waitFor<unknown>(chunks.return?.()); // Closes the file.
  }
}

/** Some of the rows. `choose` gives their places in each chunk, in ascending order. */
export function someRows(rows: Rows, choose: (chunk: Dataset, first: number) => ArrayLike<number>): Rows {
  if (rows instanceof Dataset) return takeRows(rows, choose(rows, 0));
  return new DatasetStream(rows.header, async function* (): AsyncGenerator<Dataset> {
    let first = 0;
    for await (const chunk of rows) {
      yield takeRows(chunk, choose(chunk, first));
      first += chunk.length;
    }
  });
}
