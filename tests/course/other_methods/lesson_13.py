"""Lesson 13's answers, by fitting, by linear programming and by numerical derivatives."""

import numpy as np
import sympy as sp
from scipy.optimize import curve_fit, linprog
from scipy.special import expit
from scipy.stats import bernoulli, norm
from sklearn.linear_model import LogisticRegression


def exercise_13_1(means, variance, prior):
    """A fine grid, weighted by each class's density and prior, stands for an unlimited sample."""
    x = np.linspace(-15, 20, 351)
    weights = norm(means, variance**0.5).pdf(x[:, None]) * [prior, 1 - prior]
    fit = LogisticRegression(C=1e12, tol=1e-10, solver="newton-cholesky")
    fit.fit(np.repeat(x, 2)[:, None], [1, 0] * len(x), sample_weight=weights.ravel())
    return [fit.intercept_[0], fit.coef_[0, 0]]


def exercise_13_3():
    w_0, q, ratio, new = sp.symbols("w_0 q ratio new", positive=True)
    (at_zero,) = sp.solve(ratio / (ratio + 1) - 1 / (1 + sp.exp(-w_0)), ratio)
    posterior = q * at_zero / (q * at_zero + 1 - q)
    (odds,) = sp.solve(new / (1 + new) - posterior, new)
    return f"ln({odds})"


def exercise_13_4(samples):
    """There is no maximum if some direction of the weights lowers no margin, and raises one."""

    def has_no_maximum(first, second):
        margins = np.array([[1, x] for x in first] + [[-1, -x] for x in second])
        best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
        return best.fun < -1e-6

    return [name for name, rows in zip("abcd", samples, strict=True) if has_no_maximum(*rows)]


def exercise_13_6(figure, **_):
    parts = (part for mark in figure.panel().marks if mark.kind == "curve" for part in mark.parts)
    x, heights = max(parts, key=len).T
    return curve_fit(lambda x, w_0, w: expit(w * x + w_0), x, heights, p0=[0, 0])[0]


def exercise_13_7(rows, labels):
    """The top of a quadratic that is fitted to the log-likelihood near zero."""
    w_0, w = (grid.ravel() for grid in np.meshgrid([-1, 0, 1], [-1, 0, 1]))
    small = 1e-4
    p = expit(small * (np.outer(w, rows) + w_0[:, None]))
    terms = np.column_stack([w_0, w, w_0**2 / 2, w_0 * w, w**2 / 2, np.ones(9)])
    *slopes, a, b, c, _ = np.linalg.lstsq(terms, bernoulli(p).logpmf(labels).sum(axis=1))[0]
    return small * np.linalg.solve([[a, b], [b, c]], np.negative(slopes))


def exercise_13_8(rows, labels, base, tau):
    def height(w):
        return bernoulli(expit(w * np.array(rows))).logpmf(labels).sum() + norm(0, tau).logpdf(w)

    return (height(np.log(base) + 1e-5) - height(np.log(base) - 1e-5)) / 2e-5
