"""The error of a threshold between two classes on a line."""

import numpy as np
from numpy.typing import NDArray

from bayesviz.gaussian import GaussianBayes
from bayesviz.gaussian.elementary import Phi
from bayesviz.language import _

from ..scene import Row, Scene, draw


def threshold_error(model: GaussianBayes, t: float, xlim: tuple[float, float]) -> Row:
    """The rule "the first class if x < t": its error as an area, and as a point on a curve.

    The model has two classes and one feature. The heights suit standard deviations near 1.

    >>> areas, curve = threshold_error(GaussianBayes([0, 2], 1), 0, (-3, 5))
    >>> areas.notes
    ['At t = 0.00 the error is 26.14%: 15.87% unavoidable and 10.27% avoidable']
    """
    if (model.n_classes, model.dimension) != (2, 1):
        raise ValueError("A threshold parts two classes on a line. Give a 1-D model of two.")
    t = round(t, 2)  # as the note states it
    crossings = model.boundary().roots
    x = np.unique(np.clip([*np.linspace(*xlim, 121), *crossings, t], *xlim))
    joint = model.priors * model.density(x)
    error, least = float(_error(model, t)), model.bayes_error()

    alt = _("Two weighted bell curves, with the error of a threshold shaded")
    areas = draw(model, regions=False, xlim=xlim, ylim=(0, 0.45), alt=alt)
    areas.model = None  # a copy of it would have its own threshold, and not this one
    lower = joint.min(axis=1)
    areas.area(x, lower, label=_("unavoidable error"))
    for side, missed in ((x <= t, 1), (x >= t, 0)):
        top, bottom = (np.column_stack([x, height])[side] for height in (joint[:, missed], lower))
        areas.area(
            np.vstack([top, bottom[::-1]]), color="accent", opacity=0.6, label=_("avoidable")
        )
    areas.line((t, 0), (0, 1), color="accent")
    room = (xlim[1] - xlim[0]) / 8  # nearer to an edge, a label would run over it
    if t > xlim[0] + room:
        areas.text((t, 0.42), f"← {model.labels[0]}", color=0, align="right", offset=(-6, 0))
    if t < xlim[1] - room:
        areas.text((t, 0.42), f"{model.labels[1]} →", color=1, align="left", offset=(6, 0))
    place = f"{t:z.2f}".replace("-", "−")
    areas.note(
        _(
            "At t = {place} the error is {error:.2%}: {least:.2%} unavoidable and {extra:z.2%} "
            "avoidable"
        ).format(place=place, error=error, least=least, extra=error - least)
    )

    alt = _("The probability of error against the threshold")
    curve = Scene(xlim, (0, 0.9), xlabel=_("threshold t"), ylabel=_("P(error)"), alt=alt)
    curve.curve(x, _error(model, x)).line((0, least), (1, 0), label=_("Bayes error"))
    return areas | curve.points([t, error], color="accent", size=5)


def _error(model: GaussianBayes, t: float | NDArray) -> NDArray:
    (P_1, P_2), (mu_1, mu_2) = model.priors, model.means.ravel()
    sigma_1, sigma_2 = np.sqrt(model.covariances.ravel())
    return P_1 * Phi((mu_1 - t) / sigma_1) + P_2 * Phi((t - mu_2) / sigma_2)
