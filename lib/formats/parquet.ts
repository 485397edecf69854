import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { Dataset } from "../data/dataset.ts";
import { tableFields } from "../data/from_cells.ts";
import { type DataFrame, loadPolars } from "../data/polars.ts";
import { A_TEMPLATE, type Template, TYPE_RULES, type TypeOptions } from "../data/roles.ts";
import { ContentError } from "../support/errors.ts";
import { aboutFile, pathArgument } from "../support/files.ts";
import { checkOptions } from "../support/options.ts";
import { finder } from "../support/spelling.ts";
import { quote } from "../support/text.ts";

/**
 * Reads a Parquet file through polars.
 *
 * @example
 * ```ts
 * import { readArff, readParquet } from "classlab";
 *
 * await Deno.mkdir("output", { recursive: true });
 * (await readArff("input/iris_train.arff")).df.writeParquet("output/iris.parquet");
 * console.log(await readParquet("output/iris.parquet"));
 * ```
 */
export async function readParquet(
  path: string | URL,
  options: TypeOptions & { like?: Template } = {},
): Promise<Dataset> {
  const file = pathArgument("readParquet", path),
    { like, ...checked } = checkOptions("readParquet", options, { ...TYPE_RULES, like: A_TEMPLATE });
  return await aboutFile(file, async () => {
    // Given a path, polars would expand * and [ in it.
    const bytes = await readFile(file), polars = loadPolars();
    let frame: DataFrame;
    try {
      frame = polars.readParquet(bytes);
    } catch (error) {
      throw new ContentError(`this is not a whole Parquet file: ${quote((error as Error).message, 200)}.`);
    }
    // A model converts the columns that it uses, so for a test file none is judged, and none can be in the way.
    const find = finder(like?.attributes.map(({ name }) => name) ?? []);
    const parts = like
      ? { ...tableFields(frame, (name) => find(name) >= 0), target: like.target }
      : Dataset.from(frame, checked).parts;
    return new Dataset({ ...parts, name: basename(file).replace(/\.\w+$/, "") });
  });
}
