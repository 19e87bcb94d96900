"""Build a lessons folder: its notebooks, the files that they read, and its practice homework."""

import json
from pathlib import Path
from urllib.parse import quote

from ...bad_input import InputError, located
from ..master import Master
from ..release.release import practice_copy
from ..wheel import wheel, wheel_name
from .contents import FILE, Contents, named
from .edition import read_editions
from .saving import remove_left_out, write_changed, write_notebooks, write_practice_copy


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
        write_practice_copy(path, text, contents)
    for edition in editions:
        remove_left_out(edition, contents)
    _refresh_binder(contents)


def _refresh_binder(contents: Contents) -> None:
    """Binder installs the very bayesviz that built the notebooks, and opens the first of them."""
    binder = contents.folder / "binder"
    if old := set(binder.glob("bayesviz-*.whl")):
        write_changed(binder / wheel_name(), wheel())
        for path in old - {binder / wheel_name()}:
            path.unlink()
        start = {"LabApp": {"default_url": f"/lab/tree/{quote(contents.sources[0].stem)}.ipynb"}}
        write_changed(binder / "jupyter_lab_config.json", json.dumps(start).encode() + b"\n")


def _chosen(name: str, contents: Contents) -> Path:
    if source := named(name, contents.sources):
        return source
    names = ", ".join(source.stem for source in contents.sources)
    raise InputError(f"{FILE} lists no lesson {name!r}.", f"Choose from {names}.")
