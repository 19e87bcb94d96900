"""`bayesviz lab`: open the course in JupyterLab."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
FIRST_LESSON = "00_start_here.ipynb"
DEFAULT_FOLDER = "bayesviz-lessons"


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "lab",
        help="open the lessons in JupyterLab",
        description="Open lesson 00 in JupyterLab. Other flags, such as --no-browser or "
        "--port 9000, go to Jupyter.",
        usage="%(prog)s [DIR] [JUPYTER FLAGS]",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        help="where to keep your copy of the lessons; files already there are never replaced "
        f"(default: notebooks/ in a checkout, otherwise ./{DEFAULT_FOLDER})",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from jupyterlab.labapp import main

    named, passed_on = split(arguments.words)
    folder = prepare(named)
    # Kernels inherit this, so `!pip` and `!bayesviz` in a cell reach this environment.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    main(jupyter_flags(folder, passed_on))
    return 0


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


def prepare(folder: Path | None) -> Path:
    """The folder to open, with any lessons that it lacks copied in."""
    installed = (PACKAGE / "notebooks").is_dir()
    lessons = (PACKAGE if installed else PACKAGE.parent) / "notebooks"
    folder = (folder or (Path(DEFAULT_FOLDER) if installed else lessons)).expanduser().resolve()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    wanted = [*lessons.glob("*.ipynb"), *lessons.glob("homework/*.*"), *lessons.glob("results/*")]
    copied = 0
    for source in wanted:
        target = folder / source.relative_to(lessons)
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            copied += 1
    if copied:
        print(f"Copied {copied} file(s) to {folder}. Your work is saved there.", flush=True)
    return folder


def jupyter_flags(folder: Path, passed_on: list[str]) -> list[str]:
    """Our defaults, less any that the user sets: Jupyter refuses a flag that is given twice."""
    defaults = {
        ("--ServerApp.ip", "--ip"): "127.0.0.1",
        ("--ServerApp.root_dir", "--notebook-dir"): str(folder),
        ("--LabApp.default_url",): f"/lab/tree/{FIRST_LESSON}",
    }
    given = {flag.partition("=")[0] for flag in passed_on}
    flags = [f"{names[0]}={value}" for names, value in defaults.items() if given.isdisjoint(names)]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        flags.append("--allow-root")
    return flags + passed_on
