"""What a table's data look like, so that other rows can be told from them."""

import re
from itertools import zip_longest
from statistics import mode

from .text import MISSING, NUMBER, split_unit


class Pattern:
    """Judged by the lower half of the first rows, which is clear of any title."""

    def __init__(self, rows: list[list[str]]) -> None:
        self._rows, lower = rows, rows[len(rows) // 2 :]
        self.width = mode(map(len, reversed(lower)))
        self.regular: set[int] = set()  # the columns that are often filled
        self.numeric: set[int] = set()
        self._with_units: set[int] = set()
        self._few_valued = 0
        for j, column in enumerate(zip_longest(*lower, fillvalue="")):
            values = [cell for cell in column if cell not in MISSING]
            if 4 * sum(map(bool, column)) > len(column):
                self.regular.add(j)
            if 2 * sum(bool(split_unit(cell)[1]) for cell in values) > len(values):
                self._with_units.add(j)
            if 2 * sum(self._is_number(j, cell) for cell in values) > len(values):
                self.numeric.add(j)
            self._few_valued += 1 < len({*values}) <= len(column) / 2

    def _is_number(self, j: int, cell: str) -> bool:
        return bool(NUMBER.fullmatch(split_unit(cell)[0] if j in self._with_units else cell))

    def _places(self, cells: list[str]) -> tuple[set[int], set[int], set[int]]:
        """Where a row has numbers, where it has words, and where it has what other rows have."""
        present = {j for j, cell in enumerate(cells) if cell not in MISSING}
        numbers = {j for j in present if self._is_number(j, cells[j])}
        others = [row for row in self._rows if row is not cells]
        recurring = {j for j in present if any(row[j : j + 1] == [cells[j]] for row in others)}
        return numbers, present - numbers, recurring

    def fills(self, cells: list[str]) -> bool:
        """Whether a row is as full as a header. pandas and R leave the first column unnamed."""
        needed = self.regular - {min(self.regular)} if len(self.regular) > 2 else self.regular
        return all(j < len(cells) and cells[j] for j in needed)

    def is_data(self, cells: list[str]) -> bool:
        numbers, words, recurring = self._places(cells)
        if 2 * sum(map(bool, cells)) <= len(self.regular):
            return False
        if not (numeric := self.numeric - (set() if cells[0] else {0})):  # unnamed row numbers
            return 2 * len(recurring) > len(numbers | words) or len(cells) - 1 in recurring
        signs = [numbers & numeric, not words & numeric, recurring - self.numeric]
        return sum(map(bool, signs)) >= 2

    def is_heading(self, cells: list[str], below: list[list[str]]) -> bool:
        """Whether a row under a header is certainly more of the header."""
        numbers, words, recurring = self._places(cells)
        columns = [{*column} - {""} for column in zip_longest(*below, fillvalue="")]
        # A survey's box to tick has one value, which is also its name.
        is_new = all(
            cell not in seen or len(seen) == 1 for cell, seen in zip(cells, columns, strict=False)
        )
        if not is_new or numbers & self.numeric:
            return False
        return bool(words & self.numeric) or (
            not self.numeric and self._few_valued > 1 and not recurring
        )

    def is_in_step(self, cells: list[str]) -> bool:
        """Whether a row of the wrong length still has numbers and words in their usual places."""
        filled = [(j, cell) for j, cell in enumerate(cells) if cell not in MISSING]
        numeric = self.numeric.intersection(range(self.width))
        return all(self._is_number(j, cell) == (j in numeric) for j, cell in filled)


def is_comment(cells: list[str]) -> bool:
    return bool(re.match(r"#($| (?!of\b))", " ".join(cells[:2]))) or cells[0] == "%"
