"""A figure that a browser can't work out gets a frame for every setting of its controls."""

import math
from itertools import product
from typing import Any

from ....bad_input import InputError
from ....view.figure.controls import Control
from ....view.figure.state import State

MOST_RECORDED = 600  # frames of one figure


def recording(state: State) -> dict[str, Any]:
    stops = {name: _stops(control) for name, control in state.controls.items()}
    if state.handles or math.prod(map(len, stops.values())) > MOST_RECORDED:
        raise InputError(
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
