"""A field, such as `{{ means[0] }}`, stands for one of the student's numbers in a text.

It needs its spaces, since LaTeX is full of doubled braces. One that can't be filled stays as typed.
"""

import ast
import contextlib
import functools
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..phrases import listed
from .latex_context import runs_together

Values = Mapping[str, Any]

FIELD = re.compile(
    r"\{\{[ \xa0]+(?P<name>[^\W\d]\w*)(?P<indices>(?:\[-?\d+(?:, *-?\d+)*\])*)"
    r"(?::(?P<format>[^\s{}]+))?[ \xa0]+\}\}"
)
_CODE = r"(?P<code>^ *(?P<fence>```+).*?^ *(?P=fence)|(?P<ticks>`+)[^\n]*?(?P=ticks))"
_COMMENT = r"<!--(?:(?!-->).)*-->"
_CODE_OR_COMMENT = re.compile(rf"{_CODE}|^ *{_COMMENT} *\n|{_COMMENT}", re.DOTALL | re.MULTILINE)
CODE_OR_FORMULA = re.compile(
    _CODE
    + r"|(?P<formula>\$\$.*?\$\$|\$(?:\\.|(?!\n *\n)[^\\$])+\$|\\\\\(.*?\\\\\)|\\\\\[.*?\\\\\]"
    r"|\\begin\{(?P<environment>[A-Za-z*]+)\}.*?\\end\{(?P=environment)\})"
    r"|\\[\\$`]",
    re.DOTALL | re.MULTILINE,
)
_IN_WORDS = re.compile(r"\\text\{[^{}]*$")
_AFTER_OPERATOR = re.compile(r"([-+]|\\times|\\cdot)\s*$")
_LATEX_SIGNS = {sign: f"\\{sign}" for sign in "$%&#_{}"}
_LATEX_SIGNS |= {"\\": r"\backslash ", "^": r"\hat{\ }", "`": r"\grave{\ }", "~": r"\sim "}
_LATEX_SIGNS |= {"<": r"\lt ", ">": r"\gt ", "|": r"\vert "}


@functools.lru_cache(maxsize=16)
def values_in(numbers: str) -> Values:
    """The values that a numbers cell sets, with arrays as lists. Nothing in it is run.

    >>> values_in("a = -2\\nb = np.array([1, 2])")
    {'a': -2, 'b': [1, 2]}
    """
    values = {}
    with contextlib.suppress(SyntaxError, ValueError):
        for statement in ast.parse(numbers).body:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Call(args=[value]) | value):
                    values[name] = ast.literal_eval(value)
    return values


def value_of(field: re.Match[str], values: Values) -> Any:
    """Raises `LookupError` or `TypeError` if there is no such number or entry."""
    value = values[field["name"]]
    for index in re.findall(r"-?\d+", field["indices"]):
        value = value[int(index)]
    return value


def in_plain_text(text: str, values: Values | None) -> str:
    """The text with its fields filled or, without `values`, with the numbers' names.

    >>> in_plain_text("{{ p:.0% }} of {{ sizes }}", {"p": 0.3, "sizes": [-1.0, 2.5]})
    '30% of −1, 2.5'
    """
    return FIELD.sub(lambda field: _written(field, values, "plain"), text)


def in_markdown(text: str, values: Values | None) -> str:
    r"""As `in_plain_text`, with each value in the form that its place needs.

    >>> print(in_markdown(r"{{ m }}, `{{ m }}`, $\frac{{a}}{2} - {{ m[0] }}$", {"m": [-1, 2]}))
    −1, 2, `[-1, 2]`, $\frac{{a}}{2} - {({-1})}$
    """
    places = [(found.span(), found.lastgroup) for found in CODE_OR_FORMULA.finditer(text)]

    def written(field: re.Match[str]) -> str:
        around = (kind for (start, end), kind in places if start < field.start() < end)
        return _written(field, values, next(around, None) or "prose")

    return FIELD.sub(written, text)


def without_comments(markdown: str) -> str:
    """The text without its author's notes to themselves.

    >>> without_comments("Type `<!-- a -->`.<!-- Few will. -->")
    'Type `<!-- a -->`.'
    """
    return _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", markdown)


