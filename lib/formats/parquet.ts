import { basename } from "node:path";
import { Dataset } from "../data/dataset.ts";
import { type DataFrame, loadPolars } from "../data/polars.ts";
import { TYPE_RULES, type TypeOptions } from "../data/roles.ts";
import { ContentError } from "../support/errors.ts";
import { aboutFile, pathArgument } from "../support/files.ts";
import { checkOptions } from "../support/options.ts";
import { quote } from "../support/text.ts";
import { readFile } from "node:fs/promises";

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
export async function readParquet(path: string | URL, options: TypeOptions = {}): Promise<Dataset> {
  const file = pathArgument("readParquet", path), checked = checkOptions("readParquet", options, TYPE_RULES);
  return await aboutFile(file, async () => {
    // Given a path, polars would expand * and [ in it.
    const bytes = await readFile(file), polars = loadPolars();
    let frame: DataFrame;
    try {
      frame = polars.readParquet(bytes);
    } catch (error) {
      throw new ContentError(`this is not a whole Parquet file: ${quote((error as Error).message, 200)}.`);
    }
    return new Dataset({ ...Dataset.from(frame, checked).parts, name: basename(file).replace(/\.\w+$/, "") });
  });
}
