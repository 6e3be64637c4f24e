"""Prints mlxtend's decomposition of a tree, with the bootstrap samples that it drew."""
import json
import sys

import numpy as np
import sklearn.tree
from mlxtend.evaluate import bias_variance_decomp

job = json.load(sys.stdin)
x, y = np.array(job["X"]), np.array(job["Y"], float if job["Loss"] == "mse" else int)
samples = []


class Recorded(getattr(sklearn.tree, job["Tree"])):
    """Its last column holds each row's number."""

    def fit(self, x, y):
        samples.append(x[:, -1].astype(int).tolist())
        return super().fit(x[:, :-1], y)

    def predict(self, x):
        return super().predict(x[:, :-1])


x = np.column_stack([x, np.arange(len(x))])
tree = Recorded(max_depth=3, random_state=0)
error, bias, variance = bias_variance_decomp(
    tree, x[0::2], y[0::2], x[1::2], y[1::2], loss=job["Loss"], num_rounds=25, random_seed=1)
json.dump({"Error": error, "Bias": bias, "Variance": variance, "Samples": samples}, sys.stdout)
