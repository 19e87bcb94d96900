"""The autograder, set up and run in the layout that Gradescope documents."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from bayesviz.lecturer.grade import autograder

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


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_its_own_scripts_install_it_and_grade(classroom):
    room = classroom(ROSTER)
    top = unpack(room)
    # uv can't fetch a Python everywhere, and so is shown this one, without our environment.
    clean = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV",)}
    clean["PATH"] = os.pathsep.join([str(Path(sys.base_prefix) / "bin"), os.defpath])
    subprocess.run(["bash", "source/setup.sh"], cwd=top, env=clean, check=True)
    shutil.copy(top / "source/run_autograder", top)
    submit(
        top, room.class_notebook("007").set("q1-answer", "product = 1").text(), "ADA@example.org"
    )
    shutil.rmtree(room.course)
    subprocess.run([top / "run_autograder"], cwd=top, env=clean, check=True)
    shutil.rmtree(top / "source/env")

    found = results(top)
    scores = [(test["score"], test["max_score"]) for test in found["tests"]]
    assert scores == [(0, 2), (1, 1), (2, 2)]
    assert {one["visibility"] for one in [found, *found["tests"]]} == {"after_published"}
    assert "Your product is 1." in found["tests"][0]["output"]
    assert "secret" not in json.dumps(found)


@pytest.mark.usefixtures("quick_runs")
def test_the_account_decides_whose_numbers_count(classroom):
    room = classroom(ROSTER)
    top = unpack(room, "--visibility", "visible")
    submit(top, room.notebook("007").solve().text(), "bo@example.org")
    autograder.run(top)
    assert (results(top)["tests"][0]["score"], results(top)["visibility"]) == (0, "visible")
    assert "another student's numbers" in results(top)["output"]


@pytest.mark.parametrize(("readable", "words"), [(False, "readable"), (True, "class list")])
def test_a_submission_that_cannot_be_graded_is_told_at_once(classroom, readable, words):
    room = classroom(ROSTER)
    top = unpack(room)
    submit(top, room.class_notebook("").text() if readable else "%PDF", "cy@example.org")
    autograder.run(top)
    assert (results(top)["score"], results(top)["visibility"]) == (0, "visible")
    assert words in results(top)["output"]
