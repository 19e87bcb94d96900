"""An exercise that draws its numbers, from a lesson's source to a student's verdict."""

import pickle
import re

import pytest

import bayesviz as bv
from bayesviz.bad_input import InputError
from bayesviz.course import checks, variants
from bayesviz.course.answer_key import packed
from bayesviz.course.exercises import Numbers
from bayesviz.course.variants import CannotDraw, another, draw_variant
from bayesviz.lecturer.publish import try_exercises
from bayesviz.lecturer.publish.lesson import read
from bayesviz.lecturer.publish.notebooks import cells_of

LESSON = r"""# Squares

## Areas

Some prose. <!-- a note -->

**Exercise A.1. Area.** A square has the side {{ side }}, and so $\frac{1}{s} = {{ inverse }}$.

What is its area? <!-- it is easy -->

```{code-cell} ipython3
answer = ...
bv.check("A.1", answer)
```

<details><summary>Solution</summary>

It is ${{ side }}^2 = {{ area }}$.

```python
answer = "({{ side }})^2"
```

</details>

```{code-cell} ipython3
:tags: [answer]

from fractions import Fraction

side = 3


def variant(rng):
    return {"side": rng.randint(1, 9)}


assert side != 1
area, inverse = side**2, Fraction(1, side)
mistakes = [(2 * side, "Not 2 × {{ side }}."), (4 * side, "No.")]
Numbers(area, hint="Square {{ side }}.", mistakes=mistakes)
```
"""
FIGURE = """handle = bv.Point(0, axis="x")


def figure():
    return bv.Scene((0, 90), (0, 1), title="Side {{ side }}")


Numbers(area, within=0.5,"""


@pytest.fixture
def lesson_with(tmp_path, monkeypatch):
    def lesson_with(old="", new=""):
        assert old in LESSON
        (path := tmp_path / "squares.md").write_text(LESSON.replace(old, new, 1), "utf-8")
        lesson = read(path)
        monkeypatch.setattr(checks, "_loaded", {})
        bv.load_checks(packed(lesson.key))
        return lesson

    return lesson_with


def drawn(lesson, seeds=range(1, 60)):
    return [draw_variant("A.1", lesson.key["A.1"], seed) for seed in seeds]


def test_the_lesson_shows_its_own_numbers_and_then_a_button(lesson_with):
    lesson = lesson_with()
    shown = [cell.source for cell in cells_of(lesson)]
    assert r"has the side 3, and so $\frac{1}{s} = {\frac{1}{3}}$." in shown[0]
    assert "It is ${3}^2 = {9}$." in shown[-2]
    assert shown[-1] == 'bv.another_like("A.1")'
    assert lesson.exercises[0].solution.source == 'answer = "(3)^2"\n'
    assert bv.check("A.1", 9) and bv.check("A.1", 6).message == "Not 2 × 3."


def test_a_variant_has_one_set_of_numbers_throughout(lesson_with):
    for variant in drawn(lesson_with()):
        side = int(re.match(r"\*\*Area\.\*\* A square has the side (\d),", variant.question)[1])
        assert variant.question.endswith("What is its area?")
        assert variant.solution.startswith(f"It is ${{{side}}}^2 = {{{side * side}}}$.")
        assert bv.check("A.1", side * side, variant=variant.seed)
        wrong = bv.check("A.1", side + side, variant=variant.seed)
        assert (wrong.message, wrong.hint) == (f"Not 2 × {side}.", f"Square {side}.")


def test_numbers_that_do_not_suit_are_drawn_again(lesson_with):
    # 1 fails the assert, 3 is the lesson's, and with 2 or 4 a mistake gives the area.
    assert {variant.numbers["side"] for variant in drawn(lesson_with())} == {5, 6, 7, 8, 9}


