"""Checks for lesson 05, on classes with their own covariances."""

import numpy as np
from numpy.typing import NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.symbolic import covariance, det, ln, scalar, vector

from . import Choice, Formula, Function, Numbers, Satisfies

x, mu_i, mu_j = vector("x mu_i mu_j")
Sigma_i, Sigma_j = covariance("Sigma_i Sigma_j")
P_i, P_j = scalar("P(omega_i) P(omega_j)", between=(0, 1))
r2_i, r2_j = (x - mu_i).T * Sigma_i**-1 * (x - mu_i), (x - mu_j).T * Sigma_j**-1 * (x - mu_j)
claimed, log_ratio = (r2_j - r2_i) / 2 + ln(P_i / P_j), ln(det(Sigma_i) / det(Sigma_j))


def _discriminant(point: NDArray, mean: NDArray, cov: NDArray, prior: float) -> float:
    return float(GaussianBayes([mean], [cov]).discriminants([point])[0, 0] + np.log(prior))


EXERCISES = {
    "5.1": Numbers(
        np.sqrt(16 / 3 * np.log(2)),
        hint="Set the last line of section 2's derivation to zero, with d = 2, σᵢ = 1 and σⱼ = 2.",
        mistakes=[
            (16 / 3 * np.log(2), "That is the square of the radius."),
            (np.sqrt(8 / 3 * np.log(2)), "That is the threshold in one dimension. Here d = 2."),
            (np.sqrt(64 / 15 * np.log(4)), "The covariance is 4I, so σⱼ is 2, not 4."),
            (np.sqrt(32 / 3 * np.log(2)), "A factor ½ is missing: the term is ½ ln |Σ|."),
        ],
    ),
    "5.2": Choice(
        "hyperbola",
        options=["ellipse", "parabola", "hyperbola"],
        mistakes=[("ellipse", "Both features vary more in ω₂, but is it wider along (1, −1)?")],
        hint="Find the eigenvalues of Σ₁⁻¹Σ₂, and compare each with 1.",
    ),
    "5.3": Formula(
        claimed - log_ratio / 2,
        hint="Each density has a factor 1/√|Σ|. Do the two still cancel?",
        mistakes=[
            (claimed, "That is the claim, which lets a wide class win too much."),
            (claimed + log_ratio / 2, "That rewards the wider class. It should pay a penalty."),
            (claimed - log_ratio, "The density has the square root of the determinant."),
        ],
    ),
    "5.4": Satisfies(
        (lambda model: isinstance(model, GaussianBayes), "Give a bv.GaussianBayes model."),
        (lambda model: model.means.shape == (2, 2), "Give two classes of two features."),
        (lambda model: model.covariances[:, 0, 1].all(), "One of the covariances is diagonal."),
        (
            lambda model: model.boundary().kind not in ("parallel lines", "double line"),
            "Nearly. The means must also differ in the direction of equal width.",
        ),
        (
            lambda model: model.boundary().kind == "parabola",
            "The boundary is not a parabola. Exactly one eigenvalue of Σ₁⁻¹Σ₂ must be 1.",
        ),
        hint="Take the gallery's parabola and change coordinates, with model.transformed(matrix).",
    ),
    "5.5": Function(
        _discriminant,
        inputs=[
            (np.array([1.0]), np.array([0.0]), np.array([[4.0]]), 0.5),
            (np.array([1.0, 2]), np.array([0.0, -1]), np.array([[2.0, 1], [1, 3]]), 0.3),
            (np.array([1.0, 0, 2]), np.array([-1.0, 1, 1]), np.diag([1.0, 2, 3]) - 0.25, 0.9),
        ],
        hint="There are four terms: −r²/2, −(d/2) ln 2π, −½ ln |Σ| and ln P(ω).",
    ),
}
