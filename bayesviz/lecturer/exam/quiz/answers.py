"""The ways to answer that a platform can mark, and which of them suits an exercise."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....course.exercises import Choice, Formula, Function, Numbers
from ....course.variants import Variant
from ....course.working import Working
from ....language import _
from ....phrases import listed
from .options import OneOf, SomeOf, Unmarkable, from_choice, from_formula, from_numbers, in_figures
from .text import words
from .tolerance import Band, bands, entries

_FIGURES_SHOWN = 4  # under a worked solution


@dataclass(frozen=True)
class Boxes:
    """A number, vector or matrix that is typed, with a box for each entry."""

    shape: tuple[int, ...]
    right: tuple[Band, ...]
    mistakes: tuple[tuple[tuple[Band, ...], str], ...]
    precision: str  # what the student is told of it
    scale: int = 1  # the student is asked to multiply the answer by this


Answer = Boxes | OneOf | SomeOf


def answer_to(variant: Variant) -> Answer:
    """As near to our own way of answering as a platform comes. Or raise `Unmarkable`."""
    exercise = variant.exercise
    if isinstance(exercise, Numbers):
        return _boxes(exercise, known_mistakes(variant)) or numbers_to_choose(variant)
    if isinstance(exercise, Formula):
        return from_formula(exercise, known_mistakes(variant))
    if isinstance(exercise, Choice):
        return from_choice(exercise, known_mistakes(variant))
    if isinstance(exercise, Function):
        raise Unmarkable("asks for code", "Set it as homework.")
    if isinstance(exercise, Working):
        raise Unmarkable("asks for working", "Set it on paper, or as homework.")
    raise Unmarkable("has many right answers", "Set it on paper, or as homework.")


def shown(answer: Answer) -> str:
    """The right answer, as HTML."""
    if isinstance(answer, OneOf):
        return next(option.html for option in answer.options if option.is_right)
    if isinstance(answer, SomeOf):
        return words(listed(answer.options[place] for place in answer.right))
    values = [float(band.value) for band in answer.right]
    return in_figures(np.reshape(values, answer.shape), _FIGURES_SHOWN)


def numbers_to_choose(variant: Variant) -> OneOf:
    assert isinstance(variant.exercise, Numbers)
    return from_numbers(variant.exercise, known_mistakes(variant))


def known_mistakes(variant: Variant) -> list[tuple[Any, str]]:
    """Those that our check refuses. Drawing has seen to that, except for the lesson's numbers."""
    exercise = variant.exercise
    return [pair for pair in exercise.mistakes if variant.seed or not exercise.judge(pair[0])]


def _boxes(exercise: Numbers, mistakes: list[tuple[Any, str]]) -> Boxes | None:
    """None if no entry has one right value, or if the boxes would let a mistake pass."""
    expected = entries(exercise.expected)
    is_loose = exercise.any_scale or (exercise.any_order and expected.size > 1)
    if is_loose or expected.ndim > 2 or not np.isfinite(expected).all():
        return None
    right = bands(exercise, exercise.expected)
    wrong = tuple(
        (bands(exercise, mistake), message)
        for mistake, message in mistakes
        if entries(mistake).shape == expected.shape and np.isfinite(entries(mistake)).all()
    )
    for mistake, _message in wrong:
        if all(band.holds(entry.value) for band, entry in zip(right, mistake, strict=True)):
            return None
    return Boxes(expected.shape, right, wrong, _precision(exercise))


def _precision(exercise: Numbers) -> str:
    """Our pages read 1/3 and say when digits are missing. A platform does neither."""
    expected = exercise.expected() if callable(exercise.expected) else exercise.expected
    if exercise.within is not None:
        return _("Type decimals, not fractions. You may be out by {distance}.").format(
            distance=f"{exercise.within:g}"
        )
    if exercise.tolerance is None and isinstance(expected, int):
        return _("Type a whole number.")
    if exercise.tolerance is None:
        return _("Type decimals, not fractions, to at least three significant figures.")
    return _("Type decimals, not fractions.")  # the question says how many digits
