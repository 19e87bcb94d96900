"""How often a rule makes each decision, and what its mistakes cost."""

from itertools import combinations, pairwise
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._numerics import inputs, sampling, slices
from ._numerics.inputs import Array
from ._numerics.tails import Form, sides
from .classifier import Classifier
from .quadric import Quadric


def cost_table(labels: tuple, loss: Any, reject: float | None) -> Array:
    """The cost of each decision (column) in each class (row). A last column is for rejecting."""
    K = len(labels)
    if hasattr(loss, "columns") and set(loss.index) == set(loss.columns) == set(labels):
        loss = loss.loc[list(labels), list(labels)]  # a DataFrame that names the classes
    costs = 1 - np.eye(K) if loss is None else inputs.as_numbers(loss, "loss")
    if costs.shape != (K, K):
        raise ValueError(
            f"loss has shape {costs.shape}. Give a {K}×{K} matrix, in which loss[i][j] is the "
            "cost of deciding j when the class is i."
        )
    if reject is None:
        return costs
    return np.column_stack([costs, np.full(K, inputs.as_number(reject, "reject", 0))])


def decide(rule: Classifier, points: Array, costs: Array) -> NDArray[np.intp]:
    """The decision of least expected cost at each point: a class index, or −1 to reject."""
    if np.array_equal(costs, 1 - np.eye(rule.n_classes)):
        return rule._winners(points)
    choices = _cheapest(np.exp(rule._shortfalls(points)).T, costs)
    return np.where(choices == rule.n_classes, -1, choices)


def _cheapest(odds: Array, costs: Array) -> NDArray[np.intp]:
    # Taking a row's least cost from it changes no decision, and leaves nothing to cancel.
    return (odds @ (costs - costs.min(axis=1, keepdims=True))).argmin(axis=1)


def probabilities(rule: Classifier, truth: Classifier, costs: Array) -> Array:
    """P(decision | true class), with shape (run, class, decision): one run if it is exact."""
    K, choices = costs.shape
    if np.count_nonzero(rule.priors) <= 2:
        return _two_classes(rule, truth, costs)[None]
    # If a mistake's cost depends on the true class alone, it merely reweights the priors.
    regret = costs[:, :K].max(axis=1) - costs.diagonal()
    weights = rule.priors * regret
    simple = (costs[:, :K] == costs[:, :K].max(axis=1)[:, None]) | np.eye(K, dtype=bool)
    never_rejects = choices == K or costs[0, K] >= (costs[:, :K].mean(axis=1)).max()
    if rule.dimension <= 2 and simple.all() and never_rejects and np.count_nonzero(weights) > 1:
        plain = Classifier(rule.means, rule.covariances, weights / weights.sum())
        return np.pad(slices.masses(plain, truth), [(0, 0), (0, choices - K)])[None]
    return sampling.shares(lambda points: decide(rule, points, costs), truth, choices)


def _two_classes(rule: Classifier, truth: Classifier, costs: Array) -> Array:
    """With two classes, every decision holds on an interval of the log-odds gᵢ − gⱼ."""
    result = np.zeros((truth.n_classes, costs.shape[1]))
    present = np.flatnonzero(rule.priors)
    i, j = present[0], present[-1]
    if rule._alike(i, j):  # x tells nothing
        result[:, _cheapest(rule.priors[None], costs)] = 1
        return result

    cuts, choices = thresholds(costs[present])
    log_odds = rule._log_priors[i] - rule._log_priors[j]
    boundaries = [rule._log_ratio(i, j, log_odds - cut) for cut in cuts]
    for k in range(truth.n_classes):
        splits = [(0.0, 1.0), *(_split(q, truth, k) for q in boundaries), (1.0, 0.0)]
        for choice, (low, high) in zip(choices, pairwise(splits), strict=True):
            # Subtract whichever tails are the smaller.
            result[k, choice] += max(high[0] - low[0] if low[0] < 0.5 else low[1] - high[1], 0)
    return result


