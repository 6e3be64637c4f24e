"""Writes sklearn.json: what scikit-learn gives where ModaBoost reduces to its models,
and its gradient boosting's accuracy on ten splits of each shipped table of classes.

Run it from this folder. reduction_test.go and bench_test.go read the result.
"""

import json

import numpy as np
import pandas as pd
import sklearn
from sklearn import ensemble, linear_model, neighbors, preprocessing, tree

LABELS = {"breast-cancer": "label", "credit": "Status", "digits": "label", "penguins": "species", "wine": "label"}


def load(name):
    frame = pd.read_csv(f"../../../../data/{name}.csv")
    return frame.drop(columns=LABELS[name]), frame[LABELS[name]].to_numpy()


def reductions():
    """Every third row of breast cancer is tested, and the rest train."""
    features, y = load("breast-cancer")
    x, y, rows = features.to_numpy(), y == "malignant", np.arange(len(y))
    train, test = rows[rows % 3 != 0], rows[::3]

    def case(name, values, settled=slice(None)):
        return dict(name=name, rows=test[settled].tolist(), want=[float(f"{v:.10g}") for v in values[settled]])

    def posterior(model, x):
        return model.fit(x[train], y[train]).predict_proba(x[test])[:, 1]

    # Ties between splits are broken at random: keep the rows on which it agrees with itself.
    for criterion in ("gini", "entropy"):
        runs = np.array([posterior(tree.DecisionTreeClassifier(
            criterion=criterion, max_leaf_nodes=7, min_samples_leaf=5, random_state=seed), x) for seed in range(200)])
        yield case(criterion, runs[0], np.isclose(runs, runs[0]).all(axis=0))

    scaled = preprocessing.StandardScaler().fit(x[train]).transform(x)
    yield case("1-NN", posterior(neighbors.KNeighborsClassifier(1), scaled))

    # On these columns the classes overlap, and the scores stay within ±1.
    few = scaled[:, [1, 4, 8]]
    yield case("logistic", posterior(linear_model.LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-12), few))
    weak = scaled[:, [9, 11, 14]]
    fitted = linear_model.LinearRegression().fit(weak[train], 2 * y[train] - 1)
    assert np.abs(fitted.predict(weak[train])).max() < 1
    yield case("least squares", (1 + fitted.predict(weak[test])) / 2)
    stumps = ensemble.GradientBoostingRegressor(max_depth=1, learning_rate=0.1, n_estimators=10, random_state=0)
    stumps.fit(x[train], 2 * y[train] - 1)
    assert np.abs(stumps.predict(x[train])).max() < 1
    yield case("stumps", (1 + stumps.predict(x[test])) / 2)


def accuracies(name):
    """Split s tests the rows whose hash is 0 modulo 4. bench_test.go has the same hash."""
    features, y = load(name)
    x = pd.get_dummies(features, dummy_na=True).to_numpy(float)
    classic, histogram = [], []
    for split in range(10):
        test = np.array([pow(1000003 * (split + 1) + 7919 * row, 5, 2147483647) % 4 == 0 for row in range(len(y))])
        filled = np.where(np.isnan(x), np.nanmean(x[~test], axis=0), x)
        for scores, model, table in (
            (classic, ensemble.GradientBoostingClassifier(random_state=0), filled),
            (histogram, ensemble.HistGradientBoostingClassifier(random_state=0), x),
        ):
            scores.append(round(model.fit(table[~test], y[~test]).score(table[test], y[test]), 6))
    return dict(table=name, classic=classic, histogram=histogram)


def lines(cases):
    return ",\n".join(json.dumps(c, separators=(",", ":")) for c in cases)


text = f'{{"version":"{sklearn.__version__}","reductions":[\n{lines(reductions())}\n],"accuracies":[\n{lines(map(accuracies, LABELS))}\n]}}\n'
with open("sklearn.json", "w") as out:
    out.write(text)
