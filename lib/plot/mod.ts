export { confusion, type ConfusionOptions } from "./confusion.ts";
export { calibration, type CurveOptions, precisionRecall, roc } from "./curves.ts";
export { explain, type ExplainOptions } from "./explain.ts";
export { learningCurve } from "./learning_curve.ts";
export { live, type LiveOptions } from "./live.ts";
export { densities } from "./densities.ts";
export { type FeatureOptions, likelihoods } from "./naive_bayes.ts";
export { projection, type RegionOptions, regions } from "./planes.ts";
export { convergence, type WeightOptions, weights } from "./training.ts";
