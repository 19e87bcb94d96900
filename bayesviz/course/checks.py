"""`check`: a student's answer to a lesson's exercise goes in, and feedback comes out."""

import functools
import html
import re
import warnings
from dataclasses import dataclass
from typing import Any

from ..language import N_, _, current_language, edition
from ..phrases import half_width, sentences
from .answer_key import Key, exercise_in, key_in, unpacked
from .compare import is_blank
from .exercises import Exercise, Unattempted
from .shipped import LESSONS

# A heading, and a colour that is only a border and a tint, so the theme's own text stays legible.
_LOOKS = {
    "correct": (N_("✓ Correct."), "#009e73"),
    "wrong": (N_("✗ Not yet."), "#d55e00"),
    "unattempted": (N_("Not attempted."), "#888888"),
}

_loaded: Key = {}


@dataclass(frozen=True, repr=False)
class Feedback:
    """What `check` returns. It is true only for a correct answer.

    >>> Feedback("3.1", "wrong", "The sign is wrong.", "Draw it.")
    Exercise 3.1: ✗ Not yet. The sign is wrong. Hint: Draw it.
    """

    exercise: str
    status: str  # correct, wrong or unattempted
    message: str = ""
    hint: str = ""

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        hint = self.hint and _("Hint: {hint}").format(hint=self.hint)
        return sentences(self._heading(), self.message, hint)

    def _heading(self) -> str:
        verdict = _(_LOOKS[self.status][0])
        return _("Exercise {name}: {verdict}").format(name=self.exercise, verdict=verdict)

    def _repr_html_(self) -> str:
        colour = _LOOKS[self.status][1]
        hint = self.hint and "<br>" + _("<em>Hint:</em> {hint}").format(hint=_as_text(self.hint))
        return (
            f'<div style="border-left: 4px solid {colour}; background-color: {colour}22; '
            f'padding: 6px 12px"><strong>{self._heading()}</strong> '
            f"{_as_text(self.message)}{hint}</div>"
        )


def _as_text(words: str) -> str:
    # MathJax doesn't pair dollar signs that stand in elements of their own.
    return html.escape(words).replace("$", "<span>$</span>")


def load_checks(packed: str) -> None:
    """Tell `check` of a lesson's exercises. `bayesviz build` writes this call into the lesson.

    >>> load_checks("e30=")  # a lesson with none
    """
    _loaded.update(unpacked(packed))


def _find(name: str) -> Exercise:
    key = _loaded or _our_key(name, current_language())
    if name in key:
        return exercise_in(key[name])
    if key:
        raise ValueError(f"There is no exercise {name!r}. Choose from {', '.join(key)}.")
    raise ValueError(
        f"There is no exercise {name!r}. Run the lesson's first cell, and name the exercise as "
        'the lesson does, such as "3.1".'
    )


@functools.cache
def _our_key(name: str, language: str) -> Key:
    """A notebook with no checks of its own gets those of our course: lesson 03's for "3.1"."""
    if match := re.fullmatch(r"(\d+)\.\w+", name):
        for notebook in edition(language, LESSONS).glob(f"{int(match[1]):02}_*.ipynb"):
            if key := key_in(notebook):
                return key
    return {}


def check(exercise: str, answer: Any = ...) -> Feedback:
    """Say whether an answer is right and, if not, what is wrong. No answer makes it raise.

    >>> check("3.1", ...)
    Exercise 3.1: Not attempted. Replace the ... with your answer, and run the cell again.
    """
    name = half_width(str(exercise)).strip()
    unattempted = Feedback(
        name, "unattempted", _("Replace the ... with your answer, and run the cell again.")
    )
    only_dots = isinstance(answer, str) and not half_width(answer).strip(". ")
    if only_dots or is_blank(answer):
        return unattempted  # without working out the expected values, so Run All is quick
    task = _find(name)
    try:
        with warnings.catch_warnings(action="ignore"):
            fault = task.fault(answer)
    except Unattempted:
        return unattempted
    except (Exception, SystemExit) as error:
        fault = _(
            "This {kind} is not the kind of answer that the exercise asks for ({fault}: {error})."
        ).format(kind=type(answer).__name__, fault=type(error).__name__, error=error)
    if fault is None:
        return Feedback(name, "correct")
    return Feedback(name, "wrong", fault, task.hint)