def test_a_seed_keeps_its_numbers_and_another_differs_from_the_last(lesson_with):
    lesson = lesson_with()
    before = [variant.numbers for variant in drawn(lesson)]
    variants._drawn.cache_clear()
    assert [variant.numbers for variant in drawn(lesson)] == before
    last = None
    for _ in range(30):
        last, earlier = another("A.1", lesson.key["A.1"], unlike=last), last
        assert earlier is None or last.numbers != earlier.numbers


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("randint(1, 9)", "choice([3])", "they are the lesson's own"),
        ("randint(1, 9)", "choice([1])", "an `assert` refuses them"),
        ("randint(1, 9)", "choice([4])", 'the mistake that is told "No."'),
        ("randint(1, 9)", "choice([0])", "ZeroDivisionError"),
        ("assert side != 1", "np.log(4.0 - side)", "RuntimeWarning"),
    ],
)
def test_a_variant_that_cannot_be_drawn_says_why(lesson_with, old, new, words):
    with pytest.raises(CannotDraw, match=f"Exercise A.1 .*{words}"):
        drawn(lesson_with(old, new))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("side {{ side }}", "side {{ size }}", "can't fill {{ size }}"),
        ("{{ area }}", "{{ area[0] }}", "can't fill {{ area[0] }}"),
        ("Square {{ side }}", "Square {{ size }}", "can't fill {{ size }}"),
        ("side {{ side }}", "side {{side}}", "{{side}} is not a field"),
        ('{"side":', '{"size":', "Set the lesson's own `size` above `variant`"),
        ('{"side": rng.randint(1, 9)}', "4", "must return the numbers by name"),
        ("side != 1", "side != 3", "must pass each `assert`"),
    ],
)
def test_a_slip_in_the_source_is_named_with_its_line(lesson_with, old, new, words):
    with pytest.raises(InputError, match=rf"line 29: .*{re.escape(words)}"):
        lesson_with(old, new)


def test_the_build_finds_a_solution_that_only_suits_the_lesson_s_numbers(lesson_with):
    try_exercises.remember("A.1", {"bv": bv})
    (sound,) = lesson_with().exercises
    try_exercises.try_variants("A.1", sound.source, sound.call)
    (slipped,) = lesson_with('"({{ side }})^2"', '"3 * {{ side }}"').exercises
    with pytest.raises(try_exercises.ExerciseError, match=r"fails with \{'side': \d\}.*wrong"):
        try_exercises.try_variants("A.1", slipped.source, slipped.call)


@pytest.mark.parametrize("variant", [-1, 1.5, "x", None, [1]])
def test_a_variant_is_a_whole_number(lesson_with, variant):
    lesson_with()
    with pytest.raises(ValueError, match="whole number"):
        bv.check("A.1", 9, variant=variant)


def test_a_figure_follows_its_question_and_its_handle_can_travel_to_a_browser(lesson_with):
    lesson = lesson_with("Numbers(area,", FIGURE)
    assert lesson.cells[1].source.endswith('bv.figure_of("A.1")')
    assert bv.figure_of("A.1").state.panels[0].title == "Side 3"
    (variant,) = drawn(lesson, [1])
    state = pickle.loads(pickle.dumps(variant.state()))
    state.drag("answer", (25.304, 0.7))
    assert state.panels[0].title == f"Side {variant.numbers['side']}"
    assert state.panels[0].notes[-1].endswith("It is at 25.30.")


def test_a_solution_is_translated_though_its_fields_are_not_python(tmp_path):
    text = LESSON.replace('"({{ side }})^2"', "{{ area:.1f }}")
    (path := tmp_path / "squares.md").write_text(text, "utf-8")
    lesson = read(path, "zh", lambda _kind, english: english.replace("It is", "面积为"))
    assert "面积为 ${3}^2 = {9}$" in lesson.cells[-1].source
    assert lesson.exercises[0].solution.source == "answer = 9.0\n"


def test_a_reading_may_be_out_by_a_distance_even_at_zero():
    reading = Numbers(0.0, within=0.15, mistakes=[(1, "That is the mean.")])
    assert [reading.judge(x).status for x in (-0.15, "0.1", 0.16)] == ["correct"] * 2 + ["wrong"]
    assert reading.fault(1.1) == "That is the mean."
    assert not Numbers(100.0, within=0.1).judge(100.3)


def test_jupyter_s_button_sets_and_marks_a_new_variant(lesson_with):
    lesson_with()
    practice = bv.another_like("A.1")
    practice.children[-1].click()
    question, side = practice.children[0], practice.variant.numbers["side"]
    text, field, buttons, verdict, _solution = question.children
    assert f"the side {side}," in text.outputs[0]["data"]["text/markdown"]
    buttons.children[0].click()
    assert "Type your answer first" in verdict.outputs[-1]["data"]["text/html"]
    field.value = f"2 * {side}"
    assert f"Not 2 × {side}." in verdict.outputs[-1]["data"]["text/html"]
    field.value = f"{side}^2"
    assert "✓" in verdict.outputs[-1]["data"]["text/html"]


def test_an_exercise_without_variants_keeps_its_braces_and_has_no_button(lesson_with):
    lesson = lesson_with("def variant(rng)", "def unused(rng)")
    assert "{{ side }}" in lesson.cells[0].source
    assert not any("another_like" in cell.source for cell in cells_of(lesson))
    with pytest.raises(ValueError, match="no other numbers"):
        bv.another_like("A.1")
