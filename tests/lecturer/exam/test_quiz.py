"""Quizzes of exercises whose answers are known, read and marked as the platforms would."""

import io
import re
import zipfile
from collections import Counter
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from matplotlib.image import imread

from bayesviz.bad_input import InputError
from bayesviz.lecturer.exam.plan import Exam, Question
from bayesviz.lecturer.exam.quiz import write_canvas, write_moodle

from .quiz_importers import read_canvas, read_moodle, seen

SQUARE = """
side = 3
def variant(rng): return {"side": rng.randint(3, 9)}
Numbers(side**2, hint="Multiply.", mistakes=[(2 * side, "That doubles {{ side }}.")])
"""
PICTURE = """
def figure(): return bv.Scene((0, 4), (0, 1), alt='A "dot" at <3> {or so}').points([3, 0.5])
handle = bv.Point(0, axis="x")
Numbers(3, within=0.2)
"""
FORMULA = """
from bayesviz.symbolic import scalar
x, n = scalar("x"), 3
def variant(rng): return {"n": rng.randint(3, 90)}
Formula(n * x, mistakes=[(x / n, "Divided."), (x + n, "Added."), (x**n, "Raised.")])
"""
AWKWARD = r"<b>&amp; a < b ~ #1 {1:NUMERICAL:=1} \} \# \(x\) $$ ]]> %0% 均值 \ ends \ ."


def question(check, text="How many?", solution="So.", name="1.1", points=1):
    source = f"__question__ = {text!r}\n__solution__ = {solution!r}\n{check}"
    return Question(name, source, points, varies="def variant" in check)


def exam_of(*questions, versions=1, seed=7, **changes):
    return replace(Exam("Quiz", "", "en", seed, versions, questions), **changes)


def on_moodle(exam, folder):
    write_moodle(exam, folder)
    return [pool for path, pool in read_moodle(folder / "quiz-moodle.xml").items() if path[1:]]


def on_canvas(exam, folder):
    write_canvas(exam, folder)
    return [*read_canvas(folder / "quiz-canvas.zip")[1].values()]


@pytest.fixture(params=[on_moodle, on_canvas])
def platform(request, tmp_path):
    return lambda exam: request.param(exam, tmp_path)


@pytest.fixture
def either(platform):
    return lambda *check, **texts: platform(exam_of(question(*check, **texts)))[0][0]


@pytest.fixture
def moodle(tmp_path):
    return lambda *check: on_moodle(exam_of(question(*check)), tmp_path)[0][0]


@pytest.fixture
def canvas(tmp_path):
    return lambda *check: on_canvas(exam_of(question(*check)), tmp_path)[0][0]


@pytest.mark.parametrize(
    ("check", "accepted", "refused"),
    [
        ("Numbers(1.9227)", [1.92, 1.923, 1.925], [1.93, 1.9, 1.917]),
        ("Numbers(1.125)", [1.12, 1.13], [1.11, 1.14]),
        ("Numbers(-2 / 3)", [-0.667, -0.6667], [-0.666, -0.67, 0.667]),
        ("Numbers(9.996)", [10], [9.99]),
        ("Numbers(123456.0)", [123000, 123456], [124000, 120000]),
        ("Numbers(0.012345)", [0.0123, 0.012345, 0.01238], [0.012, 0.0125]),
        ("Numbers(2144)", [2144], [2140, 2145, 2144.1]),
        ("Numbers(lambda: 7)", [7], [7.001]),
        ("Numbers(0)", [0], [0.001]),
        ("Numbers(0.0)", [0], [-0.001]),
        ("Numbers(200, tolerance=0.1)", [180, 220], [179.9, 220.1]),
        ("Numbers(0.003, within=0.1)", [-0.097, 0, 0.103], [0.104, -0.098]),
    ],
)
def test_a_number_is_marked_as_we_mark_it(either, check, accepted, refused):
    asked = either(check)
    assert [asked.mark([number])[0] for number in accepted] == [1] * len(accepted)
    assert [asked.mark([number])[0] for number in refused] == [0] * len(refused)


def test_moodle_tells_a_mistake_its_words_and_any_other_answer_the_hint(moodle):
    asked = moodle('Numbers(4.5, hint="Halve it.", mistakes=[(2 / 3, "Inverted.")])')
    assert asked.mark([0.667]) == (0, "Inverted.")
    assert asked.mark([5]) == (0, "Hint: Halve it.")
    assert asked.mark([4.5]) == (1, "")


