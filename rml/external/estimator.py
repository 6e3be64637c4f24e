"""Serves the estimator that the first argument names, by the protocol of docs/external.md."""
import base64, builtins, copy, importlib, inspect, json, os, pickle, random, sys, traceback, types, warnings

# The protocol gets copies of the standard streams, so that not even C code can print into it.
requests = os.fdopen(os.dup(0), encoding="utf-8")
answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)

MOST_CELLS = 1 << 28  # in a table of repeated rows: 2 GiB


class Refusal(Exception):
    """An error whose words say all that there is to say."""


class Module:
    """A module whose submodules are imported when they are named."""

    def __init__(self, name):
        self.__module = importlib.import_module(name)

    def __getattr__(self, name):
        module = self.__module
        if hasattr(module, "__path__") and not hasattr(module, name):
            return Module(f"{module.__name__}.{name}")
        value = getattr(module, name)
        return Module(value.__name__) if isinstance(value, types.ModuleType) else value


class Names(dict):
    def __missing__(self, name):
        return getattr(builtins, name) if hasattr(builtins, name) else Module(name)


def is_maker(named):
    return inspect.isclass(named) or inspect.isroutine(named)


def build(named, parameters, seed):
    if is_maker(named):
        estimator = named(**parameters)
    else:
        estimator = copy.deepcopy(named)
        if parameters:
            estimator.set_params(**parameters)
    if hasattr(estimator, "get_params"):
        for name, value in estimator.get_params().items():
            if name.split("__")[-1] == "random_state" and value is None:
                estimator.set_params(**{name: seed})
    return estimator


def tags(estimator):
    """Returns what scikit-learn knows of an estimator: its kind, and whether it takes NaN."""
    try:
        found = estimator.__sklearn_tags__()
        return found.estimator_type, found.input_tags.allow_nan
    except AttributeError:  # It is not scikit-learn's, or is older than 1.6.
        return getattr(estimator, "_estimator_type", None), False


def steps(estimator):
    """Returns the steps of a pipeline, or else the estimator alone."""
    return [step for _, step in getattr(estimator, "steps", [("", estimator)])]


def takes_nan(estimator):
    for step in steps(estimator):
        if type(step).__module__.startswith("sklearn.impute"):
            return True
        if not tags(step)[1]:
            return False
    return True


def learn_encoding(estimator, features, x, weights):
    """Returns, by feature, the levels that training saw or what stands for a missing number.

    A pipeline that picks its columns by name does its own encoding, and gets None.
    """
    if type(steps(estimator)[0]).__name__ == "ColumnTransformer":
        return None
    keeps_nan = takes_nan(estimator)
    encoding = []
    for feature, column in zip(features, x.T):
        known = ~np.isnan(column)
        if "levels" in feature:
            encoding.append(np.unique(column[known]))
        elif not known.any():
            encoding.append(0.0)
        else:
            encoding.append(np.nan if keeps_nan else np.average(column[known], weights=weights[known]))
    return encoding


def encode(encoding, features, x):
    if encoding is None:
        import pandas as pd

        def series(feature, column):
            return pd.Series(column).map(dict(enumerate(feature["levels"]))) if "levels" in feature else column

        return pd.DataFrame({f["name"]: series(f, column) for f, column in zip(features, x.T)})
    return np.column_stack([
        column[:, None] == learned if "levels" in feature else np.where(np.isnan(column), learned, column)
        for feature, learned, column in zip(features, encoding, x.T)
    ]).astype(float)


def copies(weights, width):
    """Returns the rows, each as many times as its weight, for an estimator that takes no weights."""
    if (weights != weights.round()).any():
        raise Refusal("its fit takes no sample_weight, and only whole weights can be given as repeated rows; "
                      "round the weights, or use another estimator")
    if weights.sum() * width > MOST_CELLS:
        raise Refusal(f"its fit takes no sample_weight, and {weights.sum():.3g} repeated rows are too many; "
                      "use smaller weights, or another estimator")
    return np.repeat(np.arange(len(weights)), weights.astype(int))


def reseed(seed):
    random.seed(seed)
    np.random.seed(seed)


