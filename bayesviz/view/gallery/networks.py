"""Lesson 08's pictures: where to cut a feature, and TAN's tree."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr

from bayesviz.language import _, pgettext
from bayesviz.naive import TAN, MDLDiscretizer
from bayesviz.phrases import listed

from ..scene import Row, Scene
from ..scene.marks import Limits


def gains_and_prices(x: ArrayLike, y: ArrayLike) -> tuple[NDArray, NDArray, NDArray]:
    """Each place where x could be cut, the nats that the cut saves, and its MDL price.

    >>> [part.round(2).tolist() for part in gains_and_prices([1, 1, 2, 2], list("aabb"))]
    [[1.5], [2.77], [1.66]]
    """
    values, value_of_row = np.unique(x, return_inverse=True)
    classes, class_of_row = np.unique(y, return_inverse=True)
    counts = np.zeros((len(values), len(classes)))
    np.add.at(counts, (value_of_row, class_of_row), 1)
    whole = counts.sum(axis=0, keepdims=True)
    left = counts.cumsum(axis=0)[:-1]
    (n, k, h), (n1, k1, h1), (n2, k2, h2) = map(_rows_classes_entropy, (whole, left, whole - left))
    gains = n * h - n1 * h1 - n2 * h2
    prices = np.log(n - 1) + np.log(3.0**k - 2) - (k * h - k1 * h1 - k2 * h2)
    return (values[:-1] + values[1:]) / 2, gains, prices


def _rows_classes_entropy(counts: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    rows = counts.sum(axis=1)
    return rows, (counts > 0).sum(axis=1), entr(counts / rows[:, None]).sum(axis=1)


def cut_picture(x: ArrayLike, y: ArrayLike, classes: list[str], xlim: Limits, xlabel: str) -> Row:
    """One feature by class with its MDL cuts, beside the gain and price of every first cut.

    >>> data, bargain = cut_picture([1, 2] * 10, ["a", "b"] * 10, ["a", "b"], (0, 3), "x")
    >>> bargain.notes[-1]
    'Cuts kept: 1.5'
    """
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=str)
    data = Scene(
        xlim,
        (-0.6, len(classes) - 0.4),
        xlabel=xlabel,
        ylabel=_("class"),
        yticks={},
        title=_("The data, and the cuts kept"),
        alt=_("A strip of points for each class, with an upright line at each cut."),
    )
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(x))
    for i, name in enumerate(classes):
        data.points(x[y == name], i + jitter[y == name], color=i, label=name)
    (cuts,) = MDLDiscretizer().fit(x[:, None], y).cuts_
    for cut in cuts:
        data.line((cut, 0), (0, 1), color="ink", label=_("cut kept"))

    places, gains, prices = gains_and_prices(x, y)
    bargain = Scene(
        xlim,
        (0, 0.75),
        xlabel=_("place of the cut: {xlabel}").format(xlabel=xlabel),
        ylabel=_("nats a row"),
        title=_("Does the first cut pay?"),
        alt=_("The gain and the price of a first cut, against its place."),
    )
    bargain.curve(places, gains / len(x), color="accent", label=pgettext("legend", "gain"))
    bargain.curve(places, prices / len(x), color="muted", label=pgettext("legend", "price"))
    if len(places):
        best = gains.argmax()
        bargain.points(places[best], gains[best] / len(x), color="accent", size=5)
        bargain.note(
            _(
                "The best first cut, at {place:g}, saves {gain:.1f} nats and costs {price:.1f}."
            ).format(place=places[best], gain=gains[best], price=prices[best])
        )
    kept = listed(f"{cut:g}" for cut in cuts) or pgettext("list", "none")
    return data | bargain.note(_("Cuts kept: {kept}").format(kept=kept))


def tree_picture(model: TAN, links: int) -> Scene:
    """The first `links` arrows of a fitted TAN, over grey lines as thick as each pair's weight.

    >>> model = TAN().fit([["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], [0, 1, 1, 0])
    >>> tree_picture(model, 1).notes[0]
    'Weight of the arrows: 0.693 nats a row'
    """
    weights: pd.DataFrame = model.information_ * np.log(2)
    names, edges = list(weights), model.edges_[:links]
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(names)) / len(names)
    place = dict(zip(names, np.column_stack([np.cos(angles), np.sin(angles)]), strict=True))
    arrows = listed(
        _("{parent} to {child}").format(parent=parent, child=child) for parent, child in edges
    ) or _("none yet")
    scene = Scene(
        (-1.8, 1.8),
        (-1.35, 1.35),
        axes=False,
        alt=_("The features on a ring. Arrows run from parent to child: {arrows}").format(
            arrows=arrows
        ),
    )
    heaviest = weights.to_numpy().max() or 1
    for a, b in combinations(names, 2):
        along = place[b] - place[a]
        across = np.array([-along[1], along[0]]) / np.hypot(*along)
        half = across * (0.003 + 0.04 * weights.at[a, b] / heaviest)
        band = [place[a] + half, place[b] + half, place[b] - half, place[a] - half]
        scene.area(band, opacity=0.22, label=_("width: information shared within a class"))
    for parent, child in edges:
        start, along = place[parent], place[child] - place[parent]
        heading = along / np.hypot(*along)
        scene.arrow(start + 0.06 * heading, start + along - 0.06 * heading, color="accent")
        beside = (24 * heading[1], -14 * heading[0])
        scene.text(start + 0.65 * along, f"{weights.at[parent, child]:.3f}", size=12, offset=beside)
    for name, (across, up) in place.items():
        scene.points(across, up, size=5, opacity=1)
        scene.text((across, up), name, offset=(30 * across, 18 if up > 0 else -18))
    total = sum(weights.at[edge] for edge in edges)
    scene.note(_("Weight of the arrows: {total:.3f} nats a row").format(total=total))
    if links > len(edges):
        complete = _("The tree is complete, and has only {count} of the {links} links.")
        scene.note(complete.format(count=len(edges), links=links))
    return scene.note(_("The class is also a parent of every feature, and is not drawn."))