def test_canvas_lists_the_mistakes_without_accepting_them(canvas):
    asked = canvas('Numbers(4.5, hint="Halve it.", mistakes=[(-2 / 3, "Inverted.")])')
    assert asked.mark([-0.6667]) == (0, "Hint: Halve it.If you got −0.6667: Inverted.")
    assert asked.mark([4.5]) == (1, "")


@pytest.mark.parametrize(
    ("check", "scale", "right", "wrong"),
    [
        ("Numbers(0.00135)", 1000, 1.35, 1.4),
        ("Numbers(-2.87e-7)", 10**6, -0.287, -0.29),
        ('Numbers(0.5, tolerance=1e-6, mistakes=[(0.50002, "Near.")])', 1000, 500, 500.02),
    ],
)
def test_canvas_asks_for_a_multiple_where_four_decimals_are_too_few(
    canvas, check, scale, right, wrong
):
    asked = canvas(check)
    assert f"Multiply your answer by {scale} before" in asked.text
    assert (asked.mark([right])[0], asked.mark([wrong])[0]) == (1, 0)


def test_moodle_takes_a_small_number_as_it_is(moodle):
    asked = moodle("Numbers(2.87e-7)")
    assert [asked.mark([number])[0] for number in (2.87e-7, 2.9e-7, 0)] == [1, 0, 0]


MATRIX = """Numbers(
    [[1 / 3, 1e-17], [-20, 4]],
    hint="Invert.",
    mistakes=[([[1 / 3, -20], [0, 4]], "Transposed."), ([[3, 0], [-20, 4]], "Upside down.")],
)"""


def test_moodle_has_a_gap_for_each_entry(moodle):
    asked = moodle(MATRIX)
    rows = BeautifulSoup(asked.text, "html.parser").find_all("tr")
    assert [len(row.find_all("input")) for row in rows] == [2, 2]
    assert asked.mark([0.333, 0, -20, 4]) == (1, "")
    assert asked.mark([0.333, -20, 0, 4]) == (0.5, "Transposed. Transposed.")
    assert asked.mark([3, 0, -20, 5]) == (0.5, "Upside down. Hint: Invert.")


def test_the_width_of_a_gap_does_not_give_away_a_zero(moodle):
    widths = {max(len(answer[0]) for answer in gap) for gap in moodle(MATRIX).answers}
    assert len(widths) == 1


def test_mistakes_that_share_an_entry_are_told_apart_by_another(moodle):
    asked = moodle('Numbers([1, 2], mistakes=[([5, 6], "First."), ([5, 7], "Second.")])')
    assert (asked.mark([5, 6]), asked.mark([5, 7])) == ((0, "First."), (0, "Second."))


def test_canvas_offers_a_matrix_among_its_mistakes(canvas):
    asked = canvas(MATRIX)
    shown = r"\(\displaystyle \begin{{pmatrix}} {} \end{{pmatrix}}\)".format
    assert asked.mark([shown(r"0.333 & 0 \\ -20 & 4")]) == (1, "")
    assert asked.mark([shown(r"0.333 & -20 \\ 0 & 4")]) == (0, "Transposed.Hint: Invert.")


def test_options_have_enough_figures_to_differ_and_one_order(either):
    mistakes = '[([2, 1.0002], "Near."), ([3, 1], "Far.")]'
    asked = either(f"Numbers([2, 1.0001], tolerance=1e-6, any_order=True, mistakes={mistakes})")
    shares = {option: asked.mark([option])[0] for option in asked.options}
    shown = r"\(\displaystyle ({},\ {})\)".format
    assert shares == {shown(1.0001, 2): 1, shown(1.0002, 2): 0, shown(1, 3): 0}


def test_a_mistake_that_is_right_with_the_lessons_numbers_is_no_option(either):
    mistakes = '[([4, 2], "Doubled."), ([1, 2], "Swapped."), ([1, 1], "Flat.")]'
    asked = either(f"Numbers([2, 1], any_scale=True, mistakes={mistakes})")
    assert sorted(re.findall(r"\d", option) for option in asked.options) == [
        ["1", "1"],
        ["1", "2"],
        ["2", "1"],
    ]


