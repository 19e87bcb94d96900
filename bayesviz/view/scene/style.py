"""Colours and marker shapes, shared by the still and the live renderer."""

import numpy as np
from numpy.typing import NDArray

from bayesviz.gaussian._numerics.equation import SUBSCRIPTS

Color = int | str

# (on a light page, on a dark page, on either). The first six are Okabe and Ito's colour-blind-safe
# set, the rest Paul Tol's, lightened for dark pages. No ten colours are all distinct to every
# reader, so each class also has a marker shape, and its regions carry its name.
CLASS_COLORS = [
    ("#0072b2", "#4aa8e8", "#0f7fc4"),
    ("#d55e00", "#f5873b", "#d55e00"),
    ("#009e73", "#2cc79b", "#009e73"),
    ("#cc79a7", "#e39cc4", "#cc79a7"),
    ("#e69f00", "#f0d442", "#e69f00"),
    ("#56b4e9", "#a5dcfa", "#56b4e9"),
    ("#332288", "#9a8cf0", "#6f5fd0"),
    ("#882255", "#e0608f", "#b8467a"),
    ("#999933", "#bcbc55", "#999933"),
    ("#555555", "#c4c4c4", "#808080"),
]
ROLE_COLORS = {
    "ink": ("#1b1b1b", "#ececec", "#767676"),
    "muted": ("#6e6e6e", "#a3a3a3", "#949494"),
    "accent": ("#7b3294", "#d3a4f0", "#a35cc4"),
}
LIGHT, DARK, EITHER = range(3)


def _regular(corners: int, turn: float = 0, radii: tuple[float, ...] = (1,)) -> NDArray:
    angles = np.pi / 2 + 2 * np.pi * (np.arange(corners) + turn) / corners
    return np.resize(radii, corners)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


_ARM = np.array([[0.36, 0.36], [0.36, 1.15], [-0.36, 1.15]])
_PLUS = np.vstack([_ARM @ np.linalg.matrix_power([[0, 1], [-1, 0]], k) for k in range(4)])
MARKERS = {
    "circle": _regular(12),
    "square": _regular(4, 0.5, (1.2,)),
    "triangle": _regular(3, 0, (1.35,)),
    "diamond": _regular(4, 0, (1.3,)),
    "down": _regular(3, 0.5, (1.35,)),
    "plus": _PLUS,
    "star": _regular(10, 0, (1.45, 0.6)),
    "cross": _PLUS @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2),
    "left": _regular(3, 0.75, (1.35,)),
    "right": _regular(3, 0.25, (1.35,)),
}


def shades(color: Color) -> tuple[str, str, str]:
    """A colour's forms for a LIGHT page, a DARK one, and EITHER."""
    if isinstance(color, int | np.integer):
        return CLASS_COLORS[color % len(CLASS_COLORS)]
    if color not in ROLE_COLORS:
        raise ValueError(
            f"color={color!r} is unknown. Use a class index (0, 1, …) or one of "
            f"{', '.join(map(repr, ROLE_COLORS))}, which read well in both themes."
        )
    return ROLE_COLORS[color]


def marker_of(color: Color) -> str:
    """The shape that goes with a colour. Past ten classes, colours and shapes pair up anew."""
    if isinstance(color, str):
        return "circle"
    return list(MARKERS)[(color + color // len(MARKERS)) % len(MARKERS)]


def subscript(number: int) -> str:
    """12 as ₁₂."""
    return str(number).translate(SUBSCRIPTS)
