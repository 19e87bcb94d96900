"""Categories and classes: which cells are the same label, and which are no label at all."""

import re
from collections import defaultdict

import pandas as pd

from ...language import _
from ...phrases import listed, sentences
from .report import Report
from .text import MISSING, NUMBER, QUOTED, cite, counts_of, emptied, fold, respelled, tidy

_GENOTYPE = re.compile(r"(?:([a-z]\w{0,3}?)/?\1[/;,]?)++")  # in lower case, as in aabb or vg/vg
_ERROR = re.compile(r"#[A-Z/0]+[!?]|\.|-+")  # what a spreadsheet, SPSS or Stata may leave in a gap


def as_labels(column: pd.Series, ignore_case: bool | None, report: Report, ask: bool) -> pd.Series:
    """The column with "" for what is missing, and each label under its commonest spelling.

    Where a cell may or may not be a label of its own, we `ask`, or else keep it and say so.
    """
    as_written = report.offer(
        _("To keep the labels as written, {do}."), "categorical", [column.name]
    )

    def doubt(cause: str, remedy: str, ask: bool = ask) -> None:
        instead = sentences(_("It is kept as a label of its own."), remedy)
        if ask:
            report.fault(cause, remedy, as_written, instead=instead)
        else:
            report.note(cause, instead)

    counts = counts_of(column)
    markers = [cell for cell in counts if cell.removesuffix(QUOTED) in MISSING]
    doubtful = _may_be_labels(markers, counts, is_class=ask)
    errors = [*filter(_ERROR.fullmatch, counts)] if ask and "+" not in counts else []
    for cell in doubtful + errors:
        cause = _("{cell}, which may be a label or a missing value.").format(
            cell=cite(column, [cell])[1]
        )
        remedy = report.offer(_("If it marks a missing value, {do}."), "missing", [tidy(cell)])
        doubt(cause, remedy, ask and not cell.endswith(QUOTED))
    zero = "0.000" in counts or "0,000" in counts
    column = respelled(emptied(column, {*markers} - {*doubtful}), lambda c: _plain(tidy(c), zero))

    groups = defaultdict(list)
    merged: dict[str, str] = {}
    for cell in counts_of(column):
        groups[cell if NUMBER.fullmatch(cell) else fold(cell).rstrip(".。") or cell].append(cell)
    are_codes = all(len(key) <= 2 for key in groups)
    for key, (commonest, *others) in groups.items():
        recased = [cell for cell in others if _cases(cell) != _cases(commonest)]
        is_genotype = bool(recased and _GENOTYPE.fullmatch(key))
        # Setosa among setosa is a slip of the hand. In a code, case may be the whole point.
        is_code = are_codes or is_genotype or re.fullmatch(r"[a-z]{1,3}\d+", key)
        is_slip = not is_code and all(map(_is_usual_case, recased))
        if not recased or ignore_case or (ignore_case is None and is_slip):
            merged |= dict.fromkeys(others, commonest)
        elif ignore_case is None:
            message = _("{cell}, which differs from {label!r} only in letter case.")
            remedy = report.offer(_("If they are the same, {do}."), "ignore_case", True)
            doubt(
                message.format(cell=cite(column, recased)[1], label=commonest),
                remedy,
                ask and not is_genotype,
            )
    if changed := [cell for cell in merged if cell.rstrip(".。") != merged[cell].rstrip(".。")]:
        pairs = (_("{text!r} as {value!r}").format(text=c, value=merged[c]) for c in changed[:8])
        message = _("Read {readings} in column {name!r}.")
        report.note(message.format(readings=listed(pairs), name=column.name), as_written)
    return respelled(column, lambda cell: merged.get(cell, cell))


def _may_be_labels(markers: list[str], counts: dict[str, int], is_class: bool) -> list[str]:
    """NA may be North America: if it is quoted, among other such codes, or as common as a class."""
    if quoted := [cell for cell in markers if cell.endswith(QUOTED)]:
        return quoted
    if not (sizes := {cell: count for cell, count in counts.items() if cell not in markers}):
        return []
    is_code = re.compile(r"(?!TRUE|YES)[A-Z]{2,5}").fullmatch
    if "NA" in markers and all(map(is_code, sizes)):
        return ["NA"]
    many = max(3, sum(sizes.values()) / len(sizes) / 2)
    return [cell for cell in markers if is_class and cell.isalpha() and counts[cell] >= many]


def _plain(cell: str, zero_has_three_places: bool) -> str:
    """Class 1.0 is class 1, and so is numpy's 1.000e+00. But 1.000 may be a thousand."""
    if re.fullmatch(r"-?\d\.\d+[eE][-+]\d+", cell):
        return f"{float(cell):.15g}"
    whole = re.fullmatch(r"(-?\d+)[.,](0+)", cell)
    return whole[1] if whole and (len(whole[2]) != 3 or zero_has_three_places) else cell


def _cases(cell: str) -> list[bool]:
    return [letter.isupper() for letter in cell if letter.isalpha()]


def _is_usual_case(cell: str) -> bool:
    return cell in (cell.lower(), cell.upper(), cell.capitalize(), cell.title())
