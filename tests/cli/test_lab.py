from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from bayesviz.cli import lab, main

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture
def launches(monkeypatch):
    calls = []
    monkeypatch.setattr("jupyterlab.labapp.main", calls.append)
    monkeypatch.setenv("PATH", "unused")
    return calls


def test_copies_the_lessons_and_never_overwrites(tmp_path):
    folder = lab.prepare(tmp_path / "my 课程")
    lessons = sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
    assert sorted(path.name for path in folder.glob("*.ipynb")) == lessons
    (folder / lessons[0]).write_text("my work")
    (folder / lessons[1]).unlink()
    lab.prepare(folder)
    assert (folder / lessons[0]).read_text() == "my work"
    assert (folder / lessons[1]).read_bytes() == (NOTEBOOKS / lessons[1]).read_bytes()


def test_opens_the_checkout_on_loopback_and_passes_flags_on(launches):
    assert main(["lab", "--port", "9000", "--no-browser"]) == 0
    (flags,) = launches
    assert flags[-3:] == ["--port", "9000", "--no-browser"]
    assert {"--ServerApp.ip=127.0.0.1", f"--ServerApp.root_dir={NOTEBOOKS.resolve()}"} <= set(flags)


def test_the_user_s_flag_replaces_ours(launches, tmp_path):
    main(["lab", str(tmp_path), "--ip=localhost", "--allow-root"])
    assert [flag for flag in launches[0] if "ip=" in flag] == ["--ip=localhost"]
    assert launches[0].count("--allow-root") == 1


@pytest.mark.parametrize(
    "words", ["DIR --port 9000", "--port 9000 DIR", "--port=9000 DIR", "--no-browser DIR -y"]
)
def test_the_folder_may_stand_anywhere(words):
    assert lab.split(words.split()) == (Path("DIR"), words.replace("DIR", "").split())


def test_a_file_is_no_folder(launches, capsys):
    assert main(["lab", __file__]) == 2
    assert "Name a folder" in capsys.readouterr().err


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/me/fork",
        "git@github.com:me/fork.git",
        "https://github.com/me/fork/tree/x/",
    ],
)
def test_links(address, capsys):
    main(["links", address, "--ref", "term/1", "--hub", "https://hub.example.edu/hub/home"])
    binder, puller = (urlsplit(line.split()[1]) for line in capsys.readouterr().out.splitlines())
    assert binder.path == "/v2/gh/me/fork/term%2F1"
    assert parse_qs(binder.query) == {"urlpath": ["lab/tree/notebooks/00_start_here.ipynb"]}
    assert puller.path == "/hub/user-redirect/git-pull"
    assert parse_qs(puller.query) == {
        "repo": ["https://github.com/me/fork"],
        "branch": ["term/1"],
        "urlpath": ["lab/tree/fork/notebooks/00_start_here.ipynb"],
    }


@pytest.mark.parametrize("address", ["fork", "https://github.com/me", "https://a:b@example.org/c"])
def test_links_refuse_what_is_no_public_repository(address):
    assert main(["links", address]) == 2
