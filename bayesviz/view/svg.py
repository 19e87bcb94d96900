"""Turn panels into SVG elements for `picture.js`.

An element is [tag, attributes, text or children]. The browser sets text with `textContent`, so a
label is never read as markup.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .marks import ASPECT, Mark, Panel, Window, describe, legend_marks
from .style import MARKERS, Color, shades

Element = list[Any]

_LEFT, _RIGHT, _BOTTOM = 54, 10, 38  # margins around a plotting area, in pixels
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def frame(panels: Sequence[Panel]) -> dict[str, Any]:
    """All that the browser needs to show one state of a figure."""
    width = 476 if len(panels) == 1 else 840 // len(panels) - _LEFT - _RIGHT
    size = np.array([width, round(width / ASPECT)])
    top = 24 if any(panel.title for panel in panels) else 8
    stride = _LEFT + width + _RIGHT
    elements, handles = [], []
    for index, panel in enumerate(panels):
        box = [index * stride + _LEFT, top, *size.tolist()]
        elements.append(_panel(panel, box))
        handles += [_handle(mark, panel, box) for mark in panel.marks if mark.kind == "handle"]
    return {
        "size": [stride * len(panels), top + int(size[1]) + _BOTTOM],
        "elements": elements,
        "handles": handles,
        "legend": [_legend_entry(mark) for mark in legend_marks(panels)],
        "notes": [["div", {}, note] for panel in panels for note in panel.notes],
        "alt": describe(panels),
    }


def _panel(panel: Panel, box: list[int]) -> Element:
    left, top, width, height = box
    marks = [mark for mark in panel.marks if mark.kind != "handle"]
    marks.sort(key=lambda mark: mark.kind == "text")  # words go on top
    drawn = [element for mark in marks for element in _elements(mark, panel.window, width, height)]
    children = [
        ["svg", {"width": width, "height": height}, drawn],  # an inner svg clips
        ["text", {"x": width / 2, "y": -9, "class": "bv-title"}, panel.title],
        ["g", {"class": "bv-axes"}, _axes(panel, width, height) if panel.axes else []],
    ]
    return ["g", {"transform": f"translate({left} {top})"}, children]


@lru_cache(maxsize=256)  # a mark that is used again is the same object
def _elements(mark: Mark, window: Window, width: int, height: int) -> list[Element]:
    parts = [_pixels(part, window, width, height) for part in mark.parts if len(part)]
    if mark.kind == "text":
        return [_text(mark, part[0].tolist()) for part in parts]
    return [_shape(mark, parts)]


def _axes(panel: Panel, width: int, height: int) -> list[Element]:
    outline = f"M0 0H{width}V{height}H0Z"
    upright = f"translate(-45 {height / 2})rotate(-90)"
    labels = [
        ["text", {"x": width / 2, "y": height + 29, "class": "bv-name"}, panel.xlabel],
        ["text", {"transform": upright, "class": "bv-name"}, panel.ylabel],
    ]
    (left, right), (bottom, top) = panel.window
    for value, text in panel.xticks.items():
        x = round((value - left) / (right - left) * width, 1)
        outline += f"M{x} {height}v4"
        labels.append(["text", {"x": x, "y": height + 13, "text-anchor": "middle"}, str(text)])
    for value, text in panel.yticks.items():
        y = round((top - value) / (top - bottom) * height, 1)
        outline += f"M0 {y}h-4"
        labels.append(["text", {"x": -7, "y": y, "text-anchor": "end"}, str(text)])
    return [["path", {"d": outline}, ""], *labels]


def _pixels(points: NDArray, window: Window, width: int, height: int) -> NDArray:
    (left, right), (bottom, top) = window
    scale = (width / (right - left), height / (bottom - top))
    return ((points - (left, top)) * scale).clip(-1e6, 1e6)


def _shape(mark: Mark, parts: Sequence[NDArray]) -> Element:
    look: dict[str, Any] = {"style": _color(mark.color)}
    if mark.opacity < 1:  # plain `opacity` would make the browser compose a layer for each mark
        look["stroke-opacity" if mark.hollow else "fill-opacity"] = mark.opacity
    if mark.kind == "area":
        return [
            "path",
            {"d": "".join(_path(p) + "Z" for p in parts), "class": "bv-area", **look},
            "",
        ]
    if mark.kind == "points":
        stamp = "M%.1f %.1f" + _marker(mark.marker, mark.size)
        d = "".join(stamp * len(part) % tuple(part.ravel().tolist()) for part in parts)
        return ["path", {"d": d, "class": "bv-hollow" if mark.hollow else "bv-solid", **look}, ""]
    if mark.kind == "arrow":
        parts = [*parts, _arrowhead(*parts[0])]
    look |= {"stroke-width": mark.size, "class": "bv-line bv-dash" if mark.dash else "bv-line"}
    return ["path", {"d": "".join(map(_path, parts)), **look}, ""]


def _path(points: NDArray) -> str:
    return "M" + "%.1f %.1f " * len(points) % tuple(points.ravel().tolist())


@lru_cache
def _marker(name: str, r: float) -> str:
    """A marker's outline, relative to the current point."""
    if name == "circle":
        return f"m{-r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0"
    steps = np.diff(np.round(MARKERS[name] * (r, -r), 1), axis=0, prepend=[[0, 0]])
    return "m" + " ".join(f"{step:.3g}" for step in steps.ravel().tolist()) + "z"


def _arrowhead(start: NDArray, tip: NDArray) -> NDArray:
    angle = np.arctan2(*(start - tip)[::-1]) + np.array([-0.4, 0.4])
    barbs = tip + 9 * np.column_stack([np.cos(angle), np.sin(angle)])
    return np.array([barbs[0], tip, barbs[1]])


def _text(mark: Mark, at: list[float]) -> Element:
    place = {"x": round(at[0] + mark.offset[0], 1), "y": round(at[1] - mark.offset[1], 1)}
    look = {"style": _color(mark.color), "font-size": mark.size, "class": "bv-word"}
    return ["text", {**place, **look, "text-anchor": _ANCHORS[mark.align]}, mark.text]


def _handle(mark: Mark, panel: Panel, box: list[int]) -> dict[str, Any]:
    point = mark.parts[0][0].tolist()
    at = [(x - low) / (high - low) for x, (low, high) in zip(point, panel.window, strict=True)]
    where = ", ".join(f"{value:.3g}" for value in point[: len(mark.axis)])
    return {
        "name": mark.text,
        "label": f"{mark.label}, at {where}. Drag it, or use the arrow keys.",
        "at": [min(1, max(0, fraction)) for fraction in at],
        "box": box,
        "axis": mark.axis,
        "style": _color(mark.color),
        "shape": "M0 0" + _marker(mark.marker, mark.size),
        "hollow": mark.hollow,
    }


def _legend_entry(mark: Mark) -> Element:
    samples = {"area": [[1, 1], [21, 1], [21, 13], [1, 13]], "points": [[11, 7]]}
    sample = _shape(mark, [np.array(samples.get(mark.kind, [[1, 7], [21, 7]]))])
    return ["span", {}, [["svg", {"width": 22, "height": 14}, [sample]], ["span", {}, mark.label]]]


@lru_cache
def _color(color: Color) -> str:
    return "color:light-dark({},{})".format(*shades(color))
