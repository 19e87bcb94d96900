"""Draw panels with matplotlib: for export, and for the still that shows without a kernel."""

import base64
import io
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..scene import Row, Scene, draw
from ..scene.labels import placed, text_width, wrapped
from ..scene.marks import ASPECT, Mark, Panel, describe, legend_marks
from ..scene.style import EITHER, LIGHT, MARKERS
from . import monochrome
from .fonts import fonts_for
from .monochrome import PRINT, shade

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_POINTS_PER_PIXEL = 0.75


def plot(model: Any, ax: "Axes | None" = None, **options: Any) -> "Axes":
    """Draw on matplotlib axes: a model, with the options of `draw`, or any scene or live figure.

    Scenes side by side share the room. The axes that are returned have the `.figure` to save.

    >>> from matplotlib.figure import Figure
    >>> from bayesviz import GaussianBayes
    >>> ax = plot(GaussianBayes([0, 2], [1, 4]), Figure().add_subplot(), xlabel="length")
    >>> ax.get_xlabel()
    'length'
    """
    if hasattr(state := getattr(model, "state", model), "still"):
        panels = state.still()
    elif (
        isinstance(model, Row | list | tuple) and all(isinstance(s, Scene) for s in model) and model
    ):
        panels = [scene.panel() for scene in model]
    else:
        panels = [(model if isinstance(model, Scene) else draw(model, **options)).panel()]
    count = len(panels)
    if ax is None:
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=(1.2 + 4.8 * count, 5.6), layout="constrained")
        row = list(figure.subplots(1, count, squeeze=False)[0])
        ax, pixels = row[0], figure.bbox.width * 0.85
    else:
        row, pixels = [ax], ax.get_window_extent().width
        if count > 1:
            ax.set_axis_off()
            row = [ax.inset_axes(((k + 0.15) / count, 0, 0.85 / count, 1)) for k in range(count)]
    _draw_panels(panels, row, pixels / ax.figure.dpi, LIGHT)
    return ax


def still_bundle(panels: Sequence[Panel]) -> tuple[dict, dict]:
    """A PNG of the panels with its text alternative, as Jupyter's data and metadata.

    It cannot know the reader's theme, so it is transparent, in colours that suit either.
    """
    from matplotlib.figure import Figure

    inches = 5.4 if len(panels) == 1 else 8.6 / len(panels)
    figure = Figure(figsize=(inches * len(panels), inches / ASPECT), dpi=120)
    figure.subplots_adjust(left=0.6 / inches / len(panels), right=0.99, top=0.95, wspace=0.22)
    row = figure.subplots(1, len(panels), squeeze=False)[0]
    _draw_panels(panels, row, inches * len(panels) - 0.4, EITHER)
    saving: dict[str, Any] = {"bbox_inches": "tight", "pad_inches": 0.08, "transparent": True}
    with warnings.catch_warnings():
        # A label in a script that no installed font has still shows in the live picture.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(png := io.BytesIO(), format="png", **saving)
    alt = describe(panels)
    width = int.from_bytes(png.getvalue()[16:20]) * 96 // 120  # from the PNG's header
    data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": alt}
    return data, {"image/png": {"width": width, "alt": alt}}


def in_black_and_white(panels: Sequence[Panel]) -> "Figure":
    """For a printed page, with two panels to a row, so that each can be read with a ruler."""
    from matplotlib.figure import Figure

    panels = monochrome.with_plain_lines(panels)
    columns, rows = min(len(panels), 2), -(-len(panels) // 2)
    inches = 4.4 if columns == 1 else 3.2
    figure = Figure(figsize=(inches * columns, inches * rows / ASPECT * 1.2))
    figure.subplots_adjust(0.5 / inches / columns, 0.05, 0.99, 0.98, wspace=0.22, hspace=0.15)
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(len(panels))]
    for panel, ax in zip(panels, axes, strict=True):
        _draw_panel(panel, ax, 82 * inches, PRINT)
    _draw_captions(panels, axes[(rows - 1) * columns], inches * columns - 0.4, PRINT)
    return figure


def _draw_panels(panels: Sequence[Panel], row: Sequence["Axes"], inches: float, page: int) -> None:
    for panel, ax in zip(panels, row, strict=True):
        _draw_panel(panel, ax, 82 * inches / len(panels), page)
    _draw_captions(panels, row[0], inches, page)


def _draw_panel(panel: Panel, ax: "Axes", pixels: float, page: int) -> None:
    """Draw the marks and the axes, in a plotting area about so many pixels wide."""
    marks = [mark for mark in panel.marks if mark.kind != "text"]
    marks += placed(panel, pixels, pixels / ASPECT)
    for order, mark in enumerate(marks):
        for artist in _artists(mark, ax, page):
            artist.set_zorder(1 + order / len(marks) + (mark.kind in ("text", "handle")))
    for axis, ticks in (ax.xaxis, panel.xticks), (ax.yaxis, panel.yticks):
        texts = [str(text) for text in ticks.values()]
        axis.set_ticks(list(ticks), texts, **_plain("".join(texts), 11, page))
    ax.set(xlim=panel.window.x, ylim=panel.window.y, box_aspect=1 / ASPECT)
    ax.set_xlabel(panel.xlabel, **_plain(panel.xlabel, 13, page))
    ax.set_ylabel(panel.ylabel, **_plain(panel.ylabel, 13, page))
    ax.set_title(panel.title, **_plain(panel.title, 13, page))
    ax.tick_params(color=shade("muted", page))
    for spine in ax.spines.values():
        spine.set_color(shade("muted", page))
    if not panel.axes:
        ax.set_axis_off()


