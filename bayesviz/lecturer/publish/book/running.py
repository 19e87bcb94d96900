"""Run one lesson, and keep what its page needs: outputs, figures, and the values of its names."""

import ast
import base64
import io
import math
import os
import pickle
import sys
import warnings
from contextlib import chdir, suppress
from typing import Any

import bayesviz

from ....bad_input import InputError, located
from ....course.answer_key import exercise_in
from ....course.answer_key import packed as packed_key
from ....course.checks import load_checks, source_of
from ....course.variants import draw_variant
from ....language import use_language
from ....view.figure.explorer import ExplorerState
from ....view.figure.live import LiveState
from ....view.figure.state import State
from ....view.render.thumbnail import thumbnail
from ....view.scene import Row, Scene, scenes_in
from ..cache import alone, fresh_processes
from ..lesson import Cell, Lesson
from . import reader
from .outputs import Figure, Output, Run
from .recording import first_slider, recording, slider_frames
from .rehearsal import rehearse
from .shipping import pack, unpack

MOST_PACKED = 400_000  # letters of one value
_UPLOAD = object()


def on_the_page(lesson: Lesson) -> list[Cell]:
    return [cell for cell in lesson.cells if "jupyter-only" not in cell.tags]


def check_is_python(lesson: Lesson) -> None:
    """Say at once, and not after the other lessons have run, if a cell needs Jupyter."""
    for cell in on_the_page(lesson):
        try:
            if cell.kind == "code":
                ast.parse(reader.as_python(cell.source))
        except SyntaxError as error:
            raise InputError(
                f"This is not plain Python, which is all that the book runs: {error.msg}.",
                "Put a line that starts with % or ! in a cell of its own, tagged `jupyter-only`.",
                place=lesson.place(cell.line + (error.lineno or 1) - 1),
            ) from None


def run(lesson: Lesson) -> list[Run]:
    """What each code cell gave. Call it in a process of its own, whose `bv` it changes."""
    os.environ["MPLBACKEND"] = "agg"
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")  # from plt.show()
    vars(bayesviz).update(  # figures here are bare states, with no widgets
        live=lambda function, /, **controls: LiveState(function, controls),
        explore=ExplorerState,
        figure_of=_figure_of,
        upload=lambda path=None: _UPLOAD,
    )
    use_language(lesson.language)
    load_checks(packed_key(lesson.key))
    cells = [cell for cell in on_the_page(lesson) if cell.kind == "code"]
    with alone(lesson.attached) as folder, chdir(folder):
        sys.path.insert(0, str(folder))
        runs, states = _run_cells(cells, lesson)
        sys.path.remove(str(folder))
        with alone({}) as empty, chdir(empty), fresh_processes(1) as process:  # as in a browser
            verdicts = process.submit(rehearse, lesson, cells, runs).result()
        for cell, one, own_states, verdict in zip(cells, runs, states, verdicts, strict=True):
            works, varies = verdict
            one.works_in_a_browser, one.varies = works, works and varies
            if not works:
                with located(lesson.place(cell.line)):
                    for figure, state in zip(one.figures, own_states, strict=True):
                        figure.packed, figure.recording = None, recording(state)
        _draw_first_slider([figure for one in runs for figure in one.figures])
    return runs


def _figure_of(exercise: str) -> State | Scene | Row | None:
    variant = draw_variant(*source_of(exercise), 0)
    return variant.state() or variant.figure()


def _draw_first_slider(figures: list[Figure]) -> None:
    """From the very state that the browser will get. A recorded figure needs no Python anyway."""
    first = next((figure for figure in figures if first_slider(figure.view)), None)
    if first and first.packed:
        first.early = slider_frames(unpack(first.packed))


def _run_cells(cells: list[Cell], lesson: Lesson) -> tuple[list[Run], list[list[State]]]:
    names: dict[str, Any] = {"__name__": "__main__", "bv": bayesviz}
    runs, states, packed = [], [], {"bv": _packed(bayesviz)}
    for cell in cells:
        source = reader.as_python(cell.source)
        try:
            values = reader.execute(source, names)
            plots = _matplotlib_pictures()
            outputs = [*map(_output, values), *map(_image, plots)]
        except Exception as error:
            raise InputError(
                f"The book can't run this cell. {type(error).__name__}: {error}",
                "(If it needs Jupyter, tag it `jupyter-only`.)",
                place=lesson.place(cell.line),
            ) from None
        exercise = lesson.exercise_at(cell)
        form = exercise_in(exercise.source).form() if exercise else None
        thumbnails = [*filter(None, map(_thumbnails, values)), *([plot] for plot in plots)]
        runs.append(Run(outputs, dict(packed), form=form, thumbnails=thumbnails))
        states.append([value for value in values if isinstance(value, State)])
        touched = reader.names_in(compile(source, "<cell>", "exec")) & names.keys()
        packed |= {name: _packed(names[name]) for name in sorted(touched - {"display"})}
    return runs, states


def _output(value: Any) -> Output:
    if value is _UPLOAD:
        return None
    if isinstance(value, State):
        still = reader.picture(value.frame(), value.readouts())
        if value.error:
            raise ValueError(f"A figure failed. {value.error}")
        return Figure(still, value.view(), _packed(value, math.inf))
    if hasattr(value, "up_to"):  # a derivation
        return [reader.as_html(value.up_to(k + 1)) for k in range(len(value.verdicts))]
    return reader.as_html(value)


def _thumbnails(value: Any) -> list[str]:
    if isinstance(value, Scene | Row):
        return [thumbnail(scene.panel()) for scene in scenes_in(value)]
    return [*map(thumbnail, value.panels)] if isinstance(value, State) else []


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
        pictures.append(image.getvalue().decode())
    return pictures


def _image(svg: str) -> str:
    return f'<img alt="" src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'
