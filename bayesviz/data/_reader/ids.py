"""Columns that identify the rows. In a file sorted by class, they give the class away."""

import re

import numpy as np
import pandas as pd

_NAME = re.compile(r"(?i:(?<![a-z])(?:id|no|nr|serial|index|tag|code))\W*$|[a-z]I[Dd]$|[序编学]号")
_FEWEST_ROWS = 10  # that can show a column to be an id, unless it is called so
_FEWEST_TO_COUNT = 20  # rows, for a first column to pass for a count whatever its name
_DISTINCT_SHARE = 0.9
_FAR_FROM_ZERO = 10  # times their span, as registration numbers are


def likely_ids(X: pd.DataFrame) -> list[str]:
    """Return the numeric columns that seem to identify the rows, unless no other is left."""
    ids = [
        name
        for name, column in X.select_dtypes("number").items()
        if _identifies(str(name), column.dropna().to_numpy(), first=name == X.columns[0])
    ]
    return [*map(str, ids)] if len(ids) < X.shape[1] else []


def _identifies(name: str, values: np.ndarray, first: bool) -> bool:
    n = len(values)
    fewest = 2 if name.casefold() == "id" else _FEWEST_ROWS
    is_whole = (values == values.round()).all()
    if n < fewest or not is_whole or len(pd.unique(values)) < _DISTINCT_SHARE * n:
        return False
    steps, span = np.diff(values), np.ptp(values)
    may_count = first and n >= _FEWEST_TO_COUNT
    if _NAME.search(name) or (may_count and span < n):  # a count, in any order
        return True
    # A sorted measurement is in order too, but tends to have ties or long steps.
    in_order = (steps > 0).all() or (steps < 0).all()
    close = np.median(abs(steps)) == 1 or values.min() > _FAR_FROM_ZERO * span
    return bool(in_order and (close or may_count))
