"""Put notebooks into a lessons folder, and never over one that somebody has typed in."""

import json
from itertools import count
from pathlib import Path
from typing import Any

import nbformat

from ..console import say, warn
from ..record.folder import write
from . import notebooks
from .cache import cache_in, results
from .contents import FILE, Contents, was_saved_by_jupyter
from .edition import Edition
from .lesson import Lesson

SET_ASIDE = "set-aside"  # the folder for notebooks that a build would otherwise destroy


def write_notebooks(contents: Contents, lessons: list[Lesson]) -> None:
    built = []
    cache = cache_in(contents.folder) / "notebooks"
    for lesson, outputs, has_run in results(notebooks.run, lessons, cache):
        path = contents.edition(lesson.language) / f"{lesson.name}.ipynb"
        built.append((lesson, path, nbformat.writes(notebooks.notebook_of(lesson, outputs)) + "\n"))
        tried = f"ran, and tried {len(lesson.exercises)} exercise(s)"
        if not outputs:
            tried = "has no ```{code-cell} to run"
        say(f"{path}: {tried if has_run else 'its code is unchanged'}")
    for lesson, path, text in built:
        as_built = _cells_as_built(path)
        _replace(path, text, not (as_built and all(as_built)), contents)
        for name, file in lesson.attached.items():
            write_changed(path.parent / name, file.read_bytes())


def write_practice_copy(path: Path, text: str, contents: Contents) -> None:
    _replace(path, text, was_saved_by_jupyter(path), contents)  # its ids say nothing of its text


def is_current(path: Path, lesson: Lesson) -> bool:
    """Whether a notebook has the cells of its source, and the outputs of a build."""
    wanted = [cell.source for cell in notebooks.cells_of(lesson)]
    return _sources(_stored(path)) == wanted and not was_saved_by_jupyter(path)


def write_changed(path: Path, content: bytes) -> None:
    """A file that is right already keeps its date, by which Sphinx and Jupyter go."""
    if not path.is_file() or path.read_bytes() != content:
        write(path, content)


def _replace(path: Path, text: str, may_hold_work: bool, contents: Contents) -> None:
    if may_hold_work and path.exists() and _sources(_stored(path)) != _sources(json.loads(text)):
        spare = _set_aside(path, contents)
        warn(f"{path} had been typed in, and is now {spare}. To change it, edit its source.")
    write_changed(path, text.encode())


def remove_left_out(edition: Edition, contents: Contents) -> None:
    """Of the notebooks that are no lesson of the course, those that an earlier build wrote."""
    for path in set(edition.folder.glob("*.ipynb")) - set(map(edition.notebook, edition.lessons)):
        if any(_cells_as_built(path)):
            say(f"{path}: no longer in {FILE}, and moved to {_set_aside(path, contents)}")


def _set_aside(path: Path, contents: Contents) -> Path:
    spares = (contents.folder / SET_ASIDE / f"{path.stem}-{n}.ipynb" for n in count(1))
    spare = next(one for one in spares if not one.exists())
    write(spare.with_name(".gitignore"), "*\n")
    return path.rename(spare)


def _cells_as_built(path: Path) -> list[bool]:
    """Whether each cell is as a build wrote it."""
    notebook = _stored(path)
    pairs = zip(notebook.get("cells", []), notebooks.cell_ids(_sources(notebook)), strict=True)
    return [cell.get("id") == built for cell, built in pairs]


def _stored(path: Path) -> dict[str, Any]:
    """Empty for a file that is missing, or no notebook."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _sources(notebook: dict[str, Any]) -> list[str]:
    return ["".join(cell["source"]) for cell in notebook.get("cells", [])]