def is_filling(text: str, template: str) -> bool:
    """Whether the text is the template with anyone's numbers in its fields.

    >>> is_filling("Add 3 to 4.", "Add {{ a }} to 4."), is_filling("Add 3.", "Add {{ a }} to 4.")
    (True, False)
    """
    first, *others = FIELD.sub("\0", template).split("\0")
    if not others or text.count("\n") != template.count("\n") or not text.startswith(first):
        return False
    rest = text.removeprefix(first)
    for piece in filter(None, others[:-1]):
        _value, found, rest = rest.partition(piece)
        if not found:
            return False
    return rest.endswith(others[-1])


def _written(field: re.Match[str], values: Values | None, place: str) -> str:
    if values is None:
        name = field["name"] + field["indices"]
        if place == "formula":
            return _placed(_latex(name, ""), field)
        return {"prose": f"`{name}`", "plain": f"⟨{name}⟩"}.get(place, name)
    try:
        value, form = value_of(field, values), field["format"] or ""
        if place == "formula":
            return _placed(_latex(value, form), field)
        if place == "code" and isinstance(value, Fraction) and not form:
            return f"({value})"
        if place == "code":
            return (_plain(value, form, "-") if form else repr(value)).replace("`", r"\x60")
        return _prose(value, form) if place == "prose" else _plain(value, form)
    except (LookupError, TypeError, ValueError):
        return field[0]


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _is_matrix(value: Any) -> bool:
    if not _is_list(value) or not all(map(_is_list, value)):
        return False
    return len(set(map(len, value))) == 1 and not any(_is_list(one) for r in value for one in r)


def _plain(value: Any, form: str, minus: str = "−") -> str:
    if _is_list(value):
        entries = [(_is_list(entry), _plain(entry, form, minus)) for entry in value]
        return listed(f"({text})" if is_inner else text for is_inner, text in entries)
    if isinstance(value, Fraction) and form:
        value = float(value)
    # Twelve figures hide the noise of a sum such as 0.1 + 0.2, and adding 0.0 the sign of -0.0.
    text = format(value + 0.0, form or ".12g") if isinstance(value, float) else format(value, form)
    is_number = isinstance(value, int | float | Fraction)
    return re.sub("^-", minus, text) if is_number else " ".join(text.split())


def _prose(value: Any, form: str) -> str:
    text = _plain(value, form)
    if _is_matrix(value) or (isinstance(value, float) and "e" in text):
        return f"${_latex(value, form)}$"
    if "$" in text:  # no escape keeps JupyterLab and our pages alike from reading a formula
        ticks = "`" * (1 + max(map(len, re.findall("`*", text))))
        return f"{ticks} {text} {ticks}"
    # After a backslash, a square bracket would begin a formula.
    return re.sub(r"[][\\`*_<>&|~#]", lambda sign: f"&#{ord(sign[0])};", text)


def _latex(value: Any, form: str) -> str:
    if _is_matrix(value):
        rows = r" \\ ".join(" & ".join(_latex(entry, form) for entry in row) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if _is_list(value):
        return "(" + ", ".join(_latex(entry, form) for entry in value) + ")"
    text = _plain(value, form, "-")
    if isinstance(value, Fraction) and not form:
        return re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text)
    if isinstance(value, int | float | Fraction) and not isinstance(value, bool):
        text = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)
        return text.replace("%", r"\%").replace(",", "{,}")
    # Typesetters disagree on how a sign is escaped within \text, so each stands outside it.
    pieces = filter(None, re.split(f"([{re.escape(''.join(_LATEX_SIGNS))}])", text))
    return "".join(_LATEX_SIGNS.get(piece) or rf"\text{{{piece}}}" for piece in pieces)


def _placed(latex: str, field: re.Match[str]) -> str:
    """As one term of the formula around it: x − (−3), (−3)² and 2(3)."""
    before, after = FIELD.sub("0", field.string[: field.start()]), field.string[field.end() :]
    if _IN_WORDS.search(before):
        return rf"}}{{{latex}}}\text{{"
    is_negative, is_base = latex.startswith("-"), after.lstrip().startswith("^")
    is_product = r"\times" in latex and latex[0] not in "(\\"
    is_fraction = latex.startswith(r"\frac")
    is_number = re.match(r"[-+\d]", latex)
    if (
        (is_negative and _AFTER_OPERATOR.search(before))
        or (is_base and (is_negative or is_product or is_fraction))
        or ((is_number or is_fraction) and runs_together(before, after))
    ):
        latex = f"({{{latex}}})"
    return f"{{{latex}}}"