def fit(named, request):
    seed, features = request["seed"], request["features"]
    reseed(seed)
    estimator = build(named, request["parameters"], seed)
    kind = tags(estimator)[0]
    if kind == ("regressor" if "classes" in request else "classifier"):
        label = "has classes" if "classes" in request else "is a number"
        raise Refusal(f"it is a {kind}, and the label {label}; name another estimator, or change the task")

    x, y = np.array(request["x"], float), np.array(request["y"], float)
    weights = np.array(request.get("weights", np.ones(len(y))), float)
    encoding = learn_encoding(estimator, features, x, weights)
    seen = None
    if "classes" in request:  # XGBoost needs them numbered without gaps.
        seen, y = np.unique(y.astype(int), return_inverse=True)
    options = {}
    if "weights" in request and "sample_weight" in inspect.signature(estimator.fit).parameters:
        options["sample_weight"] = weights
    elif "weights" in request:
        rows = copies(weights, x.shape[1])
        x, y = x[rows], y[rows]
    if seen is not None and len(seen) == 1:  # Many estimators refuse a single class.
        estimator = None
    else:
        estimator.fit(encode(encoding, features, x), y, **options)
    try:
        state = pickle.dumps((estimator, encoding, seen, seed))
    except (pickle.PicklingError, AttributeError, TypeError) as e:
        raise Refusal(f"the fitted estimator cannot be pickled ({e}); "
                      "define its functions and classes at the top of a module, with no lambda") from e
    return {"model": base64.b64encode(state).decode()}


def probabilities(estimator, x, classes):
    if not hasattr(estimator, "predict_proba"):
        votes = np.reshape(estimator.predict(x), (-1, 1)) == np.arange(classes)
        if not votes.any(axis=1).all():
            raise Refusal("it predicts values that are not classes; name a classifier, or change the task")
        return votes
    p = np.asarray(estimator.predict_proba(x), float)
    if p.shape != (len(x), classes):
        raise Refusal(f"its predict_proba gave the shape {p.shape}; give {(len(x), classes)}")
    total = p.sum(axis=1, keepdims=True)
    return p / total if np.allclose(total, 1, atol=1e-4) else p  # The sums of float32 are loose.


def predict(_, request):
    estimator, encoding, seen, seed = pickle.loads(base64.b64decode(request["model"]))
    reseed(seed)
    x = encode(encoding, request["features"], np.array(request["x"], float))
    if seen is None:
        values = np.asarray(estimator.predict(x), float)
    else:
        values = np.zeros((len(x), len(request["classes"])))
        values[:, seen] = 1 if estimator is None else probabilities(estimator, x, len(seen))
    if not np.isfinite(values).all():
        raise Refusal("it predicts NaN or infinity; check its parameters, and the scale of the features")
    return {"predictions": values.tolist()}


def own_files():
    """Returns the loaded modules that are the user's, by name, and not those of Python or of a package."""
    installed = os.path.dirname(os.__file__) + os.sep
    files = {name: vars(m).get("__file__") for name, m in list(sys.modules.items()) if inspect.ismodule(m)}
    return [
        file for _, file in sorted(files.items())
        if file and os.path.isfile(file) and not file.startswith(installed) and "-packages" + os.sep not in file
    ]


def greeting():
    packages = [(name, m) for name, m in list(sys.modules.items()) if "." not in name and inspect.ismodule(m)]
    versions = sorted(f"{name} {vars(m)['__version__']}" for name, m in packages if "__version__" in vars(m))
    version = ", ".join([f"Python {sys.version.split()[0]}"] + versions)
    return {"protocol": 1, "weights": True, "version": version, "files": own_files()}


def describe(e):
    """Words an exception, with its last place in the user's own code."""
    if isinstance(e, Refusal):
        return str(e)
    own = own_files()
    places = [f" (at {f.filename}:{f.lineno})" for f in traceback.extract_tb(e.__traceback__) if f.filename in own]
    return f"{type(e).__name__}: {e}{''.join(places[-1:])}"


def say(answer):
    print(json.dumps(answer), file=answers, flush=True)


try:
    import numpy as np

    named = eval(sys.argv[1].strip(), {}, Names())
    if isinstance(named, Module) or not (is_maker(named) or hasattr(named, "fit")):
        raise Refusal("that is not an estimator; name a class in full, as in sklearn.svm.SVC")
except ModuleNotFoundError as e:
    say({"error": f"{sys.executable} cannot find {e.name}; spell the name in full, as in sklearn.svm.SVC, "
                  "or install its package, or set RML_PYTHON to another Python"})
    sys.exit(1)
except Exception as e:
    say({"error": describe(e)})
    sys.exit(1)

say(greeting())
for line in requests:
    request = json.loads(line)
    with warnings.catch_warnings(record=True) as caught:
        try:
            answer = {"fit": fit, "predict": predict}[request["op"]](named, request)
        except Exception as e:
            answer = {"error": describe(e)}
    answer["warnings"] = sorted({f"{w.category.__name__}: {w.message}".splitlines()[0] for w in caught})
    say(answer)
