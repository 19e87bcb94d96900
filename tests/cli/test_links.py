"""Git is told that the forks live in a scratch folder, so no test reaches the network."""

import importlib.metadata
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import nbformat
import pytest

from bayesviz.cli import main

ROOT = Path(__file__).parents[2]
FORK, UNREACHABLE = "https://github.com/me/fork", "https://github.com/me/elsewhere"
HUB = "--hub", "https://hub.example.edu"
FIRST = "notebooks/00_start_here.ipynb"
UNPUSHED = "bayesviz: Colab needs the branch {}. To make it, run this with --push-colab.\n"

pytestmark = pytest.mark.needs("git")


def git(folder, *words):
    author = "-c", "user.name=Ada", "-c", "user.email=ada@example.org"
    command = ["git", *author, "-C", folder, *words]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


@pytest.fixture(autouse=True)
def fork(tmp_path, monkeypatch):
    folder = tmp_path / "github.com" / "me" / "fork"
    folder.mkdir(parents=True)
    (tmp_path / "config").write_text(f'[url "{tmp_path.as_uri()}/"]\ninsteadOf = https://\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    git(folder, "init", "-b", "trunk")
    git(folder, "commit", "--allow-empty", "-m", "Start")
    for words in "branch term/1", "branch both", "tag both", "tag v1", "tag -a v2 -m Two":
        git(folder, *words.split())
    return folder


@pytest.fixture
def links(capsys):
    def run(*words):
        """The exit status, each link's path and query by its name, and the messages."""
        status, (out, err) = main(["links", *words]), capsys.readouterr()
        urls = {name: urlsplit(url) for name, url in re.findall(r"(\w+): (\S+)", out)}
        found = {
            name: {"path": url.path, **dict(parse_qsl(url.query))} for name, url in urls.items()
        }
        return status, found, err

    return run


@pytest.mark.parametrize(
    "address",
    [
        FORK,
        "git@github.com:me/fork.git",
        "ssh://git@github.com/me/fork",
        "https://www.github.com/me/fork/?tab=readme",
        f"{FORK}/tree/trunk/",
    ],
)
def test_all_three_links(address, links):
    binder = {"path": "/v2/gh/me/fork/term%2F1", "urlpath": f"lab/tree/{FIRST}"}
    puller = {"path": "/hub/user-redirect/git-pull", "repo": FORK, "branch": "term/1"}
    expected = {"Binder": binder, "nbgitpuller": puller | {"urlpath": f"lab/tree/fork/{FIRST}"}}
    expected["Colab"] = {"path": f"/github/me/fork/blob/colab-term-1/{FIRST}"}
    assert links(address, "--ref", "term/1", *HUB) == (0, expected, UNPUSHED.format("colab-term-1"))


def test_no_branch_is_assumed(links):
    _, found, err = links(UNREACHABLE, *HUB)
    assert found["Binder"]["path"].endswith("/HEAD")
    assert ("branch" in found["nbgitpuller"], err) == (False, UNPUSHED.format("colab"))


@pytest.mark.parametrize("repository", [FORK, UNREACHABLE, "https://git.example.edu/a/b/c"])
@pytest.mark.parametrize(
    ("page", "branch", "path"),
    [
        ("tree/trunk", "trunk", FIRST),
        ("tree/term/1", "term/1", FIRST),
        ("-/tree/term%2F1?ref_type=heads", "term/1", FIRST),
        ("src/branch/trunk/notebooks", "trunk", "notebooks"),
        ("blob/term/1/notebooks/my%20own.ipynb", "term/1", "notebooks/my%20own.ipynb"),
    ],
)
def test_a_page_gives_its_branch_and_file(repository, page, branch, path, links):
    _, found, err = links(f"{repository}/{page}", *HUB)
    puller = found["nbgitpuller"]
    assert (puller["repo"], puller["branch"]) == (repository, branch)
    assert puller["urlpath"].split("/", 3)[3] == path
    assert unquote(found["Binder"]["path"]).endswith(f"/{branch}")
    assert ("Could not" in err) == (repository != FORK)


def test_the_repository_says_where_a_branch_s_name_ends(links):
    _, found, _ = links(f"{FORK}/tree/term/1/extra/week2")
    assert found["Binder"] == {"path": "/v2/gh/me/fork/term%2F1", "urlpath": "lab/tree/extra/week2"}


@pytest.mark.parametrize(
    "words",
    [
        [FORK, "--ref", "v1"],
        [f"{FORK}/tree/v1"],
        [f"{UNREACHABLE}/releases/tag/v1"],
        [UNREACHABLE, "--ref", "refs/tags/v1"],
    ],
)
def test_a_tag_gets_no_link_to_a_hub(words, links):
    assert links(*words)[0] == 0
    status, found, err = links(*words, *HUB)
    assert (status, list(found)) == (2, ["Binder", "Colab"])
    assert found["Binder"]["path"].endswith("/v1")
    assert "only a branch" in err


@pytest.mark.parametrize("tag", ["v1", "v2"])
def test_the_remedy_for_a_tag_works(tag, fork, tmp_path, links):
    push, branch = re.search(
        r"`git (.*)`.*--ref (.*)\.", links(FORK, "--ref", tag, *HUB)[2]
    ).groups()
    git(tmp_path, "clone", fork, "mine")
    git(tmp_path / "mine", *shlex.split(push))
    assert links(FORK, "--ref", branch, *HUB)[1]["nbgitpuller"]["branch"] == branch


def test_a_branch_wins_over_a_tag_of_its_name(links):
    assert links(FORK, "--ref", "both", *HUB)[1]["nbgitpuller"]["branch"] == "both"


def test_a_missing_branch_is_named(links):
    assert "choose from: both, term/1, trunk." in links(FORK, "--ref", "main", *HUB)[2]


def test_without_git_there_is_a_link_and_a_warning(links, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, found, err = links(FORK, "--ref", "v1", *HUB)
    assert (status, found["nbgitpuller"]["branch"]) == (0, "v1")
    assert "With a tag" in err


@pytest.mark.parametrize(
    ("wanted", "path"),
    [
        ("3", "notebooks/03_equal_round_covariances.ipynb"),
        ("Lesson 10", "notebooks/10_ig_nbc.ipynb"),
        ("10_ig_nbc.ipynb", "notebooks/10_ig_nbc.ipynb"),
        ("HW2", "notebooks/homework/hw2.ipynb"),
        ("notebooks\\homework", "notebooks/homework"),
        ("./README.md", "README.md"),
    ],
)
def test_anything_in_the_fork_can_be_opened(wanted, path, links):
    _, found, _ = links(FORK, "--open", wanted, *HUB)
    assert (ROOT / path).exists()
    assert found["Binder"]["urlpath"] == f"lab/tree/{path}"
    assert found["nbgitpuller"]["urlpath"] == f"lab/tree/fork/{path}"


@pytest.mark.parametrize(
    ("hub", "prefix"),
    [
        ("https://hub.example.edu/hub/home", ""),
        ("https://hub/", ""),
        ("https://example.edu/jupyter/user/ada/lab", "/jupyter"),
    ],
)
def test_any_page_of_the_hub_will_do(hub, prefix, links):
    path = links(FORK, "--hub", hub)[1]["nbgitpuller"]["path"]
    assert path == f"{prefix}/hub/user-redirect/git-pull"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fork"], "no web address"),
        (["https://github.com/me"], "OWNER/NAME"),
        (["https://github.com/me/it's"], "OWNER/NAME"),
        (["https://git.example.edu/me/fork", "--push-colab"], "github.com alone"),
        (["https://a:b@example.org/c"], "token"),
        (["file:///srv/course"], "give --hub"),
        ([FORK, "--open", "99"], "00, 01"),
        ([FORK, "--open", "hw9"], "hw1, hw2"),
        ([FORK, "--open", "../mine.ipynb"], "from the top of the fork"),
    ],
)
def test_bad_input_is_named(words, message, links):
    status, found, err = links(*words)
    assert (status, found) == (2, {})
    assert message in err


