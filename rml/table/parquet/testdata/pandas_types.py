"""Writes pandas.parquet, which the tests read. Run it in this folder."""

import pandas as pd

pd.DataFrame({
    "grade": pd.Categorical(["low", "high", "low"], categories=["high", "unused", "low"], ordered=True),
    "wait": pd.to_timedelta([1, 2, 3], unit="s"),
    "when": pd.date_range("2024-01-01", periods=3, tz="Europe/Paris"),
    "box": [[[1, 2], [3]], None, [[], None, [None]]],
}, index=pd.RangeIndex(10, 40, 10)).to_parquet("pandas.parquet")
