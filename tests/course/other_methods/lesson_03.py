"""Lesson 03's answers, by searching for where two weighted densities are equal."""

import numpy as np
from scipy.optimize import brentq
from scipy.stats import multivariate_normal, norm


def exercise_3_1(mean_1, mean_2, variance, odds):
    first, second = (multivariate_normal(mean, variance) for mean in (mean_1, mean_2))

    def point(t):
        return (1 - t) * np.array(mean_1) + t * np.array(mean_2)

    return point(brentq(lambda t: odds * first.pdf(point(t)) - second.pdf(point(t)), -1, 3))


def exercise_3_7(figure, variance, left, gap, **_):
    (boundary,) = (mark for mark in figure.panel().marks if mark.label == "boundary")
    crossing = np.concatenate(boundary.parts)[:, 0].mean()
    first, second = norm([left, left + gap], variance**0.5).pdf(crossing)
    return "abcd"[abs(np.array([0.1, 0.3, 0.7, 0.9]) - second / (first + second)).argmin()]


def exercise_3_8(means, variance, prior):
    first, second = (norm(mean, variance**0.5) for mean in means)
    x = np.linspace(-8, 8, 1601)
    return x[(prior * first.sf(x) + (1 - prior) * second.cdf(x)).argmin()]
