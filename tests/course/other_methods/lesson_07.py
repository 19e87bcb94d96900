"""Lesson 07's answers, by fitting models to rows, by searching, and by measuring the figure."""

from itertools import count

import numpy as np
import sympy as sp
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.stats import norm
from sklearn.covariance import EmpiricalCovariance

import bayesviz as bv


def exercise_7_1(rows):
    return EmpiricalCovariance().fit(rows).covariance_


def exercise_7_3():
    v, d, N, T = sp.symbols("v d N T", positive=True)
    log_likelihood = -N / 2 * (sp.log(v**d) + T / v)  # T stands for the trace
    (best,) = sp.solve(sp.diff(log_likelihood, v), v)
    return str(best).replace("T", "tr(Sigma_hat)")


def exercise_7_4(classes, features):
    """Deal random rows to the classes in turn, until the deviations span every direction."""
    rows = np.random.default_rng(0).normal(size=(200, features))

    def deviations(total):
        return [(own := rows[k:total:classes]) - own.mean(axis=0) for k in range(classes)]

    def spans(part):
        return np.linalg.matrix_rank(part, tol=1e-8) == features

    return [
        next(total for total in count(classes) if all(map(spans, deviations(total)))),
        next(total for total in count(classes) if spans(np.vstack(deviations(total)))),
    ]


def exercise_7_5(means, ratio):
    first, second = (norm(mean).pdf for mean in means)
    threshold = brentq(lambda x: ratio * first(x) - second(x), means[0], means[1] + 4)
    return (quad(first, threshold, 15)[0] + quad(second, -10, threshold)[0]) / 2


def exercise_7_7(first, second):
    """The residual variance of a regression on the class."""
    design = np.repeat(np.eye(2), [len(first), len(second)], axis=0)
    _, (residual,), rank, _ = np.linalg.lstsq(design, first + second)
    return residual / (len(design) - rank)


def exercise_7_8(figure, **_):
    outlines = [mark.parts[0][:-1] for mark in figure.panel().marks if mark.kind == "curve"]
    first, second = (np.cov(outline.T) for outline in outlines)
    gives = {
        "a": np.allclose([first, second], first[0, 0] * np.eye(2), atol=0.02),
        "c": np.allclose(first, second, atol=0.02),
        "b": np.allclose([first[0, 1], second[0, 1]], 0, atol=0.02),
        "d": True,
    }
    return next(method for method in gives if gives[method])


def exercise_7_9(first, second, gamma):
    """Fit to four rows of each class that have exactly its covariance."""
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) * np.sqrt(3 / 4)
    rows = np.vstack([corners @ np.linalg.cholesky(own).T for own in (first, second)])
    return bv.GaussianBayes.fit(rows, [0] * 4 + [1] * 4, shrinkage=gamma).covariances[0]
