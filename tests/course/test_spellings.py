"""Every formula and function exercise gives a verdict, in sympy's, numpy's and our spelling."""

import ast
import functools
import math
import re
import textwrap
import tomllib
from pathlib import Path

import pytest

from bayesviz import check
from bayesviz.course.answer_key import exercise_in
from bayesviz.course.exercises import Formula, Function
from bayesviz.lecturer.publish.contents import our_sources
from bayesviz.lecturer.publish.lesson import read

LESSONS = list(map(read, our_sources()))
SPELLINGS = tomllib.loads(Path(__file__).with_name("spellings.toml").read_text(encoding="utf-8"))
SLIP = re.compile(r"«([^|»]*)\|([^»]*)»")


@functools.cache
def cells_up_to(exercise):
    lesson = LESSONS[int(exercise.partition(".")[0])]
    cells = [cell.source for cell in lesson.cells if cell.kind == "code"]
    (last,) = (k for k, cell in enumerate(cells) if f'bv.check("{exercise}"' in cell)
    return ast.parse("\n".join(cells[: last + 1])).body


def names(statement, context):
    return {n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and type(n.ctx) is context}


def names_set(statement):
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names}
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    inner = [n.target for n in ast.walk(statement) if isinstance(n, ast.comprehension)]
    return names(statement, ast.Store) - names(ast.Tuple(inner), ast.Store)


def namespace(exercise, needed):
    """The lesson's variables at the exercise. Only the statements that lead to them are run."""
    kept = []
    for statement in reversed(cells_up_to(exercise)):
        if needed & names_set(statement):
            kept.insert(0, statement)
            needed = needed - names_set(statement) | names(statement, ast.Load)
    variables = {"math": math}
    exec(compile(ast.Module(kept, []), exercise, "exec"), variables)
    return variables


def verdict(exercise, code):
    *_, blank, _call = cells_up_to(exercise)
    is_function = isinstance(blank, ast.FunctionDef)
    parameters = [argument.arg for argument in blank.args.args] if is_function else []
    *lines, result = code.split("\n")
    body = textwrap.indent("\n".join([*lines, f"return {result}"]), "    ")
    program = ast.parse(f"def answer({', '.join(parameters)}):\n{body}")
    own = {*parameters, *(name for line in program.body[0].body for name in names_set(line))}
    variables = namespace(exercise, names(program, ast.Load) - own)
    exec(compile(program, "answer", "exec"), variables)
    return check(exercise, variables["answer"] if is_function else variables["answer"]())


def test_every_formula_and_function_exercise_has_all_three_spellings():
    assert list(SPELLINGS) == [
        name
        for lesson in LESSONS
        for name, source in lesson.key.items()
        if isinstance(exercise_in(source), Formula | Function)
    ]
    assert all(list(ways) == ["sympy", "numpy", "ours"] for ways in SPELLINGS.values())


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        pytest.param(exercise, code, id=f"{exercise}-{way}-{number}")
        for exercise, ways in SPELLINGS.items()
        for way, codes in ways.items()
        for number, code in enumerate(codes)
    ],
)
def test_a_right_answer_passes_and_one_slip_fails(exercise, code):
    right, wrong = (verdict(exercise, SLIP.sub(choice, code)) for choice in (r"\1", r"\2"))
    assert right.status == "correct", right
    assert wrong.status == "wrong"
    assert not re.search(r"Error|\\", wrong.message)
