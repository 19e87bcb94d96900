"""Build a lessons folder: its notebooks, the files that they read, and its practice homework."""

import json
from itertools import count
from pathlib import Path
from typing import Any

import nbformat

from ...bad_input import InputError, located
from ..console import say, warn
from ..master import Master
from ..record.folder import write
from ..release.release import practice_copy
from ..wheel import wheel, wheel_name
from . import notebooks
from .cache import cache_in, results
from .contents import FILE, Contents, named
from .edition import Edition
from .lesson import Lesson

SET_ASIDE = "set-aside"  # the folder for notebooks that a build would otherwise destroy


def build(contents: Contents, names: list[str], language: str | None) -> None:
    """Build these lessons, or all. If one fails, nothing in the folder is changed."""
    editions = read_editions(contents, language)
    chosen = [_chosen(name, contents) for name in names] or contents.sources
    with located(contents.folder / FILE):
        masters = {path: Master.find(name) for path, name in contents.practice_copies().items()}
    homework = {
        edition.folder / path: practice_copy(master, language=edition.language)
        for edition in editions
        for path, master in masters.items()
    }
    lessons = [one for edition in editions for one in edition.lessons if one.path in chosen]
    write_notebooks(contents, lessons)
    for path, text in homework.items():
        # A practice copy's ids say nothing, but only Jupyter notes Python's version.
        was_saved = "version" in _stored(path).get("metadata", {}).get("language_info", {})
        _replace(path, text, was_saved, contents)
    for edition in editions:
        _remove_left_out(edition, contents)
    refresh_wheel(contents.folder)


def read_editions(contents: Contents, language: str | None) -> list[Edition]:
    editions = [Edition.read(contents, one) for one in contents.editions(language)]
    for remark in editions[0].remarks:
        warn(remark)
    return editions


def write_notebooks(contents: Contents, lessons: list[Lesson]) -> None:
    built = []
    cache = cache_in(contents.folder) / "notebooks"
    for lesson, outputs, has_run in results(notebooks.run, lessons, cache):
        path = contents.edition(lesson.language) / f"{lesson.name}.ipynb"
        built.append((lesson, path, nbformat.writes(notebooks.notebook_of(lesson, outputs)) + "\n"))
        tried = f"ran, and tried {len(lesson.exercises)} exercise(s)"
        say(f"{path}: {tried if has_run else 'its code is unchanged'}")
    for lesson, path, text in built:
        _replace(path, text, not _is_as_built(path), contents)
        for name, file in lesson.attached.items():
            write_changed(path.parent / name, file.read_bytes())


def is_current(path: Path, lesson: Lesson) -> bool:
    """Whether a notebook has the cells of its source."""
    return _sources(_stored(path)) == [cell.source for cell in notebooks.cells_of(lesson)]


def write_changed(path: Path, content: bytes) -> None:
    """A file that is right already keeps its date, by which Sphinx and Jupyter go."""
    if not path.is_file() or path.read_bytes() != content:
        write(path, content)


def refresh_wheel(folder: Path) -> None:
    """Binder and GitHub Pages install the very bayesviz that built the notebooks."""
    if old := list(folder.glob("binder/bayesviz-*.whl")):
        write_changed(new := folder / "binder" / wheel_name(), wheel())
        for path in set(old) - {new}:
            path.unlink()


def _chosen(name: str, contents: Contents) -> Path:
    if source := named(name, contents.sources):
        return source
    names = ", ".join(source.stem for source in contents.sources)
    raise InputError(f"{FILE} lists no lesson {name!r}.", f"Choose from {names}.")


def _replace(path: Path, text: str, may_hold_work: bool, contents: Contents) -> None:
    if may_hold_work and path.exists() and _sources(_stored(path)) != _sources(json.loads(text)):
        spare = _set_aside(path, contents)
        warn(f"{path} had been typed in, and is now {spare}. To change it, edit its source.")
    write_changed(path, text.encode())


def _remove_left_out(edition: Edition, contents: Contents) -> None:
    """Of the notebooks that are no lesson of the course, those that an earlier build wrote."""
    for path in set(edition.folder.glob("*.ipynb")) - set(map(edition.notebook, edition.lessons)):
        if _is_as_built(path):
            say(f"{path}: no longer in {FILE}, and moved to {_set_aside(path, contents)}")


def _set_aside(path: Path, contents: Contents) -> Path:
    spares = (contents.folder / SET_ASIDE / f"{path.stem}-{n}.ipynb" for n in count(1))
    spare = next(one for one in spares if not one.exists())
    write(spare.with_name(".gitignore"), "*\n")
    return path.rename(spare)


def _is_as_built(path: Path) -> bool:
    notebook = _stored(path)
    ids = [cell.get("id") for cell in notebook.get("cells", [])]
    return bool(ids) and ids == list(notebooks.cell_ids(_sources(notebook)))


def _stored(path: Path) -> dict[str, Any]:
    """Empty for a file that is missing, or no notebook."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _sources(notebook: dict[str, Any]) -> list[str]:
    return ["".join(cell["source"]) for cell in notebook.get("cells", [])]
