"""The autograder, set up and run in the layout that Gradescope documents."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from bayesviz.lecturer.grade import autograder, grade

ROSTER = "id,name,email\n007,Ada Lovelace,ada@example.org\n008,Bo Fry,bo@example.org\n"


def unpack(room, *options):
    assert room.run("gradescope", *options) == 0
    top = room.root / "autograder"
    with zipfile.ZipFile(room.course / "export/tiny-autograder.zip") as archive:
        for entry in archive.infolist():
            Path(archive.extract(entry, top / "source")).chmod(entry.external_attr >> 16 & 0o777)
            assert (room.course / "secret").read_bytes() not in archive.read(entry)
    (top / "submission").mkdir()
    return top


def submit(top, notebook, email, name="A. N. Other"):
    (top / "submission/work.ipynb").write_text(notebook, encoding="utf-8")
    about = {"users": [{"email": email, "id": 8, "name": name}]}
    (top / "submission_metadata.json").write_text(json.dumps(about))


def results(top):
    return json.loads((top / "results/results.json").read_text(encoding="utf-8"))


PRY = """
import glob, os, sysconfig
top = os.path.dirname(sysconfig.get_path("data"))
package = sysconfig.get_path("purelib") + "/bayesviz"
paths = ["source/autograder.json", "submission_metadata.json", "results", "source"]
paths = [f"{top}/{path}" for path in paths] + [f"{package}/notebooks/src/homework/hw1.md"]
raise RuntimeError(os.getuid(), [path for path in paths if os.access(path, os.R_OK)])
"""


@pytest.fixture
def open_folder():
    """One that every user can enter, as they can /autograder."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
@pytest.mark.needs("system pip")
@pytest.mark.slow
def test_its_own_scripts_install_it_and_grade(classroom, open_folder):
    room = classroom(ROSTER)
    top = Path(shutil.move(unpack(room), open_folder))
    # uv can't fetch a Python everywhere, and so is shown a copy of this one that anyone can read.
    python = open_folder / "python"
    shutil.copytree(sys.base_prefix, python, ignore=only_python, ignore_dangling_symlinks=True)
    clean = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    clean["PATH"] = os.pathsep.join([str(python / "bin"), os.defpath])
    subprocess.run(["bash", "source/setup.sh"], cwd=top, env=clean, check=True)
    assert list(top.glob("env/lib/*/site-packages/bayesviz/notebooks/src/homework/hw1.md"))
    shutil.copy(top / "source/run_autograder", top)
    notebook = room.class_notebook("007").set("q1-answer", "product = 1").add("q1-check", PRY)
    submit(top, notebook.text(), "ADA@example.org")
    shutil.rmtree(room.course)

    (open_folder / "bwrap").write_text("#!/bin/sh\nexit 1")  # as in Gradescope's containers
    (open_folder / "bwrap").chmod(0o755)
    without = clean | {"PATH": f"{open_folder}:{clean['PATH']}"}
    for environment in [clean] if os.geteuid() else [clean, without]:
        subprocess.run([top / "run_autograder"], cwd=top, env=environment, check=True)
        found = results(top)
        scores = [(test["score"], test["max_score"]) for test in found["tests"]]
        assert scores == [(0, 2), (1, 1), (2, 2)]
        assert {one["visibility"] for one in [found, *found["tests"]]} == {"after_published"}
        assert "Your product is 1." in found["tests"][0]["output"]
        assert "secret" not in json.dumps(found)
        assert ", [])" in found["output"]
        assert ("(65534," in found["output"]) == (environment is without)


def only_python(folder, names):
    """What to leave out of a copy of an installation, which may be the whole of /usr."""
    depth = len(Path(folder).relative_to(sys.base_prefix).parts)
    wanted = ("bin", "lib") if depth == 0 else ("python3", "libpython") if depth == 1 else ("",)
    unused = ("test", "site-packages")
    return [name for name in names if not name.startswith(wanted) or name in unused]


@pytest.mark.usefixtures("quick_runs")
def test_whose_numbers_count(classroom, monkeypatch):
    monkeypatch.setattr(autograder, "ConfinedKernels", grade.ConfinedKernels)
    room = classroom(ROSTER)
    top = unpack(room)
    submit(top, room.notebook("007").solve().text(), "bo@example.org")
    autograder.run(top)
    first, *_, told, noted = results(top)["tests"]
    assert (first["score"], told["visibility"], noted["visibility"]) == (0, "visible", "hidden")
    assert "not yours" in told["output"] and "007" not in told["output"]
    assert "give 5 on the numbers that it shows, and 3 on" in noted["output"]

    room.release(["joins-late"], assignment="tiny")
    numbers = room.notebook("joins-late").numbers
    typed = f"product = {numbers['a'] * numbers['b']}"
    submit(top, room.class_notebook("joins-late").set("q1-answer", typed).text(), "cy@example.org")
    autograder.run(top)
    assert sum(test["score"] for test in results(top)["tests"]) == 5


@pytest.mark.parametrize(("readable", "words"), [(False, "readable"), (True, "Type your id")])
def test_a_submission_that_cannot_be_graded_is_told_at_once(classroom, readable, words):
    room = classroom(ROSTER)
    top = unpack(room)
    submit(top, room.class_notebook("").text() if readable else "%PDF", "cy@example.org")
    autograder.run(top)
    assert (results(top)["score"], results(top)["visibility"]) == (0, "visible")
    assert words in results(top)["output"]
