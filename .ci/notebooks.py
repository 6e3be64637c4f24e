"""Checks notebooks with Jupyter's own library. Usage: notebooks.py FOLDER..."""

import pathlib
import sys
import warnings

import nbformat

warnings.simplefilter("error")  # nbformat repairs some faults, with only a warning.

for folder in sys.argv[1:]:
    paths = [p for p in sorted(pathlib.Path(folder).rglob("*.ipynb")) if p.parent.name != ".ipynb_checkpoints"]
    if not paths:
        sys.exit(f"there are no notebooks in {folder}")
    for path in paths:
        print(path, flush=True)
        text = path.read_text(encoding="utf-8")
        notebook = nbformat.reads(text, as_version=nbformat.NO_CONVERT)
        nbformat.validate(notebook)
        if nbformat.writes(notebook) + "\n" != text:
            sys.exit(f"{path} is not laid out as Jupyter would save it: run render --in-place")
