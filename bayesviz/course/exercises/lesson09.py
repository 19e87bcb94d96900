"""Checks for lesson 09, on Fisher scores and information geometry."""

from typing import Any

import numpy as np
import sympy as sp

from ..compare import as_numbers
from . import Choice, Formula, Numbers, Satisfies

rate, y = sp.symbols("lambda y", positive=True)
SIGMA = np.array([[5, 4], [4, 5]])
PRECISION = np.linalg.inv(SIGMA)


def _whitens(answer: Any, covariance: np.ndarray) -> bool:
    W = as_numbers(answer)
    # Entries rounded to three figures move the product by up to about this much.
    return np.allclose(W @ covariance @ W.T, np.eye(2), rtol=0, atol=0.015)


EXERCISES = {
    "9.1": Formula(
        1 / rate,
        hint="Differentiate y ln λ − λ by λ, and take the variance of the result.",
        mistakes=[
            (y / rate - 1, "That is the score. The information is its variance."),
            (rate, "That is the variance of y, or the information in ln λ."),
            (1 / rate**2, "Multiply by the variance of y."),
        ],
    ),
    "9.2": Numbers(
        np.sqrt(2) * np.log(3),
        hint="Put dμ = 0 in ds² = (dμ² + 2 dσ²) / σ², and take the root before you integrate.",
        mistakes=[
            (4, "That is the distance by an ordinary ruler."),
            (np.log(3), "The information in σ is 2/σ², not 1/σ²."),
            (2 * np.log(3), "The 2 belongs to ds², so ds has its square root."),
            (2 * np.sqrt(2), "That uses σ = 2 all the way, but F changes along the path."),
        ],
    ),
    "9.3": Choice(
        "c",
        options="abcd",
        hint="Look again at the shape that the scores make in the first figure.",
        mistakes=[
            ("a", "That line is true: section 1 derives it."),
            ("b", "That line is true: F is the covariance of the score."),
            ("d", "That line is false, but it follows from an earlier false one."),
        ],
    ),
    "9.4": Numbers(
        0.9,
        hint="Find the likelihood ratio of each score alone. Does the sign of x matter?",
        mistakes=[
            (0.75, "That is the true posterior. Naive Bayes has two factors."),
            (9, "Those are the odds. Turn them into a probability."),
            (6 / 7, "Naive Bayes multiplies likelihood ratios; it doesn't add them."),
        ],
    ),
    "9.5": Satisfies(
        (lambda W: np.shape(W) == (2, 2), "Expected a 2 × 2 matrix."),
        (lambda W: not _whitens(W, SIGMA), "That whitens x, but U has a different covariance."),
        (
            lambda W: _whitens(W, PRECISION) or not _whitens(as_numbers(W).T, PRECISION),
            "The transpose of that matrix would work.",
        ),
        (lambda W: _whitens(W, PRECISION), "The covariance of WU is not the identity."),
        hint="U has covariance F = Σ⁻¹, so WU has covariance WΣ⁻¹Wᵀ. Try a square root of Σ.",
    ),
}
