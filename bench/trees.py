"""Seconds for three folds of a peer: trees.py forest|ebm FILE.parquet. With boosting, for one training on all rows."""
import sys
import time
import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

warnings.simplefilter("ignore")
peer, path = sys.argv[1:]
X = pd.read_parquet(path)
y = X.pop(X.columns[-1]).astype(str)
X = X.astype({name: "category" for name in X.select_dtypes(exclude="number")})
if peer == "forest":
    X = pd.get_dummies(X).astype(float)
    X, create = X.fillna(X.mean()).fillna(0).to_numpy(), RandomForestClassifier
elif peer == "ebm":
    from interpret.glassbox import ExplainableBoostingClassifier as create

fold = np.arange(len(y), dtype=np.uint64) * 2654435761 % 2**32 * 3 >> 32
start = time.perf_counter()
if peer == "boosting":
    HistGradientBoostingClassifier().fit(X, y)
else:
    for k in range(3):
        create().fit(X[fold != k], y[fold != k]).predict_proba(X[fold == k])
print(time.perf_counter() - start)
