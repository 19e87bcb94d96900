"""The command, from exercises to the pages that a PDF reader shows."""

import math
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import typst

from bayesviz import Scene
from bayesviz.cli import main
from bayesviz.lecturer.exam.paper import pdf, write
from bayesviz.lecturer.publish.contents import our_sources
from bayesviz.lecturer.publish.lesson import read
from bayesviz.view.render import monochrome

WITH_FIGURE = """def figure():
    x = np.linspace(0, 1)
    scene = bv.Scene(alt="They cross at the telltale place")
    scene.curve(x, x, color=0, label="up").curve(x, 1 - x, color=1, label="down")
    scene.curve(x, x * x, color=2, label="square")
    return scene.area(x, x / 2, color=2).points([0.5], [0.9], color="accent")
handle = bv.Point(0, axis="x")
Numbers(0.5, within=0.1)"""
FIXED = {"question": "Where?", "solution": "Halfway.", "code": "1 / 2"}


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_each_paper_has_its_own_numbers_and_the_key_their_answers(set_exam, text_of):
    out = set_exam("E.1", "--versions", 12, "--seed", 7)
    keys = text_of(out / "key/key-01-to-10.pdf") + text_of(out / "key/key-11-to-12.pdf")
    solutions = keys.split("Exercise Points Answer")[1:]
    assert len(solutions) == 12
    for version, solution in enumerate(solutions, 1):
        paper = text_of(out / f"papers/paper-{version:02}.pdf")
        assert f"Version {version} Total: 1 point Name: Student ID:" in paper
        assert "Page 1 of 1" in paper
        side = int(re.search(r"the side (\d+)", paper)[1])
        assert solution.startswith(f" 1 E.1 1 {side * side} ")
        assert f"Squaring gives {side * side}." in solution
        assert f"{4 * side} That is the perimeter." in solution
        assert str(side * side) not in (out / f"papers/paper-{version:02}.typ").read_text("utf-8")


def test_the_key_to_our_exercise_agrees_with_the_numbers_on_the_paper(set_exam, text_of):
    out = set_exam("3.1", "--seed", 7)
    paper = text_of(out / "papers/paper-1.pdf").replace("−", "-")
    one, two = np.array(re.findall(r"\((-?\d+), ?(-?\d+)\)", paper), dtype=float)
    variance = int(re.search(r"𝜎\s*2 = (\d+)", paper)[1])
    prior = float(re.search(r"0\.\d+", paper)[0])
    key = text_of(out / "key/key.pdf").replace("−", "-")
    point = np.array(re.search(r"3\.1 1 \((\S+), ?(\S+)\)", key).groups(), dtype=float)
    log_odds = (sum((point - two) ** 2) - sum((point - one) ** 2)) / (2 * variance)
    assert log_odds + math.log(prior / (1 - prior)) == pytest.approx(0, abs=0.01)


def test_the_seed_is_random_and_in_the_key_alone(set_exam, text_of, capsys):
    first, second = set_exam("E.1", "--versions", 3), set_exam("E.1", "--versions", 3)
    seed, other = (
        re.search(r"seed is (\d+)", text_of(out / "key/key.pdf"))[1] for out in (first, second)
    )
    assert seed != other and int(seed) > 2**32
    assert seed not in "".join(capsys.readouterr())
    for name, content in files_in(first / "papers").items():
        assert seed not in name and seed.encode() not in content
    assert seed not in text_of(first / "papers/paper-1.pdf")
    assert files_in(set_exam("E.1", "--versions", 3, "--seed", seed)) == files_in(first)


def test_another_process_writes_the_same_bytes(set_exam, write_lesson, monkeypatch):
    write_lesson(check=WITH_FIGURE, **FIXED)
    words = ["E.1", "3.1", "--versions", "2", "--seed", "7"]
    first = set_exam(*words)
    Path("matplotlibrc").write_text("axes.facecolor: pink")
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    command = [sys.executable, "-m", "bayesviz", "exam", *words, "--lessons", "own.md"]
    subprocess.run([*command, "--out", "again"], check=True)
    assert files_in(Path("again")) == files_in(first)


