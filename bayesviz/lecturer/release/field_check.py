"""Refuse a master whose fields would reach a student as they were typed."""

import difflib
import re
from collections.abc import Iterator

from ...bad_input import InputError
from ...course import fields
from ...course.latex_context import is_argument
from ..markers import PROSE
from ..master import Master

_BRACES = re.compile(r"\{\{(?!\{)([^{}\n]*)\}\}")
_LATEX = "If the braces are LaTeX's, take out the spaces."


def check_fields(master: Master, numbers: str) -> None:
    """Raise unless these numbers fill each field."""
    values = fields.values_in(numbers)
    for text, can_fill in _texts(master):
        for braces in _BRACES.finditer(text):
            if fault := _fault(braces, values, can_fill):
                raise InputError(*fault, place=f"{master.name}, line {_line(master, braces)}")
    for code in (master.released[cell.id] for cell in master.cells if cell.role not in PROSE):
        for braces in _BRACES.finditer(code):
            before = code[: braces.start()]  # an f-string doubles the braces of its LaTeX
            if _meant(braces, values) and not before.endswith("{") and not is_argument(before):
                raise InputError(
                    f"{braces[0]} is not filled in code, such as a visible check's message.",
                    f'Use an f-string with single braces: f"… {{{braces[1].strip()}}} …".',
                    place=f"{master.name}, line {_line(master, braces)}",
                )


def _texts(master: Master) -> Iterator[tuple[str, bool]]:
    """What a student may read, and whether fields are filled in it."""
    for cell in master.cells:
        if cell.role in PROSE:
            yield cell.source, True
        if cell.role == "written":
            yield master.released[cell.id], False
    for part in master.parts:
        yield part.label, False
        yield from ((text, True) for text in (part.hint, *part.feedback))


def _fault(braces: re.Match[str], values: fields.Values, can_fill: bool) -> tuple[str, ...]:
    typed, inside = braces[0], braces[1]
    spans = fields.CODE_OR_FORMULA.finditer(braces.string)
    place = next((s.lastgroup for s in spans if s.start() < braces.start() < s.end()), None)
    latex = _LATEX if place == "formula" else ""
    field = fields.FIELD.fullmatch(typed)
    if not field:
        is_spaced = inside.startswith(" ") and inside.endswith(" ")
        meant, is_lopsided = _meant(braces, values), inside != inside.strip()
        if meant and (not place or is_lopsided):
            return f"{typed} lacks a space.", f"Write {meant}."
        if meant and place == "formula" and not is_argument(braces.string[: braces.start()]):
            single = f"If the braces are LaTeX's, write {{{inside}}}."
            return f"{typed} lacks a space.", f"Write {meant}.", single
        if not is_spaced or place == "code":
            return ()
        remedy = "Write a name, as in {{ m }}, {{ m[0] }} or {{ m:.2f }}, which variant() returns."
        return f"{typed} is not the name of a number.", remedy, latex
    if not can_fill:
        return f"{typed} can't be filled in a label or a student's cell.", "Put it in the question."
    if field["name"] not in values:
        near = difflib.get_close_matches(field["name"], values, 1)
        known = f"variant() returns {', '.join(values)}." if values else "There is no numbers cell."
        guess = f"Did you mean {near[0]}?" if near else ""
        return f"{typed} names no number.", guess, known, latex
    if fields.in_plain_text(typed, values) == typed:
        what = "format" if _has_entry(field, values) else "index"
        return (f"The {what} in {typed} doesn't fit {field['name']} = {values[field['name']]}.",)
    return ()


def _meant(braces: re.Match[str], values: fields.Values) -> str:
    """The field that these braces would be with both spaces, if they name a number."""
    spaced = fields.FIELD.fullmatch(f"{{{{ {braces[1].strip()} }}}}")
    return spaced[0] if spaced and spaced["name"] in values else ""


def _has_entry(field: re.Match[str], values: fields.Values) -> bool:
    try:
        fields.value_of(field, values)
    except (LookupError, TypeError):
        return False
    return True


def _line(master: Master, braces: re.Match[str]) -> int:
    """Where the master has the text around these braces or, if that is split, their line."""
    start = master.text.find(braces.string)
    lead = braces.string[: braces.end()].rpartition("\n")[2]
    in_line = master.text.find(lead if lead in master.text else braces[0])
    position = start + braces.start() if start >= 0 else in_line
    return master.text.count("\n", 0, position) + 1
