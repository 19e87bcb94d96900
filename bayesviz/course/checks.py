"""`check`: a student's answer to a lesson's exercise goes in, and feedback comes out."""

import functools
import re
import warnings
from dataclasses import replace
from typing import Any

from ..language import _, current_language, edition
from ..phrases import half_width
from .answer_key import Key, key_in, unpacked
from .compare import is_blank
from .exercises import Unattempted
from .feedback import Feedback
from .shipped import LESSONS
from .variants import Variant, draw_variant

_loaded: Key = {}


def load_checks(packed: str) -> None:
    """Tell `check` of a lesson's exercises. `bayesviz build` writes this call into the lesson.

    >>> load_checks("e30=")  # a lesson with none
    """
    _loaded.update(unpacked(packed))


def source_of(exercise: str) -> tuple[str, str]:
    """An exercise's name as the lesson has it, and the source of its check."""
    name = half_width(str(exercise)).strip()
    key = _loaded or _our_key(name, current_language())
    if name in key:
        return name, key[name]
    if key:
        raise ValueError(f"There is no exercise {name!r}. Choose from {', '.join(key)}.")
    raise ValueError(
        f"There is no exercise {name!r}. Run the lesson's first cell, and name the exercise as "
        'the lesson does, such as "3.1".'
    )


def figure_of(exercise: str) -> Any:
    """The picture that an exercise asks about. `bayesviz build` writes this call into the lesson.

    >>> figure_of("3.7").xlabel
    'x₁'
    """
    variant = draw_variant(*source_of(exercise), 0)
    if variant.handle is None:
        return variant.figure()
    from ..view.jupyter.live import live  # widgets are slow to load

    return live(variant.with_handle(), answer=variant.handle)


@functools.cache
def _our_key(name: str, language: str) -> Key:
    """A notebook with no checks of its own gets those of our course: lesson 03's for "3.1"."""
    if match := re.fullmatch(r"(\d+)\.\w+", name):
        for notebook in edition(language, LESSONS).glob(f"{int(match[1]):02}_*.ipynb"):
            if key := key_in(notebook):
                return key
    return {}


def check(exercise: str, answer: Any = ..., *, hints: int = 0, variant: int = 0) -> Feedback:
    """Say whether an answer is right and, if not, what is wrong. No answer makes it raise.

    Text is read as mathematics. Where working is asked for, `hints` reveals so many of our steps.
    `variant` is the number that `another_like` shows, and 0 is for the lesson's own numbers.

    >>> check("13.3", "w_0 + ln(q/(1-q))")
    Exercise 13.3: ✓ Correct.
    >>> check("3.1", ...)
    Exercise 3.1: Not attempted. Replace the ... with your answer, and run the cell again.
    """
    if is_blank(answer) and not hints:
        # Without working out the expected values, so Run All is quick.
        return _unattempted(half_width(str(exercise)).strip())
    return judged(draw_variant(*source_of(exercise), variant), answer, hints)


def judged(variant: Variant, answer: Any, hints: int) -> Feedback:
    name, task = variant.name, variant.exercise
    if is_blank(answer) and not task.form().steps:
        return _unattempted(name)
    try:
        with warnings.catch_warnings(action="ignore"):
            return replace(task.judge(answer, hints), exercise=name)
    except Unattempted:
        return _unattempted(name)
    except (Exception, SystemExit) as error:
        fault = _(
            "This {kind} is not the kind of answer that the exercise asks for ({fault}: {error})."
        ).format(kind=type(answer).__name__, fault=type(error).__name__, error=error)
        return Feedback(name, "wrong", fault, task.hint)


def _unattempted(name: str) -> Feedback:
    advice = _("Replace the ... with your answer, and run the cell again.")
    return Feedback(name, "unattempted", advice)
