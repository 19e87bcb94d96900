import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize(
    "page", PAGES + sorted(ROOT.glob("notebooks/src/*.md")), ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    folder = ROOT / "notebooks" if page.parent == ROOT / "notebooks/src" else page.parent
    prose = re.sub(
        r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$", "", page.read_text("utf-8"), flags=re.S
    )
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (folder / target).exists()] == []


def test_ci_runs_the_readme_s_tests_and_then_the_rest():
    (command,) = re.findall(r"^(.* pytest.*?) +#", (ROOT / "README.md").read_text("utf-8"), re.M)
    in_ci = re.findall(r"^.* pytest.*", (ROOT / ".ci/run").read_text("utf-8"), re.M)
    assert in_ci == [command, f"{command} -m slow"]


@pytest.mark.parametrize("name", ["README.md", "docs/student/figures.md"])
def test_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.S):
        exec(block, names)
    plt.close("all")
    assert names["model"].n_classes == 2
    assert not any(getattr(names.get(figure), "error", "") for figure in ("explorer", "figure"))
