"""Writes ranks.json: SciPy's Friedman and Wilcoxon tests, and Nemenyi's critical difference.

Scores are whole numbers, so that SciPy sees every tie. The test divides them by 1000.
"""
import itertools
import json

import numpy as np
from scipy import stats

rng = np.random.default_rng(0)
cases = []
for tables, levels in itertools.product((2, 5, 13, 14, 50, 51), (6, 10**6)):
    methods = 12 if tables == 5 else 3
    scores = rng.integers(levels, size=(tables, methods)) + np.arange(methods) * (levels // 6)
    pairs = {
        f"{a} {b}": list(stats.wilcoxon(scores[:, a], scores[:, b]))
        for a, b in itertools.combinations(range(3), 2)
    }
    q = stats.studentized_range.ppf(0.95, methods, np.inf)
    cases.append({
        "Scores": scores.tolist(),
        "Ranks": stats.rankdata(-scores, axis=1).mean(axis=0).tolist(),
        "Friedman": list(stats.friedmanchisquare(*scores.T)),
        "Critical": q / np.sqrt(2) * np.sqrt(methods * (methods + 1) / (6 * tables)),
        "Wilcoxon": pairs,
    })
with open("ranks.json", "w") as out:
    out.write("[\n" + ",\n".join(json.dumps(c, separators=(",", ":")) for c in cases) + "\n]\n")
