"""Every exercise of the course that can be in a quiz, marked by the platforms and by us."""

import re

import numpy as np
import pytest

from bayesviz.course.compare import as_numbers
from bayesviz.course.exercises import Choice, Formula, Numbers
from bayesviz.course.variants import draw_variant
from bayesviz.language import _, in_language
from bayesviz.lecturer.exam.plan import Exam, Question
from bayesviz.lecturer.exam.quiz import write_canvas, write_moodle
from bayesviz.lecturer.publish.contents import our_sources
from bayesviz.lecturer.publish.edition import translator
from bayesviz.lecturer.publish.lesson import read
from bayesviz.symbolic.answers import as_term

from .quiz_importers import read_canvas, read_moodle, seen

LESSONS = [pytest.param(path, id=path.stem) for path in our_sources()]


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_answer_passes_and_each_mistake_is_told(lesson, tmp_path):
    check_lesson(lesson, "en", 1, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_with_more_variants_and_in_both_languages(lesson, language, tmp_path):
    check_lesson(lesson, language, 5, tmp_path)


def check_lesson(path, language, versions, folder):
    with in_language(language):
        questions = [
            Question(one.name, one.source, varies=one.varies)
            for one in read(path, language, translator(path, language)).exercises
            if isinstance(
                draw_variant(one.name, one.source, 0).exercise, Numbers | Formula | Choice
            )
        ]
        exam = Exam("Quiz", "", language, 7, versions, tuple(questions))
        write_moodle(exam, folder), write_canvas(exam, folder)
        _top, *moodle = read_moodle(folder / "quiz-moodle.xml").values()
        canvas = read_canvas(folder / "quiz-canvas.zip")[1].values()
        for question, *pools in zip(questions, moodle, canvas, strict=True):
            variants = distinct(exam.variants(question))
            for pool in pools:
                for variant, asked in zip(variants, pool, strict=True):
                    check_variant(variant, asked)


def distinct(variants):
    """Those with their own question or figure, and the lesson's own only if it is alone."""
    drawn = [*variants]
    first = {}
    for variant in [variant for variant in drawn if variant.seed] or drawn:
        first.setdefault((variant.question, variant.figure() and repr(variant.numbers)), variant)
    return [*first.values()]


def check_variant(variant, asked):
    exercise = variant.exercise
    expected = exercise.expected() if callable(exercise.expected) else exercise.expected
    assert asked.mark(response(exercise, expected, asked))[0] == 1, variant.name
    for mistake, message in exercise.mistakes:
        if (given := response(exercise, mistake, asked)) is not None:
            share, feedback = asked.mark(given)
            assert share < 1 and " ".join(message.split()) in feedback, (variant.name, message)
    if isinstance(exercise, Numbers) and asked.kind != "one":
        for answer in expected, *(mistake for mistake, _message in exercise.mistakes):
            typed = to_three_figures(answer)
            if (given := response(exercise, typed, asked)) is not None:
                is_paid = asked.mark(given)[0] == 1
                assert is_paid == bool(exercise.judge(typed)), (variant.name, typed)
    if asked.kind == "one":
        assert len(set(asked.options)) == len(asked.options) > 1, variant.name
        assert sum(asked.mark([option])[0] for option in asked.options) == 1, variant.name
    for markup in asked.text, asked.solution:
        words = re.sub(
            r"\$\$.*?\$\$|\\\(.*?\\\)", "", seen(re.sub("(?s)<code.*?</code>", "", markup))
        )
        assert not re.search(r"[$\\]|\*\*|\{\{|</?[a-z]+>", words), (variant.name, words)
    assert len(asked.files) == (variant.figure() is not None), variant.name


def to_three_figures(answer):
    return np.vectorize(lambda number: float(f"{number:.3g}"))(without_noise(answer))


def without_noise(answer):
    """Our check takes an entry to be 0 if it is a billionth of the largest."""
    numbers = as_numbers(answer)
    return np.where(abs(numbers) <= 1e-9 * abs(numbers).max(), 0, numbers)


def response(exercise, answer, asked):
    """What a student who has that answer would give, or None if the question has no room for it."""
    if isinstance(exercise, Formula):
        return [" ".join(rf"\(\displaystyle {as_term(answer).latex}\)".split())]
    if isinstance(exercise, Choice):
        chosen = sorted(answer) if isinstance(answer, list | tuple | set) else [answer]
        if asked.kind == "short_answer_question":
            return ", ".join(chosen)
        return [_(str(one)) for one in chosen] if exercise.options else [seen(_(str(answer)))]
    numbers = without_noise(answer).ravel()
    if asked.kind == "one":
        return [nearest(asked.options, np.sort(numbers) if exercise.any_order else numbers)]
    if asked.kind != "numerical_question" and numbers.size != len(asked.answers):
        return None
    scale = re.search(r"(?:your answer by|把答案乘以) (\d+)", asked.text)
    return [number * (int(scale[1]) if scale else 1) for number in numbers]


def nearest(options, numbers):
    shown = {o: np.array(re.findall(r"-?[\d.]+", o), dtype=float) for o in options}
    fitting = [option for option in options if shown[option].shape == numbers.shape]
    best = min(fitting, key=lambda option: np.abs(shown[option] - numbers).sum())
    assert shown[best] == pytest.approx(numbers, rel=5e-3)
    return best
