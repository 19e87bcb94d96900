"""What the build makes of a contents file and its lessons, before any code runs."""

import json
import re
import tomllib

import pytest

from bayesviz.course.answer_key import exercise_in
from bayesviz.lecturer.publish.contents import Contents, our_sources
from bayesviz.lecturer.publish.edition import Edition
from bayesviz.lecturer.publish.lesson import read
from bayesviz.lecturer.publish.notebooks import cells_of, notebook_of
from bayesviz.lecturer.publish.saving import is_current

LESSON = """# Mine

```{code-cell} ipython3
answer = ...
bv.check("1.1", answer)
```

<details><summary>Solution</summary>

```python
answer = 4
```

</details>

```{code-cell} ipython3
:tags: [answer]
Numbers(4)
```
"""
ANSWER = LESSON[LESSON.rindex("```{code") :]
CLEAN = 'title = "统计"\nlanguage = "zh"\nlessons = ["03_equal_round_covariances", "src/a.md"]\n'


def edition(folder):
    contents = Contents.read(folder.path)
    return Edition.read(contents, contents.languages[0])


def text_of(lesson):
    return "\n".join(cell.source for cell in lesson.cells)


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("title", "Title").replace('"zh"', '"zh-CN"'),
        CLEAN.replace("03_equal_round_covariances", "3"),
        CLEAN.replace('"03_equal_round_covariances"', "3"),
        CLEAN.replace("03_equal_round_covariances", " 03_Equal_Round_Covariances.ipynb"),
        CLEAN.replace('"src/a.md"', r"'src\a.md'"),
    ],
)
def test_contents_as_people_type_them(folder, typed):
    folder.write("src/a.md", LESSON)
    folder.write("contents.toml", CLEAN)
    clean = Contents.read(folder.path)
    assert [source.stem for source in clean.sources] == ["03_equal_round_covariances", "a"]
    folder.write("contents.toml", typed)
    assert Contents.read(folder.path) == clean


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (CLEAN.encode("gbk"), "Save it again as UTF-8"),
        (CLEAN.replace('"统计"', "“统计”"), "line 1.*straight quotes"),
        (CLEAN.replace("lessons", "lesson"), "no setting 'lesson'"),
        (CLEAN.replace('"zh"', '"fr"'), "Choose from en, zh"),
        (CLEAN.replace("round_covariances", "round"), 'Did you mean "03_equal_round_covariances"'),
        (CLEAN.replace("src/a.md", "a.md"), 'Did you mean "src/a.md"'),
        (CLEAN.replace('"src/a.md"', '"03"'), "listed twice"),
        (CLEAN.replace('"src/a.md"', "4.5"), "`lessons` has the wrong form"),
        (CLEAN.replace("src/a.md", "src/a b.md"), "can't name a lesson"),
        (CLEAN.replace("src/a.md", "src/index.md"), "can't name a lesson"),
        (CLEAN + 'homework = ["hw9"]', "no assignment 'hw9'"),
        ('title = "T"', "`lessons` is missing"),
    ],
)
def test_faulty_contents_are_named_and_nothing_is_written(folder, typed, words):
    for name in "a", "a b", "index":
        folder.write(f"src/{name}.md", LESSON)
    folder.write("contents.toml", typed)
    assert re.search(f"contents.toml: .*{words}", folder.run("build", status=2))
    assert sorted(path.name for path in folder.path.iterdir()) == ["contents.toml", "src"]


@pytest.mark.parametrize(
    ("lesson", "words"),
    [
        (LESSON.replace(ANSWER, ""), ", line 4: Exercise 1.1 has no answer"),
        (LESSON + ANSWER, ", line 4: Exercise 1.1 has more than one answer"),
        (LESSON.replace("```python", "```"), ", line 4: Exercise 1.1 has no solution"),
        (LESSON.replace("[answer]", "[answers]"), ", line 17: There is no tag 'answers'"),
        (
            LESSON.replace('"1.1", answer', "name, answer"),
            ", line 4: .* must end with its one check",
        ),
        (LESSON + LESSON[8:], ", line 21: There is already an exercise 1.1"),
        ("# Mine\n\n" + ANSWER, ", line 5: This cell belongs to no exercise"),
        (LESSON + "```{code-cell}\n:tags: [wrong]\n1\na = (\n```", ", line 23: This is not Python"),
        (LESSON + "\nSee\n![](gone.png)", ", line 22: There is no gone.png"),
        ("---\nfiles: [../secret]\n---\n" + LESSON, ": '../secret' is no file within"),
        (LESSON.replace("answer)\n```", "answer)"), ", line 3: This cell has no end"),
        (LESSON[8:], ": The lesson has no title"),
        (LESSON.encode("utf-16"), ": The file is not in UTF-8"),
    ],
)
def test_a_faulty_lesson_stops_the_build_with_its_file_and_line(folder, lesson, words):
    folder.write("src/a.md", lesson)
    folder.lists("src/a.md")
    assert re.search(rf"a\.md{words}", folder.run("build", status=2))


