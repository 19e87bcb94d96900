"""A button that takes the reader's own file to a fitted, live figure."""

import html
import io
import os
import warnings
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import pandas as pd
import traitlets

from bayesviz.data import read_table
from bayesviz.data.cells import read_cells
from bayesviz.data.text import MISSING, listing, tidy
from bayesviz.gaussian import GaussianBayes

from .explorer import Explorer, explore

MOST_BYTES = 10_000_000  # Jupyter drops the connection at a message of 10 MiB
MOST_CLASSES = 30
MOST_FEATURES = 200

_SIZE_ADVICE = (
    f"The button takes up to {MOST_BYTES // 10**6} MB. Drag a larger file into JupyterLab's "
    'file list, and run bv.upload("data.csv").'
)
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


class _FileButton(anywidget.AnyWidget):
    """Unlike ipywidgets' FileUpload, it holds back a file that would cut the kernel off."""

    _esm = """
    function render({ model, el }) {
      const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
      const button = Object.assign(document.createElement("button"), {
        className: "jupyter-widgets jupyter-button widget-button mod-primary",
        textContent: "Upload a file",
        onclick: () => input.click(),
      });
      input.onchange = async () => {
        const [file] = input.files;
        if (!file) return;
        const fits = file.size <= model.get("limit");
        const content = fits && (await file.arrayBuffer().catch(() => null));
        model.send({ name: file.name, size: file.size }, undefined, content ? [content] : []);
        input.value = ""; // so that the same file can be chosen again, once corrected
      };
      el.append(button, input);
    }
    export default { render };
    """
    limit = traitlets.Int(MOST_BYTES).tag(sync=True)


class Upload(widgets.VBox):
    """What `upload` returns. `controls` holds its ipywidgets by name, and `messages` its text."""

    model: GaussianBayes | None = None
    X: pd.DataFrame | None = None
    y: pd.Series | None = None
    figure: Explorer | None = None

    def __init__(self) -> None:
        self.controls: dict[str, Any] = {
            "encoding": widgets.Dropdown(options=_ENCODINGS, index=0),
            "decimal": widgets.Dropdown(options={"not stated": None, "point": ".", "comma": ","}),
            "sheet": widgets.Dropdown(),
            "categorical": widgets.SelectMultiple(rows=4, tooltip=_SEVERAL),
            "target": widgets.Dropdown(),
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
        self._button, self._report, self._stage = _FileButton(), widgets.HTML(), widgets.VBox()
        self._button.on_msg(self._on_file)
        advice = widgets.HTML(_as_html([f"CSV, TSV, xlsx or ARFF. {_SIZE_ADVICE}"]))
        menus = widgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([self._button, advice, menus, self._report, self._stage])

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

    def _on_file(self, _: Any, file: dict[str, Any], buffers: list[memoryview]) -> None:
        if buffers:
            return self.load(file["name"], bytes(buffers[0]))
        self._start(file["name"])
        self._clear()
        too_large = f"It is {file['size'] / 1e6:,.1f} MB. {_SIZE_ADVICE}"
        unread = "The browser could not read it. Close it in other programs, and try again."
        cause = too_large if file["size"] > MOST_BYTES else unread
        self._say([f"Cannot use {self._name}. {cause}"])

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
        unlabelled = cells[y.name].map(tidy).isin({*MISSING} - {*y.unique()})
        X.index = y.index = cells.index[~unlabelled]
        X = _usable_columns(X, self._reading_notes)
        self._table = X, y
        self._offer("features", list(X))
        self.controls["features"].value = list(X)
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
        X, y = self._table[0][list(self.controls["features"].value)], self._table[1]
        if not 1 <= X.shape[1] <= MOST_FEATURES:
            raise ValueError(f"Select from 1 to {MOST_FEATURES} features, not {X.shape[1]:,}.")
        X, y = _complete_rows(X, y, notes)
        if not 2 <= y.nunique() <= MOST_CLASSES:
            raise ValueError(
                f"Column {y.name!r} has {y.nunique():,} class(es) in the rows that are left, and "
                f"the figure needs from 2 to {MOST_CLASSES}. Choose another target or features."
            )
        options = {name: self.controls[name].value for name in ("covariance", "shrinkage")}
        model = GaussianBayes.fit(X, y, **options)
        shown = axes if axes and {*axes} <= {*X} else None
        controls = ["priors", "covariances", "means", "probe"]
        self.figure = explore(model, X, y, features=shown, controls=controls)
        self.model, self.X, self.y, self._stage.children = model, X, y, [self.figure]
        notes.append(
            f"Fitted {self._name}: {len(X):,} rows, {model.dimension} feature(s), and "
            f"{model.n_classes} classes of {y.name!r}. The model misclassifies "
            f"{(model.predict(X) != y).sum():,} of these rows; expect it to do worse on new ones."
            + " The picture uses only the two features on its axes."
            * (model.dimension > 2)
        )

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
        asked = [name for name in _ON_REQUEST if self.controls[name].layout.display is None]
        pointers = [f"You can set {name} above." for name in asked if _asks_for(name, *messages)]
        self.messages = messages + pointers
        self._report.value = f'<div role="status">{_as_html(self.messages)}</div>'

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget, and in the same output some words for wherever there is no kernel."""
        words = "An upload button appears here when you run this cell in Jupyter."
        still = {"text/plain": words, "text/markdown": f"*{words}*"}
        return super()._repr_mimebundle_(**options) | still


def _usable_columns(X: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    numeric = X.select_dtypes("number")
    varying = numeric.loc[:, numeric.nunique() > 1]
    for kept, before, why in [(numeric, X, "are not numeric"), (varying, numeric, "never vary")]:
        if dropped := [name for name in before if name not in kept]:
            notes.append(f"Left out the columns that {why}: {listing(dropped, 20)}.")
    if not varying.shape[1]:
        raise ValueError(
            "No numeric feature is left, and normal classes need one. Choose another target, or "
            "try bv.NaiveBayes, which takes categories."
        )
    return varying


def _complete_rows(X: pd.DataFrame, y: pd.Series, notes: list[str]) -> tuple[Any, Any]:
    gaps = X.isna().any(axis=1)
    if gaps.any():
        counts = X.isna().sum().sort_values(ascending=False, kind="stable")
        notes.append(
            f"Left out {gaps.sum():,} of {len(X):,} rows for a missing value in "
            f"{listing(list(counts.index[counts > 0]))}: row {listing(X.index[gaps].tolist())}."
        )
    if lost := sorted({*y.unique()} - {*y[~gaps].unique()}):
        notes.append(f"That leaves no row of class {listing(lost)}. Try fewer features.")
    return X[~gaps], y[~gaps]


def _asks_for(option: str, *messages: str) -> bool:
    return any(f" {option}=" in message for message in messages)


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
