"""The picture of any classifier of two features: its regions, and the data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.gaussian._numerics import inputs, rules
from bayesviz.gaussian.regions import rule_regions
from bayesviz.language import _

from . import regions
from .data_points import DataPoints
from .marks import Mark, Window
from .model import class_name, extent, feature_names, has_right_angles
from .scene import Scene
from .style import marker_of

MOST_CLASSES = 30


def classifier_scene(
    classifier: Any,
    X: ArrayLike | None,
    y: ArrayLike | None,
    truth: GaussianBayes | None,
    detail: int,
    tinted: bool,
    options: dict[str, Any],
) -> Scene:
    rules.check(classifier, 2)
    if not isinstance(detail, int | np.integer) or not 8 <= detail <= 500:
        raise ValueError(f"detail must be a whole number from 8 to 500, not {detail!r}.")
    fitted_to = rules.feature_names(classifier) or None
    data = DataPoints.read(X, y, 2, fitted_to)
    if not (data or truth or (options.get("xlim") and options.get("ylim"))):
        raise ValueError("A classifier does not say where to look. Give X, or xlim and ylim.")
    given = [] if y is None else np.asarray(y, dtype=object).ravel().tolist()
    seen = _in_order({*np.asarray(getattr(classifier, "classes_", [])).tolist(), *given})
    # A class keeps its colour from the true model's picture.
    labels = list(dict.fromkeys([*(truth.labels if truth else ()), *seen]))

    def decide(points: NDArray) -> NDArray:
        predicted = rules.predictions(classifier, points)
        labels.extend(_in_order(set(predicted.tolist()) - set(labels)))
        if len(labels) > MOST_CLASSES:
            raise ValueError(
                f"There are more than {MOST_CLASSES} different labels. The classifier must give "
                "each point's class, and not a score or a probability."
            )
        return rules.indices(predicted, labels)

    def marks(window: Window) -> list[Mark]:
        found = rule_regions(decide, *window, detail)
        looks = {k: (k, class_name(label)) for k, label in enumerate(labels)}
        legend = [
            Mark("points", [], k, name, size=4, marker=marker_of(k)) for k, name in looks.values()
        ]
        crowds = data.X[:: len(data.X) // 50 + 1] if data and len(data.X) else found.centre[None]
        drawn = regions.areas(found, looks) + regions.borders(found)
        return legend + (drawn + regions.names(found, looks, crowds)) * tinted

    names = fitted_to or inputs.column_names(X) or (truth and truth.features)
    xlabel, ylabel = names or feature_names(GaussianBayes([[0, 0]], 1))
    in_view = data.X if data else extent(truth) if truth else np.empty((0, 2))
    defaults: dict[str, Any] = {"xlabel": xlabel, "ylabel": ylabel}
    defaults["alt"] = _("The decision regions of a classifier")
    defaults["equal"] = not names and len(in_view) > 0 and has_right_angles(in_view)
    scene = Scene(**defaults | options).layer(marks, in_view)
    if data:
        decided = decide(data.X)
        data.add_to(scene, labels, range(len(labels)), lambda _: decided)
    return scene


def _in_order(labels: set) -> list:
    return sorted(labels, key=lambda label: (isinstance(label, str), label))
