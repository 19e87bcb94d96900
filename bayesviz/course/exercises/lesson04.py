"""Checks for lesson 04, on a shared covariance."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.symbolic import covariance, ln, scalar, vector

from . import Choice, Formula, Function, Numbers, Satisfies

x, mu_i = vector("x mu_i")
Sigma = covariance("Sigma")
P_i = scalar("P(omega_i)", between=(0, 1))
slope, offset = mu_i.T * Sigma**-1 * x, mu_i.T * Sigma**-1 * mu_i / 2


def _is_covariance(matrix: ArrayLike) -> bool:
    try:
        GaussianBayes([[0, 0], [2, 1]], matrix)
    except ValueError:
        return False
    return np.shape(matrix) == (2, 2)


def _is_stretched(matrix: ArrayLike) -> bool:
    least, most = np.linalg.eigvalsh(np.asarray(matrix, dtype=float))
    return bool(most > 1.02 * least)


def _has_no_tilt(matrix: ArrayLike) -> bool:
    w = np.linalg.solve(np.asarray(matrix, dtype=float), [2, 1])
    return bool(abs(w @ [-1, 2]) < 0.005 * (w @ [2, 1]))


def _crossing(mean_1: NDArray, mean_2: NDArray, cov: NDArray, prior_1: float) -> NDArray:
    return GaussianBayes([mean_1, mean_2], cov, [prior_1, 1 - prior_1]).hyperplane()[1]


EXERCISES = {
    "4.1": Numbers(
        [4, 13],
        hint="Invert Σ, then work out (x − μ)ᵀΣ⁻¹(x − μ) for each mean.",
        mistakes=[
            ([13, 4], "Give r₁² first, for the mean (0, 0)."),
            ([8, 5], "Those are the squared Euclidean distances."),
            ([20, 2], "You multiplied by Σ. The distance uses its inverse."),
            (np.sqrt([4, 13]), "Those are r₁ and r₂. Give their squares."),
        ],
    ),
    "4.2": Formula(
        slope - offset + ln(P_i),
        hint="Multiply out −½(x − μᵢ)ᵀΣ⁻¹(x − μᵢ), and drop only the term that has no μᵢ.",
        mistakes=[
            (slope + offset + ln(P_i), "That is the claim, which puts the threshold at −2."),
            (slope - offset, "The prior's term was right. Keep it."),
            (slope + ln(P_i), "The middle term depends on the class, so it cannot be dropped."),
            (
                slope - offset - x.T * Sigma**-1 * x / 2 + ln(P_i),
                "That decides correctly, but is not linear. Drop the term that has no μᵢ.",
            ),
        ],
    ),
    "4.3": Satisfies(
        (_is_covariance, "Give a 2 × 2 matrix that is symmetric and positive definite."),
        (_is_stretched, "That is a multiple of I, or nearly so. Stretch it."),
        (_has_no_tilt, "The boundary tilts: Σ⁻¹(μ₁ − μ₂) is not parallel to μ₁ − μ₂."),
        hint="Make (2, 1) an axis of the ellipse, that is, an eigenvector of Σ.",
    ),
    "4.4": Function(
        _crossing,
        inputs=[
            (np.array([0.0, 0]), np.array([4.0, 2]), np.eye(2), 0.5),
            (np.array([0.0, 0]), np.array([3.0, 0]), np.array([[2.0, 1], [1, 1]]), 0.8),
            (np.array([1.0, 0, 2]), np.array([-1.0, 1, 1]), np.diag([1.0, 2, 3]) + 0.5, 0.3),
        ],
        hint="Start at the midpoint, and subtract ln(P₁/P₂)/Δ² times μ₁ − μ₂.",
    ),
    "4.5": Choice(
        "hyperbola",
        also=["a hyperbola", "hyperbolic"],
        mistakes=[("line", "A line needs equal covariance matrices, correlations included.")],
        hint="Give bv.GaussianBayes a list of two covariance matrices. Answer with one word.",
    ),
}
