"""Writes sklearn.json: scikit-learn's predictions on the shipped tables.

Run it from this folder. peers_test.go repeats each fit with rml.
"""

import json

import numpy as np
import pandas as pd
import sklearn
from sklearn import linear_model, neighbors, preprocessing, tree

LABELS = {
    "breast-cancer": "label", "concrete": "compressive_strength", "credit": "Status",
    "diabetes": "target", "diamonds": "price", "digits": "label", "penguins": "species", "wine": "label",
}
REGRESSION = {"concrete", "diabetes", "diamonds"}


def encode(features, train, weights, for_tree):
    """One-hot categories; and, but for trees, standardised numbers and imputed means."""
    columns = []
    for _, column in features.items():
        if pd.api.types.is_numeric_dtype(column):
            x = column.to_numpy(float)[:, None]
            if not for_tree:
                scaler = preprocessing.StandardScaler().fit(x[train], sample_weight=weights)
                x = np.nan_to_num(scaler.transform(x))
        else:
            x = pd.get_dummies(column).to_numpy(float, copy=True)
            known = column.notna().to_numpy()
            if for_tree:
                x = np.column_stack([x, ~known])
            else:
                x[~known] = np.average(x[train][known[train]], axis=0, weights=weights[known[train]])
        columns.append(x)
    return np.hstack(columns)


def predict(model, x):
    if hasattr(model, "predict_proba"):
        return model.predict_proba(x)
    if isinstance(model, linear_model.RidgeClassifier):  # only its class is comparable
        return np.searchsorted(model.classes_, model.predict(x))[:, None]
    return model.predict(x)[:, None]


def cases(name):
    frame = pd.read_csv(f"../../data/{name}.csv")
    y, features = frame[LABELS[name]].to_numpy(), frame.drop(columns=LABELS[name])
    regression, rows = name in REGRESSION, np.arange(len(frame))
    stride = 1 + len(frame) // 5000
    train = rows[rows % 3 != 0][::stride]
    test = rows[::3][:: len(frame) // 120][:40]

    def case(learner, weighted, values, settled=None):
        settled = np.ones(len(test), bool) if settled is None else settled
        rounded = [[float(f"{v:.10g}") for v in row] for row in values[settled]]
        return dict(table=name, learner=learner, weighted=weighted, stride=stride, rows=test[settled].tolist(), want=rounded)

    for weighted in (False, True):
        w = 0.5 + train % 4 if weighted else np.ones(len(train))
        x = encode(features, train, w, for_tree=False)

        def fit(model, x=x):
            return predict(model.fit(x[train], y[train], sample_weight=w), x[test])

        if regression:
            squares = preprocessing.PolynomialFeatures(2, include_bias=False).fit_transform(x)
            yield case("least squares", weighted, fit(linear_model.LinearRegression()))
            yield case("ridge", weighted, fit(linear_model.Ridge(10, solver="svd")))
            yield case("quadratic ridge", weighted, fit(linear_model.Ridge(10, solver="svd"), squares))
        else:
            yield case("ridge classes", weighted, fit(linear_model.RidgeClassifier(10, solver="svd")))
            yield case("logistic", weighted, fit(linear_model.LogisticRegression(C=0.5, solver="newton-cg", tol=1e-12)))

        # scikit-learn breaks ties between splits at random: keep the rows on which it agrees with itself.
        kind = tree.DecisionTreeRegressor if regression else tree.DecisionTreeClassifier
        raw = encode(features, train, w, for_tree=True)
        runs = np.array([fit(kind(max_depth=5, random_state=seed), raw) for seed in range(50)])
        yield case("tree", weighted, runs[0], np.isclose(runs, runs[0]).all(axis=(0, 2)))

        if not weighted:  # its neighbours take no weights, and break ties arbitrarily
            kind = neighbors.KNeighborsRegressor if regression else neighbors.KNeighborsClassifier
            model = kind(7).fit(x[train], y[train])
            distances, _ = model.kneighbors(x[test], 8)
            yield case("neighbours", weighted, predict(model, x[test]), distances[:, 7] - distances[:, 6] > 1e-6)


lines = ",\n".join(json.dumps(c, separators=(",", ":")) for name in LABELS for c in cases(name))
with open("sklearn.json", "w") as out:
    out.write(f'{{"version":"{sklearn.__version__}","cases":[\n{lines}\n]}}\n')
