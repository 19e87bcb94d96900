import re

import pytest

from bayesviz.course.compare import formula_fault
from bayesviz.phrases import columns
from bayesviz.symbolic import (
    StepError,
    at_most,
    covariance,
    derive,
    diff,
    equation,
    exp,
    expand,
    integral,
    ln,
    proportional,
    scalar,
    solve,
    vector,
)
from bayesviz.symbolic._formula.alignment import lines_of

t, a = scalar("t"), scalar("a", positive=True)
x, w, S = *vector("x w"), covariance("S")

pytestmark = pytest.mark.usefixtures("chinese")


def english_in(text):
    return set(re.findall(r"(?<![\\A-Za-z])[A-Za-z]{2,}", text)) - {"sympy", "define"}


@pytest.mark.parametrize(
    ("arguments", "statuses"),
    [
        (lambda: [(t + 1) ** 2, expand()], ["proved"]),
        (lambda: [x.T * S * w, w.T * S * x], ["proved"]),
        (lambda: [diff(x.T * S * x, x), 2 * S * x, S * (x + x)], ["proved", "proved"]),
        (lambda: [equation(t**2, a), solve(t)], ["tested"]),
        (lambda: [ln(2), 0.6931471805599453], ["tested"]),
    ],
)
def test_a_derivation_has_no_english_but_its_statuses(arguments, statuses):
    derivation = derive(*arguments())  # a step takes its reason in the language then in use
    assert not english_in(repr(derivation))
    assert [verdict.status for verdict in derivation.verdicts] == statuses


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([t, t + 1], "wrong"),
        ([t, x], "wrong"),
        ([t, at_most(3)], "wrong"),
        ([t > 0, t > 1], "wrong"),
        ([exp(t), proportional(t, unknown=t)], "wrong"),
        ([integral(exp(t**2), t), 1], "can't be checked"),
        ([diff(scalar("f(t)"), t), 0], "can't be checked"),
    ],
)
def test_an_error_has_no_english_but_its_status(arguments, status):
    with pytest.raises(StepError) as caught:
        derive(*arguments)
    assert not english_in(str(caught.value))
    assert caught.value.status == status


def test_a_counter_example_is_one_sentence():
    with pytest.raises(
        StepError, match=r"^第 1 步（加一）错误：当 t = \S+ 时，其值为 \S+，而不是 "
    ):
        derive(t, (t + 1, "加一"))
    assert formula_fault(x, t) == "它是列向量，而不是标量"


@pytest.mark.parametrize("room", range(14, 30))
def test_a_long_reason_breaks_by_the_rules(room):
    reason = "两边取对数（Σ⁻¹ 对称），再用 Jacobi 公式，“常数项”相消，得到 0.25。" * 2
    lines = lines_of(reason, room)
    assert "".join(lines).replace(" ", "") == reason.replace(" ", "")
    assert all(columns(line) <= room for line in lines)
    assert not any(line[0] in "，。）”" or line[-1] in "（“" for line in lines)
    assert sum("Jacobi" in line for line in lines) == sum("0.25" in line for line in lines) == 2


def test_a_line_is_never_one_short_word():
    assert lines_of("step 2 proved for every d.", 24) == ["step 2 proved for", "every d."]
    assert lines_of("multiply out and factorise", 9) == ["multiply", "out and", "factorise"]


def test_chinese_is_exported_as_text():
    exported = derive(equation(t**2, a), solve(t, "开平方，σ² 占 50%" * 9)).latex
    assert r"\text{或}" in exported and exported.count(r"\\") > 2
    assert re.sub(r"\\text\{[^{}]*\}", "", exported).isascii()
