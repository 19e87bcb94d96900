"""`bayesviz lab`: open the course in JupyterLab."""

import argparse
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...bad_input import InputError
from ...course.shipped import IS_INSTALLED, LESSONS, PACKAGE
from ...language import LANGUAGES, edition
from ...lecturer.publish.contents import FILE, Contents
from .clone import Clone
from .copy import Copy
from .update import files_in, move_work, refresh

FIRST_LESSON = "00_start_here.ipynb"
DEFAULT_FOLDER = "bayesviz-lessons"
ROOT_FLAGS = ("--ServerApp.root_dir", "--notebook-dir")


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "lab",
        help="open the lessons in JupyterLab",
        description="Open the first lesson in JupyterLab. Other flags, such as --no-browser or "
        "--port 9000, go to Jupyter.",
        usage="%(prog)s [DIR] [--lang LANG] [JUPYTER FLAGS]",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        help="where to keep your copy of the lessons; one that you have touched is never replaced "
        f"(default: {DEFAULT_FOLDER}/ in the clone, or here if bayesviz is installed from a wheel)"
        f"; or a lessons folder with a {FILE}, which is opened as it is",
    )
    add_language(parser)
    parser.set_defaults(run=run)


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help="the edition (default: the course's own)")


def run(arguments: argparse.Namespace) -> int:
    from jupyterlab.labapp import main

    add_language(ours := argparse.ArgumentParser("bayesviz lab", allow_abbrev=False))
    options, words = ours.parse_known_args(arguments.words)
    named, passed_on = split(words)
    opens_elsewhere = any(flag.partition("=")[0] in ROOT_FLAGS for flag in passed_on)
    if named and (named.expanduser() / FILE).is_file():
        folder = named.expanduser().resolve()
        language, first = _first_lesson(Contents.read(folder), options.lang)
    else:
        folder = prepare(named, may_move=not opens_elsewhere)
        language = options.lang or "en"
        first = edition(language, Path()) / FIRST_LESSON
    if language == "zh":
        _ask_for_chinese_menus()
    # Kernels inherit this, so `!pip` and `!bayesviz` in a cell reach this environment.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    main(jupyter_flags(folder, passed_on, first))
    return 0


def _first_lesson(contents: Contents, wanted: str | None) -> tuple[str, Path]:
    """The language of an edition of a lessons folder, and the path in the folder to start at."""
    language = contents.editions(wanted)[0]
    first = contents.edition(language, Path()) / f"{contents.sources[0].stem}.ipynb"
    if not (contents.folder / first).is_file():
        raise InputError(f"{contents.folder} has no {first} yet.", "Run `bayesviz build` on it.")
    return language, first


def _ask_for_chinese_menus() -> None:
    """As a default for this server alone, so that the user's saved settings stay as they are."""
    if importlib.util.find_spec("jupyterlab_language_pack_zh_CN"):
        folders = [str(PACKAGE / "locale" / "zh"), os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    else:
        print("For Chinese menus too, install jupyterlab-language-pack-zh-CN.", flush=True)


def split(words: list[str]) -> tuple[Path | None, list[str]]:
    """Separate DIR from Jupyter's flags and their values."""
    from jupyter_server.serverapp import flags as server_flags
    from jupyterlab.labapp import LabApp

    switches = {*LabApp.flags, *server_flags}
    folders: list[str] = []
    passed_on: list[str] = []
    wants_value = False
    for word in words:
        is_flag = word.startswith("-")
        (passed_on if is_flag or wants_value else folders).append(word)
        wants_value = is_flag and "=" not in word and word.lstrip("-") not in switches
    if len(folders) > 1:
        raise ValueError(f"Give one folder, not {folders}. Put quotes round a name with spaces.")
    return Path(folders[0]) if folders else None, passed_on


def prepare(named: Path | None, may_move: bool = True) -> Path:
    """The folder to open: a copy of the lessons, brought up to date."""
    lessons = LESSONS.resolve()
    default = (Path() if IS_INSTALLED else LESSONS.parent) / DEFAULT_FOLDER
    folder = (named or default).expanduser().resolve()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    editions = [edition(language, lessons) for language in LANGUAGES]
    if folder in editions:
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"{error}. Name a folder that you can write to: lab DIR.") from error
    try:
        clone = None if IS_INSTALLED else Clone(lessons)
    except OSError:
        clone = None

    copy = Copy(folder)
    messages: list[str] = []
    if clone and may_move and not named:
        messages += move_work(clone, copy)
    names = set(files_in(lessons))
    if named:  # it may be for somebody else, so leave out whatever else lies among the lessons
        ours = (file for top in editions for file in _course_files(top))
        tracked = clone.tracked if clone else set()
        names &= tracked | {file.relative_to(lessons).as_posix() for file in ours}
    messages += refresh(copy, lessons, names, clone, IS_INSTALLED)
    try:
        copy.save_record()
    except OSError as error:
        messages.append(f"Could not note what was copied: {error}")
    print(*messages, f"Your work is saved in {folder}.", sep="\n", flush=True)
    return folder


def _course_files(lessons: Path) -> list[Path]:
    return [*lessons.glob("*.ipynb"), *lessons.glob("homework/*.*"), *lessons.glob("results/*")]


def jupyter_flags(folder: Path, passed_on: list[str], first: Path) -> list[str]:
    """Our defaults, less any that the user sets: Jupyter refuses a flag that is given twice."""
    defaults = {
        ("--ServerApp.ip", "--ip"): "127.0.0.1",
        ROOT_FLAGS: str(folder),
        ("--LabApp.default_url",): f"/lab/tree/{quote(first.as_posix())}",
        ("--ServerApp.jpserver_extensions",): "bayesviz.server=True",
    }
    given = {flag.partition("=")[0] for flag in passed_on}
    flags = [f"{names[0]}={value}" for names, value in defaults.items() if given.isdisjoint(names)]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        flags.append("--allow-root")
    return flags + passed_on