def _draw_captions(panels: Sequence[Panel], ax: "Axes", inches: float, page: int) -> None:
    """Put the legend and the notes under the axes, within a width."""
    from matplotlib.transforms import offset_copy

    drop = 34 if panels[0].axes else 4  # points below the axes
    if entries := legend_marks(panels):
        labels = [mark.label for mark in entries]
        widest = max(text_width(label, 12) for label in labels) + (24 if page == PRINT else 0)
        columns = int(np.clip(inches * 96 // (widest + 45), 1, len(labels)))
        legend = ax.legend(
            [_swatch(mark, panels, page) for mark in entries],
            labels,
            ncols=columns,
            loc="upper left",
            bbox_to_anchor=(0, 0),
            bbox_transform=offset_copy(ax.transAxes, ax.get_figure(True), 0, -drop, "points"),
            prop={"family": fonts_for("".join(labels)), "size": 9},
            labelcolor=shade("ink", page),
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            columnspacing=1.2,
            handlelength=4 if page == PRINT else None,  # long enough to show its dashes
        )
        for entry in legend.get_texts():
            entry.set_parse_math(False)
        drop += 14 * -(-len(labels) // columns) + 2
    notes = [note for panel in panels for note in panel.notes]
    if text := "\n".join(line for note in notes for line in wrapped(note, 12, inches * 92)):
        place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        ax.annotate(text, (0, 0), (0, -drop), va="top", **place, **_plain(text, 12, page))


def _artists(mark: Mark, ax: "Axes", page: int) -> Sequence["Artist"]:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path
    from matplotlib.patheffects import withStroke

    parts = [part for part in mark.parts if len(part)]
    color = shade(mark.color, page)
    if not parts:
        return []
    if mark.kind == "area":
        rings = [Path(np.vstack([ring, ring[:1]]), closed=True) for ring in parts]
        path = Path.make_compound_path(*rings)
        return [ax.add_patch(PathPatch(path, **_fill_style(mark, page)))]
    if mark.kind == "arrow":
        head = {"arrowstyle": "-|>", "color": color, "lw": 1.5, "shrinkA": 0, "shrinkB": 0}
        arrow = ax.annotate("", parts[0][1], parts[0][0], arrowprops=head, annotation_clip=False)
        arrow.set_in_layout(False)
        arrow.arrow_patch.set_clip_path(ax.patch)  # type: ignore[union-attr]
        return [arrow]
    if mark.kind == "text":
        offset = tuple(_POINTS_PER_PIXEL * np.array(mark.offset))
        halo = [withStroke(linewidth=2, foreground="white", alpha=0.7)] if page == LIGHT else []
        if page == PRINT:
            halo = [withStroke(linewidth=3, foreground="white")]  # it clears the hatching
        look: dict[str, Any] = _plain(mark.text, mark.size, page)
        look |= {"color": color, "ha": mark.align, "va": "center"}
        look |= {"textcoords": "offset points", "path_effects": halo}
        return [ax.annotate(mark.text, parts[0][0], offset, **look)]
    return [line for part in parts for line in ax.plot(*part.T, **_line_style(mark, page))]


def _fill_style(mark: Mark, page: int) -> dict[str, Any]:
    if page == PRINT:
        return monochrome.fill_style(mark)
    return {"facecolor": shade(mark.color, page), "alpha": mark.opacity, "linewidth": 0}


def _line_style(mark: Mark, page: int) -> dict[str, Any]:
    color, size = shade(mark.color, page), _POINTS_PER_PIXEL * mark.size
    if mark.kind == "curve" and page == PRINT:
        return monochrome.curve_style(mark, size)
    if mark.kind == "curve":
        dashes = "--" if mark.dash else "-"
        return {"color": color, "alpha": mark.opacity, "linewidth": size, "linestyle": dashes}
    shape = MARKERS[mark.marker]
    white_rim = 0.6 if mark.size > 4 else 0
    return {
        "linestyle": "none",
        "alpha": mark.opacity,
        "marker": "o" if mark.marker == "circle" else np.vstack([shape, shape[:2]]),
        "markersize": 2 * size * np.abs(shape).max(),
        "markerfacecolor": "none" if mark.hollow else color,
        "markeredgecolor": color if mark.hollow else "white",
        "markeredgewidth": 0.9 if mark.hollow else white_rim,
    }


def _swatch(mark: Mark, panels: Sequence[Panel], page: int) -> "Artist":
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    if mark.kind == "area":
        return Patch(**_fill_style(mark, page))
    style = _line_style(mark, page)
    if page == PRINT and (curve := monochrome.curve_named_by(mark, panels)):
        style |= _line_style(curve, page)
    return Line2D([], [], **style)


def _plain(text: str, pixels: float, page: int) -> dict[str, Any]:
    """Text properties under which a dollar sign is a dollar sign."""
    font = {"fontsize": _POINTS_PER_PIXEL * pixels, "fontfamily": fonts_for(text)}
    return font | {"color": shade("ink", page), "parse_math": False}
