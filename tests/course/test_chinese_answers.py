"""Verdicts in Chinese, and answers as a Chinese keyboard types them."""

import re

import pytest

import bayesviz as bv
from bayesviz.course.compare import same_choice, same_numbers
from bayesviz.course.exercises import Choice, Function, Numbers


def test_verdicts_are_chinese_and_statuses_are_not(chinese):
    right, wrong, blank = (bv.check("5.2", answer) for answer in ("hyperbola", "cone", ...))
    assert (right.status, wrong.status, blank.status) == ("correct", "wrong", "unattempted")
    assert repr(right) == "练习 5.2：✓ 正确。"
    assert repr(wrong).startswith(
        "练习 5.2：✗ 还不对。请从这些选项中选择：椭圆、抛物线、双曲线。提示："
    )
    assert not re.search("[A-Za-z]", repr(blank) + re.sub("<.*?>", "", blank._repr_html_()))


def test_every_kind_of_fault_is_chinese(chinese):
    function = Function(abs, inputs=[(-2,)], hint="")
    faults = [
        *map(Numbers(0.5, hint="").fault, ["二", [1, 2], [[1, 2], [3, 4]], -0.5, 50, 0.505, 7]),
        *(Choice(expected, hint="").fault("c") for expected in ("a", ["a", "b"])),
        *map(function.fault, [3, lambda x: x, lambda x: None]),
    ]
    assert set(re.findall("[A-Za-z]{2,}", " ".join(faults))) == {"return"}


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("－０．２５", -0.25),
        ("２５％", 0.25),
        ("１／４", 0.25),
        ("0。25", 0.25),
        ("１ｅ－２\u3000", 0.01),
    ],
)
def test_full_width_numbers(typed, value):
    assert same_numbers(typed, value) and not same_numbers(typed, 2 * value)


def test_a_power_is_not_taken_for_a_digit():
    assert not same_numbers("10²", 102)


@pytest.mark.parametrize(
    "typed", ["ｂ，ｄ", "（Ｂ）、（Ｄ）", "ｄ；ｂ。", "ｂｄ", "b和d", "ｂ\u3000ｄ"]
)
def test_full_width_choices(typed):
    assert bv.check("１．５", typed)
    assert not same_choice(typed, ["b", "c"]) and not same_choice(typed, ["b", "c", "d"])


def test_a_chinese_word_gets_the_mark_of_the_english_one_even_in_english():
    assert bv.check("5.2", "双曲线") and bv.check("4.5", "一条双曲线。")
    assert repr(bv.check("5.2", "椭圆")) == repr(bv.check("5.2", "ellipse"))
    assert same_choice("圆、直线", ["line", "circle"]) and not same_choice("圆", "ellipse")
    assert same_choice("是", True) and same_choice("不是", "no") and not same_choice("否", True)
    assert same_choice("圆", "圆")
