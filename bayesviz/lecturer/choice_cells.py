"""Turn a master's `choice` cell into the answer cell and the checks that it stands for."""

import ast
import json
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass

from ..course.fields import without_comments
from ..course.homework._notebook.outline import A_LIST, Option

_OPTION = re.compile(r"^ *[-*+] +\(([A-Z])\) +(.*(?:\n +(?![-*+] +\([A-Z]\))\S.*)*)", re.M)
_EXAMPLE = 'name = choice(2, "label", right="B", hint="…", feedback={"A": "…"})'
PLAIN = "To show a number, write {{ name }} in a plain string, with no f before it."
_ANY_NUMBER = re.compile(r"all\s+that\s+apply", re.I)
ANSWER = """\
{blanks}
### BEGIN SOLUTION
{solution}
### END SOLUTION"""
_CHECK = """\
from bayesviz.course.homework import check_choice

{visible}
### BEGIN HIDDEN TESTS
{hidden}
### END HIDDEN TESTS"""
_TEST = """\
@part({points}, {label}, hint={hint})
def _({name}):
    assert right_choice({name}, {right}, "{letters}", {feedback})
"""


@dataclass(frozen=True)
class _Choice:
    """Each field is source text."""

    name: str
    points: str
    label: str
    right: str
    letters: str
    hint: str
    feedback: str


def option_lists(prose: str) -> list[tuple[str, ...]]:
    """The texts of the options in each list, which begins at (A).

    >>> option_lists("- (A) a line\\n- (B) a circle\\n\\nWhy?\\n\\n- (A) luck")
    [('a line', 'a circle'), ('luck',)]
    """
    lists: list[tuple[str, ...]] = []
    for letter, text in _OPTION.findall(prose):
        if letter == "A" or not lists:
            lists.append(())
        lists[-1] += (" ".join(text.split()),)
    return lists


def options_of(test: ast.FunctionDef, lists: Iterator[tuple[str, ...]]) -> tuple[Option, ...]:
    """A test that `expanded` wrote takes the next list of texts. Any other has no options."""
    match test.body:
        case [ast.Assert(ast.Call(ast.Name("right_choice"), [_, _, _, ast.Dict() as written]))]:
            feedback = ast.literal_eval(written)
            lettered = zip(string.ascii_uppercase, next(lists, ()), strict=False)
            return tuple(Option(one, text, feedback.get(one, "")) for one, text in lettered)
    return ()


def expanded(source: str, question: str, prose: str) -> tuple[str, str]:
    """The answer cell and the check cell. `prose` is the question's text, with its options."""
    statements = ast.parse(source).body
    declared = [one for one in statements if calls(one, "choice")]
    if not declared:
        raise ValueError(f"the choice cell of {question} needs a line like {_EXAMPLE}.")
    lists = option_lists(prose)
    lettering = [string.ascii_uppercase[: len(options)] for options in lists]
    found = "".join(letter for letter, _text in _OPTION.findall(prose))
    if len(lists) != len(declared) or found != "".join(lettering) or "A" in lettering:
        raise ValueError(
            f"the text of {question} needs one list of options for each choice, with lines like "
            f"'- (A) a circle', lettered from (A). It has {len(declared)} to choose, "
            f"and {'the options ' + ', '.join(found) if found else 'no options'}."
        )
    choices = [
        _read(one, source, letters) for one, letters in zip(declared, lettering, strict=True)
    ]
    helpers = [statement_source(one, source) for one in statements if one not in declared]
    # The words above a list decide its blank, since `right` would tell how many are right.
    leads = re.split(r"(?m)^ *[-*+] +\(A\) ", without_comments(prose)) + [""] * len(choices)
    blanks = [_blank(one, lead) for one, lead in zip(choices, leads, strict=False)]
    solution = [*helpers, *(f"{one.name} = {one.right}" for one in choices)]
    visible = [f'check_choice("{one.name}", "{one.letters}")' for one in choices]
    hidden = [*helpers, *(_TEST.format(**vars(one)) for one in choices)]
    return (
        ANSWER.format(blanks="\n".join(blanks), solution="\n".join(solution)),
        _CHECK.format(visible="\n".join(visible), hidden="\n".join(hidden)),
    )


def _blank(choice: _Choice, lead: str) -> str:
    form = A_LIST if _ANY_NUMBER.search(lead) else ""
    return f"{choice.name} = ...  # {form}{' / '.join(map(json.dumps, choice.letters))}"


def calls(statement: ast.stmt, function: str) -> bool:
    match statement:
        case ast.Assign(value=ast.Call(ast.Name(name))) | ast.Expr(ast.Call(ast.Name(name))):
            return name == function
    return False


def statement_source(statement: ast.stmt, source: str) -> str:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return "\n".join(source.split("\n")[first - 1 : statement.end_lineno])


def _read(statement: ast.stmt, source: str, letters: str) -> _Choice:
    match statement:
        case ast.Assign(
            [ast.Name(name)],
            ast.Call(
                _, [ast.Constant(int(points) | float(points)), ast.Constant(str(label))], named
            ),
        ):
            more = {one.arg: one.value for one in named}
        case _:
            raise ValueError(
                f"write {ast.unparse(statement)[:40]!r} like {_EXAMPLE}, "
                "with a plain number and a plain string first."
            )
    if "right" not in more or more.keys() - {"right", "hint", "feedback"}:
        raise ValueError(
            f"the choice {label!r} has {', '.join(f'{key}=' for key in more) or 'no right='}, "
            "but it needs right=, and may have hint= and feedback=."
        )
    try:
        hint = ast.literal_eval(more.get("hint", ast.Constant("")))
        feedback = ast.literal_eval(more.get("feedback", ast.Dict([], [])))
        feedback = {letter.upper(): text.strip() for letter, text in feedback.items()}
    except (ValueError, AttributeError):
        raise ValueError(
            f"write the hint and feedback of {label!r} as plain text, like {_EXAMPLE}. {PLAIN}"
        ) from None
    for letter in [*feedback, *_stated(more["right"])]:
        if str(letter).upper() not in list(letters):
            raise ValueError(
                f"the choice {label!r} names {letter!r}, but its options are {', '.join(letters)}."
            )
    right = ast.get_source_segment(source, more["right"]) or ""
    right = f"({right})" if "\n" in right else right
    label, hint, feedback = (json.dumps(one, ensure_ascii=False) for one in (label, hint, feedback))
    return _Choice(name, str(points), label, right, letters, hint, feedback)


def _stated(right: ast.expr) -> Iterator[object]:
    """The right options that are written out, and not computed."""
    match right:
        case ast.Constant(value):
            yield value
        case ast.IfExp(_, one, other):
            yield from (*_stated(one), *_stated(other))
        case ast.List(entries) | ast.Tuple(entries) | ast.Set(entries):
            for entry in entries:
                yield from _stated(entry)
