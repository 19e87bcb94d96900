"""Lesson 05's answers, by comparing scipy's densities at points, along lines and in the figure."""

import numpy as np
from scipy.optimize import brentq
from scipy.stats import multivariate_normal

from bayesviz.symbolic import covariance, ln, normal, scalar, vector


def log_ratio(means, covariances):
    first, second = map(multivariate_normal, means, covariances)
    return lambda x: first.logpdf(x) - second.logpdf(x)


def exercise_5_1(narrow, wide):
    lead = log_ratio(np.zeros((2, 2)), [narrow, wide])
    return brentq(lambda radius: lead([0.6 * radius, 0.8 * radius]), 0, 20)


def exercise_5_2(first, second, cross):
    """The second class may gain on the first in all directions, in all but one, or only in some."""
    lead = log_ratio(np.zeros((2, 2)), [first, [[second, cross], [cross, second]]])
    angles = np.radians(np.arange(180))
    gains = lead([0, 0]) - lead(np.column_stack([np.cos(angles), np.sin(angles)]))
    return {1: "ellipse", 0: "parabola", -1: "hyperbola"}[np.sign(gains.min().round(9))]


def exercise_5_3():
    x, mu_i, mu_j = vector("x mu_i mu_j")
    Sigma_i, Sigma_j = covariance("Sigma_i Sigma_j")
    P_i, P_j = scalar("P(omega_i) P(omega_j)", between=(0, 1))
    return ln(P_i * normal(x, mu_i, Sigma_i)) - ln(P_j * normal(x, mu_j, Sigma_j))


def exercise_5_7(figure, first, factors, winners, order):
    """The option whose density equals the first class's all along the figure's curve."""
    (boundary,) = (mark for mark in figure.panel().marks if mark.label == "boundary")
    across, up = (
        [variance / 2, variance * factor][:: 1 if winner == 1 else -1]
        for variance, factor, winner in zip(first, factors, winners, strict=True)
    )
    kinds = [np.diag([p, q]) for q in up for p in across]
    leads = [log_ratio(np.zeros((2, 2)), [np.diag(first), kinds[k]]) for k in order]
    return "abcd"[np.argmin([abs(lead(np.concatenate(boundary.parts))).max() for lead in leads])]


def exercise_5_8(means, Sigmas, point):
    return log_ratio(means, Sigmas)(point)


def exercise_5_9(start, end, sigma, ratio):
    variances = np.square([sigma, ratio * sigma])
    lead = log_ratio([[start, 0], [end, 0]], [np.diag(variances), np.diag(variances[::-1])])
    return [brentq(lambda x: lead([x, 0]), *ends) for ends in [(-30, start), (start, 30)]]
