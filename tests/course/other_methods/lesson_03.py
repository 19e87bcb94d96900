"""Lesson 03's answers, by searching for where two weighted densities are equal."""

import numpy as np
import sympy as sp
from scipy.optimize import brentq
from scipy.stats import multivariate_normal, norm


def exercise_3_1(mean_1, mean_2, variance, odds):
    first, second = (multivariate_normal(mean, variance) for mean in (mean_1, mean_2))

    def point(t):
        return (1 - t) * np.array(mean_1) + t * np.array(mean_2)

    return point(brentq(lambda t: odds * first.pdf(point(t)) - second.pdf(point(t)), -1, 3))


def exercise_3_2():
    """With one feature, sympy finds the factor that turns w(x − x₀) into the log-odds."""
    x, first, second, prior_term = sp.symbols("x first second prior_term", real=True)
    sigma = sp.Symbol("sigma", positive=True)
    bells = [sp.exp(-(((x - mean) / sigma) ** 2) / 2) for mean in (first, second)]
    log_odds = sp.expand(sp.log(bells[0] / bells[1]) + prior_term)
    (crossing,) = sp.solve(log_odds, x, check=False, simplify=False)
    factor = sp.cancel(log_odds / ((first - second) * (x - crossing)))
    return f"1 / (1 + exp(-({factor}) * w^T (x - x_0)))"


def exercise_3_3(gap, sigma, through):
    means = [[0, 0], [0.6 * gap, 0.8 * gap]]
    first, second = (multivariate_normal(mean, sigma**2).pdf(means[through - 1]) for mean in means)
    return brentq(lambda prior: prior * first - (1 - prior) * second, 0, 1)


def exercise_3_5(centre, gap, variance):
    x = np.linspace(centre - 10, centre + 10, 2001)[:, None]
    densities = norm([centre - gap, centre, centre + gap], variance**0.5).logpdf(x)

    def best_lead(prior):
        left, middle, right = (densities + np.log([(1 - prior) / 2, prior, (1 - prior) / 2])).T
        return (middle - np.maximum(left, right)).max()

    return brentq(best_lead, 1e-6, 0.9)


def exercise_3_7(figure, variance, left, gap, **_):
    (boundary,) = (mark for mark in figure.panel().marks if mark.label == "boundary")
    crossing = np.concatenate(boundary.parts)[:, 0].mean()
    first, second = norm([left, left + gap], variance**0.5).pdf(crossing)
    return "abcd"[abs(np.array([0.1, 0.3, 0.7, 0.9]) - second / (first + second)).argmin()]


def exercise_3_8(means, variance, prior):
    first, second = (norm(mean, variance**0.5) for mean in means)
    x = np.linspace(-8, 8, 1601)
    return x[(prior * first.sf(x) + (1 - prior) * second.cdf(x)).argmin()]
