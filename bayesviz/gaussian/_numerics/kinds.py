"""The names of quadrics, from the signs in their standard form."""

import numpy as np

from ...language import N_
from .arrays import Array
from .rounding import StandardForm

KINDS = (  # for translators
    *(N_("empty"), N_("identical"), N_("point"), N_("two points"), N_("double point")),
    *(N_("line"), N_("parallel lines"), N_("crossing lines"), N_("double line")),
    *(N_("circle"), N_("ellipse"), N_("parabola"), N_("hyperbola")),
    *(N_("plane"), N_("parallel planes"), N_("crossing planes"), N_("double plane")),
    *(N_("sphere"), N_("ellipsoid"), N_("hyperboloid"), N_("cone")),
    *(N_("elliptic paraboloid"), N_("hyperbolic paraboloid")),
    *(N_("elliptic cylinder"), N_("hyperbolic cylinder"), N_("parabolic cylinder")),
    *(N_("hyperplane"), N_("parallel hyperplanes"), N_("crossing hyperplanes")),
    *(N_("double hyperplane"), N_("subspace")),
)
FLATS = {0: "point", 1: "line", 2: "plane"}  # by their own dimension
ROUND = 1e-9  # the relative difference between axes that still makes a circle


def kind_of(form: StandardForm, quadratic: Array) -> str:
    """One of `KINDS`. Only `quadratic`, in the user's own units, tells a circle from an ellipse."""
    d, rank = len(form.a), int(np.count_nonzero(form.a))
    flat = FLATS.get(d - 1, "hyperplane")
    if form.has_linear_axis:
        if rank == 0:
            return flat
        if rank == 1:
            return "parabola" if d == 2 else "parabolic cylinder"
        return "hyperbolic paraboloid" if form.has_both_signs else "elliptic paraboloid"
    if rank == 0:
        return "empty" if form.height else "identical"
    if form.height == 0:
        if form.has_both_signs:
            return f"crossing {flat}s" if rank == 2 else "cone"
        return f"double {flat}" if rank == 1 else FLATS.get(d - rank, "subspace")
    if not form.has_both_signs and form.height * form.a.sum() > 0:
        return "empty"
    if rank == 1:
        return "two points" if d == 1 else f"parallel {flat}s"
    if rank < d:
        return "hyperbolic cylinder" if form.has_both_signs else "elliptic cylinder"
    if form.has_both_signs:
        return "hyperbola" if d == 2 else "hyperboloid"
    if abs(quadratic - quadratic[0, 0] * np.eye(d)).max() <= ROUND * abs(quadratic[0, 0]):
        return "circle" if d == 2 else "sphere"
    return "ellipse" if d == 2 else "ellipsoid"
