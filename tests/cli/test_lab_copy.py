"""A student's work survives every way into the copy, and every upgrade. Git is real."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from bayesviz.cli import lab, main
from bayesviz.cli.lab.copy import RECORD, Copy

ROOT = Path(__file__).parents[2]
ONE, TWO, CHINESE, HOMEWORK = "01_a.ipynb", "02_b.ipynb", "zh/01_a.ipynb", "homework/hw1.ipynb"
LESSONS = [ONE, TWO, CHINESE, HOMEWORK]

needs_git = pytest.mark.needs("git")


def write(path, text, by_jupyter=False, outputs=()):
    cell = {"id": "1", "metadata": {"points": 4.0}, "source": [text], "outputs": outputs}
    metadata = {"language_info": {"name": "python"}}
    if by_jupyter:
        cell |= {"id": "2", "metadata": {"points": 4, "trusted": True}, "source": text}
        metadata["language_info"]["version"] = "3.11.2"
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = json.dumps({"cells": [cell], "metadata": metadata}, indent=1)
    path.write_text(notebook if path.suffix == ".ipynb" else text, encoding="utf-8")


def read(path):
    return "".join(json.loads(path.read_bytes())["cells"][0]["source"])


def publish(top, version):
    for name in *LESSONS, "src/01_a.md":
        write(top / "notebooks" / name, version)


def git(folder, *words):
    author = "-c", "user.name=Lecturer", "-c", "user.email=lecturer@example.org"
    return subprocess.check_output(["git", *author, "-C", folder, *words], text=True)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def start(tmp_path, monkeypatch, capsys):
    """Run the command from somewhere else, for the package in tmp_path/course."""
    monkeypatch.setattr(lab, "LESSONS", tmp_path / "course" / "notebooks")
    monkeypatch.setattr("jupyterlab.labapp.main", lambda flags: None)
    monkeypatch.setenv("PATH", os.environ["PATH"])
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.chdir(tmp_path)

    def run(*words):
        assert main(["lab", *map(str, words)]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "course" / "bayesviz-lessons"


@pytest.fixture
def tracked(tmp_path, start):
    """The notebooks/ folder of a clone."""
    publish(upstream := tmp_path / "upstream", "first")
    write(upstream / "bayesviz" / "code.py", "first")
    shutil.copy(ROOT / ".gitignore", upstream)
    for words in "init -q", "add .", "commit -qm First", "clone -q . ../course":
        git(upstream, *words.split())
    return tmp_path / "course" / "notebooks"


@pytest.fixture
def pull(tmp_path, tracked):
    def upgrade(version="second"):
        publish(tmp_path / "upstream", version)
        git(tmp_path / "upstream", "commit", "-qam", version)
        git(tracked, "pull", "-q")

    return upgrade


@needs_git
@pytest.mark.parametrize("by_jupyter", [True, False])
@pytest.mark.parametrize("name", [ONE, CHINESE, HOMEWORK])
def test_work_moves_to_the_copy_and_outlives_a_pull(start, tracked, copy, pull, name, by_jupyter):
    write(tracked / name, "my answer", by_jupyter)
    work = (tracked / name).read_bytes()
    assert f"Moved your work from {tracked} to {copy}:\n  {name}\n" in start()
    assert git(tracked, "status", "--porcelain") == ""
    before = contents(copy)
    assert start() == f"Your work is saved in {copy}.\n"
    assert contents(copy) == before
    pull()
    said = start()
    assert (copy / name).read_bytes() == work
    assert {read(copy / other) for other in LESSONS if other != name} == {"second"}
    assert "Refreshed 3 " in said and f"have a newer version:\n  {name}\nTo get" in said
    (copy / name).rename(copy / "mine.ipynb")
    assert "newer" not in start()
    assert read(copy / name) == "second"


@needs_git
def test_a_student_s_own_files_come_along_once(start, tracked, copy):
    own = ["笔记 [1].ipynb", "data/deep/mine.csv", "dist/ignored.csv", "src/helpers.py"]
    for name in *own, ".ipynb_checkpoints/old.ipynb", "env/pyvenv.cfg", "zh/src/01_a.md":
        write(tracked / name, "mine")
    start()
    found = {path.relative_to(copy).as_posix() for path in contents(copy)}
    assert found == {*own, *LESSONS, RECORD}
    assert all((copy / name).read_bytes() == (tracked / name).read_bytes() for name in own)
    (copy / own[1]).unlink()
    (tracked / own[0]).unlink()
    start()
    assert not (copy / own[1]).exists() and read(copy / own[0]) == "mine"


@needs_git
def test_work_in_both_places_is_kept_side_by_side(start, tracked, copy):
    start()
    write(copy / ONE, "in the copy")
    for text in "in the clone", "in the clone again":
        write(tracked / ONE, text)
        write(tracked / TWO, "only in the clone")
        assert "both places" in start()
    found = sorted(read(path) for path in copy.glob("*.ipynb"))
    assert found == ["in the clone", "in the clone again", "in the copy", "only in the clone"]
    assert read(copy / ONE) == "in the copy"
    assert git(tracked, "status", "--porcelain") == ""


@needs_git
def test_opening_is_not_touching_but_running_is(start, tracked, copy, pull):
    write(tracked / CHINESE, "first", by_jupyter=True)
    (tracked / HOMEWORK).unlink()
    assert "Moved" not in start()
    write(copy / ONE, "first", by_jupyter=True)
    write(copy / TWO, "first", by_jupyter=True, outputs=[{"text": "my own data"}])
    pull()
    start()
    assert [read(copy / name) for name in LESSONS] == ["second", "first", "second", "second"]


@needs_git
@pytest.mark.parametrize("cause", ["notebooks/src/01_a.md", "bayesviz/code.py", "staged"])
def test_a_contributor_s_changes_stay(start, tracked, copy, cause):
    write(tracked / ONE, "rebuilt")
    if cause == "staged":
        git(tracked, "add", ONE)
    else:
        write(tracked.parent / cause, "rebuilt")
    before = contents(tracked)
    assert "meant for a commit" in start()
    assert contents(tracked) == before
    git(tracked, "reset", "--hard")
    start()
    assert read(copy / ONE) == "rebuilt"  # it may have been work after all


@needs_git
@pytest.mark.parametrize("words", ["elsewhere", "course/notebooks", ".", "--notebook-dir=course"])
def test_naming_a_folder_leaves_the_clone_alone(start, tracked, words):
    write(tracked / ONE, "my answer", by_jupyter=True)
    write(tracked / "private/marks.csv", "secret")
    before = contents(tracked)
    start(words)
    assert contents(tracked) == before
    if not words.startswith("-"):
        assert read(Path(words, ONE)) == "my answer"
        assert Path(words, "private").exists() == (words == "course/notebooks")


@needs_git
@pytest.mark.parametrize("fault", ["a full disk", "a short write", "a locked index"])
def test_nothing_is_restored_until_it_is_safe(start, tracked, copy, monkeypatch, fault):
    def full(*arguments):
        raise OSError("No space left on device")

    write(tracked / ONE, "my answer")
    real_write = Copy.write
    with monkeypatch.context() as patch:
        if fault == "a full disk":
            patch.setattr(os, "fsync", full)
        elif fault == "a short write":
            patch.setattr(Copy, "write", lambda self, name, data: real_write(self, name, data[:9]))
        else:
            (tracked.parent / ".git/index.lock").touch()
        assert f"Could not move {tracked / ONE}" in start()
    assert read(tracked / ONE) == "my answer"
    assert not list(copy.rglob("*.partial"))


@needs_git
@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_link_back_to_the_clone_is_no_copy(start, tracked, copy, tmp_path):
    write(tracked / HOMEWORK, "my answer")
    write(tmp_path / "shared/mine.csv", "1,2")
    (tracked / "data").symlink_to("../../shared")
    (copy / "homework").mkdir(parents=True)
    (copy / HOMEWORK).symlink_to(tracked / HOMEWORK)
    start()
    assert read(copy / "homework/hw1-from-notebooks-1.ipynb") == "my answer"
    assert (copy / "data/mine.csv").read_text() == "1,2"


@needs_git
@pytest.mark.parametrize("record", [None, "{", "[]", '{"01_a.ipynb": 3}'])
def test_history_stands_in_for_a_missing_record(start, tracked, copy, pull, record):
    shutil.copytree(tracked, copy)
    write(copy / ONE, "my answer")
    if record:
        (copy / RECORD).write_text(record)
    pull()
    assert f"may hold your work:\n  {ONE}\nTo get" in start()
    assert [read(copy / name) for name in LESSONS] == ["my answer", "second", "second", "second"]


@needs_git
@pytest.mark.parametrize("hide", ["commit -m Mine", "update-index --assume-unchanged"])
def test_an_edit_that_git_status_omits_is_never_replaced(start, tracked, copy, pull, hide):
    write(tracked / ONE, "my answer")
    git(tracked, *hide.split(), ONE)
    start()
    git(tracked, "update-index", "--no-assume-unchanged", ONE)
    git(tracked, "reset", "--hard", "@{upstream}")
    pull()
    start()
    assert read(copy / ONE) == "my answer"


@needs_git
def test_a_conflict_is_left_for_git_to_finish(start, tracked, copy, pull):
    write(tracked / ONE, "my answer")
    git(tracked, "stash")
    pull()
    with pytest.raises(subprocess.CalledProcessError):
        git(tracked, "stash", "pop")
    before = contents(tracked)
    assert f"were not copied:\n  {ONE}\n" in start()
    assert contents(tracked) == before and not (copy / ONE).exists()


@pytest.mark.parametrize("kind", ["a zip", "a clone with no git"])
def test_without_git_work_is_copied_and_nothing_is_replaced(start, copy, monkeypatch, kind):
    publish(copy.parent, "first")
    if kind != "a zip":
        (copy.parent / ".git").mkdir()
        monkeypatch.setenv("PATH", "nowhere")
    for name in ONE, "mine.csv":
        write(copy.parent / "notebooks" / name, "my answer")
    start()
    assert read(copy.parent / "notebooks" / ONE) == (copy / "mine.csv").read_text() == "my answer"
    write(copy / TWO, "more work")
    assert "Kept" not in start()
    publish(copy.parent, "second")  # unpacked over the old one
    assert f"\n  {ONE}\n" in start()
    assert (read(copy / ONE), read(copy / TWO)) == ("my answer", "more work")


@pytest.mark.parametrize("has_record", [True, False])
def test_a_new_wheel_refreshes_what_is_known_to_be_untouched(
    start, tmp_path, monkeypatch, has_record
):
    monkeypatch.setattr(lab, "IS_INSTALLED", True)
    copy = tmp_path / "bayesviz-lessons"
    publish(lab.LESSONS.parent, "first")
    start()
    write(copy / ONE, "my answer")
    if not has_record:
        (copy / RECORD).unlink()
    for version in "second", "third":
        publish(lab.LESSONS.parent, version)
        assert f"\n  {ONE}\n" in start()
        assert read(copy / ONE) == "my answer"
        assert read(copy / TWO) == (version if has_record else "first")
