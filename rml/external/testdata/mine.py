"""Estimators of a user's own, which know nothing of scikit-learn."""
import os

import numpy as np

print("a line on import")


class Mean:
    """Predicts the mean label, and is noisy about it. It takes no weights."""

    def __init__(self, jitter=0, die=False):
        self.jitter, self.die = jitter, die

    def fit(self, x, y):
        print("fitting")
        os.write(1, b"as C code would\n")
        if self.die:
            os._exit(9)
        self.mean = y.mean() + self.jitter * np.random.rand()

    def predict(self, x):
        return np.full(len(x), self.mean)