def test_a_formula_is_chosen_and_its_place_tells_nothing(platform):
    exam = exam_of(question(FORMULA, "Take $x$ {{ n }} times."), versions=40)
    places = Counter()
    for asked in platform(exam)[0]:
        n = re.search(r"(\d+) times", asked.text)[1]
        (right,) = (option for option in asked.options if asked.mark([option])[0])
        assert re.sub(r"\\displaystyle|\\[(),]| ", "", right) == f"{n}x"
        told = {asked.mark([option])[1] for option in asked.options}
        assert told == {"", "Divided.", "Added.", "Raised."}
        places[asked.options.index(right)] += 1
    assert len(places) == 4 and max(places.values()) < 20
    assert re.fullmatch(r"Multiple choice, as \w+ can't mark it typed: 1.1.", *exam.remarks)


def test_lettered_options_keep_their_order(either):
    asked = either('Choice("c", options="abcd", mistakes=[("a", "That is true.")])')
    assert asked.options == ["a", "b", "c", "d"]
    assert [asked.mark([option]) for option in "abc"] == [(0, "That is true."), (0, ""), (1, "")]


def test_a_truth_value_needs_no_options(either):
    asked = either("Choice(False)")
    assert {option: asked.mark([option])[0] for option in asked.options} == {"yes": 0, "no": 1}


MOST = 'Choice(["a", "c", "e"], options="abcde", mistakes=[(["a", "c"], "One more.")])'


def test_moodle_pays_nothing_for_ticking_everything(moodle):
    asked = moodle(MOST)
    assert (asked.mark([*"ace"]), asked.mark([*"abcde"])[0]) == ((1, ""), 0)
    assert asked.mark([*"ac"]) == (pytest.approx(2 / 3, abs=1e-5), "If you chose a, c: One more.")


def test_canvas_pays_only_for_the_right_letters(canvas):
    asked = canvas(MOST)
    assert all(asked.mark(text) == (1, "") for text in ("ace", "A, C, E", "e a c ", "a,c,e"))
    assert [asked.mark(text)[0] for text in ("abcde", "ac", "")] == [0, 0, 0]
    assert asked.mark("ac")[1] == "If you got a, c: One more."


def test_canvas_letters_options_that_are_words(canvas):
    asked = canvas('Choice(["line", "circle"], options=["line", "spiral", "circle"])')
    assert "a. lineb. spiralc. circle" in seen(asked.text)
    assert asked.mark("a c")[0] == 1


def test_a_pool_has_distinct_variants_and_not_the_lessons_own(platform):
    exam = exam_of(question(SQUARE, "Square {{ side }}.", points=2.5), versions=20)
    (pool,) = platform(exam)
    sides = [int(re.search(r"Square (\d)", asked.text)[1]) for asked in pool]
    assert sorted(sides) == [4, 5, 6, 7, 8, 9]
    for side, asked in zip(sides, pool, strict=True):
        assert (asked.points, asked.mark([side * side])[0]) == (2.5, 1)
        assert f"That doubles {side}." in asked.mark([2 * side])[1]
    assert exam.remarks == ["The pool of exercise 1.1 has only 6."]


def test_every_refusal_is_in_one_message_and_nothing_is_written(platform, tmp_path):
    checks = {
        "1.1": "Function(abs, inputs=[(1,)])",
        "1.2": "Numbers(1)",
        "1.3": "Satisfies((bool, 'No.'))",
        "1.4": "Numbers([1, 2], any_order=True, mistakes=[([1, 3], 'No.')])",
        "1.5": "Function(abs, inputs=[(2,)])",
    }
    questions = [question(check, name=name) for name, check in checks.items()]
    with pytest.raises(InputError) as refusal:
        platform(exam_of(*questions, question("Numbers(1)", "![A cat](cat.png)", name="1.6")))
    assert str(refusal.value).splitlines()[1:] == [
        "  1.1, 1.5: each asks for code. Set it as homework.",
        "  1.3: it has many right answers. Set it on paper, or as homework.",
        "  1.4: it would be multiple choice, but has too few known mistakes. Give it at least 2 "
        "different `mistakes`, or set it on paper.",
        "  1.6: it shows a picture from a file. Draw that with `figure()` instead.",
    ]
    assert not [*tmp_path.iterdir()]


