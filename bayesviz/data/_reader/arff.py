"""Rows of a file in Weka's ARFF format."""

import re

from ...language import _
from .text import QUOTED, fold, listing, tidy

_IN_QUOTES = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = re.compile(rf"""(?:^|[,\t])\s*+({_IN_QUOTES}|[^,\t]*+)""")
_WORD = re.compile(rf"{_IN_QUOTES}|[^\s,]++")
_COMMENT = re.compile(rf"({_IN_QUOTES})|%.*")
_ATTRIBUTE = re.compile(
    rf"(?i)@attribute\s+({_IN_QUOTES}|[^\s{{]+)\s*(?:\{{(.*)\}}|(string|date)|numeric|real|integer)"
)
_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)

Attributes = list[tuple[str, dict[str, None]]]  # each name, and any values that it declares


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def read_arff(text: str) -> tuple[list[list[str]], list[str]]:
    """A row for each line, with the names in the first; and the names that aren't numeric."""
    attributes: Attributes = []
    rows, categorical, in_data = [], [], False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = (_COMMENT.sub(r"\1", line) if "%" in line else line).strip()
        if line.lower().startswith("@data"):
            line, in_data = line[5:].strip(), True
        if line and not in_data and not line.lower().startswith("@relation"):
            if not (declared := _ATTRIBUTE.match(line)):
                raise ValueError(_misfit(number, line, "@attribute 'air temp' numeric"))
            name, values = tidy(_unquote(declared[1])), _values(declared[2] or "")
            spaced = _words(declared[2] or "") if len(values) < 2 else []
            attributes.append((name, dict.fromkeys(filter(None, spaced + values))))
            if declared[2] or declared[3]:
                categorical.append(name)
        rows.append(_cells(number, line, attributes) if line and in_data else [])
    return [[name for name, _values in attributes], *rows[1:]], categorical


def _cells(number: int, line: str, attributes: Attributes) -> list[str]:
    cells = _sparse(number, line, attributes) if line[0] == "{" else _values(line)
    if len(cells) != len(attributes) or (line[-1] == "," and len(_words(line)) == len(cells)):
        cells = _words(line)
    if len(cells) != len(attributes) or any(cell[:1] == "{" for cell in cells[-1:]):
        message = _(
            "Row {number} has {count} values for {attributes} attributes. Write ? for a missing "
            "value, quote one that has spaces, and remove any weight."
        )
        raise ValueError(
            message.format(number=number, count=len(cells), attributes=len(attributes))
        )
    for j, (name, declared) in enumerate(attributes):
        if declared and cells[j] and cells[j] not in declared:
            matches = [value for value in declared if fold(value) == fold(cells[j])]
            if len(matches) != 1:
                message = _("Row {row} has {value!r} in column {name!r}, which declares {values}.")
                values = listing([*map(tidy, declared)])
                raise ValueError(
                    message.format(row=number, value=cells[j], name=name, values=values)
                )
            cells[j] = matches[0]
    return cells


def _sparse(number: int, line: str, attributes: Attributes) -> list[str]:
    # What a sparse row leaves out is zero, or the first declared value. It isn't missing.
    cells = [next(iter(declared or "0")) for _name, declared in attributes]
    words = _words(line[1:-1])
    places = words[::2]
    if len(words) % 2 or not all(place.isdecimal() and int(place) < len(cells) for place in places):
        raise ValueError(_misfit(number, line, f"{{0 1.5, {len(cells) - 1} yes}}"))
    for place, value in zip(places, words[1::2], strict=True):
        cells[int(place)] = value
    return cells


def _misfit(number: int, line: str, example: str) -> str:
    message = _("Row {number} ({line}) can't be read as ARFF. Write it as in {example}.")
    return message.format(number=number, line=listing([line]), example=example)


def _values(line: str) -> list[str]:
    """Split at commas and tabs, so that a value may be empty or hold spaces."""
    return [*map(_unquote, _VALUE.findall(line))]


def _words(line: str) -> list[str]:
    """Split as Weka does, at any run of commas and spaces."""
    return [*map(_unquote, _WORD.findall(line))]


def _unquote(value: str) -> str:
    value = value.strip()
    if not re.fullmatch(_IN_QUOTES, value):
        return "" if value == "?" else value
    value = re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], value[1:-1])
    return value + QUOTED if value == "?" else value  # a quoted '?' is an ordinary value
