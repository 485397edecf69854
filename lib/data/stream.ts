import { host } from "../core/host.ts";
import { checkArgument, is, type Rule, rule } from "../core/options.ts";
import { counted } from "../core/text.ts";
import type { Block } from "../view/blocks.ts";
import { Displayable } from "../view/displayable.ts";
import { Dataset } from "./dataset.ts";

const A_DATASET = rule("a Dataset", (value) => value instanceof Dataset);

/** A table too large for memory. Each `for await` over it reads the file again, a Dataset of some rows at a time. */
export class DatasetStream extends Displayable {
  /** The columns and the class, without rows. */
  readonly header: Dataset;
  readonly #read: () => AsyncIterable<Dataset>;

  /** A stream from a function that gives the same chunks, with the columns of `header`, each time it is called. */
  constructor(header: Dataset, read: () => AsyncIterable<Dataset>) {
    super();
    checkArgument("DatasetStream", "the header", header, A_DATASET);
    checkArgument("DatasetStream", "the second argument", read, is.function);
    this.header = header;
    this.#read = read;
  }

  /** One pass over the rows. */
  async *[Symbol.asyncIterator](): AsyncIterator<Dataset> {
    for await (const chunk of this.#read()) {
      checkArgument("DatasetStream", "each chunk", chunk, A_DATASET);
      // Reading is most of a stream's time, so workers are worth their memory only if one chunk's work pays for them.
      host.workers?.resetWorkDone();
      yield chunk;
    }
  }

  /**
   * The same rows, where a header with the same columns says which of them are left out.
   * @internal
   */
  withHeader(header: Dataset): DatasetStream {
    const read = this.#read;
    return new DatasetStream(header, async function* (): AsyncGenerator<Dataset> {
      for await (const { parts } of read()) yield new Dataset({ ...parts, leftOut: header.leftOut });
    });
  }

  /** The name and the number of columns. */
  view(): Block[] {
    return [{ text: `${this.header.name}: a stream of ${counted(this.header.attributes.length, "column")}` }];
  }
}

/** The rule that an argument is a stream. */
export const A_STREAM: Rule = rule(
  "a stream from streamArff, streamCsv or streamParquet, or a table from sqlTable",
  (value) => value instanceof DatasetStream,
);
