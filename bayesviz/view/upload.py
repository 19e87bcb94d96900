"""The panel of menus that takes the reader's own file to a fitted, live figure."""

import html
import io
import os
import warnings
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from bayesviz.data import read_table
from bayesviz.data.cells import read_cells
from bayesviz.gaussian import GaussianBayes

from .explorer import Explorer, explore
from .file_button import SIZE_ADVICE, FileButton
from .upload_table import first_choice, labelled_rows, usable_columns, usable_rows

_SEVERAL = "Ctrl-click or ⌘-click to select several columns"
_COVARIANCES = {
    "full (QDA)": "full",
    "shared (LDA)": "shared",
    "diagonal (naive Bayes)": "diagonal",
    "spherical (nearest mean)": "spherical",
}
_ENCODINGS = {
    "Unicode": None,
    "gbk (Simplified Chinese)": "gbk",
    "cp1252 (Western European)": "cp1252",
    "cp950 (Traditional Chinese)": "cp950",
    "cp932 (Japanese)": "cp932",
    "cp949 (Korean)": "cp949",
    "cp1250 (Central European)": "cp1250",
    "cp1251 (Cyrillic)": "cp1251",
}
# Options of `read_table` whose controls stay hidden until one of its messages names them.
_ON_REQUEST = ("encoding", "decimal", "sheet", "categorical")


def upload(path: str | os.PathLike[str] | None = None) -> "Upload":
    """A button that reads a CSV, TSV, xlsx or ARFF file, fits a model to it, and explores that.

    Nothing is written to disk. The button takes up to 10 MB: give a larger file's `path`, to start
    with it loaded. The limits are 30 classes and 200 features at a time.

    `.X` and `.y` hold the rows that were used, indexed by their row numbers in the file. `.model`
    is fitted to them, and `.figure` is its explorer. All four are None until a file is fitted.

    >>> mine = upload()
    >>> mine.load("pets.csv", b"mass,kind\\n3,cat\\n5,cat\\n?,cat\\n20,dog\\n30,dog\\n")
    >>> mine.model.means.ravel()
    array([ 4., 25.])
    >>> mine.messages[0]
    "Left out 1 of 5 rows for a missing value in 'mass': row 4."
    """
    panel = Upload()
    if path is not None:
        panel.load(Path(path).name, Path(path))
    return panel


