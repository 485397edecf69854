import { checkArgument, checkOptions, is, isRecord, rule } from "../../core/options.ts";
import { SavedModel, type SavedModelOptions } from "../../predict/saved_model.ts";
import { baselineOf } from "../../recipe/bins.ts";
import { openEnvelope, openModel } from "./open.ts";

/**
 * A model from the parsed JSON of a file that `saveModel` or `--save` wrote. All that it predicts by is checked as
 * `loadModel` checks it, but the checksum is not.
 *
 * @example
 * ```ts
 * import { NaiveBayes, readArff, saveModel } from "classlab";
 * import { modelFrom } from "classlab/predict";
 *
 * await saveModel(new NaiveBayes().train(await readArff("input/tennis_train.arff")), "output/nb.json");
 * const model = modelFrom(JSON.parse(await Deno.readTextFile("output/nb.json")));
 * console.log(model.predictProba({ Outlook: "Sunny", Temperature: "Cool", Humidity: "High", Wind: null }));
 * ```
 */
export function modelFrom(file: unknown, options: SavedModelOptions = {}): SavedModel {
  checkArgument("modelFrom", "the file", file, rule("a model file after JSON.parse", isRecord));
  const checkedOptions = checkOptions("modelFrom", options, { onWarning: is.function });
  const { predictor, fitted } = openModel(openEnvelope(file));
  return new SavedModel(predictor, baselineOf(fitted, fitted.profile), checkedOptions);
}
