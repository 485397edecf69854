/**
 * The library for a web page. Readers take a File, a Blob or bytes, and whatever is saved becomes a download. It has no
 * polars, no databases, no checker and no workers.
 *
 * @example
 * ```ts
 * import { crossValidate, NaiveBayes, plot, readTable } from "classlab/browser";
 *
 * const file = new File(["grams,fruit\n120,pear\n140,pear\n9,cherry\n7,cherry\n"], "fruit.csv");
 * const result = crossValidate(new NaiveBayes(), await readTable(file), { folds: 2 });
 * console.log(result.accuracy, (await plot.confusion(result).toSVG()).length);
 * ```
 *
 * @module
 */
import { host, setHost } from "./lib/core/host.ts";
import { WEB_HOST } from "./lib/web/host.ts";

// A program that also imports "classlab" keeps its files and workers.
if (!host) setHost(WEB_HOST);

export * from "./lib/library.ts";
