/**
 * Prediction on its own, for a browser or an edge function: no training code, no WebAssembly and no `node:` module.
 *
 * @module
 */

export type { Cell } from "./lib/core/cell.ts";
export { ClasslabError } from "./lib/core/errors.ts";
export type { Warning, WarningCode } from "./lib/core/reporter.ts";
export type { Attribute } from "./lib/schema/attribute.ts";
export type { Row } from "./lib/data/records.ts";
export { modelFrom } from "./lib/models/file/model_from.ts";
export type { Account, Reason } from "./lib/predict/account.ts";
export type { SavedModel, SavedModelOptions } from "./lib/predict/saved_model.ts";
