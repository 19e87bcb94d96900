"""How often a rule makes each decision, and what its mistakes cost.

Deciding j when the class is i costs λᵢⱼ. The Bayes rule makes the decision of least expected cost
at each x, and its risk is

    R = Σᵢ P(ωᵢ) Σⱼ λᵢⱼ P(decide j | ωᵢ).

The probability of error is the risk when every mistake costs 1. P(decide j | ωᵢ) is the integral of
class i's density over region j. Two models take part: the `rule` makes the regions, and the data
come from the `truth`.
"""

from typing import Any

import numpy as np

from ._numerics import inputs, sampling, slices, two_classes
from ._numerics.arrays import Array, Indices
from .classifier import Classifier, least_risk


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


def decide(rule: Classifier, points: Array, costs: Array) -> Indices:
    """The decision of least expected cost at each point: a class index, or −1 to reject."""
    if np.array_equal(costs, 1 - np.eye(rule.n_classes)):
        return rule._winners(points)
    choices = least_risk(np.exp(rule._shortfalls(points)).T, costs)
    return np.where(choices == rule.n_classes, -1, choices)


def probabilities(rule: Classifier, truth: Classifier, costs: Array) -> Array:
    """P(decision | true class), with shape (run, class, decision).

    An exact method makes one run. Sampling makes several, whose spread is its standard error.
    """
    K, choices = costs.shape
    if np.count_nonzero(rule.priors) <= 2:
        return two_classes.probabilities(rule, truth, costs)[None]
    if rule.dimension <= 2 and (reweighted := _with_costs_in_its_priors(rule, costs)):
        return np.pad(slices.masses(reweighted, truth), [(0, 0), (0, choices - K)])[None]
    return sampling.shares(lambda points: decide(rule, points, costs), truth, choices)


def _with_costs_in_its_priors(rule: Classifier, costs: Array) -> Classifier | None:
    """A classifier whose most probable class is this rule's cheapest decision, if there is one.

    If a mistake's cost depends on the true class alone, it merely reweights that class's prior.
    """
    K, choices = costs.shape
    mistake = costs[:, :K].max(axis=1)
    by_class_alone = ((costs[:, :K] == mistake[:, None]) | np.eye(K, dtype=bool)).all()
    never_rejects = choices == K or costs[0, K] >= costs[:, :K].mean(axis=1).max()
    weights = rule.priors * (mistake - costs.diagonal())
    if by_class_alone and never_rejects and np.count_nonzero(weights) > 1:
        return Classifier(rule.means, rule.covariances, weights / weights.sum())
    return None


def expected_cost(rule: Classifier, truth: Classifier, costs: Array, paid: Array) -> float:
    """The mean of paid[class, decision], when the rule decides by `costs`."""
    runs = (probabilities(rule, truth, costs) * paid).sum(axis=2) @ truth.priors
    return sampling.summarise(runs, scale=float(np.ptp(paid)))


def quick_error(model: Classifier) -> float:
    """The Bayes error of a 1-D or 2-D model to three significant digits, for a live readout.

    >>> print(f"{quick_error(Classifier([[0, 0], [2, 0], [4, 0]], 1)):.3g}")
    0.212
    """
    if model.dimension == 2 and np.count_nonzero(model.priors) > 2:
        return slices.rough_error(model)
    costs = cost_table(model.labels, None, None)
    return expected_cost(model, model, costs, costs)
