"""Start a lessons folder, or copy one of our lessons into it."""

import shutil
from pathlib import Path

from ...bad_input import InputError
from ..record.folder import write
from ..wheel import wheel, wheel_name
from .contents import Contents, named, our_sources
from .edition import translator
from .lesson import translated_source

STARTER = Path(__file__).with_name("starter")


def new_folder(folder: Path) -> None:
    """The folder may exist, as a fresh repository does, but no file in it is replaced."""
    files = {
        # Their real names would hide them from packaging tools, or steer those.
        folder / file.relative_to(STARTER).as_posix().replace("dot-", "."): file
        for file in sorted(STARTER.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    if folder.is_file() or (taken := [path for path in files if path.exists()]):
        cause = f"{folder if folder.is_file() else taken[0]} is there already."
        raise InputError(cause, "Name a new or empty folder.")
    for path, file in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, path)
    (folder / "binder" / "postBuild").chmod(0o755)
    write(folder / "binder" / wheel_name(), wheel())


def copy_lesson(contents: Contents, name: str) -> Path:
    """Write our lesson's source into the folder, in the course's language."""
    source = named(name, our_sources())
    if not source:
        names = ", ".join(source.stem for source in our_sources())
        raise InputError(f"We have no lesson {name!r}.", f"Choose from {names}.")
    if (copy := contents.folder / "src" / source.name).exists():
        raise InputError(f"{copy} is there already.", "Edit it, or rename it and copy again.")
    translate = translator(source, contents.languages[0])
    write(copy, translated_source(source, translate) if translate else source.read_bytes())
    return copy
