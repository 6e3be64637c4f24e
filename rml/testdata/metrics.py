"""Writes metrics.json: scikit-learn's scores of random predictions, with ties and weights."""

import json

import numpy as np
from sklearn import calibration, metrics

rng = np.random.default_rng(0)
cases = []
for classes, weighted in ((2, False), (2, True), (4, False), (4, True)):
    p = rng.multinomial(16, rng.dirichlet(np.ones(classes), 60)) / 16
    y = np.array([rng.choice(classes, p=(row + 0.1) / (row + 0.1).sum()) for row in p])
    w = rng.integers(0, 4, len(y)) if weighted else np.ones(len(y), int)
    guess, binary = p.argmax(axis=1), classes == 2
    rows = np.repeat(np.arange(len(y)), w)  # calibration_curve takes no weights

    def scores(positive, score, right, confidence, average, labels=None):
        counted = metrics.precision_recall_fscore_support(y, guess, average=average, labels=labels, sample_weight=w)
        observed, predicted = calibration.calibration_curve(right[rows], confidence[rows], n_bins=15)
        _, counts = np.unique(np.searchsorted(np.linspace(0, 1, 16)[1:-1], confidence[rows]), return_counts=True)
        return {
            "Scores": [
                *counted[:3],
                metrics.average_precision_score(positive, score, sample_weight=w),
                metrics.roc_auc_score(positive, score, multi_class="ovr", sample_weight=w),
                np.average(abs(observed - predicted), weights=counts),
            ],
            "Observed": observed.tolist(),
            "Predicted": predicted.tolist(),
        }

    cases.append({
        "P": p.ravel().tolist(), "Y": y.tolist(), "W": w.tolist(),
        "Confusion": metrics.confusion_matrix(y, guess, sample_weight=w).tolist(),
        "ByClass": {
            "": scores(y, p[:, 1] if binary else p, guess == y, p.max(axis=1), "binary" if binary else "macro"),
            "a": scores(y == 0, p[:, 0], y == 0, p[:, 0], "macro", [0]),
        },
    })
with open("metrics.json", "w") as out:
    out.write("[\n" + ",\n".join(json.dumps(c, separators=(",", ":")) for c in cases) + "\n]\n")
