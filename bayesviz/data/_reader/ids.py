"""Columns that identify the rows. In a file sorted by class, they give the class away."""

import re

import numpy as np
import pandas as pd

_NAME = re.compile(r"(?i:(?<![a-z])(?:id|no|nr|serial|index|tag|code))\W*$|[a-z]I[Dd]$|[序编学]号")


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
    fewest = 2 if name.casefold() == "id" else 10
    if n < fewest or (values != values.round()).any() or len(pd.unique(values)) < 0.9 * n:
        return False
    steps, span = np.diff(values), np.ptp(values)
    if _NAME.search(name) or (first and span < n and n >= 20):  # a count, in any order
        return True
    # A sorted measurement is in order too, but tends to have ties or long steps.
    in_order = (steps > 0).all() or (steps < 0).all()
    close = np.median(abs(steps)) == 1 or values.min() > 10 * span
    return bool(in_order and (close or (first and n >= 20)))
