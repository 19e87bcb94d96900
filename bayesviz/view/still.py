"""Draw panels with matplotlib: for export, and for the still that shows without a kernel."""

import base64
import io
import textwrap
import warnings
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from .marks import ASPECT, Mark, Panel, describe, legend_marks
from .style import MARKERS, shades

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_POINTS_PER_PIXEL = 0.75
_CHINESE_FONTS = [
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "PingFang SC",
    "SimHei",
]


def still_bundle(panels: Sequence[Panel]) -> tuple[dict, dict]:
    """A PNG of the panels with its text alternative, as Jupyter's data and metadata."""
    from matplotlib.figure import Figure

    inches = 5.4 if len(panels) == 1 else 8.6 / len(panels)
    figure = Figure(figsize=(inches * len(panels), inches / ASPECT), dpi=120, facecolor="white")
    figure.subplots_adjust(left=0.6 / inches / len(panels), right=0.99, top=0.95, wspace=0.22)
    row = figure.subplots(1, len(panels), squeeze=False)[0]
    for panel, ax in zip(panels, row, strict=True):
        draw_panel(panel, ax)
    with warnings.catch_warnings():
        # A label in a script that no installed font has still shows in the live picture.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        draw_captions(panels, row[0], inches * len(panels) - 0.4)
        figure.savefig(png := io.BytesIO(), format="png", bbox_inches="tight", pad_inches=0.08)
    alt = describe(panels)
    width = int.from_bytes(png.getvalue()[16:20]) * 96 // 120  # from the PNG's header
    data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": alt}
    return data, {"image/png": {"width": width, "alt": alt}}


def draw_panel(panel: Panel, ax: "Axes") -> None:
    """Draw the marks and the axes."""
    for order, mark in enumerate(panel.marks):
        for artist in _artists(mark, ax):
            artist.set_zorder(1 + order / len(panel.marks) + (mark.kind in ("text", "handle")))
    ax.set_xticks(list(panel.xticks), [str(t) for t in panel.xticks.values()], **_plain(11))
    ax.set_yticks(list(panel.yticks), [str(t) for t in panel.yticks.values()], **_plain(11))
    ax.set(xlim=panel.window.x, ylim=panel.window.y, box_aspect=1 / ASPECT)
    ax.set_xlabel(panel.xlabel, **_plain(13))
    ax.set_ylabel(panel.ylabel, **_plain(13))
    ax.set_title(panel.title, **_plain(13))
    for spine in ax.spines.values():
        spine.set_color(shades("muted")[0])
    if not panel.axes:
        ax.set_axis_off()


def draw_captions(panels: Sequence[Panel], ax: "Axes", inches: float) -> None:
    """Put the legend and the notes under the axes, within a width."""
    from matplotlib.transforms import offset_copy

    drop = 34 if panels[0].axes else 4  # points below the axes
    if entries := legend_marks(panels):
        labels = [mark.label for mark in entries]
        columns = int(np.clip(inches * 14 // (max(map(len, labels)) + 4), 1, len(labels)))
        legend = ax.legend(
            [_swatch(mark) for mark in entries],
            labels,
            ncols=columns,
            loc="upper left",
            bbox_to_anchor=(0, 0),
            bbox_transform=offset_copy(ax.transAxes, ax.get_figure(True), 0, -drop, "points"),
            prop={"family": _fonts(), "size": 9},
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            columnspacing=1.2,
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
        drop += 14 * -(-len(labels) // columns) + 2
    lines = [
        line
        for panel in panels
        for note in panel.notes
        for line in textwrap.wrap(note, int(inches * 15), subsequent_indent="    ")
    ]
    if lines:
        place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        ax.annotate("\n".join(lines), (0, 0), (0, -drop), va="top", **place, **_plain(12))


def _artists(mark: Mark, ax: "Axes") -> Sequence["Artist"]:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path
    from matplotlib.patheffects import withStroke

    parts = [part for part in mark.parts if len(part)]
    color = shades(mark.color)[0]
    if not parts:
        return []
    if mark.kind == "area":
        rings = [Path(np.vstack([ring, ring[:1]]), closed=True) for ring in parts]
        path = Path.make_compound_path(*rings)
        return [ax.add_patch(PathPatch(path, facecolor=color, alpha=mark.opacity, linewidth=0))]
    if mark.kind == "arrow":
        head = {"arrowstyle": "-|>", "color": color, "lw": 1.5, "shrinkA": 0, "shrinkB": 0}
        arrow = ax.annotate("", parts[0][1], parts[0][0], arrowprops=head, annotation_clip=False)
        arrow.set_in_layout(False)
        arrow.arrow_patch.set_clip_path(ax.patch)  # type: ignore[union-attr]
        return [arrow]
    if mark.kind == "text":
        offset = tuple(_POINTS_PER_PIXEL * np.array(mark.offset))
        halo = [withStroke(linewidth=2, foreground="white", alpha=0.7)]
        look = {"color": color, "ha": mark.align, "va": "center", **_plain(mark.size)}
        look |= {"textcoords": "offset points", "path_effects": halo}
        return [ax.annotate(mark.text, parts[0][0], offset, **look)]
    return [line for part in parts for line in ax.plot(*part.T, **_line_style(mark))]


def _line_style(mark: Mark) -> dict[str, Any]:
    color, size = shades(mark.color)[0], _POINTS_PER_PIXEL * mark.size
    if mark.kind == "curve":
        dashes = "--" if mark.dash else "-"
        return {"color": color, "alpha": mark.opacity, "linewidth": size, "linestyle": dashes}
    shape = MARKERS[mark.marker]
    return {
        "linestyle": "none",
        "alpha": mark.opacity,
        "marker": "o" if mark.marker == "circle" else np.vstack([shape, shape[:2]]),
        "markersize": 2 * size * np.abs(shape).max(),
        "markerfacecolor": "none" if mark.hollow else color,
        "markeredgecolor": color if mark.hollow else "white",
        "markeredgewidth": 0.9 if mark.hollow else 0.6 * (mark.size > 4),
    }


def _swatch(mark: Mark) -> "Artist":
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    if mark.kind == "area":
        return Patch(facecolor=shades(mark.color)[0], alpha=mark.opacity)
    return Line2D([], [], **_line_style(mark))


def _plain(pixels: float) -> dict[str, Any]:
    """Text properties under which a dollar sign is a dollar sign."""
    return {"fontsize": _POINTS_PER_PIXEL * pixels, "fontfamily": _fonts(), "parse_math": False}


@cache
def _fonts() -> list[str]:
    from matplotlib.font_manager import get_font_names

    return ["DejaVu Sans", *sorted(set(_CHINESE_FONTS) & set(get_font_names()))]
