"""Lessons run in real kernels."""

import json
import os
import re

import pytest

from bayesviz.lecturer.publish.notebooks import WIDGET_VIEW

pytestmark = pytest.mark.slow

LESSON = """# Mine

```{code-cell} ipython3
import bayesviz as bv

side = 2
print(side)
```

```{code-cell} ipython3
answer = ...
bv.check("3.1", answer)
```

<details><summary>Solution</summary>

```python
answer = side**2
```

</details>

```{code-cell} ipython3
:tags: [answer]

Numbers(4, hint="Square it.", mistakes=[(2, "That is the side."), (8, "That is a cube.")])
```

```{code-cell} ipython3
:tags: [wrong]

answer = 1
answer = side
```
"""
FIGURE = """def picture(a):
    assert a < {}, 'oh'
    return bv.Scene()
bv.live(picture, a=bv.Slider(1, 0, 2))"""


@pytest.fixture
def course(folder):
    folder.write("src/a.md", LESSON)
    folder.lists("src/a.md")
    return folder


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "side**2",
            "side**3",
            "line 18: The solution of exercise 3.1 is marked wrong. That is a cube",
        ),
        ("side**2", "sid", "line 18: The solution of exercise 3.1 fails. NameError"),
        ("answer = side**2", "area = 4", "line 18: The solution .* doesn't set"),
        ("Numbers(4,", "Numbers(side**2,", "line 26: .* can't see the lesson's variables"),
        ("Numbers(4,", "x = Numbers(4,", "line 26: .* must end with Numbers"),
        ("(8,", "(4.0,", 'line 26: Exercise 3.1 accepts the mistake .*"That is a cube."'),
        ("(8,", "(2,", 'line 26: .*"That is a cube." is told "That is the side."'),
        ("answer = side\n", "answer = 2 * side\n", "line 33: Exercise 3.1 accepts this wrong"),
        ("answer = ...", "answer = 4", "line 11: Exercise 3.1 is solved already"),
        ("Numbers(4,", "Numbers(len(open('n.txt').read()),", "line 26: .* reads a file"),
        ("print(side)", "print(side / 0)", "line 7: ZeroDivisionError"),
        ("print(side)", "import warnings; warnings.warn('oh')", "line 6: .*Warning: oh"),
        ("print(side)", "open('contents.toml')", "line 7: FileNotFoundError.*`files:`"),
        ("print(side)", "import os; os._exit(1)", "line 6: The kernel died"),
        ("print(side)", FIGURE.format(0), ".*: oh"),
        ("print(side)", FIGURE.format(2), "The figure of picture failed at a = 2.*: oh"),
    ],
)
def test_a_failure_stops_the_build_with_its_file_and_line(course, old, new, words):
    course.write("src/a.md", LESSON.replace(old, new))
    assert re.search(rf"a\.md[,:] {words}", course.run("build", status=2))
    assert not (course.path / "a.ipynb").exists()


def test_a_build_keeps_the_still_and_drops_the_widget(course):
    view = {WIDGET_VIEW: {"model_id": "1"}, "text/plain": "Widget"}
    still = view | {"image/png": "c3RpbGw="}
    code = f"display({view}, raw=True)\ndisplay({still}, metadata={{'alt': 'A line'}}, raw=True)"
    course.write("src/a.md", f"# Trial\n\n```{{code-cell}}\n{code}\n```\n")
    course.run("build")
    (output,) = course.cells("a")[-1]["outputs"]
    assert set(output["data"]) == {"image/png", "text/plain"}
    assert output["metadata"] == {"alt": "A line"}


def test_a_lesson_runs_again_only_when_what_it_rests_on_changes(course):
    lesson = "---\nfiles: [n.txt]\n---\n" + LESSON.replace("print(side)", "open('n.txt').read()")
    for text, number, runs in [
        (lesson, "1", True),
        (lesson.replace("Mine", "Ours"), "1", False),
        (lesson, "2", True),
        (lesson.replace("Square it", "Think"), "2", True),
    ]:
        course.write("src/a.md", text)
        course.write("n.txt", number)
        assert ("ran, and tried 1" in course.run("build")) == runs
        title, _, first, *_ = course.cells("a")
        assert f"\n{title['source']}\n" in text
        assert first["outputs"][0]["data"]["text/plain"] == [repr(number)]
    course.write("src/a.md", lesson.replace("Square it", "Think").replace("side**2", "5"))
    assert "marked wrong" in course.run("build", status=2)


def test_a_rebuild_loses_nothing_and_lab_opens_the_folder_as_it_is(course, monkeypatch):
    course.write("src/b.md", "# B")
    course.write("notes.ipynb", json.dumps({"cells": [{"id": "1", "source": "my notes"}]}))
    course.lists("src/a.md", "src/b.md")
    course.run("build")
    typed = (course.path / "a.ipynb").read_text("utf-8").replace("answer = ...", "answer = 4")
    course.write("a.ipynb", typed)
    course.write("b.ipynb", (course.path / "b.ipynb").read_text("utf-8").replace("# B", "# Mine"))
    course.lists("src/a.md")
    assert "had been typed in" in course.run("build")
    assert (course.path / "set-aside/a-1.ipynb").read_text("utf-8") == typed
    assert course.cells("set-aside/b-1")[0]["source"] == "# Mine"
    assert "set-aside" not in course.run("build")

    monkeypatch.setattr("jupyterlab.labapp.main", (launches := []).append)
    monkeypatch.setenv("PATH", os.environ["PATH"])
    course.run("lab")
    assert "--LabApp.default_url=/lab/tree/a.ipynb" in launches[0]
    assert sorted(path.stem for path in course.path.glob("*.ipynb")) == ["a", "notes"]
