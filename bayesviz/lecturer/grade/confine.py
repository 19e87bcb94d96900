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

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime")
_PACKAGE = Path(__file__).parents[2]


def confined(command: list[str], scratch: Path, private: Iterable[Path] = ()) -> list[str]:
    """The command, to be run with no network and no sight of the home or `private` folders."""
    python = [sys.prefix, sys.base_prefix, *site.getsitepackages(), site.getusersitepackages()]
    python += filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    named = {Path(str(path)).absolute() for path in (*_SYSTEM, *_SETTINGS, *python, _PACKAGE)}
    links = [Path(sys.executable)]  # each step from the command to the real interpreter
    while links[-1].is_symlink():
        links.append(Path(os.path.normpath(links[-1].parent / links[-1].readlink())))
    named.add(Path(sys.base_prefix).resolve())
    hidden = {path.resolve() for path in (Path.home(), *private)} - {Path("/")}
    shown = {path for path in named if path.exists() and path != Path("/")}

    mounts = [(path, ["--ro-bind", str(path), str(path)]) for path in shown]
    for link, target in zip(links, [*links[1:], None], strict=True):
        if not any(link.is_relative_to(path) for path in shown):
            made = ["--symlink", str(target)] if target else ["--ro-bind", str(link)]
            mounts.append((link, [*made, str(link)]))
    for secret in hidden:  # it needs covering only where it lies within something that is shown
        for path in shown:
            if secret.exists() and secret.is_relative_to(path.resolve()):
                inside = path / secret.relative_to(path.resolve())
                cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
                mounts.append((inside, [*cover, str(inside)]))
    mounts.sort(key=lambda mount: len(mount[0].parts))

    (temporary := scratch / "tmp").mkdir(exist_ok=True)
    return [
        shutil.which("bwrap") or "bwrap",
        *("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"),
        *("--proc", "/proc", "--dev", "/dev"),
        *("--bind", str(temporary), "/tmp", "--bind", str(temporary), "/dev/shm"),
        *(word for _, words in mounts for word in words),
        *("--bind", str(scratch), str(scratch), "--remount-ro", "/", "--"),
        *command,
    ]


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
