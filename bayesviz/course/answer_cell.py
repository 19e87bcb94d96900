"""Run an exercise's check: the few lines of Python in a lesson's `answer` cell.

Students keep their notebooks, so the names in `_PRELUDE` must not change.
"""

import ast
import functools
import re
from fractions import Fraction
from random import Random
from types import CodeType
from typing import Any

import numpy as np

from .exercises import Exercise
from .fields import FIELD, in_plain_text

_PRELUDE = """
import numpy as np
import bayesviz as bv
from bayesviz.course.exercises import Choice, Formula, Function, Numbers, Satisfies
from bayesviz.course.working import Working
"""


def run_check(source: str, rng: Random | None = None) -> tuple[Exercise, dict[str, Any]]:
    """A check's exercise, and what its `variant` drew. Without `rng`, it keeps its own numbers.

    What `variant` returns takes the place of the numbers that are set above it.
    """
    names: dict[str, Any] = {"__filled__": lambda text: in_plain_text(text, as_fields(names))}
    exec(_PRELUDE, names)
    above, below, last = _compiled(source)
    exec(above, names)
    numbers = _numbers(names, rng) if defines(source, "variant") else {}
    names.update(numbers)
    exec(below, names)
    exercise = eval(last, names)
    if not isinstance(exercise, Exercise):
        raise ValueError(
            "It must end with Numbers(…), Formula(…), Choice(…), Function(…), Satisfies(…) "
            "or Working(…)."
        )
    exercise.variables.update(names)
    return exercise, numbers


def defines(source: str, function: str) -> bool:
    """Whether a check has its own `variant` or `figure`.

    >>> defines("def variant(rng): ...", "variant"), defines("figure = 8", "figure")
    (True, False)
    """
    return bool(re.search(rf"^def {function}\(", source, re.MULTILINE))


def as_fields(names: dict[str, Any]) -> dict[str, Any]:
    """The variables that a field may show: numbers, text, and lists or arrays of them."""
    return {name: value for name in names if (value := _plain(names[name])) is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        entries = [*map(_plain, value)]
        return None if None in entries else entries
    if isinstance(value, Fraction) and value.denominator == 1:
        return int(value)
    if isinstance(value, float):
        return float(f"{value:.12g}")  # without the noise of a sum such as 0.1 + 0.2
    return value if isinstance(value, int | Fraction | str) else None


def _numbers(names: dict[str, Any], rng: Random | None) -> dict[str, Any]:
    drawn = names["variant"](rng or Random(0))
    if not isinstance(drawn, dict):
        raise ValueError('`variant` must return the numbers by name, such as {"gap": 3}.')
    if unset := drawn.keys() - names.keys():
        raise ValueError(f"Set the lesson's own `{min(unset)}` above `variant`, which draws it.")
    return drawn if rng else {name: names[name] for name in drawn}


@functools.cache
def _compiled(source: str) -> tuple[CodeType, CodeType, CodeType]:
    """A check's statements down to its `variant`, those below it, and its last expression."""
    tree = ast.parse(source)
    if defines(source, "variant"):
        tree = ast.fix_missing_locations(_FieldFiller().visit(tree))
    *body, last = tree.body or [ast.Pass()]
    cut = next((k + 1 for k, one in enumerate(body) if getattr(one, "name", "") == "variant"), 0)
    above, below = (ast.Module(part, []) for part in (body[:cut], body[cut:]))
    result = ast.Expression(last.value) if isinstance(last, ast.Expr) else "None"
    return (
        compile(above, "<check>", "exec"),
        compile(below, "<check>", "exec"),
        compile(result, "<check>", "eval"),
    )


class _FieldFiller(ast.NodeTransformer):
    """Makes each string fill its fields as it is used, so hints and labels show the numbers."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, str) and FIELD.search(node.value):
            return ast.Call(ast.Name("__filled__", ast.Load()), [node], [])
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        is_markdown = ast.unparse(node.targets[0]) in ("__question__", "__solution__")
        return node if is_markdown else self.generic_visit(node)
