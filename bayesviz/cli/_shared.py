"""What several commands need before they start."""

import importlib.util
import os
from pathlib import Path

from ..bad_input import InputError

_EXTRAS = {
    "homework": ("jupytext", "filelock", "latex2mathml"),
    "publish": (
        "jupytext",
        "filelock",
        "latex2mathml",
        "myst_parser",
        "sphinx_book_theme",
        "typst",
    ),
}


def as_path(text: str) -> Path:
    """Windows's shells leave ~ as it is."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for an unknown user)


def require_extra(extra: str) -> None:
    if not all(map(importlib.util.find_spec, _EXTRAS[extra])):
        raise InputError(
            f"This command needs the {extra} extra.",
            f"In a clone, run `.uv/bin/uv sync --extra {extra}`. With pip, install the clone or "
            f'the wheel again with [{extra}] after its path: pip install "PATH[{extra}]"',
        )
