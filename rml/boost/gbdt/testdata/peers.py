"""Write lightgbm.json: LightGBM's predictions for its own training rows.

Each table is cut to 250 rows, so that every value has its own bin on both sides. The rows
have uneven weights, so that no two splits tie.
"""

import json
import math
from pathlib import Path

import lightgbm
import pandas as pd

HERE = Path(__file__).parent
SETTINGS = {"num_leaves": 4, "min_data_in_leaf": 0, "lambda_l2": 5, "min_data_in_bin": 1, "verbose": -1}

cases = []
for table, label, objective in [
    ("diabetes", "target", {"objective": "regression"}),
    ("breast-cancer", "label", {"objective": "binary"}),
    ("wine", "label", {"objective": "multiclass", "num_class": 3}),
]:
    x = pd.read_csv(HERE.parents[3] / "data" / f"{table}.csv").head(250)
    y = x.pop(label)
    if table != "diabetes":
        y = pd.factorize(y, sort=True)[0]
    rows = lightgbm.Dataset(x.to_numpy(float), y, weight=[2 + math.sin(i) for i in range(len(x))])
    model = lightgbm.train(SETTINGS | objective, rows, 5)
    last = model.predict(x.to_numpy(float)).reshape(len(x), -1)[:, -1]
    cases.append({"Table": table, "Last": last.round(7).tolist()})
(HERE / "lightgbm.json").write_text(json.dumps(cases) + "\n")
