"""The peers' side of `go run ./.ci/peers`: a job in and a result out, a line of JSON each.

bench.go describes both, and ours.go is the other side. A work imports what it needs
and takes the table in the form that suits it best. It returns two functions: one
that is timed, and one that turns the outcome into the answer.
"""

import json
import sys
import time
import warnings
from types import SimpleNamespace

import numpy as np

FOLDS = 5
WARM_UP_ROWS = 300


def load(job, dtype=np.float64, order="C"):
    """Return the features and labels to work on, and the features to test on."""
    table = np.fromfile(job.File, "<f8").reshape(-1, job.Columns + 1)
    x, test = (np.array(part[:, :-1], dtype, order=order) for part in np.split(table, [job.Rows]))
    return x, table[: job.Rows, -1].astype(int if job.Classes else float), test


def sweep(job, model, dtype=np.float64):
    from mlxtend.evaluate import bias_variance_decomp

    x, y, _ = load(job, dtype)
    loss = "0-1_loss" if job.Classes else "mse"

    def resampled_error(step, train, test):
        parts = x[train], y[train], x[test], y[test]
        return bias_variance_decomp(model(step), *parts, loss=loss, num_rounds=job.Rounds // 2, random_seed=1)[0]

    def plain_error(step, train, test):
        predicted = model(step).fit(x[train], y[train]).predict(x[test])
        return np.mean(predicted != y[test] if job.Classes else (predicted - y[test]) ** 2)

    def curve(rows, error=resampled_error):
        # The halves take turns, so that every row is scored, as in our sweep.
        a, b = slice(rows // 2), slice(rows // 2, rows)
        return [(error(step, a, b) + error(step, b, a)) / 2 for step in job.Steps]

    return curve, lambda errors: [min(errors)] + curve(job.Rows, plain_error)


def tree_sweep(job):
    from sklearn.tree import DecisionTreeRegressor

    return sweep(job, lambda depth: DecisionTreeRegressor(max_depth=int(depth), random_state=1), np.float32)


def class_sweep(job):
    from sklearn.tree import DecisionTreeClassifier

    return sweep(job, lambda depth: DecisionTreeClassifier(max_depth=int(depth), random_state=1), np.float32)


def knn_sweep(job):
    from sklearn.neighbors import KNeighborsRegressor

    # The default, a k-d tree, is several times slower on ten columns.
    return sweep(job, lambda k: KNeighborsRegressor(int(k), algorithm="brute"))


def ridge_sweep(job):
    from sklearn.linear_model import Ridge

    return sweep(job, Ridge)


def fit(job, model, dtype=np.float64, order="C"):
    x, y, test = load(job, dtype, order)
    return lambda rows: model.fit(x[:rows], y[:rows]), lambda fitted: fitted.predict(test)


def tree(job):
    from sklearn.tree import DecisionTreeClassifier

    return fit(job, DecisionTreeClassifier(random_state=1), np.float32, "F")


def forest(job):
    from sklearn.ensemble import RandomForestClassifier

    return fit(job, RandomForestClassifier(100, random_state=1), np.float32, "F")


def adaboost(job):
    from sklearn.ensemble import AdaBoostClassifier

    return fit(job, AdaBoostClassifier(n_estimators=200, random_state=1), np.float32, "F")


def boosted(job, answer, **settings):
    import lightgbm as lgb

    x, y, test = load(job, np.float32, "F")
    settings |= {"objective": "binary", "num_threads": job.Threads, "verbose": -1}
    return (
        lambda rows: lgb.train(settings, lgb.Dataset(x[:rows], y[:rows]), 200),
        lambda model: answer(model.predict(test)),
    )


def lightgbm(job):
    return boosted(job, lambda p: p > 0.5, num_leaves=2, force_col_wise=True)


def boost(job):
    # LightGBM times both of its ways to make histograms, and takes the quicker.
    return boosted(job, lambda p: p, num_leaves=31)


def svm(job):
    from sklearn.svm import SVC

    return fit(job, SVC(C=1, gamma=1 / job.Columns, cache_size=200))


def nu_svm(job):
    from sklearn.svm import NuSVC

    return fit(job, NuSVC(nu=0.5, gamma=1 / job.Columns, cache_size=200))


def network(job):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore", ConvergenceWarning)
    model = MLPClassifier(
        (64,), alpha=0, batch_size=200, learning_rate_init=0.001, max_iter=50, n_iter_no_change=50, random_state=1
    )
    return fit(job, model, np.float32)


def out_of_sample(x, y, folds):
    """Return each of three models' probabilities, for the rows that the folds test."""
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    models = [
        make_pipeline(SimpleImputer(), LogisticRegression(max_iter=1000)),
        HistGradientBoostingClassifier(random_state=1),
        RandomForestClassifier(random_state=1),
    ]
    p = np.zeros((len(models), len(y), y.max() + 1))
    for train, test in folds:
        for i, model in enumerate(models):
            p[i][np.ix_(test, np.unique(y[train]))] = model.fit(x[train], y[train]).predict_proba(x[test])
    return p[:, np.sort(np.concatenate([test for _, test in folds]))]


def suspects(y, p):
    """Return cleanlab's suspicion of each row, and its flags."""
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores

    return 1 - get_label_quality_scores(y, p), find_label_issues(y, p, n_jobs=1)


def audit(job):
    from sklearn.model_selection import KFold

    x, y, _ = load(job)

    def run(rows):
        # The rows are in random order already, so a part of the folds tests the first rows.
        folds = list(KFold(FOLDS).split(x[:rows]))[: job.Rounds if rows == job.Rows else 1]
        p = out_of_sample(x[:rows], y[:rows], folds).mean(axis=0)
        return suspects(y[: len(p)], p)

    return run, lambda found: found[0]


def labels(job):
    """Answer with suspicions and flags from the most accurate model, then from the mean of all three."""
    from sklearn.model_selection import StratifiedKFold

    x, y, _ = load(job)
    p = out_of_sample(x, y, list(StratifiedKFold(FOLDS, shuffle=True, random_state=1).split(x, y)))
    best = max(p, key=lambda one: np.mean(one.argmax(axis=1) == y))
    return lambda _: None, lambda _: np.concatenate(suspects(y, best) + suspects(y, p.mean(axis=0)))


def crowdlab(job):
    """Answer with CROWDLAB's consensus, and then with the majority that its models learn."""
    from cleanlab.multiannotator import get_label_quality_multiannotator, get_majority_vote_label
    from sklearn.model_selection import StratifiedKFold

    x, _, _ = load(job)
    rows, annotators, classes = np.transpose(job.Votes)
    _, annotators = np.unique(annotators, return_inverse=True)
    votes = np.full((job.Rows, annotators.max() + 1), np.nan)
    votes[rows, annotators] = classes
    np.random.seed(1)  # it breaks ties
    y = get_majority_vote_label(votes, verbose=False)
    p = out_of_sample(x, y, list(StratifiedKFold(FOLDS, shuffle=True, random_state=1).split(x, y)))
    found = get_label_quality_multiannotator(votes, p.mean(axis=0), verbose=False)
    return lambda _: None, lambda _: np.concatenate([found["label_quality"]["consensus_label"], y])


def read(job, **how):
    import pandas as pd

    def checksums(_):
        # The default reader, which is the one timed, may miss a number's last bits.
        frame = pd.read_csv(job.File, dtype=float, **(how or {"float_precision": "round_trip"}))
        place = np.arange(1, 2 * len(frame), 2, dtype=np.uint64)
        sums = [int((frame[name].to_numpy().view(np.uint64) * place).sum()) for name in frame]
        return [half for total in sums for half in divmod(total, 1 << 32)]

    return lambda rows: pd.read_csv(job.File if rows == job.Rows else job.File + ".head", dtype=float, **how), checksums


def read_arrow(job):
    return read(job, engine="pyarrow")


WORKS = {
    work.__name__.replace("_", "-"): work
    for work in (tree_sweep, class_sweep, knn_sweep, ridge_sweep, tree, forest, adaboost, lightgbm)
    + (boost, svm, nu_svm, network, audit, labels, crowdlab, read, read_arrow)
}


def peak():
    """Return the most MiB that this process has held, or 0 off Linux."""
    try:
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) / 1024 for line in status if line.startswith("VmHWM"))
    except FileNotFoundError:
        return 0


def measure(job):
    run, answer = WORKS[job.Work](job)
    if job.Repeats > 1:
        run(WARM_UP_ROWS)
    walls, cpus, result = [], [], {}
    while not walls or len(walls) < job.Repeats and sum(walls) < job.Seconds:
        wall, cpu = time.perf_counter(), time.process_time()
        outcome = run(job.Rows)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
        if not result:
            result = {"Peak": peak(), "Answer": [float(v) for v in answer(outcome)]}
        del outcome
    return result | {"Wall": min(walls), "CPU": min(cpus)}


def versions():
    from importlib.metadata import version

    names = "numpy scikit-learn mlxtend lightgbm cleanlab pandas pyarrow".split()
    return ", ".join([f"Python {sys.version.split()[0]}"] + [f"{name} {version(name)}" for name in names])


if __name__ == "__main__":
    if sys.argv[1:] == ["versions"]:
        print(versions())
    else:
        for line in sys.stdin:
            print(json.dumps(measure(SimpleNamespace(**json.loads(line)))))
