"""Lesson 02's answers, by searching among densities and trying every rule."""

import itertools

import numpy as np
import sympy as sp
from scipy.optimize import brentq
from scipy.stats import norm


def exercise_2_1(mean, marker, percent):
    """Of the people whose marker is very near this one, the share who are ill."""
    healthy, ill = np.diff(norm([0, mean]).cdf([[marker - 1e-5], [marker + 1e-5]]), axis=0)[0]
    return percent * ill / (percent * ill + (100 - percent) * healthy)


def exercise_2_2():
    x, mu_1, mu_2 = sp.symbols("x mu_1 mu_2", real=True)
    sigma, odds = sp.symbols("sigma odds", positive=True)
    first, second = (sp.exp(-(((x - mean) / sigma) ** 2) / 2) for mean in (mu_1, mu_2))
    return sp.solve((odds * first - second).subs(x, mu_2), odds, simplify=False)[0]


def exercise_2_5(sigma, prior):
    x = np.append(0, np.geomspace(0.01, 1e5, 200))

    def best_lead(other):
        odds = np.log(prior / (1 - prior))
        return (norm.logpdf(x, 0, other) - norm.logpdf(x, 0, sigma) - odds).max()

    return [brentq(best_lead, 0.01, 0.95 * sigma), brentq(best_lead, 0.95 * sigma, 100)]


def exercise_2_7(priors, densities):
    """List the objects at the point, and count the mistakes of each possible decision."""
    counts = np.rint(100 * np.array(priors) * densities).astype(int)
    objects = np.repeat(range(3), counts)
    return min(np.mean(objects != decision) for decision in range(3))


def exercise_2_8(figure, prior, **_):
    curves = {mark.label: mark.parts[0] for mark in figure.panel().marks if mark.label}
    first, second = (np.interp(np.arange(4) + 0.5, *curves[name].T) for name in ("ω₁", "ω₂"))
    rules = np.array(list(itertools.product([0, 1], repeat=4)))
    return (prior * rules @ first + (1 - prior) * (1 - rules) @ second).min()


def exercise_2_9(means, spreads):
    def lead(x):
        return norm.logpdf(x, means[0], spreads[0]) - norm.logpdf(x, means[1], spreads[1])

    return [brentq(lead, -50, means[0]), brentq(lead, means[0], 50)]
