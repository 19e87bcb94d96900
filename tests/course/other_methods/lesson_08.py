"""Lesson 08's answers, by enumeration, by scikit-learn, and by measuring the figure."""

from itertools import combinations, product

import numpy as np
from scipy.optimize import brentq
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import CategoricalNB


def exercise_8_1(features, values):
    """List the entries of every table, but for the last value of each distribution."""

    def entries(parents):
        cells = (product(range(values), repeat=count + 1) for count in parents)
        return sum(cell[-1] != values - 1 for table in cells for cell in table)

    return [entries([0] * features), entries([0] + [1] * (features - 1))]


def exercise_8_3(posterior, copies):
    first, total = posterior.as_integer_ratio()
    column = [1] * first + [0] * (total - first)
    rows = np.tile(np.c_[column + [1 - value for value in column]], copies + 1)
    model = CategoricalNB(alpha=1e-9).fit(rows, np.repeat([0, 1], total))
    return model.predict_proba(rows[:1])[0, 0]


def exercise_8_4(weights):
    """Three links that reach all four features are a tree."""
    links = dict(zip(combinations(range(4), 2), weights, strict=True))
    trees = (three for three in combinations(links, 3) if len(np.unique(three)) == 4)
    return max(sum(map(links.get, tree)) for tree in trees)


def exercise_8_5(sigma_1, sigma_2, rho, gap):
    """Search for where the two rules' weight vectors are parallel."""
    Sigma = np.outer([sigma_1, sigma_2], [sigma_1, sigma_2]) * [[1, rho], [rho, 1]]

    def turn(t):
        return np.linalg.det([np.linalg.solve(Sigma, [gap, t]), [gap, t] / Sigma.diagonal()])

    return [brentq(turn, 0, end) for end in (100, -100)]


def exercise_8_7(first, second, row):
    columns = [
        np.concatenate([np.repeat(range(len(counts)), counts) for counts in feature])
        for feature in (first, second)
    ]
    classes = np.repeat([0, 1], np.sum(first, axis=1))
    model = CategoricalNB(alpha=1, fit_prior=False).fit(np.transpose(columns), classes)
    return model.predict_proba([np.subtract(row, 1)])[0, 0]


def exercise_8_8(figure, **_):
    marks = figure.panel().marks
    (cut,) = (mark.parts[0][0, 0] for mark in marks if mark.label == "cut")
    x, strip = np.vstack([mark.parts[0] for mark in marks if mark.kind == "points"]).T
    return len(x) * mutual_info_score(x < cut, strip.astype(int))


def exercise_8_9(counts):
    cells = np.repeat(range(4), np.ravel(counts))
    return mutual_info_score(cells // 2, cells % 2)
