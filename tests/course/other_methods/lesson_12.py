"""Lesson 12's answers, by summing over every value of what is unknown."""

import numpy as np
import sympy as sp
from scipy.optimize import brentq
from scipy.stats import beta, binom, multivariate_normal, norm

GRID = np.linspace(-40, 60, 10_001)


def posterior(variance, guess, doubt, rows):
    likelihood = norm.pdf(np.reshape(rows, (-1, 1)), GRID, variance**0.5).prod(axis=0)
    belief = norm.pdf(GRID, guess, doubt**0.5) * likelihood
    return belief / belief.sum()


def exercise_12_1(variance, guess, doubt, rows):
    belief, x = posterior(variance, guess, doubt, rows), GRID[::50]
    density = norm.pdf(x[:, None], GRID, variance**0.5) @ belief
    mean = np.average(x, weights=density)
    return [mean, np.average((x - mean) ** 2, weights=density)]


def exercise_12_2(a, b):
    """The posterior mean of θ², as a ratio of two areas."""
    n, m = sp.symbols("n m", positive=True)
    return sp.beta(n + a + 2, m + b) / sp.beta(n + a, m + b)


def exercise_12_4(means, variance, prior, noise):
    first, second = (norm.pdf(GRID, mean, variance**0.5) for mean in means)

    def log_odds(reading):
        blur = norm.pdf(reading, GRID, noise)
        return np.log(prior * (first @ blur) / ((1 - prior) * (second @ blur)))

    return brentq(log_odds, -20, 30)


def exercise_12_6(a, b, yes, no):
    theta = np.linspace(0, 1, 100_001)
    belief = beta.pdf(theta, a, b) * binom.pmf(yes, yes + no, theta)
    return [np.average(theta, weights=belief), theta[belief.argmax()]]


def exercise_12_7(means, covariances, prior, seen, value):
    line = np.insert(GRID[:, None], seen - 1, value, axis=1)
    first, second = (
        multivariate_normal(mean, covariance).pdf(line).sum()
        for mean, covariance in zip(means, covariances, strict=True)
    )
    return prior * first / (prior * first + (1 - prior) * second)


def exercise_12_8(figure, variance, **_):
    marks = {mark.label: np.concatenate(mark.parts) for mark in figure.panel().marks}
    (x, prior), rows = marks["prior"].T, marks["rows seen"][:, :1]
    return x[(prior * norm.pdf(rows, x, variance**0.5).prod(axis=0)).argmax()]
