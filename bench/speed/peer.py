"""The peers' side. It answers one JSON request that is its argument, or else those on its input, a line each."""
import json
import pickle
import sys
import time
import warnings
from functools import cache
from pathlib import Path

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
    if path.endswith(".parquet"):
        return pd.read_parquet(path)
    if path.endswith(".xlsx"):
        return pd.read_excel(path)
    if path.endswith(".jsonl"):
        return pd.read_json(path, lines=True)
    if not path.endswith(".arff"):
        return pd.read_csv(path)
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


def create(model, options, y=None):
    """With y, Naive Bayes has Laplace's prior, as ours does."""
    if model == "lr":
        from sklearn.linear_model import LogisticRegression
        return LogisticRegression(max_iter=10000, **options)
    if model in ("LDA", "QDA"):
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
        return LinearDiscriminantAnalysis(**options) if model == "LDA" else QuadraticDiscriminantAnalysis()
    from sklearn import naive_bayes
    prior = None if y is None else (np.bincount(y) + 1) / (len(y) + int(y.max()) + 1)
    return getattr(naive_bayes, model)(**{"priors" if model == "GaussianNB" else "class_prior": prior})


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
    y = table.pop(table.columns[-1]).astype("category").cat.codes.to_numpy()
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
    """The answer is the rows plus the sum of the sizes of all numbers."""
    if reader == "pandas":
        ms, table = timed(lambda: read(path))
    else:
        import polars as pl
        options = {"skip_lines": header(path)[0], "has_header": False} if path.endswith(".arff") else {}
        readers = {".parquet": pl.read_parquet, ".xlsx": pl.read_excel, ".jsonl": pl.read_ndjson}
        ms, frame = timed(lambda: readers.get(Path(path).suffix, pl.read_csv)(path, **options))
        table = frame.to_pandas()
    return {"ms": ms, "answer": len(table) + float(table.select_dtypes("number").abs().sum().sum())}


def convert(path, ending):
    table = read(path)
    if ending == "parquet":
        table.to_parquet(f"{path}.{ending}")
    elif ending == "jsonl":
        table.to_json(f"{path}.{ending}", orient="records", lines=True)
    else:
        table.head(len(table) // 10).to_excel(f"{path}.{ending}", index=False)


def train(path, form, model, options={}):
    X, y = arrays(path, form)
    ms, fitted = timed(lambda: create(model, options, y).fit(X, y))
    return {"ms": ms, "answer": log_loss(fitted, X, y)}


def predict(path, form, model, options={}):
    X, y = arrays(path, form)
    fitted = create(model, options, y).fit(X, y)
    ms, predicted = timed(lambda: fitted.predict(X))
    return {"ms": ms, "answer": float((predicted == y).mean())}


def fastest_solver(path):
    """Of each solver at its loosest tolerance that comes within 1e-6 of the least objective, the quickest."""
    def attempt(form, solver, tol):
        X, y = arrays(path, form)
        ms, fitted = timed(lambda: create("lr", {"solver": solver, "tol": tol}).fit(X, y))
        return ms, len(y) * log_loss(fitted, X, y) + (fitted.coef_ ** 2).sum() / 2

    known = Path(path + ".solver") if "classlab-bench" in path else None
    if known and known.exists():
        return json.loads(known.read_text())
    forms = ["sparse", "encoded"] if path.endswith(".arff") and any(header(path)[1][:-1]) else ["encoded"]
    is_wide = arrays(path, forms[0])[0].shape[1] > 1000
    least, reached = attempt(forms[0], "newton-cg", 1e-7)[1], []
    for solver in ["lbfgs", "newton-cg"] + ([] if is_wide else ["newton-cholesky"]):
        for form in forms:
            for tol in 10.0 ** -np.arange(2, 11):
                ms, objective = attempt(form, solver, tol)
                if objective <= least * (1 + 1e-6):
                    reached.append((min(ms, attempt(form, solver, tol)[0]) if ms < 1000 else ms, form, solver, tol))
                    break
                if reached and ms > 1.2 * min(reached)[0] + 50:
                    break  # A tighter tolerance is slower still.
    _, form, solver, tol = min(reached)
    best = {"form": form, "model": "lr", "options": {"solver": solver, "tol": tol}}
    if known:
        known.write_text(json.dumps(best))
    return best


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


def split(table):
    """X and y. An id is no feature."""
    return table.drop(columns=["id", table.columns[-1]], errors="ignore"), table[table.columns[-1]]


def arff_to_labels(path, model, options):
    tables = [read(path), read(path)]
    y, _ = [table.pop(table.columns[-1]) for table in tables]
    nominal = header(path)[1][0]
    X, X_test = [codes(table) if nominal else table.to_numpy() for table in tables]
    if model == "lr" or (model == "lda" and nominal):
        from sklearn.preprocessing import OneHotEncoder, StandardScaler
        # The lsqr solver goes wrong on a full set of one-hot columns.
        drop = "if_binary" if model == "lr" else "first"
        encoder = OneHotEncoder(drop=drop, sparse_output=model == "lr") if nominal else StandardScaler()
        X, X_test = encoder.fit_transform(X), encoder.transform(X_test)
    name = {"lr": "lr", "lda": "LDA", "nb": "CategoricalNB" if nominal else "GaussianNB"}[model]
    predicted = create(name, {"solver": "lsqr"} if model == "lda" else options).fit(X, y.cat.codes).predict(X_test)
    return y.cat.categories.to_numpy()[predicted]


def to_labels(path, labels, model, options={}, folds=False, **outputs):
    """A whole script. For --json and --report it gives the same figures as JSON, and draws nothing."""
    if path.endswith(".arff"):
        predicted = arff_to_labels(path, model, options)
    else:
        import pipelines
        X, y = split(read(path))
        if folds:
            probabilities = pipelines.held_out(model, X, y)
            predicted = np.sort(y.unique().astype(object))[probabilities.argmax(1)]
        else:
            predicted = pipelines.build(model, X).fit(X, y).predict(split(read(path))[0])
        if outputs:
            print(json.dumps(pipelines.figures(X, y, predicted, probabilities, "report" in outputs)))
    Path(labels).write_text("\n".join(predicted) + "\n")


def save_pipeline(path, to):
    import pipelines
    X, y = split(read(path))
    Path(to).write_bytes(pickle.dumps(pipelines.build("lr", X).fit(X, y)))


def predict_file(path, saved):
    model = pickle.loads(Path(saved).read_bytes())
    table = pd.DataFrame(model.predict_proba(split(read(path))[0]), columns=model.classes_)
    table.insert(0, "prediction", model.classes_[table.to_numpy().argmax(1)])
    table.to_csv(sys.stdout, index=False)


def on_table(path, task, models):
    import pipelines
    ms, answer = timed(getattr(pipelines, task)(models, *split(read(path))))
    return {"ms": ms, "answer": float(answer)}


def respond(request):
    if request.pop("fresh", False):
        arrays.cache_clear()
    return globals()[request.pop("job")](**request)


sys.dont_write_bytecode = True
if len(sys.argv) > 1:
    respond(json.loads(sys.argv[1]))
else:
    for line in sys.stdin:
        print(json.dumps(respond(json.loads(line))), flush=True)
