"""Lesson 04's answers, from scipy's densities and matrix functions, and from the figure."""

import numpy as np
from scipy.linalg import null_space, sqrtm
from scipy.stats import multivariate_normal

from bayesviz.symbolic import covariance, ln, normal, scalar, vector


def log_ratio(means, covariances):
    first, second = map(multivariate_normal, means, covariances)
    return lambda x: first.logpdf(x) - second.logpdf(x)


def exercise_4_1(mean_2, Sigma, point):
    classes = [multivariate_normal(mean, Sigma) for mean in ([0, 0], mean_2)]
    return [2 * (one.logpdf(one.mean) - one.logpdf(point)) for one in classes]


def exercise_4_2():
    """What all classes share is the logarithm of the density whose mean is 0."""
    x, mu_i = vector("x mu_i")
    Sigma, prior = covariance("Sigma"), scalar("P(omega_i)", between=(0, 1))
    return ln(prior * normal(x, mu_i, Sigma) / normal(x, 0 * mu_i, Sigma))


def exercise_4_3(mean_1, mean_2):
    """A cloud that is long across the line of the means, where the solution's is long along it."""
    across = null_space([np.subtract(mean_2, mean_1)])
    return np.eye(2) + 3 * across @ across.T


def exercise_4_5(rho_1, rho_2, mean_2):
    lead = log_ratio([[0, 0], mean_2], [[[1, rho], [rho, 1]] for rho in (rho_1, rho_2)])
    angles = np.linspace(0, np.pi, 36)
    steps = np.column_stack([np.cos(angles), np.sin(angles)])
    bends = (lead(steps) - 2 * lead([0, 0]) + lead(-steps)).round(9)
    return {(0, 0): "line", (-1, 1): "hyperbola"}[np.sign(bends.min()), np.sign(bends.max())]


def exercise_4_7(figure, variances, cross, middle, half, order):
    (boundary,) = (mark for mark in figure.panel().marks if mark.label == "boundary")
    points, means = np.concatenate(boundary.parts), np.add(middle, np.outer([-1, 1], half))
    kinds = [[[p, c], [c, q]] for p, q in (variances, variances[::-1]) for c in (cross, -cross)]
    misfits = [abs(log_ratio(means, [kinds[k]] * 2)(points)).max() for k in order]
    return "abcd"[np.argmin(misfits)]


def exercise_4_8(mean_1, mean_2, Sigma, percent):
    *along_axes, at_origin = log_ratio([mean_1, mean_2], [Sigma] * 2)([[1, 0], [0, 1], [0, 0]])
    return [*np.subtract(along_axes, at_origin), at_origin + np.log(percent / (100 - percent))]


def exercise_4_9(spreads, steps):
    turn = np.array([[1, 1], [1, -1]]) / np.sqrt(2)
    Sigma = turn @ np.diag(np.square(spreads)) @ turn.T
    return np.linalg.solve(sqrtm(Sigma), np.sqrt(2) * turn @ np.multiply(spreads, steps))