def test_a_lesson_saved_on_windows_is_the_same_lesson(folder):
    folder.write("a.md", LESSON)
    clean = read(folder.path / "a.md")
    folder.write("a.md", "\ufeff" + LESSON.replace("\n", "\r\n").replace("[answer]", "[Answer]"))
    assert read(folder.path / "a.md") == clean


def test_a_space_after_a_solution_s_fence_changes_nothing(folder):
    folder.write("a.md", LESSON.replace("```python", "```python "))
    assert read(folder.path / "a.md").exercises[0].solution.source == "answer = 4\n"


def test_links_follow_the_contents(folder):
    links = "[a](02_bayes_decision_rule.ipynb#x) [b](04_shared_covariance.ipynb) [c](src/b.md)"
    shown = "`[d](gone.ipynb)` $[0, 1](x)$ [e](https://example.org/f.ipynb) [f](homework/hw1.ipynb)"
    folder.write("src/a.md", f"# A\n\n{links} [g](homework/hw2.ipynb) {shown}")
    folder.write("src/b.md", "---\nneeds: [2, 04]\n---\n# B [draft]")
    folder.lists("src/b.md", "src/a.md", "02", more='homework = ["hw1"]')
    b, a, _ = (course := edition(folder)).lessons
    assert [cell.source for cell in a.cells] == [
        f"# A\n\n[a](02_bayes_decision_rule.ipynb#x) b [c](b.ipynb) g {shown}",
        "Previous: [B &#91;draft&#93;](b.ipynb). "
        "Next: [02 · The Bayes decision rule](02_bayes_decision_rule.ipynb).",
    ]
    assert b.cells[-1].source == "Next: [A](a.ipynb)."
    assert course.remarks[:3] == [
        "b: its prerequisite 02_bayes_decision_rule comes after it.",
        "b: its prerequisite 04_shared_covariance is missing.",
        "a: links to 04_shared_covariance, hw2 are plain text (left out).",
    ]


def test_a_misspelt_link_is_named_and_a_comment_is_not_published(folder):
    folder.write(
        "src/a.md", "# A\n<!-- for the exam:\n![](x.png) -->\n[b](02_bayes_decison_rule.ipynb)"
    )
    folder.lists("src/a.md", "01", "02")
    remark = (course := edition(folder)).remarks[0]
    assert re.search(r"a\.md, line 4: .*Did you mean 02_bayes_decision_rule.ipynb", remark)
    assert course.lessons[0].cells[0].source == "# A\n\nb"


@pytest.mark.parametrize(
    "lesson",
    [
        "# A\n[key](private/key.pdf)",
        "# A\n![](./private/key.pdf)",
        "---\nfiles: [private]\n---\n# A",
        "---\nfiles: [data]\n---\n# A",
        "---\nfiles: [sheets]\n---\n# A",
    ],
)
def test_nothing_private_is_published(folder, lesson):
    for name in "private/key.pdf", "data/x.csv", "sheets/quiz.md":
        folder.write(name, "1")
    (folder.path / "data/link.pdf").symlink_to("../private/key.pdf")
    folder.write("src/a.md", lesson)
    folder.lists("src/a.md", more='homework = ["sheets/quiz.md"]')
    assert "is private" in folder.run("book", folder.path / "site", status=2)


def test_the_book_refuses_at_once_a_cell_that_needs_jupyter(folder):
    folder.write("src/a.md", "# A\n```{code-cell}\n%matplotlib inline\n%time x = 1\n!ls\n```")
    folder.lists("src/a.md")
    assert "line 5: This is not plain Python" in folder.run("book", folder.path / "site", status=2)


