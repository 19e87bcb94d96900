"""Lesson 15's answers, from scipy's distributions, scikit-learn and plain sympy."""

import numpy as np
import sympy as sp
from scipy.stats import bernoulli, cauchy, norm, poisson
from sklearn.naive_bayes import MultinomialNB


def exercise_15_1(worn, sound, looms):
    counts = np.arange(60)
    return int(np.argmax(poisson(worn).pmf(counts) > (looms - 1) * poisson(sound).pmf(counts)))


def exercise_15_2():
    s, d, p = sp.symbols("s d p")
    first, second = (sp.binomial(d, s) * yes**s * (1 - yes) ** (d - s) for yes in (p, 1 - p))
    return f"ln({first / second})"


def exercise_15_4():
    x, a_1, a_2, b_1, b_2, P_1, P_2 = sp.symbols("x a_1 a_2 b_1 b_2 P_1 P_2", positive=True)
    first, second = (sp.diff(sp.atan((x - a) / b), x) for a, b in [(a_1, b_1), (a_2, b_2)])
    return str(sp.limit(sp.cancel(P_1 * first / (P_2 * second)), x, sp.oo))


def exercise_15_7(p, q, form, prior):
    first, second = (bernoulli(yes).logpmf(form).sum() for yes in (p, q))
    return first + np.log(prior) - second - np.log(1 - prior)


def exercise_15_8(spam, ham, alpha, prior):
    fit = MultinomialNB(alpha=alpha, class_prior=[prior, 1 - prior]).fit([spam, ham], [0, 1])
    return fit.predict_proba([[2, 1, 0]])[0, 0]


def exercise_15_9(figure, centres, prior, **_):
    """Which family, with which of many widths, comes nearest to the curve that is drawn."""
    (curve,) = (mark for mark in figure.panel().marks if mark.label == "posterior")
    x, drawn = np.concatenate(curve.parts).T
    widths = np.arange(1, 15) / 2
    misses = {}
    for family, letters in (norm, "ab"), (cauchy, "cd"):
        first, second = (family.logpdf(x, centre, widths[:, None]) for centre in centres)
        lead = first[:, None] - second + np.log(prior / (1 - prior))
        miss = abs((1 + np.tanh(lead / 2)) / 2 - drawn).max(axis=2)
        is_equal = np.eye(len(widths), dtype=bool)
        misses |= {letters[0]: miss[is_equal].min(), letters[1]: miss[~is_equal].min()}
    return min(misses, key=misses.get)
