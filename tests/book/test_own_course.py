"""A new lecturer follows the docs from a wheel, outside any clone. A student uses the result."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from answering import editor
from book_driver import serving
from lab_driver import HOST, chromium, running_lab
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.needs("npm", "git", "uv")]

ROOT = Path(__file__).parents[2]
ORDER = [
    "01_normal_distribution",
    "04_shared_covariance",
    "waiting_times",
    "02_bayes_decision_rule",
]


def blocks(page, language):
    text = (ROOT / "docs/lecturer" / page).read_text("utf-8")
    return [code for _, code in re.findall(rf"^(`{{3,}}){language}\n(.*?)^\1$", text, re.S | re.M)]


class Lecturer:
    """A terminal, with nothing installed but the wheel."""

    def __init__(self, home):
        self.home, self.python = home, home / ".venv/bin/python"
        self.course, self.repository = home / "my-course", home / "pushed"
        path = os.pathsep.join([str(self.python.parent), os.environ["PATH"]])
        self.environment = os.environ | {"PATH": path, "VIRTUAL_ENV": str(home / ".venv")}

    def run(self, command, folder=None):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=folder or self.home,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout


@pytest.fixture(scope="module")
def lecturer(tmp_path_factory):
    lecturer = Lecturer(home := tmp_path_factory.mktemp("lecturer"))
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, home / ".venv"], check=True)
    subprocess.run(["uv", "build", "-q", "--wheel", "--out-dir", home, ROOT], check=True)
    lecturer.run('uv pip install -q --compile-bytecode "$(echo ./*.whl)[publish]"')

    new, build, *_ = blocks("own-course.md", "sh")[1].splitlines()
    lecturer.run(new)
    (lecturer.course / "contents.toml").write_text(*blocks("own-course.md", "toml"), "utf-8")
    (lesson,) = blocks("writing-lessons.md", "markdown")
    (lecturer.course / "src/waiting_times.md").write_text(lesson, "utf-8")
    lecturer.built = lecturer.run(build)
    return lecturer


@pytest.fixture(scope="module")
def site(lecturer):
    """As Binder and GitHub Pages would: from a clone of the folder, with its own wheel."""
    commit = "git -c user.name=Lecturer -c user.email=lecturer@example.org commit -qm Course"
    lecturer.run(
        f"git init -q && git add -A && {commit} && git clone -q . ../pushed", lecturer.course
    )
    lecturer.run("uv pip uninstall -q bayesviz && binder/postBuild", lecturer.repository)
    workflow = (lecturer.repository / ".github/workflows/book.yml").read_text("utf-8")
    install, book = re.findall(r"- run: (.*)", workflow)
    lecturer.run(install, lecturer.repository)
    assert "Warning" not in lecturer.run(book, lecturer.repository).title()
    return lecturer.repository / "site"


def test_the_build_names_the_prerequisites_that_are_missing_or_late(lecturer):
    assert (
        "04_shared_covariance: its prerequisite 03_equal_round_covariances is missing"
        in lecturer.built
    )
    assert "waiting_times: its prerequisite 02_bayes_decision_rule comes after it" in lecturer.built
    assert sorted(path.stem for path in lecturer.course.glob("*.ipynb")) == sorted(ORDER)


def test_the_sample_assignment_is_sound(lecturer):
    lecturer.run("bayesviz homework check private/my_homework.md --ids 5", lecturer.course)


def test_the_lesson_checks_its_own_exercises_when_it_is_opened_alone(lecturer):
    """Its exercise 1.1 is not ours, which wants 2144."""
    notebook = json.loads((lecturer.course / "waiting_times.ipynb").read_bytes())
    assert "first machine's rate" not in str(notebook)
    for answer in "0.549", "0.366", "2144":
        source = f"bv.check('1.1', {answer})"
        empty = {"outputs": [], "execution_count": None, "metadata": {}, "id": answer[-3:]}
        notebook["cells"].append({"cell_type": "code", "source": source, **empty})
    with running_lab(str(lecturer.python)) as lab:
        (lab.folder / "alone.ipynb").write_text(json.dumps(notebook), "utf-8")
        page = lab.open("alone.ipynb")
        cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    right, known, ours = (str(cell["outputs"][0]["data"]["text/plain"]) for cell in cells[-3:])
    assert "✓" in right
    assert "first machine's rate" in known
    assert "✗" in ours


def test_the_repository_is_ready_for_binder_and_holds_no_assignment(lecturer, site):
    settings = lecturer.run("jupyter-lab --show-config")
    assert "/lab/tree/01_normal_distribution.ipynb" in settings
    assert "bayesviz.server" in settings
    assert not (lecturer.repository / "private").exists()
    assert lecturer.run("git status --porcelain", lecturer.repository) == ""


def test_the_book_has_the_chosen_lessons_alone_and_no_dead_link(site):
    with zipfile.ZipFile(site / "bayesviz-lessons.zip") as download:
        assert download.namelist() == [*(f"{name}.ipynb" for name in ORDER), "homework/hw1.ipynb"]
    assert {page.stem for page in site.glob("*.html")} == {*ORDER, "index", "practice", "search"}
    for page in site.glob("*.html"):
        targets = re.findall(r'<a\b[^>]*href="([^":#]+)["#]', page.read_text("utf-8"))
        assert targets and [name for name in targets if not (site / name).exists()] == []
    for notebook in site.glob("notebooks/*.ipynb"):
        targets = re.findall(r"\]\(([\w/]+\.ipynb)", notebook.read_text("utf-8"))
        assert targets and [name for name in targets if not (notebook.parent / name).exists()] == []


def test_the_book_moves_and_checks_in_a_browser(site):
    with serving(site) as server, chromium() as browser:
        page = browser.new_page()
        page.goto(f"http://{HOST}:{server.server_port}/")
        expect(page.locator("article h1")).to_contain_text("Pattern recognition, spring term")
        links = page.locator(".bv-card a")
        assert [link.get_attribute("href") for link in links.all()] == [f"{n}.html" for n in ORDER]
        expect(page.locator(".bv-card > p").nth(1)).to_have_text("Why does the boundary tilt?")
        expect(page.locator(".bv-card > p").nth(2)).not_to_be_empty()
        expect(page.locator(".bv-card img:visible")).to_have_count(len(ORDER))
        links.nth(2).click()

        expect(page.locator(".bv-derivation mjx-container").first).to_be_visible()
        figure = page.locator(".bv-figure.bv-live")
        expect(figure).to_be_visible()
        curve = figure.locator(".bv-canvas [role=img] path").nth(1)
        before = curve.get_attribute("d")
        figure.get_by_role("slider").press("End")
        expect(curve).not_to_have_attribute("d", before)

        exercise = page.locator(".bv-exercise").last
        for answer, verdict in ("1 / rate", "the mean"), ("-ln(rate) / (1 - rate)", "Correct"):
            editor(exercise).fill(f'bv.check("1.2", {answer})')
            exercise.get_by_role("button", name="Check").click()
            expect(exercise.locator(".bv-outputs")).to_contain_text(verdict)
        page.get_by_role("button", name="Slides").click()
        expect(page.locator(".bv-steer")).to_be_visible()


def test_a_second_build_follows_the_changes_and_runs_nothing_again(lecturer, site, tmp_path):
    folder = Path(shutil.copytree(lecturer.repository, tmp_path / "later"))
    runs = sorted(folder.glob(".bayesviz_cache/pages/*/*/*"))
    dates = [path.stat().st_mtime_ns for path in runs]
    for name, old, new in [
        ("contents.toml", '    "04_shared_covariance",\n', ""),
        ("contents.toml", "Pattern recognition, spring term", "<b>*R&D*</b> $1$"),
        ("contents.toml", '    "01_normal_distribution",\n', ""),
        ("contents.toml", '    "02_bayes_decision_rule",\n', ""),
        ("src/waiting_times.md", "Two machines", "[Skip](#1.-To-do). Two pumps"),
        ("src/waiting_times.md", "**Exercise 1.1.**", "# 1. To do\n\n**Exercise 1.1.**"),
    ]:
        (folder / name).write_text((folder / name).read_text("utf-8").replace(old, new), "utf-8")
    (folder / "site/CNAME").write_text("mine")
    lecturer.run("bayesviz book . site", folder)
    assert len(runs) == 4 and [path.stat().st_mtime_ns for path in runs] == dates
    assert list(folder.glob("site/**/*04_shared*")) == []
    assert (folder / "site/CNAME").read_text() == "mine"
    for name in "waiting_times.html", "notebooks/waiting_times.ipynb":
        assert "Two pumps" in (folder / "site" / name).read_text("utf-8")
    page = (folder / "site/waiting_times.html").read_text("utf-8")
    (anchor,) = re.findall(r'href="#([^"]+)">Skip</a>', page)
    assert f'<h2>1. To do<a class="headerlink" href="#{anchor}"' in page
    index = (folder / "site/index.html").read_text("utf-8")
    assert "<b>" not in index and "&amp;lt;" not in index
    assert "<h1>&lt;b&gt;*R&amp;D*&lt;/b&gt; $1$" in index
