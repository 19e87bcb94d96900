"""An exercise's question and solution, cut from the lesson's text so that they can stand alone."""

import ast
import re
import textwrap

from ...bad_input import InputError
from ...course.answer_cell import as_fields
from ...course.fields import FIELD
from ...course.latex_context import is_argument
from ...course.variants import draw_variant

_PYTHON_BLOCK = re.compile(r"```python[^\n]*\n(.*?)```", re.DOTALL)
_WRAPPING = re.compile(r"\A<details\b[^>]*>\s*(<summary>.*?</summary>)?|</details>\Z", re.DOTALL)
_EARLIER = re.compile(r".*(?:</details>|^#+ [^\n]*)", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_CRAMPED_FIELD = re.compile(r"\{\{ ?(\w+)[^{}\n]*(?<! )\}\}|\{\{(\w+)[^{}\n]* \}\}")


def with_texts(check: str, name: str, above: str, solution: str) -> str:
    """A check's source, which now also holds its question and its solution."""
    question = _question(_COMMENT.sub("", above), name)
    solution = _WRAPPING.sub("", _COMMENT.sub("", solution)).strip()
    return f"__question__ = {question!r}\n__solution__ = {solution!r}\n{check}"


def _question(text: str, name: str) -> str:
    """From its bold label, such as "Exercise 3.1.", or else from the last heading or solution."""
    text = _EARLIER.sub("", text, count=1)
    label = rf"^\*\*[^*\n]*?(?<![\w.]){re.escape(name)}(?!\.?\w)[.:。：\s]*(?P<title>[^*\n]*)\*\*"
    if not (found := re.search(label, text, re.MULTILINE | re.ASCII)):
        return text.strip()
    title, rest = found["title"].strip(), text[found.end() :].rstrip()
    return f"**{title}**{rest}" if title else rest.lstrip(".:。：").strip()


def solution_code(solution: str) -> str:
    return "\n".join(map(textwrap.dedent, _PYTHON_BLOCK.findall(solution)))


def check_in(call: str) -> ast.Call:
    """The call of `bv.check` that ends a student's cell."""
    return next(node for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Call))


def call_for(call: str, seed: int) -> str:
    """An exercise's call to `bv.check`, for one of its variants.

    >>> call_for("bv.check('1.1', answer)  # mine", 7)
    "bv.check('1.1', answer, variant=7)"
    """
    check = check_in(call)
    check.keywords.append(ast.keyword("variant", ast.Constant(seed)))
    return ast.unparse(check)


def filled(name: str, source: str, above: str, below: str) -> tuple[str, str]:
    """The texts above and below the student's cell, with the lesson's own numbers in them."""
    try:
        variant = draw_variant(name, source, 0)
    except Exception as error:
        raise InputError(why_it_fails(name, error)) from None
    variables = variant.exercise.variables
    for text in variables["__question__"], variables["__solution__"]:
        _check_fields(name, text, variant.filled(text), set(as_fields(variables)))
    told = [variant.exercise.hint, *(str(one[-1]) for one in variant.exercise.mistakes)]
    _check_fields(name, "", " ".join(told), set())
    return variant.filled(above), variant.filled(below)


def why_it_fails(name: str, error: Exception) -> str:
    """What to tell the author of a check that raises an error."""
    subject = f"The answer of exercise {name}"
    if isinstance(error, FileNotFoundError):
        return (
            f"{subject} reads a file, which a notebook that is opened alone would lack. "
            "Write the values into the answer's cell."
        )
    if isinstance(error, NameError):
        return (
            f"{subject} uses `{error.name}`. An answer's cell can't see the lesson's variables, "
            "which a student may change, so define or import it in that cell."
        )
    if isinstance(error, AssertionError):
        return f"{subject} fails. The lesson's own numbers must pass each `assert`. {error}".strip()
    return f"{subject} fails. {type(error).__name__}: {error}"


def _check_fields(name: str, text: str, filled_text: str, known: set[str]) -> None:
    if left := FIELD.search(filled_text):
        raise InputError(
            f"Exercise {name} can't fill {left[0]}.",
            "A field names a number, a text or an array that its answer's cell sets, with any "
            "indices and format.",
        )
    for cramped in _CRAMPED_FIELD.finditer(FIELD.sub("0", text)):
        is_latex = is_argument(cramped.string[: cramped.start()])
        if (cramped[1] or cramped[2]) in known and not is_latex:
            raise InputError(
                f"In exercise {name}, {cramped[0]} is not a field.",
                "Leave a space inside each pair of braces, as in {{ gap }}.",
            )
