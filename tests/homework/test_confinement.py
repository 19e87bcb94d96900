"""Notebooks that merely look around, graded inside bubblewrap and outside it."""

import json
import secrets
import shutil
import socket
import sys

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")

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


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
@pytest.mark.parametrize("confined", [True, False])
def test_what_a_notebook_can_see(classroom, monkeypatch, confined):
    room, marker = classroom(["ada", "bob"]), secrets.token_hex(8)
    (home := room.root / "home").mkdir()
    (home / "diary.txt").write_text("private")
    monkeypatch.setenv("HOME", str(home))
    # Even within a folder that Python needs, and so can see.
    monkeypatch.setenv("PYTHONPATH", str(room.root))
    paths = {
        "secret": str(room.course / "secret"),
        "home": str(home / "diary.txt"),
        "classmate": str(room.inbox / "bob.txt"),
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


@pytest.mark.parametrize("program", [None, "#!/bin/sh\necho 'no namespaces' >&2\nexit 1"])
def test_without_bubblewrap_grading_stops_unless_told_otherwise(
    classroom, quick_runs, tmp_path, monkeypatch, capsys, program
):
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
