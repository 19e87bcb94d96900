"""Every lesson runs cleanly, matches its committed notebook, and has exercises that work."""

import json
import re
from pathlib import Path

import nbformat
import pytest

from bayesviz.course.answer_key import exercise_in
from bayesviz.course.exercises import Satisfies
from bayesviz.lecturer.publish import notebooks
from bayesviz.lecturer.publish.contents import Contents
from bayesviz.lecturer.publish.edition import Edition

COURSE = Contents.read(Path(__file__).parents[1] / "notebooks")
EDITIONS = {language: Edition.read(COURSE, language) for language in ("en", "zh")}
each_lesson = pytest.mark.parametrize(
    "number", range(len(COURSE.sources)), ids=[source.stem for source in COURSE.sources]
)
each_language = pytest.mark.parametrize("language", EDITIONS)
NUMBER = re.compile(r"(-?\d+\.\d*(?:e[-+]?\d+)?|-?\d+e[-+]?\d+)")
CHINESE = re.compile("[一-鿿]")
MACHINE_PATH = re.compile(
    r"(?<![\w.])/(home|Users|tmp|root|work|opt|usr)/|site-packages|[A-Z]:\\\\Users"
)


def lesson_and_notebook(number, language):
    lesson = EDITIONS[language].lessons[number]
    return lesson, nbformat.read(EDITIONS[language].notebook(lesson), 4)


def texts(cell):
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if any(kind.startswith("image/") for kind in data):
            yield "a picture"
        else:
            kinds = ("text/latex", "text/markdown", "text/plain")
            yield output.get("text") or next((data[kind] for kind in kinds if kind in data), "")


def same_text(old, new):
    """Equal but for spacing, addresses, and the last digits that differ between machines."""
    old, new = (NUMBER.split(re.sub(r"0x[0-9a-f]+", "", text)) for text in (old, new))
    words = [["".join(piece.split()) for piece in pieces[::2]] for pieces in (old, new)]
    numbers = [[float(piece) for piece in pieces[1::2]] for pieces in (old, new)]
    return words[0] == words[1] and numbers[0] == pytest.approx(numbers[1], rel=1e-3, abs=1e-9)


@each_lesson
@each_language
def test_the_committed_notebook_is_its_source_with_stills(number, language):
    lesson, committed = lesson_and_notebook(number, language)
    nbformat.validate(committed)
    old = [(cell.cell_type, cell.source) for cell in committed.cells]
    new = [(cell.kind, cell.source) for cell in notebooks.cells_of(lesson)]
    assert old == new, f"Run: bayesviz build notebooks {lesson.name}"
    code = [cell for cell in committed.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert any(cell.outputs for cell in code)
    assert committed.metadata.kernelspec.name == "python3"
    text = EDITIONS[language].notebook(lesson).read_text(encoding="utf-8")
    assert len(text.encode()) < 1_000_000
    assert "vnd.jupyter.widget" not in text
    assert not MACHINE_PATH.search(re.sub(r'"image/png": ".*"', "", text))


@each_lesson
def test_exercises_are_numbered_in_order_and_each_has_a_wrong_answer(number):
    exercises = EDITIONS["en"].lessons[number].exercises
    assert [one.name for one in exercises] == [f"{number}.{k + 1}" for k in range(len(exercises))]
    assert 3 <= len(exercises) <= 9
    assert all(one.wrong for one in exercises)
    assert "working" in [exercise_in(one.source).form().kind for one in exercises]


def predictions(lesson):
    """The options of each prediction that has some, and the letter that starts its answer."""
    text = "\n\n".join(cell.source for cell in lesson.cells if cell.kind == "markdown")
    lists = re.findall(r"((?:^- \*\*[A-Z]\.\*\* .*\n)+)(?s:.*?)</summary>\s*(.{6})", text, re.M)
    return [(re.findall(r"- \*\*(.)\.\*\* (.*)", options), start) for options, start in lists]


def test_a_prediction_has_three_or_four_options_and_no_pattern_gives_away_the_right_one():
    english, chinese = (
        [one for lesson in edition.lessons for one in predictions(lesson)]
        for edition in EDITIONS.values()
    )
    rights, longest = [], 0
    for (options, start), (twins, twin_start) in zip(english, chinese, strict=True):
        letters = "".join(dict(options))
        assert letters in ("ABC", "ABCD") and letters == "".join(dict(twins))
        assert start == twin_start and start in [f"**{letter}.**" for letter in letters]
        rights.append(start[2])
        longest += start[2] == max(options, key=lambda option: len(option[1]))[0]
    assert len(rights) >= 70
    assert max(*map(rights.count, "ABCD"), longest) < 0.4 * len(rights)


@each_lesson
@each_language
def test_hints_and_mistakes_are_in_the_lesson_s_language_and_out_of_sight(number, language):
    lesson, committed = lesson_and_notebook(number, language)
    readable = json.dumps(committed, ensure_ascii=False)
    for exercise in map(exercise_in, lesson.key.values()):
        told = exercise.expected if isinstance(exercise, Satisfies) else exercise.mistakes
        for words in exercise.hint, *(message for _, message in told):
            assert words and bool(CHINESE.search(words)) == (language == "zh"), words
        assert exercise.hint not in readable


@pytest.mark.slow
@each_lesson
@pytest.mark.parametrize(
    "language", ["en", pytest.param("zh", marks=pytest.mark.needs("Chinese font"))]
)
def test_the_lesson_runs_as_committed_and_its_checks_tell_right_from_wrong(number, language):
    lesson, committed = lesson_and_notebook(number, language)
    # This raises on an error or a warning, a solution that is refused, or a mistake that is not.
    fresh = notebooks.notebook_of(lesson, notebooks.run(lesson))
    for old, new in zip(committed.cells, fresh.cells, strict=True):
        if new.cell_type == "code" and "bv.check(" in new.source:
            assert re.search("Not attempted|未作答", new.outputs[-1].data["text/plain"]), new.source
        if "varies" not in new.metadata.get("tags", []):
            before, after = "\n".join(texts(old)), "\n".join(texts(new))
            assert same_text(before, after), (
                f"Stale:\n{new.source}\n\n{before}\n\nis now\n\n{after}"
            )


@each_lesson
def test_the_twins_print_the_same_numbers(number):
    twins = [lesson_and_notebook(number, language)[1] for language in EDITIONS]
    for cells in zip(*(twin.cells for twin in twins), strict=True):
        if "varies" not in cells[0].metadata.get("tags", []):
            english, chinese = (re.findall(r"\d+\.\d+", " ".join(texts(cell))) for cell in cells)
            assert sorted(english) == sorted(chinese), cells[0].source


@each_language
def test_the_course_leaves_nothing_out_and_has_the_same_results(language):
    edition = EDITIONS[language]
    assert edition.remarks == []
    assert sorted(COURSE.folder.glob("src/*.md")) == COURSE.sources
    assert sorted(edition.folder.glob("[0-9]*.ipynb")) == list(
        map(edition.notebook, edition.lessons)
    )
    for table in (COURSE.folder / "results").iterdir():
        assert (edition.folder / "results" / table.name).read_bytes() == table.read_bytes()


def test_stale_text_is_told_from_rounding():
    assert same_text("error 0.1234567, gap 1e-16", "error  0.1234568, gap -2.2e-15")
    assert not same_text("error 0.123", "error 0.125")
    assert not same_text("3 rows, an ellipse", "4 rows, an ellipse")
