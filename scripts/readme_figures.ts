// Draws the figures that the README shows.
import { evaluate, LDA, LogisticRegression, NaiveBayes, plot, readArff } from "../mod.ts";

const [tennis, train, test] = await Promise.all(
  ["tennis_train", "titanic_train", "titanic_test"].map((name) => readArff(`input/${name}.arff`)),
);
await plot.explain(new NaiveBayes().train(tennis), tennis.row(0)).save("docs/explain.svg");
await plot.roc(
  [new NaiveBayes(), new LogisticRegression(), new LDA()].map((model) => evaluate(model.train(train), test)),
).save("docs/roc.svg");
