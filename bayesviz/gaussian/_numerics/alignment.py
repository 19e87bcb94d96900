"""Match one model's classes and features to another's, by name where they have names."""

import numpy as np

from ..classifier import Classifier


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
