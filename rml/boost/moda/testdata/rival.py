"""Writes xgboost.json: the accuracy of XGBoost's defaults on the ten splits of peers.py.

Run it from this folder. bench_test.go reads the result.
"""

import json

import numpy as np
import pandas as pd
import xgboost

LABELS = {"breast-cancer": "label", "credit": "Status", "digits": "label", "penguins": "species", "wine": "label"}


def accuracies(name):
    frame = pd.read_csv(f"../../../../data/{name}.csv")
    y = pd.factorize(frame.pop(LABELS[name]), sort=True)[0]
    x = pd.get_dummies(frame, dummy_na=True).to_numpy(float)
    for split in range(10):
        test = np.array([pow(1000003 * (split + 1) + 7919 * row, 5, 2147483647) % 4 == 0 for row in range(len(y))])
        model = xgboost.XGBClassifier(n_jobs=1).fit(x[~test], y[~test])
        yield round(float(np.mean(model.predict(x[test]) == y[test])), 6)


with open("xgboost.json", "w") as out:
    print(json.dumps({"version": xgboost.__version__, "accuracies": {n: list(accuracies(n)) for n in LABELS}}), file=out)
