"""A student's week on real JupyterHub, configurable-http-proxy and nbgitpuller, on loopback."""

import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
from hub_driver import ROOT, running_hub, wait_for_notebook
from lab_driver import evaluate
from traitlets.config.loader import PyFileConfigLoader

FIGURE = """import bayesviz as bv
def side(point):
    return bv.Scene((-1, 1), (-1, 1)).note(f"Right of zero: {point[0] > 0}")
bv.live(side, point=bv.Point(0, 0))"""

pytestmark = [pytest.mark.slow, pytest.mark.needs("hub group")]


@pytest.mark.needs("git", "proxy")
@pytest.mark.browser
def test_a_student_follows_the_link_and_keeps_an_edit_after_the_lecturer_s_change():
    with running_hub() as hub:
        link = hub.link("--open", "3")
        (lesson,) = hub.course.glob("notebooks/03_*.ipynb")
        copy = hub.home("ada") / lesson.relative_to(hub.folder)
        page = hub.log_in("ada", link)
        wait_for_notebook(page, lesson.name)
        assert copy.read_bytes() == lesson.read_bytes()

        # She adds a figure of her own at the end, runs it, and moves it.
        page.evaluate(
            """async source => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({cell_type: "code", source});
                notebook.activeCellIndex = notebook.widgets.length - 1;
                await jupyterapp.commands.execute("notebook:run-cell");
                await notebook.scrollToItem(notebook.activeCellIndex);
            }""",
            FIGURE,
        )
        page.get_by_text("Right of zero: False").first.wait_for()
        page.locator(".bv-handle").press("ArrowRight")
        page.get_by_text("Right of zero: True").first.wait_for()
        assert evaluate(page, "__import__('os').environ['OMP_NUM_THREADS']") == "1"
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")

        # The lecturer changes the same lesson, and adds an assignment.
        changed = nbformat.read(lesson, 4)
        changed.cells[0].source += "\n\nThe quiz is on Friday."
        nbformat.write(changed, lesson)
        homework = hub.course / "notebooks" / "homework"
        (homework / "作业 5.ipynb").write_bytes((homework / "hw1.ipynb").read_bytes())
        hub.commit()

        page.goto(hub.link("--open", "notebooks/homework/作业 5.ipynb", "--ref", "teaching"))
        wait_for_notebook(page, "作业 5")
        reopened = page.evaluate(
            "async path => (await jupyterapp.serviceManager.contents.get(path)).content",
            lesson.relative_to(hub.folder).as_posix(),
        )
        merged = nbformat.from_dict(reopened)
        nbformat.validate(nbformat.read(copy, 4))
        assert merged.cells[0].source.endswith("The quiz is on Friday.")
        assert merged.cells[-1].source == FIGURE
        assert len(merged.cells) == len(changed.cells) + 1
        log = (hub.folder / "hub.log").read_text()
        assert "bayesviz.server | extension was successfully loaded" in log


def test_the_shipped_configuration_admits_only_the_group(monkeypatch):
    from jupyterhub.app import JupyterHub
    from jupyterhub.auth import PAMAuthenticator
    from jupyterhub.spawner import LocalProcessSpawner

    config = PyFileConfigLoader("jupyterhub_config.py", str(ROOT / "hub")).load_config()
    hub = JupyterHub(config=config)
    assert (hub.authenticator_class, hub.spawner_class) == (PAMAuthenticator, LocalProcessSpawner)
    assert hub.bind_url.startswith("http://127.0.0.1:")
    login = PAMAuthenticator(config=config)
    groups = {"ada": [900, 901], "bob": [902]}
    monkeypatch.setattr(login, "_getpwnam", lambda name: SimpleNamespace(pw_gid=groups[name][-1]))
    monkeypatch.setattr(login, "_getgrouplist", lambda name, _: groups[name])
    monkeypatch.setattr(login, "_getgrnam", {"students": SimpleNamespace(gr_gid=900)}.__getitem__)
    assert not login.allow_all
    assert [name for name in groups if login.check_allowed(name)] == ["ada"]


@pytest.mark.needs("git")
def test_nbgitpuller_fails_on_the_second_pull_of_a_tag(tmp_path):
    """This is why `bayesviz links` gives no such link."""
    git = ["git", "-c", "user.name=Lecturer", "-c", "user.email=lecturer@example.org"]
    for words in "init course", "-C course commit --allow-empty -m Start", "-C course tag v1":
        subprocess.run([*git, *words.split()], cwd=tmp_path, check=True, capture_output=True)
    pull = [sys.executable, "-m", "nbgitpuller.pull", (tmp_path / "course").as_uri(), "v1", "copy"]
    first, second = (subprocess.run(pull, cwd=tmp_path, capture_output=True) for _ in range(2))
    assert (first.returncode, second.returncode) == (0, 1)
    assert b"origin/v1" in second.stderr
