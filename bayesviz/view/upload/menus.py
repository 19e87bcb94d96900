"""What the upload panel calls its controls and their choices, and how it gives advice."""

from collections.abc import Iterable
from typing import Any

from ...data._reader.layout import Layout
from ...data._reader.separator import ALIGNED, SPACES, TWO_SPACES
from ...language import _, pgettext

AUTOMATIC = ""  # not None, which a menu shows as a blank
_LONGEST_LABEL = 44


def label_of(control: str) -> str:
    return {
        "encoding": pgettext("upload", "encoding"),
        "sheet": pgettext("upload", "sheet"),
        "separator": pgettext("upload", "separator"),
        "header": pgettext("upload", "header"),
        "target": pgettext("upload", "target"),
        "decimal": pgettext("upload", "decimal"),
        "missing": pgettext("upload control", "missing"),
        "ignore_case": pgettext("upload", "letter case"),
        "categorical": pgettext("upload", "categorical"),
        "features": pgettext("upload", "features"),
        "covariance": pgettext("upload", "covariance"),
        "shrinkage": pgettext("upload", "shrinkage"),
    }[control]


def choices(control: str, found: object = None) -> dict[str, Any]:
    """The choices that a control has for any file. `found` is what the automatic one came to."""
    if control == "covariance":
        return {
            _("full (QDA)"): "full",
            _("shared (LDA)"): "shared",
            _("diagonal (naive Bayes)"): "diagonal",
            _("spherical (nearest mean)"): "spherical",
        }
    if control == "encoding":
        return {
            "Unicode": AUTOMATIC,
            _("gbk (Simplified Chinese)"): "gbk",
            _("cp1252 (Western European)"): "cp1252",
            _("cp950 (Traditional Chinese)"): "cp950",
            _("cp932 (Japanese)"): "cp932",
            _("cp949 (Korean)"): "cp949",
            _("cp1250 (Central European)"): "cp1250",
            _("cp1251 (Cyrillic)"): "cp1251",
        }
    others: dict[str, dict[str, Any]] = {
        "separator": {
            pgettext("upload", "comma"): ",",
            pgettext("upload", "semicolon"): ";",
            pgettext("upload", "tab"): "\t",
            pgettext("upload", "bar"): "|",
            pgettext("upload", "full-width comma"): "，",
            pgettext("upload", "spaces"): SPACES,
            pgettext("upload", "two or more spaces"): TWO_SPACES,
            pgettext("upload", "position in the line"): ALIGNED,
        },
        "header": {pgettext("upload", "none"): 0},
        "decimal": {pgettext("upload", "point"): ".", pgettext("upload", "comma"): ","},
        "ignore_case": {pgettext("upload", "ignored"): True, pgettext("upload", "kept"): False},
    }
    automatic = _("automatic")
    if found is not None:
        automatic = _("automatic ({found})").format(found=_spoken(control, found))
    return {automatic: AUTOMATIC} | others.get(control, {})


def header_menu(layout: Layout, is_automatic: bool) -> dict[str, Any]:
    found = layout.header[0].number if layout.header else 0
    rows = {
        f"{row.number}: {', '.join(filter(None, row.cells))[:40]}": row.number
        for row in layout.rows
    }
    return choices("header", found if is_automatic else None) | rows


def _spoken(control: str, value: object) -> str:
    if control == "header" and value:
        return _("row {number}").format(number=value)
    labels = (label for label, choice in choices(control).items() if choice == value)
    return str(value) if control == "encoding" else next(labels, str(value))


def in_the_panel(option: str, value: object) -> str:
    """How to set one of the reader's options with the panel's controls."""
    control = label_of(option)
    if value is None:
        return _("use “{control}”").format(control=control)
    if not isinstance(value, list):
        return _("set “{control}” to {choice}").format(
            control=control, choice=_spoken(option, value)
        )
    if option == "missing":
        return _("type {value} under “{control}”").format(value=value[0], control=control)
    return _("select {value!r} under “{control}”").format(value=value[0], control=control)


def short_labels(names: Iterable[str], room: int = _LONGEST_LABEL) -> dict[str, str]:
    """Each name by a label whose first `room` characters tell it from the others."""
    names = list(names)
    ordered, labels = ["", *sorted(names), ""], {}
    for before, name, after in zip(ordered, ordered[1:], ordered[2:], strict=False):
        shared, label = max(_shared_start(name, before), _shared_start(name, after)), name
        if len(name) > max(room, 24) and shared > room - 4:
            word = name.rfind(" ", shared - room // 4, shared) + 1
            label = f"{name[: room // 4]}…{name[word or shared - room // 4 :]}"
        labels[name] = label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
    if len({*labels.values()}) < len(names):
        return {f"{n}. {labels[name]}": name for n, name in enumerate(names, 1)}
    return {labels[name]: name for name in names}


def _shared_start(name: str, other: str) -> int:
    return next((i for i, letter in enumerate(name) if letter != other[i : i + 1]), len(name))
