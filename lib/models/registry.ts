// One line here gives a classifier its export, its subcommand, its model files and the contract suite.
export { NaiveBayes, type NaiveBayesOptions } from "./naive_bayes/naive_bayes.ts";
export { LogisticRegression, type LogisticRegressionOptions } from "./logistic/logistic_regression.ts";
export { LDA, type LDAOptions } from "./lda/lda.ts";
export { QDA, type QDAOptions } from "./qda/qda.ts";