def test_a_figure_is_grey_tells_classes_apart_and_has_no_alt_text(set_exam, write_lesson, text_of):
    write_lesson(check=WITH_FIGURE, **FIXED)
    out = set_exam("E.1")
    files = files_in(out / "papers")
    assert not any(b"telltale" in content for content in files.values())
    svg = files["figures/version-1-question-1.svg"].decode()
    dashes = set(re.findall("stroke-dasharray: [^;]*", svg))
    assert len(dashes) == 2  # and the first of the three classes is solid
    assert "<pattern" in svg
    with pypdfium2.PdfDocument(out / "papers/paper-1.pdf") as document:
        pixels = document[0].render().to_numpy()[..., :3].astype(int)
    assert np.ptp(pixels, axis=2).max() <= 2
    assert "Mark the place on the figure" in text_of(out / "papers/paper-1.pdf")
    assert "0.5, to within 0.1" in text_of(out / "key/key.pdf")


@pytest.mark.parametrize(
    ("curves", "looks"),
    [
        ([(0, False), (1, True)], ["solid", "dashed"]),
        ([(0, False), (1, False), ("ink", False)], ["own", "own", "solid"]),
        ([(0, True), (1, True), (1, False)], ["dashed", "own", "solid"]),
    ],
)
def test_solid_and_dashed_keep_their_meaning_where_they_can(curves, looks):
    scene = Scene()
    for color, dash in curves:
        scene.curve([0, 1], [0, 1], color=color, dash=dash)
    (panel,) = monochrome.with_plain_lines([scene.panel()])
    styles = [monochrome.curve_style(mark, 1)["linestyle"] for mark in panel.marks]
    named = {"-": "solid", (0, (4, 2.5)): "dashed"}
    assert [named.get(style, "own") for style in styles] == looks
    assert len(set(styles)) == len(curves)


def test_the_file_s_text_stays_text(set_exam, text_of):
    title, instructions = '#panic("a") $x$ *b*', r"No \ notes] // <a> @b -- 100% _c_"
    Path("exam.toml").write_text(
        f"title = '{title}'\ninstructions = '{instructions}'\npaper = 'us-letter'\n"
        'questions = [{ exercise = "E.1", points = 2.5 }, { exercise = "3.1", points = 4 }]'
    )
    paper = set_exam("exam.toml") / "papers/paper-1.pdf"
    for words in title, instructions, "Total: 6.5 points", "Question 1 2.5 points":
        assert words in text_of(paper)
    with pypdfium2.PdfDocument(paper) as document:
        assert document[0].get_size() == (8.5 * 72, 11 * 72)


def test_a_question_longer_than_a_page_is_all_there(set_exam, write_lesson, text_of):
    write_lesson(question="\n\n".join(f"Fact {number}." for number in range(70)))
    paper = text_of(set_exam("E.1") / "papers/paper-1.pdf")
    assert "Page 1 of 1" not in paper
    assert re.findall(r"Fact (\d+)", paper) == [*map(str, range(70))]


def test_what_paper_can_t_carry_is_named(set_exam, write_lesson, text_of, capsys):
    write_lesson(
        question="As in section 3 and [here](a.ipynb), double `v`. Type the symbol as `v`.",
        solution="Add it to itself.",
        code="lambda v: v + v",
        start="def answer(v): ...",
        check="Function(lambda v: 2 * v, inputs=[(1,)])",
    )
    paper = text_of(set_exam("E.1") / "papers/paper-1.pdf")
    assert "As in section 3 and here, double v. def answer(v):" in paper
    said = capsys.readouterr().err
    assert 'Exercise E.1 says "section 3", "[here]"' in said and "E.1 asks for Python" in said


@pytest.mark.needs("Chinese font")
def test_a_chinese_paper(set_exam, text_of):
    paper = text_of(set_exam("3.1", "--lang", "zh") / "papers/paper-1.pdf")
    assert "学号" in paper and "先验概率" in paper and not re.search("[a-z]{4}", paper)


