"""Run in a lesson's kernel once its cells have run, to try each exercise as a student would."""

from contextlib import chdir
from tempfile import TemporaryDirectory
from typing import Any

from ...course.answer_key import exercise_in
from ...course.feedback import Feedback
from ...course.variants import CannotDraw, Variant, draw_variant
from ...phrases import sentences
from ...view.scene import scenes_in
from .exercise_text import call_for, solution_code, why_it_fails

SEEDS = 50
SEEDS_WITH_SYMPY = 8  # a formula takes a hundred times as long as a number to check
SEEDS_WITH_FIGURE = 10

_variables: dict[str, dict[str, Any]] = {}  # the lesson's, as they stood at each exercise


class ExerciseError(Exception):
    """An exercise would give a student the wrong verdict."""


def remember(name: str, variables: dict[str, Any]) -> None:
    _variables[name] = dict(variables)


def try_answer(name: str, source: str) -> None:
    """The check can be made, and each known mistake is refused with the words meant for it."""
    try:
        with TemporaryDirectory() as empty, chdir(empty):
            exercise = exercise_in.__wrapped__(source)  # afresh
            exercise.verify()
    except Exception as error:
        raise ExerciseError(why_it_fails(name, error)) from None
    for entry in exercise.mistakes:
        if not (isinstance(entry, tuple | list) and len(entry) == 2 and isinstance(entry[1], str)):
            raise ExerciseError(f'Give each mistake of exercise {name} as (answer, "what to say").')
    if clash := exercise.clash():
        message, fault = clash
        if fault is None:
            raise ExerciseError(
                f'Exercise {name} accepts the mistake that should be told "{message}" '
                "Choose numbers that set it apart from the right answer."
            )
        raise ExerciseError(
            f'In exercise {name}, the mistake that should be told "{message}" is told "{fault}"'
        )


def try_variants(name: str, source: str, call: str) -> None:
    """Each of many variants can be drawn and shown, and its printed solution is marked right.

    Drawing one has already made sure of its known mistakes.
    """
    is_slow = draw_variant(name, source, 0).exercise.form().kind in ("formula", "working")
    for seed in range(1, 1 + (SEEDS_WITH_SYMPY if is_slow else SEEDS)):
        try:
            variant = draw_variant(name, source, seed)
        except CannotDraw as error:
            raise ExerciseError(str(error)) from None
        try:
            _try_variant(variant, call)
        except Exception as error:
            said = str(error) if isinstance(error, ExerciseError) else _said(error)
            raise ExerciseError(f"Exercise {name} fails with {variant.numbers}. {said}") from None


def _try_variant(variant: Variant, call: str) -> None:
    variant.exercise.verify()
    if variant.seed <= SEEDS_WITH_FIGURE and (drawing := variant.figure()):
        for scene in scenes_in(drawing):
            scene.panel()
    try_solution(variant.name, solution_code(variant.solution), call_for(call, variant.seed))


def try_untouched(name: str, call: str) -> None:
    if _attempt(name, "", call, f"Exercise {name}"):
        raise ExerciseError(f"Exercise {name} is solved already. Put ... in place of its answer.")


def try_solution(name: str, code: str, call: str) -> None:
    feedback = _attempt(name, code, call, f"The solution of exercise {name}")
    if feedback.status == "unattempted":
        raise ExerciseError(f"The solution of exercise {name} doesn't set what {call} is given.")
    if not feedback:
        raise ExerciseError(
            sentences(f"The solution of exercise {name} is marked wrong.", feedback.message)
        )


def try_wrong(name: str, code: str, call: str) -> None:
    feedback = _attempt(name, code, call, f"This wrong answer to exercise {name}")
    if feedback.status == "unattempted":
        raise ExerciseError(f"This wrong answer doesn't set what {call} is given.")
    if feedback.status == "unclear":
        raise ExerciseError(sentences("This wrong answer is not judged.", feedback.message))
    if feedback:
        raise ExerciseError(f"Exercise {name} accepts this wrong answer.")


def _attempt(name: str, code: str, call: str, subject: str) -> Feedback:
    variables = dict(_variables[name])
    try:
        exec(code, variables)
        exec(f"_feedback = {call}", variables)
    except Exception as error:
        raise ExerciseError(f"{subject} fails. {_said(error)}") from None
    return variables["_feedback"]


def _said(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
