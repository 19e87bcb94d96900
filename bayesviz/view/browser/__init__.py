"""The one front end: JavaScript that paints a figure and its controls, for Jupyter and the book.

Start at `figure.js`. It holds no mathematics, and talks to `figure/feed.py`.
"""

import re
from pathlib import Path

HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import \{.*\} from "(.+)";\n', re.MULTILINE)


def script(module: Path = HERE / "figure.js") -> str:
    """A module with all that it imports, as one text, since a widget cannot fetch files."""
    texts: dict[Path, str] = {}

    def add(file: Path) -> None:
        text = file.read_text(encoding="utf-8")
        for name in _IMPORT.findall(text):
            add((file.parent / name).resolve())
        texts[file] = _IMPORT.sub("", text)

    add(module)
    return "\n".join(texts.values())


def style() -> str:
    sheets = HERE / "picture.css", HERE / "controls.css"
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
