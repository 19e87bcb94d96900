"""Lesson 06's answers, by counting, by integrating, and by trying every threshold."""

import numpy as np
import sympy as sp
from scipy.optimize import brentq
from scipy.stats import norm


def exercise_6_1(gap, percent):
    """The rule compares the sum of the d features with half of the second class's mean sum."""
    d = np.arange(1, 1000)
    errors = norm(0, np.sqrt(d)).sf(d * gap / 2)
    return int(d[errors < percent / 100][0])


def exercise_6_2():
    a, b, x = sp.symbols("a b x", positive=True)
    first, second = (sp.exp(-((x / s) ** 2) / 2) / (s * sp.sqrt(2 * sp.pi)) / 2 for s in (a, b))
    return 2 * sp.integrate(sp.powsimp(sp.sqrt(first * second)), (x, 0, sp.oo))


def exercise_6_4():
    """The cost at which the band's two edges meet."""
    L_12, L_21, c, p = sp.symbols("L_12 L_21 c p", positive=True)
    (low,), (high,) = (sp.solve(risk - c, p) for risk in (L_21 * p, L_12 * (1 - p)))
    return sp.solve(high - low, c)[0]


def exercise_6_5(Delta, percent):
    return norm.sf(brentq(lambda x: norm.sf(x) - percent / 100, 0, 5), loc=Delta)


def exercise_6_7(figure, alarm, miss, **_):
    """The least cost of the areas under the figure's curves, on their wrong sides."""
    curves = {mark.label: mark.parts[0].T for mark in figure.panel().marks if mark.label}
    (x, healthy), (_x, ill) = curves["healthy"], curves["ill"]
    return x[(alarm * (healthy.sum() - healthy.cumsum()) + miss * ill.cumsum()).argmin()]


def exercise_6_8(gap, sigmas, prior):
    x, step = np.linspace(-60, 60, 4001, retstep=True)
    first, second = prior * norm.pdf(x, 0, sigmas[0]), (1 - prior) * norm.pdf(x, gap, sigmas[1])
    return np.sqrt(first * second).sum() * step


def exercise_6_9(alarm, miss, reject):
    p = np.linspace(0, 1, 100_001)
    risks = np.column_stack([1 - p, p]) @ [[0, alarm, reject], [miss, 0, reject]]
    return p[risks.argmin(axis=1) == 2][[0, -1]]
