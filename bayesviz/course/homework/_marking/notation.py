"""Read the text in a student's variable as mathematics, in the notation of its question."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from ....language import _
from ....phrases import half_width, spelling
from ....symbolic import define
from ....symbolic.answers import Term, Undecided, Unreadable, as_latex, read
from ...compare import is_blank
from ...fields import in_plain_text
from .kinds import NOT_READ, SEVERAL, SINGLE, Kind, as_collection, as_kind, symbols_in
from .trial import Variables
from .values import Shown, as_typeset, shown

_MOST_ENTRIES = 100  # of a list whose entries are typed
_NUMERALS = re.compile(r"(?:[-\d\s.,;&\[\]]|\\(?:left|right|\w+\{bmatrix\}|\W))*")
_LETTERED = re.compile(r"(?s)\W*([A-Za-z])\s*[).:](.+)")


@dataclass(frozen=True)
class Reading:
    """The value that an answer was read as, and how to show it. A `fault` asks what was meant."""

    value: Any
    latex: str = ""
    fault: str = ""


@dataclass(frozen=True)
class Notation:
    """What a question's answers may be written with. None of it tells what they are.

    `symbols` has the provided variables that hold its symbols.
    `numbers` has the variable of each of the student's numbers, by the name that may be typed.
    `options` has the letter of each option of a choice, by its text.
    """

    kinds: Mapping[str, Kind]
    symbols: Variables = field(default_factory=dict)
    numbers: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    is_guess: bool = False

    def terms(self, variables: Variables) -> list[Term]:
        """The symbols, and then the student's numbers under their names."""
        terms = {spelling(symbol.label): symbol for symbol in symbols_in(self.symbols.values())}
        for label, name in self.numbers.items():
            if is_number(variables.get(name)):
                terms.setdefault(spelling(label), define(label, variables[name]))
        return list(terms.values())

    def read(self, name: str, variables: Variables) -> Reading | None:
        """None if the answer is to be taken as it is.

        >>> Notation({"w": "tuple"}).read("w", {"w": "[9^0.5, 50%]"}).value
        (3, 0.5)
        """
        answer, kind = variables.get(name), self.kinds.get(name, "other")
        if not holds_text(answer):
            return None
        if name in self.options:
            return Reading(_letters(answer, self.options[name], variables))
        if kind in NOT_READ:
            return None
        terms = self.terms(variables)
        try:
            value, latex = _read(answer, kind, terms)
        except (Unreadable, Undecided) as question:
            return Reading(answer, fault=str(question))
        except (ValueError, TypeError, ArithmeticError, RecursionError):
            return Reading(answer, fault=_("It has no real value. Check each division and root."))
        return Reading(value, latex + _worked_out(latex, value, terms))


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def holds_text(answer: Any, depth: int = 2) -> bool:
    """Whether it is text, or a vector or matrix with text in some of its places."""
    if isinstance(answer, np.ndarray) and answer.dtype.kind in "UO":
        answer = answer.tolist()
    if isinstance(answer, list | tuple) and depth and len(answer) <= _MOST_ENTRIES:
        return not is_blank(answer) and any(holds_text(entry, depth - 1) for entry in answer)
    return isinstance(answer, str) and not is_blank(answer)


def shown_as_read(answer: Any, reading: Reading | None) -> Shown:
    forms = shown(reading.value if reading else answer)
    if reading and reading.fault:
        forms["fault"] = reading.fault
    elif reading:
        forms["typed"] = shown(answer)["text"]
        if reading.latex:
            forms["reading"] = reading.latex
    return forms


def _read(answer: Any, kind: Kind, terms: list[Term]) -> tuple[Any, str]:
    if not isinstance(answer, str):
        inner: Kind = "formula" if kind == "matrix" else "term" if kind == "term" else "unknown"
        entries = [_read_entry(entry, inner, terms) for entry in answer]
        latex = r"\left[" + r",\ ".join(latex for _value, latex in entries) + r"\right]"
        return as_collection([value for value, _latex in entries], kind), latex
    reading = read(
        answer, terms, labels=kind != "relation", single=kind in SINGLE, several=kind in SEVERAL
    )
    if kind in SINGLE and isinstance(reading, list) and len(reading) == 1:
        return as_kind(reading[0], kind), as_latex(reading)
    return as_kind(reading, kind), as_latex(reading)


def _read_entry(entry: Any, kind: Kind, terms: list[Term]) -> tuple[Any, str]:
    return _read(entry, kind, terms) if holds_text(entry) else (entry, as_typeset(entry))


def _worked_out(latex: str, value: Any, terms: list[Term]) -> str:
    """The value, to stand after its reading, unless that would only repeat it."""
    if _NUMERALS.fullmatch(latex) or as_typeset(value) == latex:
        return ""
    if not any(symbols_in([value])):
        return rf" \approx {as_typeset(value)}"
    names = [re.escape(term.latex) for term in terms if term.op == "define"]
    has_numbers = names and re.search(rf"(?<![\\\w])(?:{'|'.join(names)})(?!\w)", latex)
    return f" = {as_typeset(value)}" if has_numbers else ""


def _letters(answer: Any, options: Mapping[str, str], variables: Variables) -> Any:
    """The letter alone, if the words after it are that option's and no other's."""
    if not isinstance(answer, str):
        return [_letters(one, options, variables) if holds_text(one) else one for one in answer]
    if not (found := _LETTERED.fullmatch(half_width(answer))):
        return answer
    letters = {
        letter
        for text, letter in options.items()
        if _words(text, variables) == _words(found[2], {})
    }
    return found[1].upper() if letters == {found[1].upper()} else answer


def _words(text: str, variables: Variables) -> str:
    """An option without what differs between its Markdown and a copy from the screen."""
    fields = re.findall(r"\{\{\s+(\w+)", text)
    values = {one: np.asarray(variables.get(one), dtype=object).tolist() for one in fields}
    plain = spelling(half_width(in_plain_text(text, values))).replace("−", "-")
    return re.sub(r"[\s$*`]", "", plain).rstrip(".").casefold()
