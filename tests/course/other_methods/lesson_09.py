"""Lesson 09's answers, from numerical derivatives and integrals of scipy's densities."""

import numpy as np
import sympy as sp
from scipy.integrate import quad
from scipy.linalg import cholesky
from scipy.optimize import brentq
from scipy.stats import gamma, norm

STEP = 1e-5
Z, WEIGHTS = np.polynomial.hermite_e.hermegauss(8)


def slope(function, at):
    return (function(at + STEP) - function(at - STEP)) / (2 * STEP)


def length(start, end):
    """Of a straight path in (μ, σ): its speed is the standard deviation of the score along it."""

    def point(t):
        return np.add(start, t * np.subtract(end, start))

    def speed(t):
        mu, sigma = point(t)
        scores = slope(lambda s: norm.logpdf(mu + sigma * Z, *point(s)), t)
        return np.sqrt(np.average(scores**2, weights=WEIGHTS))

    return quad(speed, 0, 1, epsrel=1e-6)[0]


def exercise_9_1():
    """Minus the mean of the second derivative of ln p."""
    rate, y = sp.Symbol("lambda", positive=True), sp.Symbol("y", integer=True, nonnegative=True)
    p = rate**y * sp.exp(-rate) / sp.factorial(y)
    curvature = sp.diff(sp.expand_log(sp.log(p)), rate, 2)
    return sp.powsimp(sp.summation(-curvature * p, (y, 0, sp.oo)))


def exercise_9_2(low, high):
    return length((0, low), (0, high))


def exercise_9_4(ratio):
    """Find such an x, and each class's chance of a score, at σ = 1, that is near that of x."""
    classes = norm(0, [1, 20])
    x = brentq(lambda x: np.divide(*classes.pdf(x)) - float(ratio), 0, 10)
    in_mu = slope(classes.cdf, x)
    in_sigma = slope(lambda u: 1 - 2 * classes.sf(np.sqrt(u + 1)), x**2 - 1)
    return in_mu[0] * in_sigma[0] / (in_mu @ in_sigma)


def exercise_9_5(Sigma):
    B = np.linalg.inv(Sigma)
    return np.linalg.inv(cholesky(B @ Sigma @ B.T, lower=True))


def exercise_9_7(mu, sigma, x):
    return [
        slope(lambda mean: norm.logpdf(x, mean, sigma), mu),
        slope(lambda width: norm.logpdf(x, mu, width), sigma),
    ]


def exercise_9_8(figure, **_):
    marks = figure.panel().marks
    ends = [mark.parts[0] for mark in marks if mark.kind == "points"]
    letters = [mark.text for mark in marks if mark.kind == "text"]
    return letters[np.argmax([length(*pair) for pair in ends])]


def exercise_9_9(k, rate, jobs):
    """The total of all the times is sufficient, so it has all their information."""
    total = gamma(k * jobs, scale=1 / rate)
    y = np.linspace(*total.ppf([1e-9, 1 - 1e-9]), 2001)
    scores = slope(lambda other: gamma.logpdf(y, k * jobs, scale=1 / other), rate)
    return np.average(scores**2, weights=total.pdf(y)) ** -0.5
