"""An exercise with other numbers, in its question, its figure, its hints and its solution.

A check that has `variant(rng)` is run again with what that draws. Numbers that fail one of its
`assert`s are drawn again, and so are those that would let a known mistake pass for the answer, or
for another mistake.
"""

import functools
import secrets
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from random import Random
from typing import TYPE_CHECKING, Any

from ..language import _
from .answer_cell import as_fields, defines, run_check
from .exercises import Exercise
from .fields import in_markdown

if TYPE_CHECKING:  # most exercises are checked without loading any figure's code
    from ..view.figure.controls import Point
    from ..view.figure.live import LiveState
    from ..view.scene import Row, Scene

MOST_DRAWS = 200
_SEEDS = 9999  # of a reader's variants: few enough digits to type


class CannotDraw(ValueError):
    """An exercise's `variant` gives no numbers that suit it."""


@dataclass(frozen=True)
class Variant:
    """Seed 0 has the lesson's own numbers. The question and the solution are Markdown."""

    name: str
    source: str
    seed: int
    exercise: Exercise
    numbers: dict[str, Any]

    @property
    def varies(self) -> bool:
        return defines(self.source, "variant")

    @property
    def question(self) -> str:
        return self.filled(self.exercise.variables.get("__question__", ""))

    @property
    def solution(self) -> str:
        return self.filled(self.exercise.variables.get("__solution__", ""))

    def filled(self, markdown: str) -> str:
        values = as_fields(self.exercise.variables)
        return in_markdown(markdown, values) if self.varies else markdown

    @property
    def section(self) -> int | None:
        """Which of the lesson's sections teaches it, counted from 1."""
        section = self.exercise.variables.get("section")
        return section if isinstance(section, int) else None

    def figure(self) -> "Scene | Row | None":
        return self.exercise.variables["figure"]() if defines(self.source, "figure") else None

    @property
    def handle(self) -> "Point | None":
        """Where the answer starts, if it is dragged along the figure's x-axis."""
        return self.exercise.variables.get("handle") if defines(self.source, "figure") else None

    def with_handle(self) -> Callable[..., "Row"]:
        """The function of a live figure whose control `answer` is the handle. It can be pickled."""
        return functools.partial(_figure_with_handle, self.name, self.source, self.seed)

    def state(self) -> "LiveState | None":
        from ..view.figure.live import LiveState

        return LiveState(self.with_handle(), {"answer": self.handle}) if self.handle else None


def _figure_with_handle(name: str, source: str, seed: int, answer: float) -> "Row":
    from ..view.scene import scenes_in

    variant = draw_variant(name, source, seed)
    drawing = variant.figure()
    assert variant.handle and drawing
    scenes = scenes_in(drawing)
    scene = scenes[variant.handle.panel]
    scene.line((answer, 0), (0, 1), color=variant.handle.color)
    place = f"{answer:z.2f}".replace("-", "−")
    scene.note(_("Drag the handle to your answer. It is at {place}.").format(place=place))
    return scenes


def draw_variant(name: str, source: str, seed: int) -> Variant:
    """The same seed gives the same numbers, in any language, and never the lesson's own.

    >>> source = '''side = 3
    ... def variant(rng): return {"side": rng.choice([2, 3, 4])}
    ... Numbers(side**2, mistakes=[(2 * side, "Square {{ side }}.")])'''
    >>> {draw_variant("1.1", source, seed).exercise.fault(8) for seed in range(1, 20)}
    {'Square 4.'}
    """
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(_("Give variant as a whole number, such as variant=12."))
    if not (seed and defines(source, "variant")):
        return _as_in_the_lesson(name, source)
    return _drawn(name, source, int(seed))


@functools.lru_cache(maxsize=64)
def _drawn(name: str, source: str, seed: int) -> Variant:
    rng, own = Random(f"{name} {seed}"), _as_in_the_lesson(name, source).numbers
    why = "they are the lesson's own"
    for _draw in range(MOST_DRAWS):
        try:
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                exercise, numbers = run_check(source, rng)
        except AssertionError:
            why = "an `assert` refuses them"
        except Exception as error:
            raise CannotDraw(
                f"Exercise {name} fails with other numbers. {type(error).__name__}: {error}. "
                "Draw none that cause this, or refuse them with an `assert`."
            ) from error
        else:
            if (numbers := as_fields(numbers)) == own:
                continue
            if not (clash := exercise.clash()):
                return Variant(name, source, seed, exercise, numbers)
            why = f'they don\'t set apart the mistake that is told "{clash[0]}"'
    raise CannotDraw(
        f"Exercise {name} has no other numbers: in {MOST_DRAWS} draws, {why}. "
        "Let its `variant` choose more widely."
    )


@functools.cache
def _as_in_the_lesson(name: str, source: str) -> Variant:
    exercise, numbers = run_check(source)
    return Variant(name, source, 0, exercise, as_fields(numbers))


def another(name: str, source: str, unlike: Variant | None = None) -> Variant:
    """A variant at random, with other numbers than `unlike` if the exercise has any."""
    for _draw in range(MOST_DRAWS):
        variant = draw_variant(name, source, 1 + secrets.randbelow(_SEEDS))
        if unlike is None or variant.numbers != unlike.numbers:
            break
    return variant
