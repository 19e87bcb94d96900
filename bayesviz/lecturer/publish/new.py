"""Start a lessons folder, or copy one of our lessons into it."""

from pathlib import Path

from ...bad_input import InputError
from ..record.folder import write
from ..wheel import wheel, wheel_name
from .contents import Contents, named, our_sources
from .edition import translator
from .lesson import translated_source

STARTER = Path(__file__).with_name("starter")


def new_folder(folder: Path) -> None:
    """The folder may be a fresh repository. It keeps its README, and its rules for git."""
    files = {
        # Under their real names, the files with a dot would steer git and packaging tools.
        folder / file.relative_to(STARTER).as_posix().replace("dot-", "."): file.read_bytes()
        for file in sorted(STARTER.rglob("*"))
        if file.is_file()
    }
    if folder.is_file():
        raise InputError(f"{folder} is a file.", "Name a new or empty folder.")
    readme, rules = folder / "README.md", folder / ".gitignore"
    if taken := [path for path in files if path.exists() and path not in (readme, rules)]:
        raise InputError(f"{taken[0]} is there already.", "Name a new or empty folder.")
    if readme.exists():
        del files[readme]
    if rules.exists():
        files[rules] = rules.read_bytes() + b"\n" + files[rules]
    for path, content in files.items():
        write(path, content)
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
