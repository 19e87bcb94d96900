"""Where a numeric column may be cut, and how its bins are found and named."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .table import MISSING, Labels

LEEWAY = 1e-6  # of the gap above a cut


class Gaps(NamedTuple):
    """The gaps between a column's sorted values that are worth trying, numbered from 1."""

    below: np.ndarray  # the value just below each
    above: np.ndarray
    cumulative: np.ndarray  # [k, i]: rows of class k below gap i. It starts at 0 and ends with all


def gaps_in(values: np.ndarray, labels: Labels) -> Gaps | None:
    order = values.argsort()[: np.count_nonzero(~np.isnan(values))]
    x, y = values[order], labels.codes[order]
    steps = x[1:] > x[:-1]
    # The best cut never parts two lone rows of one class, so such gaps need no trial.
    lone = np.concatenate([[True], steps]) & np.concatenate([steps, [True]])
    steps &= ~(lone[1:] & lone[:-1] & (y[1:] == y[:-1]))
    places = np.flatnonzero(steps)
    if not len(places):
        return None
    block = np.concatenate([[1], steps]).cumsum()
    shape = len(labels.classes), len(places) + 2
    counts = np.bincount(y * shape[1] + block, minlength=shape[0] * shape[1]).reshape(shape)
    return Gaps(x[places], x[places + 1], counts.cumsum(axis=1))


class Bins:
    """The bins of a column that is cut midway between each value `below` and the one `above` it."""

    def __init__(self, below: np.ndarray, above: np.ndarray) -> None:
        cuts = below / 2 + above / 2
        self.cuts = np.where(cuts < above, cuts, below)  # neighbouring floats have no midpoint
        self.names = (*_names(self.cuts), MISSING)
        # A value on a cut must not change sides when a change of units rounds it.
        self._edges = self.cuts + LEEWAY * (above - self.cuts)

    def codes(self, values: np.ndarray) -> np.ndarray:
        """Each value's bin. NaN sorts last, and then moves one further."""
        return self._edges.searchsorted(values) + np.isnan(values)


def _names(cuts: np.ndarray) -> list[str]:
    if not len(cuts):
        return ["any"]
    for digits in range(5, 18):
        text = [f"{cut:.{digits}g}" for cut in cuts.tolist()]
        if len(set(text)) == len(text):
            break
    return [f"≤ {text[0]}", *(f"({a}, {b}]" for a, b in pairwise(text)), f"> {text[-1]}"]
