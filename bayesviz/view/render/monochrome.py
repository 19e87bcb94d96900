"""How marks look in black and white: a class has its own dashes, hatching and marker.

A text may speak of "the solid curve" or "the dashed one", so those two looks go first to the
curves that have them in colour.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..scene.marks import Mark, Panel
from ..scene.style import Color, shades

PRINT = -1  # a page, beside LIGHT, DARK and EITHER

_GREYS: dict[Color, str] = {"muted": "#777777", "accent": "#666666"}
_DOT, _DASH = (1, 1.3), (5, 1.3)  # ink and gap, in line widths
_DASHES = [_DASH + _DOT, _DOT, _DASH + 2 * _DOT, 2 * _DASH + _DOT, _DASH + 3 * _DOT, (1, 3.5)]
_HATCHES = ["/", "\\", ".", "-", "|", "x", "o", "+", "*", "O"]
_TINT = 0.2  # an area that is fainter than this lies behind other marks


def shade(color: Color, page: int) -> str:
    return _GREYS.get(color, "#000000") if page == PRINT else shades(color)[page]


def with_plain_lines(panels: Sequence[Panel]) -> list[Panel]:
    """Give the plain solid line, and plain dashes, each to one class, unless ink has taken it."""
    curves = [mark for panel in panels for mark in panel.marks if mark.kind == "curve"]
    plain = set()
    for dash in False, True:
        colors = {curve.color for curve in curves if curve.dash == dash}
        classes = [color for color in colors if not isinstance(color, str)]
        if classes and "ink" not in colors:
            plain.add((min(classes), dash))

    def restyled(mark: Mark) -> Mark:
        is_plain = mark.kind == "curve" and (mark.color, mark.dash) in plain
        return replace(mark, color="ink") if is_plain else mark

    return [replace(panel, marks=[*map(restyled, panel.marks)]) for panel in panels]


def curve_style(mark: Mark, width: float) -> dict[str, Any]:
    dashes: tuple[float, ...] = (4, 2.5) if mark.dash else ()
    if not isinstance(mark.color, str):
        dashes = _DASHES[mark.color % len(_DASHES)]
        if mark.dash:  # the class's pattern, after a long gap
            dashes = (4, 4, *dashes[:-1], 4)
    return {
        "color": shade(mark.color, PRINT),
        "alpha": mark.opacity,
        "linewidth": width * (1.6 if mark.color == "accent" else 0.85),
        "linestyle": (0, dashes) if dashes else "-",
    }


def fill_style(mark: Mark) -> dict[str, Any]:
    if isinstance(mark.color, str):
        darkness = 0.9 if mark.color == "accent" else 0.45
        return {"facecolor": "black", "alpha": darkness * mark.opacity, "linewidth": 0}
    hatch = _HATCHES[mark.color % len(_HATCHES)]
    if mark.opacity < _TINT:
        return {"facecolor": "none", "edgecolor": "#c4c4c4", "hatch": 2 * hatch, "linewidth": 0}
    return {"facecolor": "none", "edgecolor": "#333333", "hatch": 4 * hatch, "linewidth": 0.5}


def curve_named_by(entry: Mark, panels: Sequence[Panel]) -> Mark | None:
    """In colour, a class's marker in the legend also names its curves. Here it must show one."""
    if entry.kind != "points" or isinstance(entry.color, str):
        return None
    curves = (mark for panel in panels for mark in panel.marks if mark.kind == "curve")
    return next((curve for curve in curves if curve.color == entry.color and not curve.label), None)
