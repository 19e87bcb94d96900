"""Start the processes that grading needs: a kernel for each notebook, and judges."""

import ast
import contextlib
import socket
import subprocess
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import psutil

from ...course.homework._run import process
from ...course.homework._run.process import Process, spawn
from ...course.homework._run.runner import KERNEL
from ..master import Master
from . import confine

_JUDGE = f"{__package__}.judge"
_USUAL_IMPORTS = ("import scipy.stats", "from bayesviz import GaussianBayes, draw, live")


class Kernels:
    """Kernels that are not confined, though they may run as another `user`."""

    def __init__(self, user: int | None = None) -> None:
        self._user = user

    def kernel(self) -> Process:
        return spawn(KERNEL, user=self._user)

    def judge(self) -> Process:
        return spawn(_JUDGE)

    def close(self) -> None:
        pass


class ConfinedKernels(Kernels):
    """Kernels that are forked if the system allows it, and otherwise each started afresh."""

    def __init__(self, private: Iterable[Path], masters: Iterable[Master] = ()) -> None:
        self._private, self._cleanup = list(private), contextlib.ExitStack()
        scratch = process.scratch_folder(self._cleanup)
        source = Path(__file__).with_name("forked.py").read_text(encoding="utf-8")
        imports = [*_USUAL_IMPORTS, *(line for master in masters for line in _imports(master))]
        command = [sys.executable, "-c", source, str(scratch), *imports]
        self._control, theirs = socket.socketpair()
        with theirs:
            parent = psutil.Popen(
                confine.confined_parent(command, scratch, self._private),
                cwd=scratch / "work",
                env=process.environment(scratch),
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._cleanup.callback(process.end, parent)
        self._cleanup.callback(self._control.close)

    def kernel(self) -> Process:
        try:
            return self.forked()
        except (OSError, ValueError, psutil.Error):  # such as where namespaces may not be nested
            return spawn(KERNEL, partial(confine.confined, private=self._private))

    def forked(self) -> Process:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(self._control, [b"!"], [theirs.fileno()])
            ours.settimeout(process.START_SECONDS)
            child = psutil.Process(int(ours.recv(32)))  # it is sent once the child is isolated
            ours.settimeout(None)
            return Process(child, ours.makefile("wb"), ours.makefile("rb"))

    def judge(self) -> Process:
        return spawn(_JUDGE, partial(confine.confined, private=self._private, judge=True))

    def close(self) -> None:
        self._cleanup.close()


def _imports(master: Master) -> list[str]:
    """Those in the provided cells, which every student has."""
    given = [ast.parse(cell.source) for cell in master.cells if cell.role == "given"]
    statements = (statement for cell in given for statement in cell.body)
    return [ast.unparse(one) for one in statements if isinstance(one, ast.Import | ast.ImportFrom)]
