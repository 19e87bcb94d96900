"""Notebooks that install bayesviz when Google Colab runs them.

Colab fetches one notebook from GitHub, and doesn't tell it where it came from. So the fork's
address has to be in the notebook. The copies that hold it live on a branch of their own, with the
package that they install, and the lessons that everyone else opens stay as they are.
"""

import functools
import json
import os
import posixpath
import re
import subprocess
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from ...course.colab_cell import IS_INSTALLED
from ...language import LANGUAGES, N_, _, in_language

Notebook = dict[str, Any]
Cell = dict[str, Any]

_SUBJECT = "Let the notebooks install bayesviz on Colab"
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")  # a hook sets these to its own clone
_ADVICE = N_(
    "On Colab, choose Runtime ▸ Run all. This cell installs bayesviz there, and does nothing "
    "elsewhere."
)
_INSTALL = """\
import importlib.metadata
import subprocess
import sys

if "google.colab" in sys.modules and not any({is_installed}):
    _pip = subprocess.run(
        [sys.executable, "-m", "pip", "install", {requirement!r}],
        capture_output=True,
        text=True,
    )
    if _pip.returncode:
        raise RuntimeError(_pip.stderr)
    importlib.invalidate_caches()"""
_FETCH_RESULTS = """

import importlib.resources
import os
import shutil

if "google.colab" in sys.modules and not os.path.exists("results"):
    shutil.copytree(importlib.resources.files("bayesviz") / "notebooks" / "results", "results")"""
_LINK_TO_NOTEBOOK = re.compile(r"(?<=\]\()([^\s():#/][^\s():#]*\.ipynb)(?:#[^\s()]*)?(?=\))")


@dataclass(frozen=True)
class ColabBranch:
    """The branch of a fork on GitHub that holds the Colab copy of `ref`."""

    repository: str
    ref: str

    @property
    def name(self) -> str:
        """It has no sign that a link or pip would read as anything but a name."""
        if self.ref == "HEAD":
            return "colab"
        return "colab-" + quote(self.ref.replace("/", "-")).replace("%", "_")

    def link(self, path: str) -> str:
        """The address at which Colab opens one of the fork's notebooks."""
        fork = urlsplit(self.repository).path
        return f"https://colab.research.google.com/github{fork}/blob/{self.name}/{quote(path)}"

    def add_cell(self, file: Path) -> None:
        """Let a notebook from outside the fork, such as released homework, install from here."""
        _write(file, self._installing(_read(file, str(file))))

    def push(self, remote: str, source: str, path: str) -> None:
        """Add a commit with the files of the ref `source`, which must have the notebook `path`."""
        with tempfile.TemporaryDirectory() as folder:
            git = functools.partial(_git, Path(folder))
            git("init")
            git("fetch", "--depth=1", "--", remote, source)
            git("checkout", "--detach", "FETCH_HEAD")
            notebooks = git("ls-files", "-z", "*.ipynb").split("\0")[:-1]
            if path not in notebooks:
                raise ValueError(f"The fork has no {path} at {self.ref}. Push it first.")
            for name in notebooks:
                self._adapt(Path(folder), name)
            git("add", "--update")
            tree, parent, target = git("write-tree"), "HEAD", f"refs/heads/{self.name}"
            if git("ls-remote", "--", remote, target):
                git("fetch", "--depth=1", "--", remote, target)
                parent = "FETCH_HEAD"
                if git("log", "-1", "--format=%s", parent) != _SUBJECT:
                    raise ValueError(
                        f"The fork's branch {self.name} has a commit that this command did not "
                        "make, so it was left alone. Rename or delete that branch, and try again."
                    )
                if git("rev-parse", f"{parent}^{{tree}}") == tree:
                    return
            commit = git("commit-tree", "-p", parent, "-m", _SUBJECT, tree)
            git("push", "--", remote, f"{commit}:{target}")

    def _adapt(self, clone: Path, path: str) -> None:
        """Add the cell, and point links at the other notebooks, which are not beside it there."""
        file = clone / path
        if file.is_symlink() or b"bayesviz" not in file.read_bytes():
            return

        def on_colab(found: re.Match[str]) -> str:
            other = posixpath.join(posixpath.dirname(path), unquote(found[1]))
            return self.link(posixpath.normpath(other))

        notebook = self._installing(_read(file, path))
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                text = _LINK_TO_NOTEBOOK.sub(on_colab, "".join(cell["source"]))
                cell["source"] = text.splitlines(keepends=True)
        _write(file, notebook)

    def _installing(self, notebook: Notebook) -> Notebook:
        """The notebook with our cell first, in place of any that it had."""
        cells = [cell for cell in notebook["cells"] if cell.get("id") != "colab"]
        for cell in cells:
            if cell["metadata"].get("jupyter", {}).get("source_hidden"):
                cell["metadata"]["cellView"] = "form"  # Colab's word for a folded cell
        code = "".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        language = next((one for one in LANGUAGES if f'use_language("{one}")' in code), "en")
        with in_language(language):
            source = textwrap.indent(_(_ADVICE), "# ") + "\n"
        source += _INSTALL.format(
            is_installed=IS_INSTALLED, requirement=f"git+{self.repository}@{self.name}"
        )
        if '"results/' in code:
            source += _FETCH_RESULTS
        first: Cell = {
            "cell_type": "code",
            "execution_count": None,
            "id": "colab",
            "metadata": {},
            "outputs": [],
            "source": source.splitlines(keepends=True),
        }
        for number, cell in enumerate(cells):  # before format 4.5, cells had no ids
            cell.setdefault("id", f"cell-{number}")
        minor = max(notebook["nbformat_minor"], 5)
        return notebook | {"cells": [first, *cells], "nbformat_minor": minor}


def _read(file: Path, name: str) -> Notebook:
    try:
        notebook = json.loads(file.read_bytes())
    except ValueError:
        notebook = None
    if not isinstance(notebook, dict) or not {"cells", "nbformat_minor"} <= notebook.keys():
        raise ValueError(f"{name} is damaged, or not a notebook. Open it in Jupyter to see.")
    return notebook


def _write(file: Path, notebook: Notebook) -> None:
    file.write_bytes(f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode())


def _git(folder: Path, *words: str) -> str:
    """What git prints. It may ask for a password, as it would for the lecturer's own push."""
    author = "-c", "user.name=bayesviz links", "-c", "user.email="
    try:
        done = subprocess.run(
            ["git", *author, *words],
            cwd=folder,
            env={name: value for name, value in os.environ.items() if name not in _ELSEWHERE},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except FileNotFoundError:
        raise ValueError("--push-colab needs git. Install it, and try again.") from None
    if done.returncode:
        raise ValueError(
            f"`git {words[0]}` failed. Give the address that you push to, such as "
            f"git@github.com:OWNER/NAME, and a ref that is there. Git said:\n{done.stderr.strip()}"
        )
    return done.stdout.removesuffix("\n")
