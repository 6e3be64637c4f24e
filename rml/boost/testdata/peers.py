"""Writes sklearn.json: scikit-learn's AdaBoost on the shipped tables.

Run it from this folder. peers_test.go repeats each fit with rml.
"""

import json

import numpy as np
import pandas as pd
import sklearn
from sklearn import ensemble, tree


def case(name, depth, rounds, weighted):
    frame = pd.read_csv(f"../../../data/{name}.csv")
    y, x = frame.pop("label").to_numpy(), frame.to_numpy(float)
    rows = np.arange(len(y))
    train, test = rows[rows % 3 != 0], rows[::3]
    w = 0.5 + train % 4 if weighted else None
    # It breaks ties between splits at random: keep the rounds and rows on which it agrees with itself.
    runs = [
        ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(max_depth=depth), n_estimators=rounds, random_state=seed).fit(x[train], y[train], w)
        for seed in range(10)
    ]
    votes = np.array([run.estimator_weights_ for run in runs])
    rounds = int(np.cumprod(np.isclose(votes, votes[0], rtol=1e-9).all(axis=0)).sum())
    classes = np.array([np.searchsorted(run.classes_, list(run.staged_predict(x[test]))[rounds - 1]) for run in runs])
    settled = (classes == classes[0]).all(axis=0)
    return dict(
        table=name, depth=depth, weighted=weighted, alphas=(votes[0, :rounds] / 2).round(10).tolist(),
        rows=test[settled].tolist(), classes=classes[0, settled].tolist(),
    )


settings = [("breast-cancer", 1, 100), ("wine", 1, 50), ("digits", 1, 50), ("digits", 2, 20)]
lines = ",\n".join(json.dumps(case(*s, weighted), separators=(",", ":")) for s in settings for weighted in (False, True))
with open("sklearn.json", "w") as out:
    out.write(f'{{"version":"{sklearn.__version__}","cases":[\n{lines}\n]}}\n')
