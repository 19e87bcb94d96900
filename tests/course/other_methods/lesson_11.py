"""Lesson 11's answers, by searching over directions and by running scikit-learn on rows."""

import numpy as np
from scipy.stats import f_oneway, norm
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayesviz.symbolic import covariance, vector


def rows_with(mean, scatter):
    """Four rows that have exactly this mean and this scatter."""
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    return mean + corners @ np.linalg.cholesky(scatter).T


def criterion(first, second, w):
    return (np.mean(first @ w) - np.mean(second @ w)) ** 2 / np.var(first @ w)


def exercise_11_1(mean_1, mean_2, scatter):
    rows = np.vstack([rows_with(mean, scatter) for mean in (mean_1, mean_2)])
    return LinearDiscriminantAnalysis().fit(rows, [0] * 4 + [1] * 4).coef_[0]


def exercise_11_2():
    """Whiten first. Then J is the squared length of the gap's shadow on the direction."""
    delta, scatter = vector("delta"), covariance("S_W")
    gap, direction = scatter ** (-1 / 2) * delta, scatter ** (1 / 2) * delta
    shadow = direction.T * gap / (direction.T * direction) * direction
    return shadow.T * shadow


def exercise_11_3(classes, features):
    rng = np.random.default_rng(0)
    means = (rng.normal(size=shape) for shape in zip(classes, features, strict=True))
    return [np.linalg.matrix_rank(np.cov(one.T)) for one in means]


def exercise_11_5(rows, **_):
    def error(count):
        mean = 1 / np.sqrt(np.arange(1, count + 1))
        squared_weights = mean**2 + 1 / rows
        return norm.cdf(0, mean @ mean, np.sqrt(squared_weights.sum()))

    return min([*range(1, 200), 1000], key=error)


def exercise_11_7(tenths, means, variances):
    groups = [
        mean + np.sqrt(variance) * np.tile([-1, 1], count)
        for count, mean, variance in zip(tenths, means, variances, strict=True)
    ]
    return f_oneway(*groups).statistic * (3 - 1) / (20 - 3)  # undo its degrees of freedom


def exercise_11_8(covariance):
    rows = rows_with([5, -1], covariance)
    pca = PCA(1).fit(rows)
    misses = rows - pca.inverse_transform(pca.transform(rows))
    return [np.mean(np.sum(misses**2, axis=1)), pca.explained_variance_ratio_[0]]


def exercise_11_9(figure, **_):
    marks = figure.panel().marks
    first, second = (mark.parts[0][:-1] for mark in marks if mark.kind == "curve")
    arrows = [mark.parts[0][-1] for mark in marks if mark.kind == "arrow"]
    return "abcd"[np.argmax([criterion(first, second, w) for w in arrows])]
