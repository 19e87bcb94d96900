"""The one state of the upload panel. The host's controls show it, and never hold it.

    file ──→ layout ──→ table ──→ fit

Each control belongs to one of these steps. Moving it repeats that step and the later ones.
"""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from ...bad_input import InputError
from ...data._reader.ids import likely_ids
from ...data._reader.labelled import Options, features_and_classes
from ...data._reader.layout import Layout, find_layout
from ...data._reader.report import Report
from ...data._reader.source import File, open_file
from ...gaussian import GaussianBayes
from ...language import _
from . import preview
from .menus import AUTOMATIC, choices, header_menu, in_the_panel, short_labels
from .usable import first_choice, likely_target, name_the_rest, usable_columns, usable_rows

STEPS = {
    "file": ("encoding", "sheet"),
    "layout": ("separator", "header"),
    "table": ("target", "decimal", "missing", "ignore_case", "categorical"),
    "fit": ("features", "covariance", "shrinkage"),
}
CONTROLS = [name for names in STEPS.values() for name in names]
_START = dict.fromkeys(CONTROLS, AUTOMATIC) | {"categorical": (), "features": ()}
_SOME_SHRINKAGE = 0.1


class UploadState:
    """`values` has each control's value, and `menus` the choices of those that are on offer."""

    def __init__(self) -> None:
        self.name = ""
        self.values: dict[str, Any] = _START | {"covariance": "full", "shrinkage": 0.0}
        self.menus: dict[str, dict[str, Any]] = {}
        self.messages: list[str] = []
        self.model: GaussianBayes | None = None
        self.X: pd.DataFrame | None = None
        self.y: pd.Series | None = None
        self._source: io.BytesIO | Path = io.BytesIO()
        self._file: File | None = None
        self._layout: Layout | None = None
        self._table: tuple[pd.DataFrame, pd.Series] | None = None
        self._first_rows = pd.DataFrame()
        self._notes: dict[str, list[str]] = {}  # by step
        self._raised_shrinkage = False  # by the panel, and so not for the next table
        self._may_shrink = True

    def load(self, name: str, content: bytes | Path) -> None:
        self._source = content if isinstance(content, Path) else io.BytesIO(content)
        self.name, self._may_shrink = name, True
        self.values |= {name: _START[name] for name in CONTROLS[: CONTROLS.index("covariance")]}
        self._run_from("file")

    def refuse(self, name: str, cause: str) -> None:
        """Forget the last file, so that its model can't pass for this one's."""
        self.load(name, b"")
        self.menus, self.messages, self._file = {}, [self._cannot_use(cause)], None
        self.name = ""

    def set(self, control: str, value: Any) -> None:
        self.values[control] = value
        self._may_shrink = control != "shrinkage"
        self._raised_shrinkage &= self._may_shrink
        step = next(step for step, names in STEPS.items() if control in names)
        if step in ("file", "layout"):  # the columns may change
            self.values |= {name: _START[name] for name in ("target", "categorical")}
        if control == "sheet":
            self.values["header"] = AUTOMATIC
        if self.name:
            self._run_from(step)

    def first_lines(self) -> str:
        """The start of the file as it is, in HTML."""
        return preview.lines(self._file, self._layout) if self._file else ""

    def first_rows(self) -> str:
        """The start of the table as it was understood, in HTML."""
        if self._table is None:
            return ""
        used = [] if self.X is None else list(self.X)
        return preview.table(self._first_rows, str(self._table[1].name), used)

    def _run_from(self, first: str) -> None:
        steps: dict[str, Callable[[Report], None]] = {
            "file": self._open,
            "layout": self._find_layout,
            "table": self._read_table,
            "fit": self._fit,
        }
        to_run = [*steps][[*steps].index(first) :]
        self.model = self.X = self.y = None
        self._file = None if "file" in to_run else self._file
        self._layout = None if "layout" in to_run else self._layout
        self._table = None if "table" in to_run else self._table
        self._notes |= {step: [] for step in to_run}
        hidden = {name for step in to_run[1:] for name in STEPS[step]}
        self.menus = {name: menu for name, menu in self.menus.items() if name not in hidden}
        for step in to_run:
            report = Report(in_the_panel, strict=False, notes=self._notes[step])
            try:
                steps[step](report)
            except (ValueError, OSError) as error:
                report.note(self._cannot_use(error))
                break
        self.messages = [note for step in steps for note in self._notes[step]]

    def _cannot_use(self, cause: object) -> str:
        return _("Cannot use {name}. {cause}").format(name=self.name, cause=cause)

    def _chosen(self, name: str) -> Any:
        return None if self.values[name] == AUTOMATIC else self.values[name]

    def _open(self, report: Report) -> None:
        try:
            encoding, sheet = map(self._chosen, STEPS["file"])
            self._file = open_file(self._source, report, encoding, sheet, None)
        finally:  # a refused file needs these most
            sheets = choices("sheet") | {name: name for name in report.sheets}
            self.menus = {"sheet": sheets} if report.sheets else {"encoding": choices("encoding")}

    def _find_layout(self, report: Report) -> None:
        if not (file := self._file):
            return
        separator, header = map(self._chosen, STEPS["layout"])
        if file.format == "text":
            self.menus["separator"] = choices("separator")
        self._layout = layout = find_layout(file, report, None, separator, header)
        if file.format == "text" and not separator:
            self.menus["separator"] = choices("separator", found=layout.separator)
        if file.format != "arff":
            self.menus["header"] = header_menu(layout, is_automatic=header is None)
        if layout.doubtful:
            message = _("Row {number} looks like data, not column names.")
            number = layout.body[0].number
            advice = report.offer(_("If these are the names, {do}."), "header", number)
            report.note(message.format(number=number), advice)
        name_the_rest(layout)

    def _read_table(self, report: Report) -> None:
        if not (layout := self._layout):
            return
        columns = short_labels(filter(None, layout.names))
        self.menus |= {name: choices(name) for name in STEPS["table"]}
        self.menus |= {"target": choices("target") | columns, "categorical": columns}
        options = Options(
            target=self._chosen("target") or likely_target(layout, report),
            categorical=self.values["categorical"],
            missing=re.findall(r"[^,;，；\s][^,;，；]*", self.values["missing"]),
            ignore_case=self._chosen("ignore_case"),
            decimal=self._chosen("decimal"),
        )
        X, y = features_and_classes(layout, options, report)
        first_rows = X.head(preview.SHOWN_ROWS).join(y)
        self._first_rows = first_rows[[name for name in layout.names if name in first_rows]]
        ids, X = likely_ids(X), usable_columns(X, report)
        self._table, self.values["features"] = (X, y), tuple(first_choice(X, y, ids, report))

    def _fit(self, report: Report) -> None:
        if self._table is None:
            return
        (X, y), covariance = self._table, self.values["covariance"]
        self.menus |= {name: choices(name) for name in STEPS["fit"]} | {"features": short_labels(X)}
        pooled = covariance in ("shared", "spherical")
        X, y = usable_rows(X[list(self.values["features"])], y, pooled, report)
        if self._raised_shrinkage:
            self.values["shrinkage"], self._raised_shrinkage = 0.0, False
        try:
            model = self._fitted(X, y, self.values["shrinkage"])
        except InputError as singular:  # its remedy is in Python's words, and not the panel's
            if self.values["shrinkage"] or not self._may_shrink:
                remedy = _("Use more shrinkage, such as 0.1, or add rows or leave out a feature.")
                raise InputError(singular.cause, remedy) from None
            model = self._fitted(X, y, _SOME_SHRINKAGE)
            self.values["shrinkage"], self._raised_shrinkage = _SOME_SHRINKAGE, True
            report.note(singular.cause, _("So “shrinkage” is now 0.1."))
        self.model, self.X, self.y = model, X, y
        report.notes += _summary(self.name, model, X, y)

    def _fitted(self, X: pd.DataFrame, y: pd.Series, shrinkage: float) -> GaussianBayes:
        return GaussianBayes.fit(X, y, covariance=self.values["covariance"], shrinkage=shrinkage)


def _summary(name: str, model: GaussianBayes, X: pd.DataFrame, y: pd.Series) -> list[str]:
    count = model.dimension
    fitted = _(
        "Fitted {name}: {rows:,} rows, {features}, and {classes} classes of {target!r}. "
        "The model misclassifies {wrong:,} of these rows; expect it to do worse on new ones."
    ).format(
        name=name,
        rows=len(X),
        features=_("1 feature") if count == 1 else _("{count} features").format(count=count),
        classes=model.n_classes,
        target=y.name,
        wrong=(model.predict(X) != y).sum(),
    )
    on_axes = _("The picture and its numbers use only the two features on its axes.")
    return [fitted, on_axes] if count > 2 else [fitted]
