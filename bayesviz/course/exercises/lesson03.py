"""Checks for lesson 03, on equal, round covariances."""

import numpy as np
from numpy.typing import NDArray

from bayesviz.symbolic import exp, ln, norm, scalar, vector

from . import Formula, Function, Numbers

x, mu_i, mu_j = vector("x mu_i mu_j")
sigma = scalar("sigma", positive=True)
P_i, P_j = scalar("P(omega_i) P(omega_j)", between=(0, 1))
log_odds = (norm(x - mu_j) ** 2 - norm(x - mu_i) ** 2) / (2 * sigma**2) + ln(P_i / P_j)

midpoint, shift = np.array([3, 2]), 2 / 20 * np.log(4) * np.array([4, 2])
random = np.random.default_rng(3)


def _classify(X: NDArray, means: NDArray, variance: float, priors: NDArray) -> NDArray:
    squared_distances = ((X[:, None] - means) ** 2).sum(axis=2)
    return (np.log(priors) - squared_distances / (2 * variance)).argmax(axis=1)


EXERCISES = {
    "3.1": Numbers(
        midpoint + shift,
        hint="Work out the midpoint, w = μ₁ − μ₂ and ‖w‖², then use the formula in section 3.",
        mistakes=[
            (midpoint, "That is the midpoint, which ignores the priors."),
            (midpoint - shift, "It moved towards the commoner class. Check the sign of w."),
            (midpoint + shift / 2, "The shift is proportional to σ², which is missing."),
            (midpoint + shift * 2, "The 2 is σ² already: don't square it again."),
        ],
    ),
    "3.2": Formula(
        1 / (1 + exp(-log_odds)),
        hint="The posterior is 1 / (1 + exp(−(gᵢ − gⱼ))). Look at the last line for gᵢ − gⱼ.",
        mistakes=[
            (1 / (1 + exp(-(sigma**2) * log_odds)), "That is the claim, which needs σ² = 1."),
            (1 / (1 + exp(log_odds)), "That is the posterior of the other class."),
            (log_odds, "That is gᵢ − gⱼ. Now turn it into a posterior."),
            (1 / (1 + exp(-sigma * log_odds)), "Divide by the variance σ², not by σ."),
            (1 / (1 + exp(-log_odds / 2)), "The 2 of 2σ² cancels when the squares are expanded."),
        ],
    ),
    "3.3": Numbers(
        1 / (1 + np.exp(-9 / 8)),
        hint="Set t = 1 in section 5, and solve for the ratio of the priors.",
        mistakes=[
            (np.exp(9 / 8), "Those are the odds P(ω₁)/P(ω₂). Turn them into a probability."),
            (1 / (1 + np.exp(9 / 8)), "That is P(ω₂). The boundary moves towards the rarer class."),
            (1 / (1 + np.exp(-9 / 4)), "Check that σ² = 4, and that t starts from ½."),
        ],
    ),
    "3.4": Function(
        _classify,
        inputs=[
            (np.array([[0.0], [1.9], [2.1], [5]]), np.array([[0.0], [4]]), 1.0, np.full(2, 0.5)),
            (np.array([[2.2], [3], [4.5]]), np.array([[0.0], [4]]), 4.0, np.array([0.8, 0.2])),
            (random.normal(size=(200, 2)), random.normal(size=(4, 2)), 0.5, np.arange(1, 5) / 10),
            (random.normal(size=(200, 5)), random.normal(size=(3, 5)), 3.0, np.arange(1, 4) / 6),
        ],
        mistakes=[(lambda *given: _classify(*given) + 1, "Count the classes from 0, not from 1.")],
        hint="Score each class by μᵢᵀx/σ² − μᵢᵀμᵢ/(2σ²) + ln P(ωᵢ), then take argmax(axis=1).",
    ),
    "3.5": Numbers(
        1 / (1 + 2 * np.exp(2)),
        hint="The middle class's last point is x = 0. Set its discriminant equal to a rival's.",
        mistakes=[
            (1 / (1 + np.exp(2)), "Each outer class has only half of the remaining prior."),
            (np.exp(-2), "That is its prior divided by an outer class's. The three add up to 1."),
            (np.exp(-2) / 2, "Those are the odds p/(1 − p). Turn them into a probability."),
        ],
    ),
}
