"""An exercise's figure, as a black-and-white SVG file, without the alt text that may tell."""

import gc
import warnings
from pathlib import Path

import matplotlib.style
from matplotlib.ticker import AutoMinorLocator

from ....bad_input import InputError
from ....course.variants import Variant
from ....view.render.still import in_black_and_white
from ....view.scene import scenes_in
from .pdf import GET_A_FONT

# The same bytes each time, whatever the lecturer's own matplotlibrc says.
_STYLE = {"svg.hashsalt": "bayesviz", "hatch.linewidth": 0.5}
_NO_METADATA = dict.fromkeys(["Date", "Creator", "Format", "Type"])
_MISSING_FONT = "Glyph .* missing from font|.*Noto Sans CJK SC"


def write_figure(variant: Variant, path: Path) -> bool:
    """Whether the exercise has a figure."""
    try:
        if (drawing := variant.figure()) is None:
            return False
        panels = [scene.panel() for scene in scenes_in(drawing)]
    except Exception as error:  # the lecturer's own code
        cause = f"Its figure can't be drawn. {type(error).__name__}: {error}."
        raise InputError(cause, "Correct its `figure`, or leave it out of the exam.") from error
    path.parent.mkdir(exist_ok=True)
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("error", _MISSING_FONT)
        try:
            figure = in_black_and_white(panels)
            if variant.handle:  # on paper, its place is read off the axis
                figure.axes[variant.handle.panel].xaxis.set_minor_locator(AutoMinorLocator(10))
            figure.savefig(path, bbox_inches="tight", pad_inches=0.04, metadata=_NO_METADATA)
        except UserWarning:
            raise InputError("No installed font has all its figure's words.", GET_A_FONT) from None
    del figure
    gc.collect(1)  # a figure's parts refer to each other, so they would pile up
    return True