@pytest.mark.parametrize(
    ("words", "path"),
    [
        ([FORK], "notebooks/zh/00_start_here.ipynb"),
        ([FORK, "--open", "hw2"], "notebooks/zh/homework/hw2.ipynb"),
        ([f"{FORK}/blob/trunk/{FIRST}"], "notebooks/zh/00_start_here.ipynb"),
        ([FORK, "--open", "notebooks/zh/00_start_here.ipynb"], "notebooks/zh/00_start_here.ipynb"),
        ([FORK, "--open", "notebooks/mine.ipynb"], "notebooks/mine.ipynb"),
    ],
)
def test_links_to_the_chinese_twin_where_there_is_one(words, path, links):
    _, found, _ = links(*words, *HUB, "--lang", "zh")
    assert found["Binder"]["urlpath"] == f"lab/tree/{path}"
    assert found["nbgitpuller"]["urlpath"] == f"lab/tree/fork/{path}"


TENTH, CHINESE = "notebooks/10_ig_nbc.ipynb", "notebooks/zh/homework/hw1.ipynb"


@pytest.fixture
def course(fork):
    """The fork, with some of our notebooks."""
    for path in FIRST, TENTH, CHINESE:
        (fork / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, fork / path)
    git(fork, "add", ".")
    git(fork, "commit", "-m", "Add lessons")
    return fork


def stored(fork, ref, path):
    text = git(fork, "show", f"{ref}:{path}")
    nbformat.validate(json.loads(text))
    return nbformat.reads(text, 4)


@pytest.fixture
def run_cell(monkeypatch, tmp_path):
    def run(source, on_colab=True, installed=False, status=0):
        """What the cell would give pip."""
        asked = []

        def pip(command, **_):
            asked.extend(command[1:])
            return subprocess.CompletedProcess(command, status, "", "no such branch")

        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            patch.setattr(subprocess, "run", pip)
            if not installed:
                patch.setattr(importlib.metadata, "distributions", lambda name: [])
            if on_colab:
                patch.setitem(sys.modules, "google.colab", object())
            exec(source, {})
        return asked

    return run


