"""Lesson 01's answers, by counting, by quadrature, and by fitting an ellipse to its points."""

import itertools

import numpy as np
import sympy as sp
from scipy.stats import chi2, multivariate_normal


def covariance_through(points, radius):
    """That of the normal with mean 0 which has all the points at this Mahalanobis distance."""
    x, y = np.transpose(points)
    terms = np.column_stack([x**2, 2 * x * y, y**2])
    a, b, c = np.linalg.lstsq(terms, np.full(len(x), radius**2), rcond=None)[0]
    return np.linalg.inv([[a, b], [b, c]])


def exercise_1_1(rows, columns):
    pixels = list(itertools.product(range(rows), range(columns)))
    return len(pixels) + len({frozenset(pair) for pair in itertools.product(pixels, pixels)})


def exercise_1_2():
    """Undoing the stretch cancels the determinant, and leaves d integrals of the bell."""
    z, d = sp.symbols("z d", positive=True)
    return sp.integrate(sp.exp(-(z**2) / 2), (z, -sp.oo, sp.oo)) ** d / sp.sqrt(2 * sp.pi)


def exercise_1_3(along, long, short):
    angles = np.linspace(0, 2 * np.pi, 20)
    turn = np.exp(1j * np.arctan2(along[1], along[0]))
    outline = turn * (long * np.cos(angles) + 1j * short * np.sin(angles))
    return covariance_through(np.column_stack([outline.real, outline.imag]), 1)


def exercise_1_7(mean, Sigma, point):
    normal = multivariate_normal(mean, Sigma)
    squared = 2 * (normal.logpdf(mean) - normal.logpdf(point))
    return [squared, chi2.sf(squared, 2)]


def exercise_1_8(figure, matrices, **_):
    (contour,) = (mark for mark in figure.panel().marks if mark.label == "r = 2")
    measured = covariance_through(np.concatenate(contour.parts), 2)
    (place,) = (k for k, matrix in enumerate(matrices) if np.allclose(matrix, measured, rtol=0.01))
    return "abcd"[place]


def exercise_1_9(means, spreads, rho, weights):
    z = np.stack(np.meshgrid(*[np.linspace(-8, 8, 161)] * 2), axis=-1).reshape(-1, 2)
    density = multivariate_normal([0, 0], [[1, rho], [rho, 1]]).pdf(z)
    y = (means + spreads * z) @ weights
    mean = np.average(y, weights=density)
    return [mean, np.average((y - mean) ** 2, weights=density)]
