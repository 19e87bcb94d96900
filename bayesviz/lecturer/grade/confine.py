"""Confine a process with bubblewrap: it sees Python, the system's programs and a scratch folder."""

import functools
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ...course.shipped import PACKAGE

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime")
# The lecturer's tools, and the course with its solutions, wherever bayesviz is installed.
_ANSWERS = ("lecturer", "notebooks")


def confined(
    command: list[str], scratch: Path, private: Iterable[Path] = (), judge: bool = False
) -> list[str]:
    """The command, to be run with no network and no sight of the home or `private` folders.

    Only a `judge` sees the lecturer's part of the package.
    """
    (temporary := scratch / "tmp").mkdir(exist_ok=True)
    own = [
        "--proc",
        "/proc",
        "--bind",
        str(temporary),
        "/tmp",
        "--bind",
        str(temporary),
        "/dev/shm",
    ]
    return _bubblewrap(own, [*private, *([] if judge else answers())], scratch) + command


def confined_parent(command: list[str], scratch: Path, private: Iterable[Path]) -> list[str]:
    """The same for the parent of forked kernels, which can write only to `scratch`.

    It has the machine's /proc, without which the system would refuse each kernel one of its own.
    """
    # A child may not map root into a namespace of its own.
    user = ["--unshare-user", "--uid", str(os.getuid() or 1000), "--gid", str(os.getgid() or 1000)]
    own = [*user, "--bind", "/proc", "/proc", "--dir", "/tmp", "--remount-ro", "/dev"]
    return _bubblewrap(own, [*private, *answers()], scratch) + command


def answers() -> list[Path]:
    """Every place where Python could find our solutions."""
    packages = [PACKAGE, *(Path(folder, "bayesviz") for folder in _python_folders())]
    clone = [PACKAGE.parent] if (PACKAGE.parent / "pyproject.toml").exists() else []
    return [package / name for package in packages for name in _ANSWERS] + clone


def _python_folders() -> list[str]:
    python = [sys.prefix, sys.base_prefix, *site.getsitepackages(), site.getusersitepackages()]
    return python + list(filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))


def _bubblewrap(own: list[str], private: list[Path], scratch: Path) -> list[str]:
    return [
        shutil.which("bwrap") or "bwrap",
        *("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"),
        *("--dev", "/dev", *own),
        *_mounts(private, scratch),
        *("--remount-ro", "/", "--"),
    ]


def _mounts(private: list[Path], scratch: Path) -> list[str]:
    named = {Path(path).absolute() for path in (*_SYSTEM, *_SETTINGS, *_python_folders())}
    named |= {PACKAGE, Path(sys.base_prefix).resolve()}
    links = [Path(sys.executable)]  # each step from the command to the real interpreter
    while links[-1].is_symlink():
        links.append(Path(os.path.normpath(links[-1].parent / links[-1].readlink())))
    hidden = {path.resolve() for path in (Path.home(), *private) if path.exists()} - {Path("/")}
    shown = {path for path in named if path.exists() and path != Path("/")}

    mounts = [(path, ["--ro-bind", str(path), str(path)]) for path in shown]
    for link, target in zip(links, [*links[1:], None], strict=True):
        if not any(link.is_relative_to(path) for path in shown):
            made = ["--symlink", str(target)] if target else ["--ro-bind", str(link)]
            mounts.append((link, [*made, str(link)]))
    covers = {  # a secret needs covering only where it lies within something that is shown
        path / secret.relative_to(path.resolve())
        for secret in hidden
        for path in shown
        if secret.is_relative_to(path.resolve())
    }
    for cover in covers:
        how = ["--tmpfs"] if cover.is_dir() else ["--ro-bind", os.devnull]
        mounts.append((cover, [*how, str(cover)]))
    mounts.sort(key=lambda mount: len(mount[0].parts))
    writable = ["--bind", str(scratch), str(scratch)]
    sealed = [word for cover in covers if cover.is_dir() for word in ("--remount-ro", str(cover))]
    return [*(word for _, words in mounts for word in words), *writable, *sealed]


def obstacle() -> str:
    """Why nothing can be confined on this machine, or nothing if it can."""
    program = shutil.which("bwrap")
    return _try(program) if program else "bubblewrap is not installed"


@functools.cache
def _try(program: str) -> str:
    with tempfile.TemporaryDirectory(prefix="hw-") as scratch:
        command = confined([sys.executable, "-c", "import bayesviz"], Path(scratch))
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=scratch)
    last_words = run.stderr.strip().rpartition("\n")[2]
    return f"bubblewrap does not work here ({last_words})" if run.returncode else ""
