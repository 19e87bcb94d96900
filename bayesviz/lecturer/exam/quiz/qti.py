"""One variant as a QTI 1.2 item, in the dialect that Canvas itself exports.

Canvas takes every number or text that an item lists to be a right answer. So the known mistakes
of a typed answer are listed in the feedback that any wrong answer gets.
"""

import itertools
import string
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from xml.etree.ElementTree import Element

from ....language import _, current_language
from ....phrases import listed
from .answers import Boxes
from .elements import element
from .options import OneOf, SomeOf
from .pool import Item
from .text import bullets, paragraphs
from .tolerance import Band, plain

PICTURES = "images"
LETTERS = string.ascii_lowercase
_KEPT = Decimal("0.0001")  # Canvas's page rounds what a student types to this
_RESPONSE = "response1"
_FIRST_OPTION = 1001  # Canvas keeps an option's id if it is a number
_MOST_IN_ANY_ORDER = 3  # letters. Students are shown every spelling that is accepted


@dataclass(frozen=True)
class _Marking:
    kind: str
    response: Element
    right: list[Element]  # the conditions for full marks
    if_wrong: str  # HTML
    direction: str = ""  # HTML
    by_option: dict[str, str] = field(default_factory=dict)  # feedback in HTML, by the option's id


def kept_range(band: Band, scale: int) -> tuple[Decimal, Decimal]:
    """What the ends of a band become when they are typed into Canvas."""
    low, high = (scale * (band.value + sign * band.margin) for sign in (-1, 1))
    return as_kept(low), as_kept(high)


def as_kept(number: Decimal) -> Decimal:
    return (number / _KEPT).to_integral_value(ROUND_HALF_UP) * _KEPT


def qti_item(item: Item, ident: str, title: str, points: float) -> Element:
    marking = _marking(item)
    text = item.html(f"%24IMS-CC-FILEBASE%24/{PICTURES}") + marking.direction
    feedback = {"general_fb": item.solution, "general_incorrect_fb": marking.if_wrong}
    feedback |= {f"{option}_fb": markup for option, markup in marking.by_option.items()}
    return element(
        "item",
        element(
            "itemmetadata", metadata(question_type=marking.kind, points_possible=plain(points))
        ),
        element("presentation", _material(text), marking.response),
        _processing(marking, {name for name, markup in feedback.items() if markup}),
        *(
            element("itemfeedback", element("flow_mat", _material(markup)), ident=name)
            for name, markup in feedback.items()
            if markup
        ),
        ident=ident,
        title=title,
    )


def metadata(**fields: str) -> Element:
    pairs = ((element("fieldlabel", k), element("fieldentry", v)) for k, v in fields.items())
    return element("qtimetadata", *(element("qtimetadatafield", *pair) for pair in pairs))


def _marking(item: Item) -> _Marking:
    if isinstance(item.answer, Boxes):
        return _numerical(item.answer, item.hint)
    if isinstance(item.answer, SomeOf):
        return _letters(item.answer, item.hint)
    return _one_of(item.answer, item.hint)


def _numerical(boxes: Boxes, hint: str) -> _Marking:
    # New Quizzes is reported to drop a question whose number has no decimal point.
    low, high = (f"{end + 0:.4f}" for end in kept_range(boxes.right[0], boxes.scale))
    right = [_test("vargte", low), _test("varlte", high)]
    if low == high:
        right = [element("or", _test("varequal", low), element("and", *right))]
    mistakes = [(_brief(band, boxes.scale), message) for (band,), message in boxes.mistakes]
    direction = ""
    if boxes.scale != 1:
        direction = _("Multiply your answer by {scale} before you type it.")
    return _Marking(
        "numerical_question",
        _box(fibtype="Decimal"),
        right,
        _if_wrong(hint, mistakes),
        paragraphs(direction.format(scale=boxes.scale)),
    )


def _brief(band: Band, scale: int) -> str:
    value = band.value * scale
    return plain(round(value, max(0, 3 - value.adjusted()))).replace("-", "−")


def _letters(choice: SomeOf, hint: str) -> _Marking:
    """Typed, because Canvas's tick boxes pay for ticking all when most of them are right."""
    letters = [option.lower() for option in choice.options]
    legend = ""
    if letters != sorted(set(letters) & set(LETTERS)):
        letters = [*LETTERS[: len(letters)]]
        legend = bullets(map("{}. {}".format, letters, choice.options))
    right = [letters[place] for place in choice.right]
    orders = [*itertools.permutations(right)] if len(right) <= _MOST_IN_ANY_ORDER else [(*right,)]
    joints = ["", " ", ",", ", ", *("，、" if current_language() == "zh" else "")]
    spellings = dict.fromkeys(joint.join(order) for order in orders for joint in joints)
    mistakes = [(listed(letters[k] for k in places), told) for places, told in choice.mistakes]
    direction = _("Type the letters of all that apply, in alphabetical order, and nothing else.")
    return _Marking(
        "short_answer_question",
        _box(),
        [_test("varequal", spelling) for spelling in spellings],
        _if_wrong(hint, mistakes),
        legend + paragraphs(direction),
    )


def _one_of(choice: OneOf, hint: str) -> _Marking:
    options = {str(k): option for k, option in enumerate(choice.options, start=_FIRST_OPTION)}
    labels = (element("response_label", _material(o.html), ident=k) for k, o in options.items())
    offered = element("render_choice", *labels)
    return _Marking(
        "multiple_choice_question",
        element("response_lid", offered, ident=_RESPONSE, rcardinality="Single"),
        [_test("varequal", k) for k, option in options.items() if option.is_right],
        paragraphs(hint),
        by_option={k: paragraphs(o.message) for k, o in options.items() if o.message},
    )


def _if_wrong(hint: str, mistakes: list[tuple[str, str]]) -> str:
    line = _("If you got {answer}: {message}")
    return paragraphs(hint) + bullets(line.format(answer=a, message=m) for a, m in mistakes)


def _box(**attributes: str) -> Element:
    box = element("render_fib", element("response_label", ident="answer1"), **attributes)
    return element("response_str", box, ident=_RESPONSE, rcardinality="Single")


def _processing(marking: _Marking, has_feedback: set[str]) -> Element:
    """The conditions are tried in order, and a right answer stops them."""

    def shown(name: str, test: Element) -> list[Element]:
        link = element("displayfeedback", feedbacktype="Response", linkrefid=name)
        return [_condition([test], link, goes_on=True)] if name in has_feedback else []

    score = element("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    full_marks = element("setvar", "100", action="Set", varname="SCORE")
    steps = shown("general_fb", element("other"))
    for option in marking.by_option:
        steps += shown(f"{option}_fb", _test("varequal", option))
    steps.append(_condition(marking.right, full_marks, goes_on=False))
    steps += shown("general_incorrect_fb", element("other"))
    return element("resprocessing", element("outcomes", score), *steps)


def _condition(tests: list[Element], action: Element, goes_on: bool) -> Element:
    attributes = {"continue": "Yes" if goes_on else "No"}
    return element("respcondition", element("conditionvar", *tests), action, **attributes)


def _test(comparison: str, value: str) -> Element:
    return element(comparison, value, respident=_RESPONSE)


def _material(markup: str) -> Element:
    return element("material", element("mattext", f"<div>{markup}</div>", texttype="text/html"))
