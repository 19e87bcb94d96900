"""Rows of a file in Weka's ARFF format."""

import io
import re
from collections.abc import Iterator

from .header import Row
from .text import fold, listing, tidy

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = re.compile(rf"""\s*+({_QUOTED}|(?!['"])[^,\t%]*+) *+(,|\t\s*+,?|%.*|$)""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_BRACES = re.compile(rf"\{{((?:{_QUOTED}|[^}}])*+)\}}\s*(?:%.*)?")
_SPARSE_ENTRY = re.compile(rf"\s*+(\d++)\s++({_QUOTED}|[^,]++)\s*+(?:,|$)")
_SPECIAL = re.compile(r"""['"%\t]""")
_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(text: str) -> bool:
    """Tell whether the text opens as an ARFF file does."""
    return bool(_START.match(text))


class Arff:
    """An ARFF file's declarations. Iterate over it for numbered rows, with "" for missing."""

    def __init__(self, text: str) -> None:
        stream = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")
        lines = enumerate(map(str.strip, stream), 1)
        self._lines = ((number, line) for number, line in lines if line and line[0] != "%")
        self.names: list[str] = []
        self.numeric: set[int] = set()
        self._nominal: dict[int, dict[str, None]] = {}  # the declared values, as an ordered set
        for number, line in self._lines:
            if line.lower().startswith("@data"):
                return
            if not line.lower().startswith("@relation"):
                self._declare(number, line)
        raise ValueError("The ARFF file has no @data line. Add one above its rows.")

    def __iter__(self) -> Iterator[Row]:
        for number, line in self._lines:
            cells = self._sparse(number, line) if line[0] == "{" else _values(number, line)
            if len(cells) != len(self.names):
                raise ValueError(
                    f"Row {number} has {len(cells)} values for {len(self.names)} attributes. "
                    "Separate values by commas, write ? for a missing one, and remove any weight."
                )
            for j, declared in self._nominal.items():
                if cells[j] and cells[j] not in declared:
                    cells[j] = self._respell(number, j, cells[j])
            yield number, cells

    def _declare(self, number: int, line: str) -> None:
        attribute = _ATTRIBUTE.fullmatch(line)
        name, kind = attribute.groups() if attribute else ("", "")
        if nominal := _BRACES.fullmatch(kind):
            self._nominal[len(self.names)] = dict.fromkeys(_values(number, nominal[1]))
        elif re.match(r"(?i)(numeric|real|integer)\b", kind):
            self.numeric.add(len(self.names))
        elif not re.match(r"(?i)(string|date)\b", kind):
            raise ValueError(
                f"Row {number}, {listing([line])}, can't be read. Write @attribute, a name (in "
                "quotes if it has spaces), then numeric, string, date or {the, values}."
            )
        self.names.append(tidy(_unquote(name)))

    def _respell(self, number: int, j: int, value: str) -> str:
        matches = [declared for declared in self._nominal[j] if fold(declared) == fold(value)]
        if len(matches) != 1:
            raise ValueError(
                f"Row {number} has {listing([value])} in column {self.names[j]!r}, which declares "
                f"only {listing(list(self._nominal[j]))}. Correct the value or declare it."
            )
        return matches[0]

    def _sparse(self, number: int, line: str) -> list[str]:
        # What a sparse row leaves out is zero, or the first declared value. It isn't missing.
        cells = [next(iter(self._nominal.get(j, "0"))) for j in range(len(self.names))]
        braces, position = _BRACES.fullmatch(line), 0
        entries = braces[1].strip() if braces else line
        while position < len(entries):
            entry = _SPARSE_ENTRY.match(entries, position)
            if not entry or int(entry[1]) >= len(cells):
                raise ValueError(
                    f"Row {number} is not a sparse row such as {{0 1.5, 2 yes}}, with positions "
                    f"below {len(cells)} and no weight. Correct it."
                )
            cells[int(entry[1])], position = _unquote(entry[2]), entry.end()
        return cells


def _values(number: int, line: str) -> list[str]:
    if "?" not in line and not _SPECIAL.search(line):
        return [value.strip() for value in line.split(",")]
    values, position = [], 0
    while match := _VALUE.match(line, position):
        values.append(_unquote(match[1]))
        position = match.end()
        if match[2][:1] in ("", "%") or (match[2].isspace() and line[position:][:1] in ("", "%")):
            return values
    raise ValueError(f"Row {number} has a quotation mark out of place. Quote whole values only.")


def _unquote(value: str) -> str:
    value = value.strip()
    if value[:1] not in ("'", '"'):
        return "" if value == "?" else value  # a quoted '?' is an ordinary value
    if "\\" not in value:
        return value[1:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])
