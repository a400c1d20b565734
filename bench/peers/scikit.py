"""Times scikit-learn on the rows in a folder.

    scikit.py FOLDER TASK [EPOCHS SHUFFLE]

Prints the median of five runs in seconds, and the training error.
"""

import json
import statistics
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_svmlight_file
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Perceptron, SGDClassifier, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

warnings.simplefilter("ignore")
folder, task, *options = sys.argv[1:]
folder = Path(folder)
y = np.fromfile(folder / "labels").astype(np.int64)


def median(call, runs=5):
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def rows():
    values = np.fromfile(folder / "values")
    if not (folder / "indices").exists():
        return values.reshape(len(y), -1)
    indices = np.fromfile(folder / "indices", dtype=np.int32)
    starts = np.arange(0, len(values) + 1, len(values) // len(y), dtype=np.int32)
    return csr_matrix((values, indices, starts))


def fit(prepare, **settings):
    """Times training on one core and, where classes can share the work, on all."""
    jobs = [1, -1] if y.max() > 1 else [1]
    runs = [median(lambda: Perceptron(n_jobs=n, **settings).fit(prepare(), y)) for n in jobs]
    seconds, model = min(runs, key=lambda run: run[0])
    return seconds, 1 - model.score(prepare(), y)


def vectorize(dicts):
    x = DictVectorizer(sort=False).fit_transform(dicts)
    x.indices, x.indptr = x.indices.astype(np.int32, copy=False), x.indptr.astype(np.int32, copy=False)
    return x


def fit_table(label):
    x = pd.read_csv(folder / "text", skipinitialspace=True)
    labels = x.pop(label)
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    return make_pipeline(columns, LogisticRegression(max_iter=300)).fit(x, labels), x, labels


def fit_everyday(loss):
    """Times ten epochs of averaged SGD, after scaling or after looking up names."""
    if (folder / "names").exists():
        dicts = [dict.fromkeys(names or (), 1.0) for names in json.loads((folder / "names").read_text())]
        prepare = lambda: vectorize(dicts)
    else:
        x = rows()
        prepare = lambda: StandardScaler(with_mean=isinstance(x, np.ndarray)).fit_transform(x)
    settings = dict(loss=loss, average=True, max_iter=10, tol=None)
    model = SGDRegressor(**settings) if loss == "squared_error" else SGDClassifier(n_jobs=-1 if y.max() > 1 else 1, **settings)
    return median(lambda: model.fit(prepare(), y), runs=3)[0], 0


if task == "everyday":
    result = fit_everyday(options[0])
elif task == "table":
    seconds, (model, x, labels) = median(lambda: fit_table(options[0]))
    result = seconds, 1 - model.score(x, labels)
elif task == "named":
    dicts = [dict.fromkeys(names or (), 1.0) for names in json.loads((folder / "names").read_text())]
    result = fit(lambda: vectorize(dicts))
elif task == "read":
    result = median(lambda: load_svmlight_file(str(folder / "text")))[0], 0
else:
    x = rows()
    if task == "train":
        result = fit(lambda: x, max_iter=int(options[0]), tol=None, shuffle=options[1] == "true")
    elif task == "forest":
        seconds, model = median(lambda: RandomForestClassifier(n_jobs=-1).fit(x, y), runs=3)
        result = seconds, 0
    elif task == "svc":  # which takes minutes, so it runs once; the second figure is the time to predict
        model = SVC() if x.max() == 255 else make_pipeline(StandardScaler(), SVC())
        result = median(lambda: model.fit(x, y), runs=1)[0], median(lambda: model.predict(x[: int(options[0])]), runs=1)[0]
    elif task == "defaults":
        result = fit(lambda: x)
    else:
        model = Perceptron(max_iter=1, tol=None, shuffle=False).fit(x, y)
        one = task == "predict-one"
        batch, calls = (x[:1], 1000) if one else (x, 1)
        seconds, _ = median(lambda: [model.predict(batch) for _ in range(calls)])
        result = seconds / calls, 1 - model.score(x, y)
print(*result)
