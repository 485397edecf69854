"""scikit-learn on a pandas DataFrame, with classlab's encoding. Each task sets itself up and gives the work to time."""
import tempfile
from pathlib import Path

import joblib
import numpy as np
from sklearn import metrics, model_selection
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, StandardScaler


class MixedNB(ClassifierMixin, BaseEstimator):
    """Gaussians for the first columns, and counts for the rest."""

    def __init__(self, numbers):
        self.numbers = numbers

    def fit(self, X, y):
        from sklearn.naive_bayes import CategoricalNB, GaussianNB
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.gaussians_ = GaussianNB().fit(X[:, : self.numbers], codes)
        self.counts_ = CategoricalNB(fit_prior=False).fit(X[:, self.numbers :], codes)
        return self

    def predict_proba(self, X):
        both = self.gaussians_.predict_joint_log_proba(X[:, : self.numbers])
        both = np.exp(both + self.counts_.predict_joint_log_proba(X[:, self.numbers :]))
        return both / both.sum(1, keepdims=True)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(1)]


def for_text(model):
    from sklearn.feature_extraction.text import CountVectorizer
    words = make_column_transformer((CountVectorizer(token_pattern=r"\w+"), "text"), sparse_threshold=1)
    if model == "nb":
        from sklearn.naive_bayes import MultinomialNB
        return make_pipeline(words, MultinomialNB())
    from sklearn.linear_model import LogisticRegression
    return make_pipeline(words, FunctionTransformer(np.log1p), LogisticRegression(max_iter=1000))


def build(model, X):
    if "text" in X:
        return for_text(model)
    numbers = list(X.select_dtypes("number"))
    labels = [name for name in X if name not in numbers]

    def columns(of_numbers, of_labels, **options):
        return make_column_transformer((of_numbers, numbers), (of_labels, labels), **options)

    if model == "nb":
        return make_pipeline(columns(SimpleImputer(), OrdinalEncoder()), MixedNB(len(numbers)))
    if model == "lda":
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
        encoder = columns(SimpleImputer(), OneHotEncoder(drop="first", handle_unknown="ignore"), sparse_threshold=0)
        return make_pipeline(encoder, LinearDiscriminantAnalysis(solver="lsqr"))
    from sklearn.linear_model import LogisticRegression
    encoder = columns(make_pipeline(SimpleImputer(), StandardScaler()), OneHotEncoder(drop="if_binary", handle_unknown="ignore"))
    return make_pipeline(encoder, LogisticRegression())


def held_out(model, X, y):
    return model_selection.cross_val_predict(build(model, X), X, y, cv=10, method="predict_proba")


def figures(X, y, predicted, probabilities, with_importance):
    result = metrics.classification_report(y, predicted, output_dict=True)
    result.update(auc=metrics.roc_auc_score(y, probabilities[:, 1]), loss=metrics.log_loss(y, probabilities))
    if with_importance:
        return {**result, "importance": importance(["lr"], X, y)()}
    return {**result, "predictions": list(predicted), "probabilities": probabilities.tolist()}


def fit_predict(models, X, y):
    return lambda: (build(models[0], X).fit(X, y).predict(X) == y).mean()


def cross_validate(models, X, y):
    return lambda: min(metrics.log_loss(y, held_out(model, X, y)) for model in models)


def learning_curve(models, X, y):
    sizes = [100, 400, 1200]
    return lambda: model_selection.learning_curve(build(models[0], X), X, y, cv=10, train_sizes=sizes)[2][-1].mean()


def importance(models, X, y):
    from sklearn.inspection import permutation_importance
    model = build(models[0], X).fit(X, y)
    return lambda: permutation_importance(model, X[:20000], y[:20000], scoring="neg_log_loss").importances_mean.sum()


def one_by_one(models, X, y):
    model = build(models[0], X).fit(X, y)
    rows = [X[i : i + 1] for i in range(200)]
    return lambda: np.mean([model.predict(row)[0] for row in rows] == y[:200])


def save_load(models, X, y):
    model = build(models[0], X).fit(X, y)
    path = Path(tempfile.gettempdir(), "classlab-bench", "model.joblib")

    def work():
        joblib.dump(model, path)
        return len(joblib.load(path).classes_)

    return work
