"""Lesson 10's answers, by differentiating scipy's densities and by counting rows."""

import numpy as np
from scipy.optimize import brentq, curve_fit
from scipy.special import softmax
from scipy.stats import binom, norm
from sklearn.dummy import DummyClassifier


def slope(function, at, step=1e-5):
    return (function(at + step) - function(at - step)) / (2 * step)


def scores(x, mean, sd):
    return [
        slope(lambda mu: norm.logpdf(x, mu, sd), mean),
        slope(lambda sigma: norm.logpdf(x, mean, sigma), sd),
    ]


def exercise_10_1(mean, sd, length):
    return scores(length, mean, sd)


def exercise_10_4(better, gap):
    rows = np.arange(1, 20_000)
    points = 100 * binom.std(rows, better / 100) / rows
    return round(rows[points <= gap / 2][0], -2)


def exercise_10_7(tenths, heights):
    def log_density(step, k):
        return np.log(softmax(np.log(tenths) + step * np.eye(3)[k]) @ heights / 10)

    return [slope(lambda step, k=k: log_density(step, k), 0) for k in range(3)]


def exercise_10_8(figure, point, **_):
    curves = (mark.parts[0] for mark in figure.panel().marks if mark.kind == "curve")
    x, height = max(curves, key=len).T
    (mean, sd), _ = curve_fit(lambda x, mean, sd: scores(x, mean, sd)[1], x, height, [7, 3])
    return scores(point, mean, sd)[0]


def exercise_10_9(counts, right):
    classes = np.repeat([0, 1, 2], counts)
    nothing = np.zeros((len(classes), 1))
    guessed = binom(len(classes), DummyClassifier().fit(nothing, classes).score(nothing, classes))
    return brentq(lambda lead: guessed.mean() + lead * guessed.std() - right, 0, 50)
