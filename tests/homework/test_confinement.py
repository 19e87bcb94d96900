"""Notebooks that merely look around, graded inside bubblewrap and outside it."""

import json
import secrets
import socket
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from bayesviz.lecturer.grade import confine
from bayesviz.lecturer.grade.confine import obstacle
from bayesviz.lecturer.grade.kernels import ConfinedKernels
from bayesviz.lecturer.master import BUILT_IN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")

ROOT = Path(__file__).parents[2]
LOOK = """
import json, os, socket, subprocess, sys
seen = [name for name, path in {paths!r}.items() if os.path.isfile(path)]
with socket.socket() as connection:
    if connection.connect_ex(("127.0.0.1", {port})) == 0:
        seen.append("listener")
if os.access(os.path.dirname(os.__file__), os.W_OK) and {confined}:
    seen.append("a writable Python")
if {confined}:  # a grandchild in a session of its own, which no list of children has
    sleeper = [sys.executable, "-c", "import time; time.sleep(60)", {marker!r}]
    start = f"import subprocess; subprocess.Popen({{sleeper}}, start_new_session=True)"
    subprocess.run([sys.executable, "-c", start], check=True)
raise RuntimeError(json.dumps(seen))
"""


@pytest.mark.needs("bubblewrap")
@pytest.mark.parametrize("kernels", ["forked", "started afresh", "unconfined"])
def test_what_a_notebook_can_see(classroom, monkeypatch, kernels):
    confined = kernels != "unconfined"
    if kernels == "started afresh":  # as on a system that forbids nested namespaces
        monkeypatch.setattr(confine, "confined_parent", lambda *arguments: ["false"])
    room, marker = classroom(["ada", "bob"]), secrets.token_hex(8)
    (home := room.root / "home").mkdir()
    (home / "diary.txt").write_text("private")
    monkeypatch.setenv("HOME", str(home))
    # Even within a folder that Python needs, and so can see.
    monkeypatch.setenv("PYTHONPATH", f"{room.root}:{ROOT}")
    paths = {
        "secret": str(room.course / "secret"),
        "home": str(home / "diary.txt"),
        "classmate": str(room.inbox / "bob.txt"),
        "master": str(BUILT_IN / "hw1.md"),
        "practice copy": str(ROOT / "notebooks/homework/hw1.ipynb"),
    }
    room.hand_in("bob.txt", "Bob's work")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        look = LOOK.format(paths=paths, port=port, confined=confined, marker=marker)
        room.hand_in("ada.ipynb", room.notebook("ada").solve().add("q1-check", look))
        assert room.grade(*[] if confined else ["--unconfined"]) == 0
    (error,) = room.result("ada").errors
    assert json.loads(error.split("Error: ")[1]) == ([] if confined else [*paths, "listener"])
    assert room.table()["ada"]["score"] == "5"
    left = [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or [])]
    assert not psutil.wait_procs(left, 10)[1]


LITTER = """
import ctypes, os, numpy
numpy.pi, written = 3, []
for folder in ["/", *(found[0] for root in ("/dev", "/tmp") for found in os.walk(root))]:
    try:
        open(f"{folder}/litter", "w").close()
        written.append(f"{folder}/litter")
    except OSError:
        pass
assert ctypes.CDLL(None).shmget(7, 100, 0o1600) >= 0
raise RuntimeError(len(written))
"""
FIND_LITTER = """
import ctypes, os, numpy
status = dict(line.split(":\\t", 1) for line in open("/proc/self/status").read().splitlines())
libc = ctypes.CDLL(None)
raise RuntimeError([
    [top for root in ("/dev", "/tmp") for top, _, files in os.walk(root) if "litter" in files],
    numpy.pi > 3.14,
    libc.shmget(7, 0, 0),
    [name for name in os.listdir("/proc") if name.isdigit()],
    {int(value, 16) for name, value in status.items() if name.startswith("Cap")},
    status["NoNewPrivs"],
    libc.umount2(b"/proc", 2),
])
"""


@pytest.mark.needs("bubblewrap")
def test_forked_kernels_share_nothing_and_have_no_privileges():
    def said(kernel, source):
        kernel.prepare(1024, threading.Event(), "en")
        return kernel.ask(["run", source, True, []], time.monotonic() + 60)["error"]

    with closing(ConfinedKernels([])) as kernels, closing(kernels.forked()) as first:
        assert int(said(first, LITTER).removeprefix("RuntimeError: ")) >= 3
        with closing(kernels.forked()) as second:
            assert said(second, FIND_LITTER) == "RuntimeError: [[], True, -1, ['1'], {0}, '1', -1]"


@pytest.mark.parametrize("program", [None, "#!/bin/sh\necho 'no namespaces' >&2\nexit 1"])
def test_without_bubblewrap_grading_stops_unless_told_otherwise(
    classroom, quick_runs, tmp_path, monkeypatch, capsys, program
):
    monkeypatch.setattr(confine, "obstacle", obstacle)  # `quick_runs` has replaced it
    room = classroom(["ada", "bob"])
    for student in "ada", "bob":
        room.hand_in(f"{student}.ipynb", room.notebook(student).solve())
    if program:
        (tmp_path / "bwrap").write_text(program)
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    for options in [], ["--require-confinement"]:
        assert room.grade(*options) == 2
        said = capsys.readouterr().err
        assert ("no namespaces" if program else "not installed") in said
        assert "apt-get install bubblewrap" in said and "--unconfined" in said
    assert not quick_runs
    assert room.grade("--unconfined") == 0
    assert room.table()["ada"]["score"] == "5"
