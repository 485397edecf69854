"""The peers' side. With arguments it is a whole file-to-labels script; without, it answers JSON requests, a line each."""
import json
import sys
import time
import warnings
from functools import cache

import numpy as np
import pandas as pd

warnings.simplefilter("ignore")


@cache
def header(path):
    """The number of lines before the rows, and whether each attribute is nominal."""
    nominal = []
    with open(path) as file:
        for count, line in enumerate(file, 1):
            if line.lower().startswith("@attribute"):
                nominal.append("{" in line)
            if line.lower().startswith("@data"):
                return count, nominal


def read(path):
    skipped, nominal = header(path)
    types = {j: "category" if is_nominal else float for j, is_nominal in enumerate(nominal)}
    return pd.read_csv(path, skiprows=skipped, header=None, dtype=types, na_values="?", comment="%")


def codes(table):
    return np.column_stack([table[column].cat.codes for column in table])


def encode(table):
    """classlab's encoding, as a dense matrix."""
    parts = []
    for _, column in table.items():
        if column.dtype == "category":
            part = pd.get_dummies(column, drop_first=len(column.cat.categories) == 2).astype(float)
            part.loc[column.isna()] = np.nan
        else:
            part = ((column - column.mean()) / (column.std(ddof=0) or 1)).to_frame()
        parts.append(part.fillna(part.mean()).to_numpy())
    return np.ascontiguousarray(np.hstack(parts))


def create(model, options):
    if model == "lr":
        from sklearn.linear_model import LogisticRegression
        return LogisticRegression(max_iter=10000, **options)
    if model == "lda":
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
        return LinearDiscriminantAnalysis(**options)
    from sklearn import naive_bayes
    return getattr(naive_bayes, model)()


@cache
def arrays(path, form):
    """X and y, ready for a model. None of this is timed."""
    if form == "counts":
        from scipy.sparse import csr_matrix
        with open(path) as file:
            rows = [line[1:-2].split(",") for line in file.readlines()[header(path)[0]:]]
        cells = np.array([(i, *map(int, entry.split())) for i, row in enumerate(rows) for entry in row[:-1]])
        X = csr_matrix((cells[:, 2].astype(float), (cells[:, 0], cells[:, 1])), (len(rows), len(header(path)[1]) - 1))
        return X, pd.factorize(np.array([row[-1] for row in rows]))[0]
    table = read(path)
    y = table.pop(table.columns[-1]).cat.codes.to_numpy()
    if form == "sparse":
        from scipy.sparse import csr_matrix
        return csr_matrix(arrays(path, "encoded")[0]), y
    return {"codes": codes, "numbers": lambda table: np.ascontiguousarray(table), "encoded": encode}[form](table), y


def timed(work):
    start = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - start), result


def log_loss(fitted, X, y):
    return float(-np.log(np.maximum(fitted.predict_proba(X)[np.arange(len(y)), y], np.finfo(float).eps)).mean())


def load(path, reader):
    if reader == "pandas":
        ms, table = timed(lambda: read(path))
        return {"ms": ms, "answer": len(table)}
    import arff
    with open(path) as file:
        ms, table = timed(lambda: arff.load(file, encode_nominal=True))
    return {"ms": ms, "answer": len(table["data"])}


def load_csv(path, options):
    ms, table = timed(lambda: pd.read_csv(path, **options))
    return {"ms": ms, "answer": float(table.select_dtypes("number").abs().sum().sum())}


def train(path, form, model, options={}):
    X, y = arrays(path, form)
    ms, fitted = timed(lambda: create(model, options).fit(X, y))
    return {"ms": ms, "answer": log_loss(fitted, X, y)}


def predict(path, form, model):
    X, y = arrays(path, form)
    fitted = create(model, {}).fit(X, y)
    ms, predicted = timed(lambda: fitted.predict(X))
    return {"ms": ms, "answer": float((predicted == y).mean())}


def fastest_solver(path):
    """Of each solver at its loosest tolerance that comes within 1e-6 of the least objective, the quickest."""
    def attempt(form, solver, tol):
        X, y = arrays(path, form)
        ms, fitted = timed(lambda: create("lr", {"solver": solver, "tol": tol}).fit(X, y))
        return ms, len(y) * log_loss(fitted, X, y) + (fitted.coef_ ** 2).sum() / 2

    forms = ["sparse", "encoded"] if any(header(path)[1][:-1]) else ["encoded"]
    least, reached = attempt(forms[0], "newton-cg", 1e-7)[1], []
    for solver in ["lbfgs", "newton-cg", "newton-cholesky"]:
        for form in forms:
            for tol in 10.0 ** -np.arange(2, 11):
                ms, objective = attempt(form, solver, tol)
                if objective <= least * (1 + 1e-6):
                    reached.append((min(ms, attempt(form, solver, tol)[0]) if ms < 1000 else ms, form, solver, tol))
                    break
                if reached and ms > 1.2 * min(reached)[0] + 50:
                    break  # A tighter tolerance is slower still.
    _, form, solver, tol = min(reached)
    return {"form": form, "options": {"solver": solver, "tol": tol}}


def ascend(path, eta):
    """The lab's loop, with one classifier per class beyond two."""
    X, y = arrays(path, "encoded")
    X = np.column_stack([X, np.ones(len(y))])
    Y = (y == 1).astype(float) if y.max() == 1 else np.eye(y.max() + 1)[y]

    def loop():
        w = np.zeros((X.shape[1], *Y.shape[1:]))
        for _ in range(100):
            w += eta * (X.T @ (Y - 1 / (1 + np.exp(-(X @ w)))))
        return w

    ms, w = timed(loop)
    return {"ms": ms, "answer": float(np.abs(w).sum())}


def file_to_labels(train_path, test_path, labels_path, model, options):
    tables = [read(train_path), read(test_path)]
    y, _ = [table.pop(table.columns[-1]) for table in tables]
    nominal = header(train_path)[1][0]
    X, X_test = [codes(table) if nominal else table.to_numpy() for table in tables]
    if model == "lr" or (model == "lda" and nominal):
        from sklearn.preprocessing import OneHotEncoder, StandardScaler
        # The lsqr solver goes wrong on a full set of one-hot columns.
        drop = "if_binary" if model == "lr" else "first"
        encoder = OneHotEncoder(drop=drop, sparse_output=model == "lr") if nominal else StandardScaler()
        X, X_test = encoder.fit_transform(X), encoder.transform(X_test)
    name = model if model != "nb" else "CategoricalNB" if nominal else "GaussianNB"
    predicted = create(name, json.loads(options)).fit(X, y.cat.codes).predict(X_test)
    with open(labels_path, "w") as file:
        file.write("\n".join(y.cat.categories.to_numpy()[predicted]) + "\n")


if len(sys.argv) > 1:
    file_to_labels(*sys.argv[1:])
else:
    JOBS = {job.__name__: job for job in [load, load_csv, train, predict, fastest_solver, ascend]}
    for line in sys.stdin:
        request = json.loads(line)
        if request.pop("fresh"):
            arrays.cache_clear()
        print(json.dumps(JOBS[request.pop("job")](**request)), flush=True)
