"""What the key tells a marker, in Typst's markup: the answer, our steps, and the known mistakes."""

import re
from typing import Any

import numpy as np

from ....course.compare import as_numbers
from ....course.exercises import Choice, Exercise, Formula, Numbers
from ....course.variants import Variant
from ....course.working import Working
from ....language import _
from ....phrases import clauses, listed
from ....symbolic.answers import as_term
from ...publish.exercise_text import solution_code
from .maths import maths
from .prose import plain, prose
from .wording import without_typed_answer

_TYPED = re.compile(r'^answer = r"([^"]+)"$', re.MULTILINE)
_FIGURES = 4  # one more than the questions ask for


def answer(variant: Variant) -> str:
    exercise = variant.exercise
    if isinstance(exercise, Formula) and (latex := _as_solved(variant)):
        return _displayed(latex)
    if isinstance(exercise, Working):
        return _formula(exercise.problem.steps[-1][0])
    if not isinstance(exercise, Numbers | Formula | Choice):
        return plain(_("Many answers are right. The solution has one."))
    parts = [_value(exercise, exercise.expected)]
    if isinstance(exercise, Numbers):
        if exercise.within is not None:
            parts.append(_("to within {margin}").format(margin=f"{exercise.within:g}"))
        if exercise.any_order:
            parts.append(_("in any order"))
        if exercise.any_scale:
            parts.append(_("or any multiple"))
    return clauses(parts)


def solution(variant: Variant) -> str:
    """The typed answer stays only where it is the one example that the key has."""
    exercise = variant.exercise
    if not isinstance(exercise, Numbers | Formula | Choice | Working):
        return prose(variant.solution)
    words = prose(without_typed_answer(variant.solution))
    if not isinstance(exercise, Working) or "$$" in variant.solution:  # it has the steps
        return words
    lines = [(exercise.problem.start, ""), *exercise.problem.steps]
    steps = "".join(f"  [{_formula(line)}], [{prose(reason)}],\n" for line, reason in lines)
    return f"#steps(\n{steps})\n\n{words}"


def mistakes(exercise: Exercise) -> str:
    """A list of the wrong answers that we expect, each with its cause."""
    if not isinstance(exercise, Numbers | Formula | Choice):
        return ""
    rows = (f"  [{_value(exercise, wrong)}], [{plain(why)}],\n" for wrong, why in exercise.mistakes)
    return "".join(rows)


def _value(exercise: Numbers | Formula | Choice, value: Any) -> str:
    if isinstance(exercise, Formula):
        return _formula(value)
    if isinstance(exercise, Choice):
        chosen = sorted(value, key=str) if isinstance(value, list | tuple | set) else [value]
        return plain(listed(_(str(option)) for option in chosen) or _("none of them"))
    numbers = as_numbers(value() if callable(value) else value).squeeze()
    return f"${maths(_latex(numbers))}$"


def _formula(formula: Any) -> str:
    return _displayed(as_term(formula).latex)


def _displayed(latex: str) -> str:
    return f"$display({maths(latex, is_argument=True)})$"


def _as_solved(variant: Variant) -> str:
    """The solution's formula. It has the question's symbols, and the check's may have others."""
    typed = _TYPED.search(solution_code(variant.solution))
    feedback = typed and variant.exercise.judge(typed[1])
    return feedback.reading if feedback else ""


def _latex(numbers: Any) -> str:
    if numbers.ndim == 2:
        rows = r" \\ ".join(" & ".join(map(_latex, row)) for row in numbers)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if numbers.ndim:
        return "(" + ", ".join(map(_latex, numbers)) + ")"
    number = float(numbers) + 0.0  # no minus on a zero
    if np.isinf(number):
        return r"\infty" if number > 0 else r"-\infty"
    if 10 ** (_FIGURES - 1) <= abs(number) < 1e12:
        return f"{number:.0f}" if number.is_integer() else f"{number:.1f}"
    digits, _e, power = f"{number:.{_FIGURES}g}".partition("e")
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
