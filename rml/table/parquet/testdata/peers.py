"""Writes pyarrow.parquet, which the tests read. Run it in this folder."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

table = pa.table({
    "whole": [None, 2**62 + 1],
    "unsigned": pa.array([1, 2**64 - 1], pa.uint64()),
    "half": pa.array([-1.5, None], pa.float16()),
    "single": pa.array([0.1, 2], pa.float32()),
    "double": [0.1 + 0.2, float("nan")],
    "decimal": [Decimal("-1.50"), None],
    "code": pa.array(["00123", "00123"]).dictionary_encode(),
    "ok": [True, None],
    "day": [dt.date(1890, 1, 31), None],
    "local": pa.array([1, None], pa.timestamp("ns")),
    "zoned": pa.array([0, 1500], pa.timestamp("ms", tz="Europe/Paris")),
    "tags": [["a", "b"], []],
    "size": [{"width": 1}, None],
})
pq.write_table(table, "pyarrow.parquet", compression="zstd", row_group_size=1, store_schema=False, write_statistics=False)
