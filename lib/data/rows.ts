// The one source of rows for training and testing. A table is a stream of one chunk.
import { type Task, waitFor } from "../core/task.ts";
import { Dataset } from "./dataset.ts";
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

/** The same rows with each chunk changed. The columns must stay those of the header. */
export function changedRows(rows: Rows, change: (chunk: Dataset, first: number) => Dataset): Rows {
  if (rows instanceof Dataset) return change(rows, 0);
  return new DatasetStream(rows.header, async function* (): AsyncGenerator<Dataset> {
    let first = 0;
    for await (const chunk of rows) {
      yield change(chunk, first);
      first += chunk.length;
    }
  });
}
