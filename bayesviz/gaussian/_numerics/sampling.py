"""Quasi-Monte Carlo for the cases with no exact method, and numbers that say they came from it."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ...language import _
from ..classifier import Classifier
from .arrays import Array, Indices

RUNS, POINTS = 16, 2**13  # independent scramblings, and points a class in each


class Estimate(float):
    """A float that was found by sampling, and prints with its `standard_error`.

    >>> Estimate(0.123456, 0.00021)
    0.12346 ± 0.00021 (estimate ± standard error)
    """

    standard_error: float

    def __new__(cls, value: float, standard_error: float = 0.0) -> Self:
        self = super().__new__(cls, value)
        self.standard_error = float(standard_error)
        return self

    def __repr__(self) -> str:
        places = max(1 - int(np.floor(np.log10(self.standard_error or 1))), 0)
        numbers = f"{self:.{places}f} ± {self.standard_error:.{places}f}"
        return _("{numbers} (estimate ± standard error)").format(numbers=numbers)


class Estimates(np.ndarray):
    """An array that was found by sampling, with a `standard_error` for each entry.

    What is computed from it is a plain array.
    """

    standard_error: Array | None = None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def _note(self) -> str:
        if self.standard_error is None:
            return ""
        return "\n" + _("(estimates, with standard errors up to {error:.2g})").format(
            error=self.standard_error.max()
        )

    def __repr__(self) -> str:
        return repr(np.asarray(self)) + self._note()

    def __str__(self) -> str:
        return str(np.asarray(self)) + self._note()


def shares(decide: Callable[[Array], Indices], truth: Classifier, choices: int) -> Array:
    """The share of each class's points that gets each decision, with shape (run, class, choice)."""
    from scipy.special import ndtri  # slow to import, and seldom needed
    from scipy.stats.qmc import Sobol

    counts = np.empty((RUNS, truth.n_classes, choices))
    for run in range(RUNS):
        z = ndtri(Sobol(truth.dimension, rng=run).random(POINTS) + 2.0**-31)  # never Φ⁻¹(0)
        for k, (mean, factor) in enumerate(zip(truth.means, truth._factors, strict=True)):
            counts[run, k] = np.bincount(decide(mean + z @ factor.T) % choices, minlength=choices)
    return counts / POINTS


def summarise(runs: Array, scale: float = 1.0) -> Any:
    """The mean of the runs, marked as an estimate unless there is just one, exact, run.

    An event that was never seen may still happen, so no standard error is below the effect of one
    point, which is worth `scale`.
    """
    if len(runs) == 1:
        return runs[0] if runs.ndim > 1 else float(runs[0])
    error = np.maximum(runs.std(axis=0, ddof=1) / np.sqrt(RUNS), scale / (RUNS * POINTS))
    if runs.ndim == 1:
        return Estimate(runs.mean(), error)
    estimates = runs.mean(axis=0).view(Estimates)
    estimates.standard_error = error
    return estimates