@pytest.mark.parametrize("words", [["3.1", "--lang", "zh"], ["E.1", "--title", "考试"]])
def test_a_missing_chinese_font_is_an_error(words, refusal, monkeypatch):
    monkeypatch.setattr(pdf, "installed_fonts", lambda: typst.Fonts(include_system_fonts=False))
    assert "fonts-noto-cjk" in refusal(*words)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"question": r"Find $\nosuch x$."}, r"\nosuch is unknown"),
        ({"question": "See ![this](a.png)."}, "picture from a file"),
        ({**FIXED, "check": "def figure():\n    1 / 0\nNumbers(0.5)"}, "ZeroDivisionError"),
        (
            {**FIXED, "check": "n = 1\ndef variant(rng):\n    return {'n': 0}\nNumbers(1 / n)"},
            "fails with other numbers",
        ),
    ],
)
def test_an_exercise_that_can_t_be_set_is_named(parts, message, refusal, write_lesson):
    write_lesson(**parts)
    said = refusal("3.1", "E.1")
    assert "xercise E.1" in said and message in said


def test_a_private_solution_must_agree_with_its_check_on_the_numbers_that_are_set(
    refusal, set_exam, write_lesson, capsys
):
    write_lesson(code="11 * {{ side }}")
    assert re.search(r"solution of exercise E.1 is marked wrong with \{'side'", refusal("E.1"))
    write_lesson(code="width**2")
    set_exam("E.1")
    assert "E.1 can't be tried alone: name 'width'" in capsys.readouterr().err


def test_an_interrupted_run_leaves_nothing(refusal, monkeypatch):
    def interrupted(source):
        if source.stem == "paper-3":
            raise KeyboardInterrupt
        return pdf.typeset(source)

    monkeypatch.setattr(write, "typeset", interrupted)
    assert "interrupted" in refusal("E.1", "--versions", 4, status=130)
    Path("empty").mkdir()
    refusal("E.1", "--versions", 4, out="empty", status=130)


def test_a_second_run_leaves_the_first_alone(set_exam, refusal):
    assert "is not empty" in refusal("E.1", out=set_exam("E.1"))
    assert "is a file" in refusal("E.1", out="own.md")
    assert "can't be written" in refusal("E.1", out="own.md/exam")


def test_a_key_that_would_be_published_is_pointed_out(write_lesson, capsys):
    write_lesson()
    Path("contents.toml").write_text('title = "T"\nlessons = ["own.md"]')
    assert main(["exam", "E.1", "--out", "private/exam"]) == 0
    assert capsys.readouterr().err == ""
    assert main(["exam", "E.1", "--out", "exam"]) == 0
    assert "would be published" in capsys.readouterr().err


def test_an_edited_source_is_typeset_again(set_exam, text_of, capsys):
    out = set_exam("E.1")
    before, source = files_in(out), out / "papers/paper-1.typ"
    assert main(["typeset", str(out)]) == 0 and files_in(out) == before
    source.write_text(source.read_text("utf-8") + "\nGood luck.", "utf-8")
    assert main(["typeset", str(source)]) == 0
    source.write_text("\n\n#nosuch")
    assert main(["typeset", str(source)]) == 2
    assert "paper-1.typ:3" in capsys.readouterr().err
    assert "Good luck." in text_of(source.with_suffix(".pdf"))


@pytest.mark.parametrize("form", ["moodle", "canvas"])
def test_a_quiz_is_one_file_and_its_seed_is_told(form, set_exam, capsys):
    first = set_exam("E.1", "--format", form, "--versions", 3)
    seed = re.search(r"--seed (\d+)", capsys.readouterr().err)[1]
    again = set_exam("E.1", "--format", form, "--versions", 3, "--seed", seed)
    assert len(files_in(first)) == 1 and files_in(first) == files_in(again)


@pytest.mark.slow
@pytest.mark.needs("Chinese font")
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("source", our_sources(), ids=lambda source: source.stem)
def test_every_exercise_of_ours_goes_on_paper(source, language, set_exam, text_of):
    names = [exercise.name for exercise in read(source).exercises]
    out = set_exam(*names, "--versions", 3, "--seed", 7, "--lang", language)
    for file in out.rglob("*.pdf"):
        assert not re.search(r"\{\{|\\[a-zA-Z]{3}|\$", re.sub('r".*?"', "", text_of(file)))
    paper = text_of(out / "papers/paper-1.pdf")
    assert not re.search("Type the|can type|输入为|输入时", paper)
