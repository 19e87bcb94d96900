"""Lesson 14's answers, from scipy's densities, scikit-learn, searches and enumeration."""

from itertools import product

import numpy as np
import sympy as sp
from scipy.optimize import brentq, minimize
from scipy.special import expit
from scipy.stats import norm
from sklearn.neighbors import KernelDensity, KNeighborsClassifier


def exercise_14_1(weight, means, variances, x):
    """Of the mixture's probability in a short interval about x, the first component's share."""
    components = norm(means, np.sqrt(variances))
    masses = (components.cdf(x + 1e-4) - components.cdf(x - 1e-4)) * [weight, 1 - weight]
    return masses[0] / masses.sum()


def exercise_14_3():
    u, (sigma, h) = sp.Symbol("u", real=True), sp.symbols("sigma h", positive=True)
    truth, window = (sp.exp(-(u**2) / (2 * s**2)) / (s * sp.sqrt(2 * sp.pi)) for s in (sigma, h))
    return str(sp.integrate(sp.powsimp(truth * window), (u, -sp.oo, sp.oo)) / truth.subs(u, 0))


def exercise_14_4(error):
    bounds = lambda least: least, lambda least: 2 * least * (1 - least)
    return [brentq(lambda least, bound=bound: bound(least) - error, 0, 0.5) for bound in bounds]


def exercise_14_5():
    q = sp.Symbol("q")
    wrong = (draws for draws in product([0, 1], repeat=4) if draws[0] != (sum(draws[1:]) >= 2))
    return str(sum(q ** sum(draws) * (1 - q) ** (4 - sum(draws)) for draws in wrong))


def exercise_14_7(rows, tenths):
    """Search for the maximum of Q."""
    r = np.divide(tenths, 10)

    def minus_q(guess):
        weight, mean, variance = expit(guess[0]), guess[1], np.exp(guess[2])
        own = np.log(weight) + norm.logpdf(rows, mean, variance**0.5)
        return -(r @ own + (1 - r).sum() * np.log(1 - weight))

    best = minimize(minus_q, [0, 5, 2], tol=1e-7).x
    return [expit(best[0]), best[1], np.exp(best[2])]


def exercise_14_8(rows, x, width):
    fit = KernelDensity(bandwidth=width).fit(np.reshape(rows, (-1, 1)))
    return np.exp(fit.score_samples([[x]])[0])


def exercise_14_9(figure, point, k, **_):
    marks = {mark.label: mark.parts[0] for mark in figure.panel().marks if mark.kind == "points"}
    rows, labels = np.vstack([marks["ω₁"], marks["ω₂"]]), [1] * len(marks["ω₁"])
    fit = KNeighborsClassifier(k).fit(rows, labels + [2] * len(marks["ω₂"]))
    radius = fit.kneighbors([point])[0].max()
    window = KernelDensity(kernel="tophat", bandwidth=radius + 1e-9).fit(rows)
    return [fit.predict_proba([point])[0, 0], np.exp(window.score_samples([point])[0])]
