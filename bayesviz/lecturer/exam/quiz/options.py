"""Options to choose from: an exercise's own, or its answer among its known mistakes."""

from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random
from typing import Any

import numpy as np

from ....course.compare import same_choice
from ....course.exercises import Choice, Formula, Numbers
from ....language import _
from ....phrases import listed
from .text import formula, words
from .tolerance import entries, plain

FEWEST_OPTIONS = 3  # of those that we make up: with two, a guess earns half the marks
_FIGURES = range(3, 16)
_SEVERAL = list | tuple | set


class Unmarkable(Exception):
    """Why a platform can't mark an exercise, in words that follow its name, and the remedy."""

    def __init__(self, why: str, remedy: str) -> None:
        self.why, self.remedy = why, remedy


@dataclass(frozen=True)
class Option:
    html: str
    is_right: bool
    message: str = ""  # for a known mistake


@dataclass(frozen=True)
class OneOf:
    options: tuple[Option, ...]
    is_ordered: bool = False  # they are labels, such as a, b and c, which the question explains
    is_made_up: bool = False  # the question was written for a typed answer

    def shuffled(self, rng: Random) -> "OneOf":
        if self.is_ordered:
            return self
        return replace(self, options=tuple(rng.sample(self.options, len(self.options))))


@dataclass(frozen=True)
class SomeOf:
    """All that apply. The right choice and each mistake are places in `options`."""

    options: tuple[str, ...]
    right: tuple[int, ...]
    mistakes: tuple[tuple[tuple[int, ...], str], ...]


def from_formula(exercise: Formula, mistakes: list[tuple[Any, str]]) -> OneOf:
    from ....symbolic.answers import as_term  # sympy is slow to load

    wrong = [(_typeset(as_term(mistake).latex), message) for mistake, message in mistakes]
    return _made_up(_typeset(as_term(exercise.expected).latex), wrong)


def from_numbers(exercise: Numbers, mistakes: list[tuple[Any, str]]) -> OneOf:
    """All to the same number of figures: the fewest at which each is marked as it should be."""
    answers = [entries(exercise.expected), *(entries(mistake) for mistake, _message in mistakes)]
    if any(answer.ndim > 2 for answer in answers):
        raise Unmarkable("asks for more than a matrix", "Set it as homework.")
    if exercise.any_order:  # or the order could set the right one apart
        answers = [np.array(sorted(a.tolist())) if a.ndim else a for a in answers]
    for figures in _FIGURES:
        right, *wrong = rounded = [_rounded(answer, figures) for answer in answers]
        are_distinct = len(set(map(_latex, rounded))) == len(set(map(_latex, answers)))
        if are_distinct and exercise.judge(right) and not any(map(exercise.judge, wrong)):
            break
    shown = [_typeset(_latex(answer)) for answer in wrong]
    messages = [message for _mistake, message in mistakes]
    return _made_up(_typeset(_latex(right)), [*zip(shown, messages, strict=True)])


def in_figures(numbers: np.ndarray, figures: int) -> str:
    return _typeset(_latex(_rounded(numbers, figures)))


def from_choice(exercise: Choice, mistakes: list[tuple[Any, str]]) -> OneOf | SomeOf:
    options = [*exercise.options]
    if not options and isinstance(exercise.expected, bool | np.bool_):
        options = ["yes", "no"]
    if not options:
        wrong = [(_in_words(mistake), message) for mistake, message in mistakes]
        return _made_up(_in_words(exercise.expected), wrong)
    if isinstance(exercise.expected, _SEVERAL):
        return _some_of(options, exercise.expected, mistakes)

    def marked(option: Any) -> Option:
        told = (message for mistake, message in mistakes if same_choice(option, mistake))
        return Option(_in_words(option), bool(exercise.judge(option)), next(told, ""))

    offered = tuple(dict.fromkeys(map(marked, options)))
    if sum(option.is_right for option in offered) != 1 or len(offered) < 2:
        raise Unmarkable("has not one right option among wrong ones", "Correct its `options`.")
    return OneOf(offered, is_ordered=all(len(str(option).strip("().")) == 1 for option in options))


def _some_of(options: list[Any], expected: Any, mistakes: list[tuple[Any, str]]) -> SomeOf:
    def places(chosen: Any) -> tuple[int, ...]:
        """Nothing, if the options can't express the choice."""
        each = chosen if isinstance(chosen, _SEVERAL) else [chosen]
        found = [k for k, one in enumerate(options) if any(same_choice(one, c) for c in each)]
        return tuple(found) if len(found) == len(each) else ()

    if not places(expected):
        raise Unmarkable("has no right choice among its options", "Correct its `options`.")
    wrong = tuple((places(mistake), message) for mistake, message in mistakes if places(mistake))
    return SomeOf(tuple(_(str(option)) for option in options), places(expected), wrong)


def _made_up(right: str, mistakes: list[tuple[str, str]]) -> OneOf:
    options = {right: Option(right, True)}
    for shown, message in mistakes:
        options.setdefault(shown, Option(shown, False, message))
    if len(options) < FEWEST_OPTIONS:
        raise Unmarkable(
            "would be multiple choice, but has too few known mistakes",
            f"Give it at least {FEWEST_OPTIONS - 1} different `mistakes`, or set it on paper.",
        )
    return OneOf(tuple(options.values()), is_made_up=True)


def _in_words(choice: Any) -> str:
    if isinstance(choice, _SEVERAL):
        return listed(sorted(map(_in_words, choice)))
    return words({"yes": _("yes"), "no": _("no")}.get(choice) or _(str(choice)))


def _typeset(latex: str) -> str:
    return formula(rf"\displaystyle {latex}")


def _rounded(numbers: np.ndarray, figures: int) -> np.ndarray:
    """Whole digits are all kept: 2144 is no harder to read than 2140."""
    rounded = [
        round(number, 0) if abs(number) >= 10**figures else float(f"{number:.{figures}g}")
        for number in numbers.flat
    ]
    return np.reshape(rounded, numbers.shape)


def _latex(numbers: np.ndarray) -> str:
    if numbers.ndim == 2:
        rows = (" & ".join(map(_latex, row)) for row in numbers)
        return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
    if numbers.ndim == 1:
        return "(" + r",\ ".join(map(_latex, numbers)) + ")"
    return plain(Decimal(f"{numbers:.15g}")).replace("Infinity", r"\infty")