def test_mathematics_is_left_to_mathjax(either):
    text = (
        "Is $a_1 < b_1$, *or* $\\{c\\}$?\n\n$$\nx & y \\\\ % so\n- z\n$$\n\n| p |\n|--:|\n| $q$ |"
    )
    asked = either("Numbers([1, 2], mistakes=[([2, 1], 'A.'), ([0, 0], 'B.')])", text)
    assert seen(asked.text).startswith(r"Is \(a_1 < b_1\), or \(\{c\}\)? $$x & y \\ - z$$ p \(q\)")
    assert "<em>or</em>" in asked.text and "text-align:right" in asked.text


def test_the_solution_ends_with_the_answer_and_not_with_a_cell(either):
    asked = either("Numbers(2 / 3)", solution='It is $2/3$.\n\n```python\nanswer = r"2/3"\n```')
    assert seen(asked.solution) == r"It is \(2/3\).Answer: \(\displaystyle 0.6667\)"


@pytest.mark.parametrize(("right", "wrong"), [(1, 2), ([1, 2], [1, 3])])
def test_feedback_stays_text(either, right, wrong):
    other = [4, 5] if isinstance(right, list) else 4
    mistakes = [(wrong, AWKWARD), (other, "Control\x0bsign.")]
    asked = either(f"Numbers({right}, hint={AWKWARD!r}, mistakes={mistakes!r})")
    if asked.kind == "one":
        response = [option for option in asked.options if "3" in option]
    else:
        response = wrong if isinstance(wrong, list) else [wrong]
    assert asked.mark(response)[0] < 1 and AWKWARD in asked.mark(response)[1]
    assert not re.search(r"\$\$|\\\(x", repr(asked.answers) + asked.if_wrong)


def test_a_question_cannot_add_a_gap_or_a_tag(moodle):
    asked = moodle("Numbers([1, 2])", "<script>x</script> {1:NM:=5} {#1} [Lesson 2](02.ipynb)")
    assert seen(asked.text).startswith("<script>x</script> {1:NM:=5} {#1} Lesson 2")
    assert len(asked.answers) == 2 and "href" not in asked.text


def test_the_title_and_the_instructions_stay_text(tmp_path):
    title, instructions = "/A/B <i> & C/", f"{AWKWARD}\n\nGood luck."
    exam = exam_of(question("Numbers(1)", points=2), title=title, instructions=instructions)
    write_moodle(exam, tmp_path), write_canvas(exam, tmp_path)
    categories = read_moodle(tmp_path / "quiz-moodle.xml")
    assert [*categories] == [(title,), (title, "01. Exercise 1.1 (points: 2)")]
    settings, _groups = read_canvas(tmp_path / "quiz-canvas.zip")
    assert (settings["title"], settings["points_possible"]) == (title, "2")
    assert (settings["available"], settings["hide_results"]) == ("false", "always")
    for markup in categories[title,][0].text, settings["description"]:
        assert seen(markup) == f"{AWKWARD}Good luck."


def test_a_figure_travels_with_its_text_alternative(either):
    asked = either(PICTURE)
    image = BeautifulSoup(asked.text, "html.parser").img
    assert 'A "dot" at <3> {or so}' in image["alt"]
    assert imread(io.BytesIO(asked.files[image["src"]])).shape[1] > int(image["width"]) > 300
    assert "Read your answer off the figure." in asked.text


def test_in_chinese(platform):
    exam = exam_of(question('Numbers(1.5, hint="取一半。")', "均值是多少？"), language="zh")
    ((asked,),) = platform(exam)
    assert seen(asked.text) == "均值是多少？请输入小数，不要输入分数，至少保留三位有效数字。"
    assert asked.mark([2]) == (0, "提示：取一半。")


@pytest.mark.parametrize("write", [write_moodle, write_canvas])
def test_a_seed_gives_the_same_bytes_and_is_not_among_them(write, tmp_path):
    questions = question(FORMULA, "Take {{ n }}."), question(PICTURE, name="1.2")

    def written(seed):
        write(exam_of(*questions, versions=3, seed=seed), tmp_path)
        (file,) = tmp_path.iterdir()
        return file.read_bytes()

    data = written(918273645)
    assert written(918273645) == data != written(918273646)
    if write is write_canvas:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
            data = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    assert b"918273645" not in data
