"""Lesson 00's answers, by counting, and by sympy without the solutions' steps."""

import numpy as np
import sympy as sp
from sklearn.dummy import DummyClassifier


def exercise_0_1(prior):
    features, classes = np.zeros((100, 1)), np.arange(100) < round(100 * prior)
    return 1 - DummyClassifier().fit(features, classes).score(features, classes)


def exercise_0_2(first):
    """The ratio of the densities is its value at 0, times an exponential that must undo it."""
    t, rate = sp.symbols("t lambda", positive=True)
    ratio = rate * sp.exp(-rate * t) / (first * sp.exp(-first * t))
    return -sp.log(ratio.subs(t, 0)) / (ratio.diff(t) / ratio).subs(t, 0).factor()


def exercise_0_3(square, cross):
    """A parabola is least halfway between its two roots."""
    x1, x2, t = sp.symbols("x_1 x_2 t")
    roots = sp.roots(square * x1**2 + cross * x1 * x2 + t * x2**2, x2, multiple=True)
    return sp.expand(sum(roots) / 2)
