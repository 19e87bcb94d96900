"""Git is told that the forks live in a scratch folder, so no test reaches the network."""

import re
import shlex
import subprocess
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from bayesviz.cli import main

ROOT = Path(__file__).parents[2]
FORK, UNREACHABLE = "https://github.com/me/fork", "https://github.com/me/elsewhere"
HUB = "--hub", "https://hub.example.edu"
FIRST = "notebooks/00_start_here.ipynb"

pytestmark = pytest.mark.needs("git")


def git(folder, *words):
    author = "-c", "user.name=Ada", "-c", "user.email=ada@example.org"
    subprocess.run(["git", *author, "-C", folder, *words], check=True, capture_output=True)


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
def test_both_links(address, links):
    binder = {"path": "/v2/gh/me/fork/term%2F1", "urlpath": f"lab/tree/{FIRST}"}
    puller = {"path": "/hub/user-redirect/git-pull", "repo": FORK, "branch": "term/1"}
    expected = {"Binder": binder, "nbgitpuller": puller | {"urlpath": f"lab/tree/fork/{FIRST}"}}
    assert links(address, "--ref", "term/1", *HUB) == (0, expected, "")


def test_no_branch_is_assumed(links):
    _, found, err = links(UNREACHABLE, *HUB)
    assert found["Binder"]["path"].endswith("/HEAD")
    assert ("branch" in found["nbgitpuller"], err) == (False, "")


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
def test_a_tag_gets_a_binder_link_alone(words, links):
    assert links(*words)[0] == 0
    status, found, err = links(*words, *HUB)
    assert (status, list(found)) == (2, ["Binder"])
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
