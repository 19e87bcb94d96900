import os
import sys
from pathlib import Path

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


def test_opens_a_copy_on_loopback_and_passes_flags_on(launches, tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    monkeypatch.setattr(lab, "LESSONS", tmp_path / "notebooks")
    assert main(["lab", "--port", "9000", "--no-browser"]) == 0
    (flags,) = launches
    assert flags[-3:] == ["--port", "9000", "--no-browser"]
    copy = tmp_path / "bayesviz-lessons"
    assert {"--ServerApp.ip=127.0.0.1", f"--ServerApp.root_dir={copy}"} <= set(flags)


def test_the_user_s_flag_replaces_ours(launches, tmp_path):
    main(["lab", str(tmp_path), "--ip=localhost", "--allow-root"])
    assert [flag for flag in launches[0] if "ip=" in flag] == ["--ip=localhost"]
    assert launches[0].count("--allow-root") == 1


@pytest.mark.parametrize(
    "words", ["DIR --port 9000", "--port 9000 DIR", "--port=9000 DIR", "--no-browser DIR -y"]
)
def test_the_folder_may_stand_anywhere(words):
    assert lab.split(words.split()) == (Path("DIR"), words.replace("DIR", "").split())


@pytest.mark.parametrize("words", ["--lang zh DIR --port 9000", "--port 9000 DIR --lang=zh"])
@pytest.mark.parametrize("has_pack", [True, False])
def test_chinese_lessons_and_menus(launches, tmp_path, monkeypatch, capsys, words, has_pack):
    from jupyterlab_server.config import ConfigManager

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "theirs")
    monkeypatch.setitem(sys.modules, "jupyterlab_language_pack_zh_CN", os if has_pack else None)
    main(["lab", *words.split()])
    assert "--LabApp.default_url=/lab/tree/zh/00_start_here.ipynb" in launches[0]
    assert not any("--lang" in flag for flag in launches[0])
    for name in "00_start_here.ipynb", "homework/hw1.ipynb", "results/table.csv":
        assert (tmp_path / "DIR" / "zh" / name).exists()
    defaults = ConfigManager(config_dir_name="labconfig").get("default_setting_overrides")
    assert ("zh_CN" in str(defaults)) == has_pack
    assert ("language-pack" in capsys.readouterr().out) != has_pack
    assert os.environ["JUPYTER_CONFIG_PATH"].endswith("theirs")


def test_a_file_is_no_folder(launches, capsys):
    assert main(["lab", __file__]) == 2
    assert "Name a folder" in capsys.readouterr().err
