import {
  AdditiveModel,
  compare,
  evaluate,
  importance,
  LDA,
  learningCurve,
  LogisticRegression,
  NaiveBayes,
  plot,
} from "classlab";

/** Everything that shows itself, for a table with labels and at least two numeric features. */
export function gallery(data) {
  const models = [new NaiveBayes(), new LogisticRegression(), new LDA()].map((model) => model.train(data));
  const [nb, lr, lda] = models;
  const gam = new AdditiveModel({
    pairs: [
      data.X.attributes.filter(({ name }) => nb.attributes.some((used) => used.name === name)).slice(0, 2).map((
        { name },
      ) => name),
    ],
  }).train(data);
  const result = evaluate(nb, data);
  const explanation = nb.explain(data.row(0));
  const curve = learningCurve(models, data, { folds: 2 });
  return {
    tables: {
      dataset: data,
      classes: data.Y,
      ...Object.fromEntries(models.map((model) => [`${model.kind.command} model`, model])),
      "gam model": gam,
      importance: importance(gam, data),
      counts: nb.counts(),
      probabilities: nb.predictProba(data),
      weights: lr.weightsOf(),
      step: lr.history[0],
      explanation,
      evaluation: result,
      confusion: result.confusion,
      mistakes: result.mistakes,
      reasons: lr.why(data),
      comparison: compare(models, data, { folds: 2 }),
    },
    figures: {
      confusion: plot.confusion(result),
      "confusion, normalised": plot.confusion(result, { normalise: true }),
      likelihoods: plot.likelihoods(nb),
      densities: plot.densities(nb, data),
      explain: plot.explain(explanation),
      effects: plot.effects(gam),
      "effects of three": plot.effects([gam, nb, lr], data),
      importance: plot.importance(gam, data),
      convergence: plot.convergence(lr),
      weights: plot.weights(lr),
      path: plot.path(new LogisticRegression({ l1: 0.5 }).train(data)),
      roc: plot.roc(result),
      precisionRecall: plot.precisionRecall(result),
      gains: plot.gains(result),
      threshold: plot.threshold(result, { positive: result.classes[1] }),
      calibration: plot.calibration(result),
      learningCurve: plot.learningCurve(curve),
      regions: plot.regions(lda, data),
      projection: plot.projection(lda, data),
    },
  };
}
