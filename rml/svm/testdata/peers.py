"""Writes sklearn.json: scikit-learn's support vector machines on the shipped tables.

Run it from this folder. peers_test.go repeats each fit with rml.
"""

import itertools
import json

import numpy as np
import pandas as pd
import sklearn
from sklearn import metrics, preprocessing, svm

KERNELS = {
    "linear": dict(kernel="linear"),
    "poly": dict(kernel="poly", degree=3, gamma=0.02, coef0=1),
    "rbf": dict(kernel="rbf", gamma=0.1),
}


def objective(x, y, w, kernel, cost, nu):
    """The optimum for two classes, which equals that of the dual."""
    model = fit(x, y, w, kernel, cost, nu)
    beta, options = model.dual_coef_[0], dict(KERNELS[kernel])
    gram = metrics.pairwise_kernels(model.support_vectors_, metric=options.pop("kernel"), **options)
    if nu:  # its coefficients are divided by the margin
        beta = beta * nu / np.abs(beta).sum()
        return -beta @ gram @ beta / 2
    return np.abs(beta).sum() - beta @ gram @ beta / 2


def fit(x, y, w, kernel, cost, nu):
    options = dict(tol=1e-9, decision_function_shape="ovo", **KERNELS[kernel])
    rows = np.repeat(np.arange(len(y)), w)  # a weight is a number of copies
    return (svm.NuSVC(nu=nu, **options) if nu else svm.SVC(C=cost, **options)).fit(x[rows], y[rows])


def cases(name):
    frame = pd.read_csv(f"../../../data/{name}.csv")
    y, raw = frame.pop("label").to_numpy(), frame.to_numpy(float)
    rows = np.arange(len(y))
    train, test = rows[rows % 3 != 0], rows[::3][:: len(y) // 36][:12]
    for weighted, kernel, (cost, nu) in itertools.product((False, True), KERNELS, ((0.3, 0), (20, 0), (0, 0.3))):
        w = 1 + train % 4 if weighted else np.ones(len(train), int)
        x = preprocessing.StandardScaler().fit(raw[train], sample_weight=w).transform(raw)
        decisions = fit(x[train], y[train], w, kernel, cost, nu).decision_function(x[test])
        # With many classes its sign favours the first of a pair, and with two the second.
        decisions = decisions[:, None] if decisions.ndim == 1 else -decisions
        pairs = [np.isin(y[train], pair) for pair in itertools.combinations(np.unique(y), 2)]
        objectives = [objective(x[train][p], y[train][p], w[p], kernel, cost, nu) for p in pairs]
        yield dict(
            table=name, weighted=weighted, kernel=kernel, c=cost, nu=nu, rows=test.tolist(),
            objectives=[float(f"{v:.9g}") for v in objectives], decisions=decisions.ravel().round(7).tolist(),
        )


lines = ",\n".join(json.dumps(c, separators=(",", ":")) for name in ("breast-cancer", "wine") for c in cases(name))
with open("sklearn.json", "w") as out:
    out.write(f'{{"version":"{sklearn.__version__}","cases":[\n{lines}\n]}}\n')