class Upload(widgets.VBox):
    """What `upload` returns. `controls` holds its ipywidgets by name, and `messages` its text."""

    model: GaussianBayes | None = None
    X: pd.DataFrame | None = None
    y: pd.Series | None = None
    figure: Explorer | None = None

    def __init__(self) -> None:
        self.controls: dict[str, Any] = {
            "target": widgets.Dropdown(),
            "encoding": widgets.Dropdown(options=_ENCODINGS, index=0),
            "decimal": widgets.Dropdown(options={"not stated": None, "point": ".", "comma": ","}),
            "sheet": widgets.Dropdown(),
            "categorical": widgets.SelectMultiple(rows=4, tooltip=_SEVERAL),
            "covariance": widgets.Dropdown(options=_COVARIANCES),
            "shrinkage": widgets.FloatSlider(0, max=1, step=0.01, continuous_update=False),
            "features": widgets.SelectMultiple(rows=4, tooltip=_SEVERAL),
        }
        for name, control in self.controls.items():
            control.description, control.layout.display = name, "none"
            control.observe(lambda _, name=name: self._on_control(name), "value")
        self.messages: list[str] = []
        self._name, self._busy = "", False
        self._source: io.BytesIO | Path = io.BytesIO()
        self._table: tuple[pd.DataFrame, pd.Series] | None = None
        self._reading_notes: list[str] = []
        self._report, self._stage = widgets.HTML(), widgets.VBox()
        button = FileButton(self.load, self._refuse)
        advice = widgets.HTML(_as_html([f"CSV, TSV, xlsx or ARFF. {SIZE_ADVICE}"]))
        menus = widgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([button, advice, menus, self._report, self._stage])

    def load(self, name: str, content: bytes | Path) -> None:
        """Take a file from code, as the button does.

        >>> mine = upload()
        >>> mine.load("empty.csv", b"")
        >>> mine.messages
        ['Cannot use empty.csv. The file is empty. It needs a row of column names, then the data.']
        """
        self._start(name)
        self._source = content if isinstance(content, Path) else io.BytesIO(content)
        self._update(read=True)

    def _start(self, name: str) -> None:
        """Forget the last file, and the choices that were about it."""
        self._name, self._busy, self._table = name, True, None
        self.controls["target"].options = {"the last column": None}
        self.controls["sheet"].options = {"not stated": None}
        for option in ("target", "sheet", "encoding", "decimal"):
            self.controls[option].index = 0
        self.controls["categorical"].value = ()
        for control in self.controls.values():
            control.layout.display = "none"
        self._busy = False

    def _refuse(self, name: str, cause: str) -> None:
        self._start(name)
        self._clear()
        self._say([f"Cannot use {name}. {cause}"])

    def _on_control(self, name: str) -> None:
        if self._busy or not self._name:
            return
        if name in ("encoding", "sheet"):  # the columns will have other names
            self._busy = True
            self.controls["target"].index, self.controls["categorical"].value = 0, ()
        self._update(read=name == "target" or name in _ON_REQUEST)

    def _update(self, read: bool) -> None:
        """Replace the figure. A failure leaves none, so that none can pass for this file's."""
        notes: list[str] = []
        self._busy, axes = True, self._axes()
        self._clear()
        self._say([f"Working on {self._name}…"])
        try:
            if read or self._table is None:
                self._read()
            self._fit(axes, notes)
        except (ValueError, OSError) as error:
            notes.append(f"Cannot use {self._name}. {error}")
        finally:
            self._busy = False
        self._say([*self._reading_notes, *notes])

    def _read(self) -> None:
        self._table, self._reading_notes = None, []
        self.controls["features"].layout.display = "none"
        if not self.controls["categorical"].value:  # it returns if a message still asks for it
            self.controls["categorical"].layout.display = "none"
        target, encoding, sheet = (self.controls[n].value for n in ("target", "encoding", "sheet"))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                cells = read_cells(self._source, target, encoding=encoding, sheet=sheet)
                if target is None:
                    self._offer("target", {"the last column": None} | {n: n for n in cells})
                if self.controls["categorical"].options != tuple(cells):
                    self.controls["categorical"].options = tuple(cells)
                as_written = self.controls["categorical"].value
                options = {"encoding": encoding, "sheet": sheet, "categorical": as_written}
                decimal = self.controls["decimal"].value
                X, y = read_table(self._source, target, decimal=decimal, **options)
            except ValueError as error:
                self._offer_options_in(str(error))
                raise
            finally:
                self._reading_notes = list(dict.fromkeys(str(w.message) for w in caught))
                self._offer_options_in(" ".join(self._reading_notes))
        X.index = y.index = labelled_rows(cells, y)
        X = usable_columns(X, self._reading_notes)
        self._table = X, y
        self._offer("features", list(X))
        self.controls["features"].value = first_choice(X, self._reading_notes)
        self._offer("covariance")
        self._offer("shrinkage")

    def _offer(self, name: str, options: Any = None) -> None:
        control = self.controls[name]
        if options is not None:
            control.options = options
        if isinstance(options, dict):
            control.index = 0
        control.layout.display = None

    def _offer_options_in(self, message: str) -> None:
        for name in _ON_REQUEST:
            if _asks_for(name, message) and self.controls[name].layout.display:
                self._offer(name, _sheets(self._source) if name == "sheet" else None)

    def _fit(self, axes: list[str], notes: list[str]) -> None:
        assert self._table
        X, y = self._table
        X, y = usable_rows(X[list(self.controls["features"].value)], y, notes)
        options = {name: self.controls[name].value for name in ("covariance", "shrinkage")}
        model = GaussianBayes.fit(X, y, **options)
        shown = axes if axes and {*axes} <= {*X} else None
        controls = ["priors", "covariances", "means", "probe"]
        self.figure = explore(model, X, y, features=shown, controls=controls)
        self.model, self.X, self.y, self._stage.children = model, X, y, [self.figure]
        features = "1 feature" if model.dimension == 1 else f"{model.dimension} features"
        notes.append(
            f"Fitted {self._name}: {len(X):,} rows, {features}, and "
            f"{model.n_classes} classes of {y.name!r}. The model misclassifies "
            f"{(model.predict(X) != y).sum():,} of these rows; expect it to do worse on new ones."
        )
        if model.dimension > 2:
            notes.append("The picture and its numbers use only the two features on its axes.")

    def _axes(self) -> list[str]:
        """The features that the reader has put on the figure's axes."""
        menus = self.figure.controls if self.figure else {}
        return [menus[name].label for name in ("across", "up") if name in menus]

    def _clear(self) -> None:
        self._stage.children = []
        if self.figure:
            _close(self.figure)
        self.model = self.X = self.y = self.figure = None

    def _say(self, messages: list[str]) -> None:
        shown = [name for name, control in self.controls.items() if not control.layout.display]
        asked = [name for name in shown if _asks_for(name, *messages)]
        self.messages = messages + [f"You can set {' or '.join(asked)} above."] * bool(asked)
        self._report.value = f'<div role="status">{_as_html(self.messages)}</div>'

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget, and in the same output some words for wherever there is no kernel."""
        words = "An upload button appears here when you run this cell in Jupyter."
        still = {"text/plain": words, "text/markdown": f"*{words}*"}
        return super()._repr_mimebundle_(**options) | still


def _asks_for(option: str, *messages: str) -> bool:
    words = " as the target" if option == "target" else f" {option}="
    return any(words in message for message in messages)


def _sheets(source: io.BytesIO | Path) -> dict[str, str | None]:
    choices: dict[str, str | None] = {"not stated": None}
    with pd.ExcelFile(source, engine="openpyxl") as book:
        return choices | {str(name): str(name) for name in book.sheet_names}


def _as_html(lines: list[str]) -> str:
    # The class keeps MathJax from reading a pair of dollar signs as a formula.
    start = '<div class="tex2jax_ignore mathjax_ignore" style="line-height: 1.5; max-width: 860px">'
    return "".join(f"{start}{html.escape(line)}</div>" for line in lines)


def _close(widget: widgets.Widget) -> None:
    """Closing a box leaves what it holds open, in the kernel and in the browser."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in filter(None, [*getattr(widget, "children", ()), *parts]):
        _close(part)
    widget.close()
