"""Writes peers.json: corrected resampled t intervals from SciPy, and Holm's adjustment."""
import json

import numpy as np
from scipy import stats

rng = np.random.default_rng(0)
base = rng.uniform(0.7, 0.9, 8).round(3)
others = [(base + shift + rng.normal(0, 0.01, 8)).round(3) for shift in (0.002, 0.03, -0.02, 0.015)]
want = []
for scores in others:
    d = scores - base
    se = np.sqrt((1 / 8 + 20 / 80) * d.var(ddof=1))
    want.append([d.mean(), *stats.t.interval(0.95, 7, d.mean(), se), 2 * stats.t.sf(abs(d.mean()) / se, 7)])
p = np.array([w[3] for w in want])
for w in want:
    w.append(min(1, max((p >= q).sum() * q for q in p if q <= w[3])))
# Overall: the first two differences as if they came from two tables, by Welch's test.
a, b = ((o - base) / 2 for o in others[:2])
inflate = np.sqrt(8 * (1 / 8 + 20 / 80))
welch = stats.ttest_ind(*(d.mean() + inflate * (d - d.mean()) for d in (a, -b)), equal_var=False)
overall = [*welch.confidence_interval(), welch.pvalue]
json.dump({"Overall": overall, "Base": base.tolist(), "Others": [o.tolist() for o in others], "Want": want}, open("peers.json", "w"))