def test_a_lesson_brings_its_own_files_alone(folder):
    for name in "data/x.csv", "data/.secret", "figs/a b.png", "figs/other.png", "marks.csv":
        folder.write(name, "1")
    folder.write("src/a.md", "---\nfiles: [data]\n---\n# A\n\n![](figs/a%20b.png)")
    folder.lists("src/a.md", "10", "09")
    assert [sorted(lesson.attached) for lesson in edition(folder).lessons] == [
        ["data/x.csv", "figs/a b.png"],
        ["results/choices.csv", "results/table.csv"],
        [],
    ]


def test_in_a_chinese_course_ours_are_translated_and_the_lecturer_s_are_not(folder):
    folder.write("src/a.md", LESSON)
    folder.write("contents.toml", CLEAN)
    ours, own = (course := edition(folder)).lessons
    assert course.folder == folder.path
    assert "中点" in exercise_in(ours.key["3.1"]).hint
    assert own.title == "Mine" and own.cells[-1].source.startswith("上一课")
    assert 'bv.use_language("zh")' in cells_of(own)[1].source


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_copy_of_our_lesson_takes_its_place(folder, language):
    folder.lists("02", "03", more=f'language = "{language}"')
    before = edition(folder).lessons
    assert '"src/02_bayes_decision_rule.md"' in folder.run("new", "--copy", "2")
    copy = folder.path / "src/02_bayes_decision_rule.md"
    assert read(copy).title == before[0].title
    folder.lists("src/02_bayes_decision_rule.md", "03", more=f'language = "{language}"')
    for old, new in zip(before, edition(folder).lessons, strict=True):
        assert (text_of(old), old.key) == (text_of(new), new.key)
    copy.write_text("my edits")
    assert "there already" in folder.run("new", "--copy", "2", status=2)
    assert copy.read_text() == "my edits"


def test_only_the_opening_imports_are_folded(folder):
    code = "import math\nfrom os import (\n    sep,\n)\n\n# Data\nx = 1\nimport sys"
    folder.write("a.md", f"# A\n\n```{{code-cell}}\n{code}\n```\n{LESSON[8:]}")
    _, folded, rest, *_ = cells_of(read(folder.path / "a.md"))
    assert folded.tags == ("hide-input",)
    assert "    sep,\n)\n\nimport bayesviz as bv\n\nbv.load_checks(" in folded.source
    assert (rest.source, rest.line, rest.tags) == ("# Data\nx = 1\nimport sys", 9, ())


def test_a_notebook_that_jupyter_has_saved_is_built_again_for_the_book(folder):
    folder.write("a.md", "# A")
    notebook = notebook_of(lesson := read(folder.path / "a.md"), [])
    folder.write("a.ipynb", json.dumps(notebook))
    assert is_current(folder.path / "a.ipynb", lesson)
    notebook.metadata.language_info.version = "3.12.1"
    folder.write("a.ipynb", json.dumps(notebook))
    assert not is_current(folder.path / "a.ipynb", lesson)


def test_a_new_folder_names_every_lesson_and_replaces_nothing(folder):
    folder.write("README.md", "my repository")
    folder.write(".gitignore", "*.log")
    folder.run("new")
    assert (folder.path / "README.md").read_text() == "my repository"
    assert {"*.log", "/private/"} <= set((folder.path / ".gitignore").read_text().split("\n"))
    text = (folder.path / "contents.toml").read_text("utf-8")
    listed = tomllib.loads(text.replace('# "', '"').replace('"private', '# "'))["lessons"]
    assert [name for name in listed if "/" not in name] == [one.stem for one in our_sources()]
    assert edition(folder).remarks == []
    assert "there already" in folder.run("new", status=2)


def test_the_other_commands_want_a_lessons_folder(folder):
    assert "bayesviz new" in folder.run("build", status=2)
    folder.lists("01")
    assert "bayesviz build" in folder.run("lab", status=2)
    assert "no edition in 'zh'" in folder.run("build", "--lang", "zh", status=2)
    assert "lists no lesson '02'" in folder.run("build", "02", status=2)
    assert "folder of its own" in folder.run("book", folder.path, status=2)
    folder.write("site/index.html", "my page")
    assert "holds other files" in folder.run("book", folder.path / "site", status=2)
