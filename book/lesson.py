"""Run one lesson, and keep what its page needs: outputs, figures, and the values of its names."""

import base64
import io
import math
import os
import pickle
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import nbformat
import reader
from downloads import ROOT, BookError
from shipping import pack

import bayesviz
from bayesviz.view.figure.controls import Control
from bayesviz.view.figure.explorer import ExplorerState
from bayesviz.view.figure.live import LiveState
from bayesviz.view.figure.state import State

MOST_RECORDED = 600  # frames of one figure
MOST_PACKED = 400_000  # letters of one value
UPLOAD = object()


@dataclass
class Figure:
    still: str  # markup
    view: dict[str, Any]  # of its first state
    packed: str | None


@dataclass
class Cell:
    kind: str  # "markdown" or "code"
    source: str
    folded: bool
    outputs: list[Any] = field(default_factory=list)  # markup, a Figure, a list of steps, or None
    names: dict[str, str | None] = field(default_factory=dict)  # packed, as they stood before it
    works_in_a_browser: bool = False  # its figures move, or else its code can be run again

    @property
    def figures(self) -> list[Figure]:
        return [output for output in self.outputs if isinstance(output, Figure)]

    @property
    def is_exercise(self) -> bool:
        return self.kind == "code" and "bv.check(" in self.source


def run(path: Path) -> tuple[list[Cell], list[State]]:
    """Run in a process of its own, since figures here are bare states with no widgets."""
    os.environ["MPLBACKEND"] = "agg"
    os.chdir(path.parent if (path.parent / "results").exists() else ROOT / "notebooks")
    vars(bayesviz).update(
        live=lambda function, /, **controls: LiveState(function, controls),
        explore=ExplorerState,
        upload=lambda path=None: UPLOAD,
    )
    names: dict[str, Any] = {"__name__": "__main__"}
    cells, states, packed = [], [], {}
    for source in nbformat.read(path, 4).cells:
        tags = source.metadata.get("tags", [])
        if "jupyter-only" in tags:
            continue
        cell = Cell(source.cell_type, source.source, folded="hide-input" in tags)
        cells.append(cell)
        if cell.kind != "code":
            continue
        cell.names = dict(packed)
        for value in reader.execute(cell.source, names):
            states += [value] * isinstance(value, State)
            cell.outputs.append(_output(value))
        cell.outputs += _matplotlib_pictures()
        touched = reader.names_in(compile(cell.source, "<cell>", "exec")) & names.keys()
        packed |= {name: _packed(names[name]) for name in touched - {"display"}}
    return cells, states


def _output(value: Any) -> Any:
    if value is UPLOAD:
        return None
    if isinstance(value, State):
        still = reader.picture(value.frame(), value.readouts())
        if value.error:
            raise BookError(f"A figure failed. {value.error}")
        return Figure(still, value.view(), _packed(value, math.inf))
    if hasattr(value, "up_to"):  # a derivation
        return [reader.as_html(value.up_to(k + 1)) for k in range(len(value.verdicts))]
    return reader.as_html(value)


def _packed(value: Any, most: float = MOST_PACKED) -> str | None:
    with suppress(pickle.PicklingError, TypeError, AttributeError, StopIteration):
        return packed if len(packed := pack(value)) < most else None
    return None


def _matplotlib_pictures() -> list[str]:
    pictures, pyplot = [], sys.modules.get("matplotlib.pyplot")
    for number in pyplot.get_fignums() if pyplot else ():
        assert pyplot
        pyplot.figure(number).savefig(image := io.BytesIO(), format="svg")
        pyplot.close(number)
        data = base64.b64encode(image.getvalue()).decode()
        pictures.append(f'<img alt="" src="data:image/svg+xml;base64,{data}">')
    return pictures


def recording(state: State) -> dict[str, Any]:
    """A frame for every setting of the controls, for a figure that a browser cannot work out."""
    stops = {name: _stops(control) for name, control in state.controls.items()}
    if state.handles or math.prod(map(len, stops.values())) > MOST_RECORDED:
        raise BookError(
            f"The figure with controls {list(stops)} needs more than numpy and sympy, so its "
            f"frames must be recorded. Give it no Point and at most {MOST_RECORDED} settings, or "
            "let its function use only numpy."
        )
    menus = [name for name, control in state.controls.items() if control.kind == "menu"]
    start, frames = {name: control.value for name, control in state.controls.items()}, {}
    others = [name for name in stops if name not in menus]
    for chosen in product(*(stops[name] for name in menus)):
        # A choice fits the axes again. Fit them where the sliders start, and hold them there.
        for name, value in [*((n, start[n]) for n in others), *zip(menus, chosen, strict=True)]:
            state.set(name, value)
        for values in product(*(stops[name] for name in others)):
            for name, value in zip(others, values, strict=True):
                if state.controls[name].value != value:
                    state.set(name, value)
            places = [stops[n].index(control.value) for n, control in state.controls.items()]
            frames[",".join(map(str, places))] = state.frame()
    return {"stops": stops, "frames": frames}


def _stops(control: Control) -> list[Any]:
    if control.kind != "slider":
        return list(range(len(control.options))) or [False, True]
    stride = 10 if control.log else 1  # a tenth of its fine steps will do
    values = map(control.stop, range(0, control.nearest_stop(control.max) + 1, stride))
    return sorted({control.accept(value) for value in [*values, control.value, control.max]})