def test_the_colab_link_opens_a_lesson_that_installs_from_the_fork(course, links, run_cell):
    before = git(course, "rev-parse", "trunk")
    status, found, err = links(FORK, "--push-colab")
    assert (status, found["Colab"], err) == (0, {"path": f"/github/me/fork/blob/colab/{FIRST}"}, "")
    assert links(FORK) == (0, found, "")
    assert git(course, "rev-parse", "trunk") == before
    first, *rest = stored(course, "colab", FIRST).cells
    assert run_cell(first.source) == ["-m", "pip", "install", f"git+{FORK}@colab"]
    assert run_cell(first.source, on_colab=False) == run_cell(first.source, installed=True) == []
    with pytest.raises(RuntimeError, match="no such branch"):
        run_cell(first.source, status=1)
    for old, new in zip(stored(course, "trunk", FIRST).cells, rest, strict=True):
        assert new.get("outputs") == old.get("outputs")
        assert new.source == old.source or ".ipynb" in old.source


def test_colab_copies_keep_their_language_their_links_and_their_tables(course, links, run_cell):
    links(FORK, "--push-colab")
    assert "安装" in stored(course, "colab", CHINESE).cells[0].source
    text = "".join(cell.source for cell in stored(course, "colab", TENTH).cells)
    targets = re.findall(r"\]\((\S*?\.ipynb)", text)
    start = "https://colab.research.google.com/github/me/fork/blob/colab/"
    assert targets
    assert all(url.startswith(start) and (ROOT / url[len(start) :]).exists() for url in targets)
    first = stored(course, "colab", TENTH).cells[0].source
    assert "copytree" in first
    assert run_cell(first, on_colab=False) == []


@pytest.mark.parametrize("ref", ["a/b", "x'y\"$(z){w}", "a#b@c%41&d", "春季"])
def test_any_ref_stays_a_name_in_the_cell(ref, course, links, run_cell):
    git(course, "branch", ref)
    branch = links(FORK, "--ref", ref, "--push-colab")[1]["Colab"]["path"].split("/")[5]
    assert re.fullmatch(r"[\w-]+", branch, re.ASCII)
    assert run_cell(stored(course, branch, FIRST).cells[0].source)[-1] == f"git+{FORK}@{branch}"


def test_a_second_push_brings_changes_and_rewrites_no_history(course, links):
    links(FORK, "--push-colab")
    earlier = git(course, "rev-parse", "colab")
    links(FORK, "--push-colab")
    assert git(course, "rev-parse", "colab") == earlier
    git(course, "rm", TENTH)
    git(course, "commit", "-m", "Drop a lesson")
    assert links(FORK, "--push-colab")[0] == 0
    assert git(course, "rev-parse", "colab^") == earlier
    assert git(course, "ls-tree", "-r", "--name-only", "colab").split() == [FIRST, CHINESE]


def test_a_tag_can_be_pushed_and_a_branch_wins_over_it(course, links):
    git(course, "tag", "-a", "v3", "-m", "Three")
    git(course, "branch", "--force", "both", "trunk")  # the tag of this name has no lessons
    for ref in "v3", "both":
        assert links(FORK, "--ref", ref, "--push-colab")[0] == 0
        assert stored(course, f"colab-{ref}", FIRST).cells[0].id == "colab"


def test_a_push_from_a_hook_leaves_the_hook_s_clone_alone(course, links, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(course / ".git"))
    assert links(FORK, "--push-colab")[0] == 0
    assert git(course, "status", "--short", "--branch") == "## trunk\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([FORK], "did not make"),
        ([FORK, "--open", "3"], "has no notebooks/03"),
        ([FORK, "--open", "notebooks/zh"], "only notebooks"),
        ([FORK, "--ref", "nowhere"], "`git fetch` failed"),
        ([UNREACHABLE], "`git fetch` failed"),
    ],
)
def test_a_push_that_cannot_work_changes_nothing(words, message, course, links):
    git(course, "branch", "colab")
    before = git(course, "show-ref")
    status, found, err = links(*words, "--push-colab")
    assert (status, "Colab" in found, git(course, "show-ref")) == (2, False, before)
    assert message in err


def test_a_file_gets_one_cell_however_often_it_is_added(tmp_path, links, run_cell):
    file = Path(shutil.copy(ROOT / CHINESE, tmp_path))
    for ref in "v1", "v2":
        assert links(FORK, "--ref", ref, "--add-colab-cell", str(file))[0] == 0
    first, *rest = nbformat.read(file, 4).cells
    assert run_cell(first.source)[-1] == f"git+{FORK}@colab-v2"
    assert [c.source for c in rest] == [c.source for c in nbformat.read(ROOT / CHINESE, 4).cells]


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\xfe\xfd"])
def test_a_file_that_is_no_notebook_is_left_alone(content, tmp_path, links):
    (file := tmp_path / "hw1.ipynb").write_bytes(content)
    status, _, err = links(FORK, "--add-colab-cell", str(file))
    assert (status, file.read_bytes()) == (2, content)
    assert "not a notebook" in err