def thresholds(costs: Array) -> tuple[list[float], list[int]]:
    """The log-odds at which the cheapest decision changes, and the decisions between them."""
    # Two decisions cost the same at log-odds t if eᵗ·(gap in class i) + (gap in class j) = 0.
    gaps = [(p[0] - q[0], p[1] - q[1]) for p, q in combinations(costs.T.tolist(), 2)]
    cuts = sorted({log(abs(j)) - log(abs(i)) for i, j in gaps if min(i, j) < 0 < max(i, j)})
    edges = [cuts[0] - 2, *cuts, cuts[-1] + 2] if cuts else [0, 0]
    inside = [[(low + high) / 2, -(low + high) / 2] for low, high in pairwise(edges)]
    choices = _cheapest(np.exp(np.minimum(inside, 0)), costs).tolist()
    changes = [k for k in range(len(cuts)) if choices[k] != choices[k + 1]]
    return [cuts[k] for k in changes], [choices[0], *(choices[k + 1] for k in changes)]


def _split(boundary: Quadric, truth: Classifier, k: int) -> tuple[float, float]:
    """The mass of class k on the negative and positive sides of a boundary."""
    split = sides(form(boundary, truth, k))
    if min(split) < 1e-3 and boundary._sign:  # rounding must not open a double line into a strip
        return float(boundary._sign < 0), float(boundary._sign > 0)
    return split


def form(quadric: Quadric, model: Classifier, k: int) -> Form:
    """The value of a quadric at a random point of class k."""
    return Form.of(quadric, model.means[k], model._factors[k], model._whiteners[k])


def expected_cost(rule: Classifier, truth: Classifier, costs: Array, paid: Array) -> float:
    """The mean of paid[class, decision], when the rule decides by `costs`."""
    runs = (probabilities(rule, truth, costs) * paid).sum(axis=2) @ truth.priors
    return sampling.summarise(runs, scale=float(np.ptp(paid)))


def aligned(rule: Classifier, truth: Classifier | None) -> Classifier:
    """`truth` with its classes and features in the rule's order. Any other classes come last."""
    if truth is None:
        return rule
    if not isinstance(truth, Classifier):
        raise ValueError(f"truth must be a GaussianBayes model, not a {type(truth).__name__}.")
    columns = list(range(truth.dimension))
    if rule.features and truth.features:
        if not {*rule.features} <= {*truth.features}:
            raise ValueError(
                f"truth has features {truth.features}. Give it the model's: {rule.features}."
            )
        columns = [truth.features.index(name) for name in rule.features]
    if len(columns) != rule.dimension:
        raise ValueError(
            f"truth has {truth.dimension} feature(s) and the model has {rule.dimension}. "
            "Use marginal() to keep the same ones in both."
        )
    rows = list(range(truth.n_classes))
    if {*rule.labels} <= {*truth.labels}:
        named = [truth.labels.index(label) for label in rule.labels]
        rows = named + [k for k in rows if k not in named]
    elif rule.n_classes != truth.n_classes or tuple(rows) not in (rule.labels, truth.labels):
        raise ValueError(f"truth has classes {truth.labels}. Give it the model's: {rule.labels}.")
    covariances = truth.covariances[np.ix_(rows, columns, columns)]
    return Classifier(truth.means[np.ix_(rows, columns)], covariances, truth.priors[rows])


def quick_error(model: Classifier) -> float:
    """The Bayes error of a 1-D or 2-D model to three significant digits, for a live readout.

    >>> print(f"{quick_error(Classifier([[0, 0], [2, 0], [4, 0]], 1)):.3g}")
    0.212
    """
    if model.dimension == 2 and np.count_nonzero(model.priors) > 2:
        return slices.rough_error(model)
    costs = cost_table(model.labels, None, None)
    return expected_cost(model, model, costs, costs)
