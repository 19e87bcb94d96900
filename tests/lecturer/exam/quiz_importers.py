"""Read a quiz as each platform does, and mark it as it would. It shares no code with the writers.

Moodle's rules are from question/format/xml/format.php, question/format.php and the question types
numerical, multichoice and multianswer. Canvas's are from its qti_exporter, its classes of quiz
question, and the script of the page on which a quiz is taken.
"""

import base64
import html
import re
import zipfile
from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import unquote
from xml.etree import ElementTree

from bs4 import BeautifulSoup


@dataclass
class Imported:
    kind: str
    text: str
    points: float
    solution: str
    answers: list  # of a choice: (HTML, fraction, feedback); of numbers: a list for each box
    if_wrong: str = ""
    files: dict = field(default_factory=dict)

    @property
    def options(self):
        return [seen(option) for option, _fraction, _feedback in self.answers]

    def mark(self, response):
        """The share of the points, and the feedback as it is read."""
        share, feedback = _MARKERS[self.kind](self, response)
        return share, seen(feedback + (self.if_wrong if share < 1 else ""))


def seen(markup):
    return " ".join(BeautifulSoup(f"<div>{markup}</div>", "html.parser").get_text().split())


def _boxes(question, numbers):
    """In each box, the first answer that fits counts. The boxes share the points."""
    share, told = 0, []
    for answers, number in zip(question.answers, numbers, strict=True):
        for value, tolerance, fraction, feedback in answers:
            if value == "*" or _is_near(float(number), float(value), float(tolerance)):
                share += fraction
                told.append(feedback)
                break
    return share / len(numbers), " ".join(told)


def _is_near(number, value, tolerance):
    reach = tolerance + 1e-14 * max(1, abs(value))
    return value - reach <= number <= value + reach


def _ticks(question, ticked):
    chosen = [answer for answer in question.answers if seen(answer[0]) in ticked]
    assert len(chosen) == len(ticked)
    share = min(max(sum(fraction for _option, fraction, _feedback in chosen), 0), 1)
    return round(share, 6), " ".join(feedback for _option, _fraction, feedback in chosen)


def _four_decimals(question, numbers):
    (number,) = numbers
    kept = Decimal(f"{float(number):.4f}")
    return int(any(low <= kept <= high for low, high in question.answers)), ""


def _spelling(question, text):
    return int(text.strip().lower() in [answer.lower() for answer in question.answers]), ""


_MARKERS = {
    "numerical": _boxes,
    "cloze": _boxes,
    "one": _ticks,
    "several": _ticks,
    "numerical_question": _four_decimals,
    "short_answer_question": _spelling,
}

# Moodle

_SHARES = {p / q for q in (*range(1, 7), 10) for p in range(q + 1)} | {1 / 7, 1 / 8, 1 / 9, 1 / 20}
_GAP = re.compile(r"\{(\d*):(?:NUMERICAL|NM):(.+?)(?<!\\)\}", re.DOTALL)
_ALTERNATIVE = re.compile(r"(=|%-?\d+%)?(\*|-?[\d.]+)(?::([\d.]+))?(?:#(.*))?", re.DOTALL)


def read_moodle(path):
    """The questions of each category, by the names on its path."""
    categories = {}
    for node in ElementTree.parse(path).getroot():
        if node.get("type") == "category":
            steps = re.split("(?<!/)/(?!/)", node.findtext("category/text"))
            context, top, *names = (step.replace("//", "/").strip() for step in steps)
            assert (context, top) == ("$course$", "top") and max(map(len, names)) <= 255
            questions = categories.setdefault(tuple(map(html.unescape, names)), [])
        else:
            assert node.findtext("name/text")
            questions.append(_moodle_question(node))
    return categories


def _moodle_question(node):
    kind, text = node.get("type"), node.findtext("questiontext/text")
    points, answers = float(node.findtext("defaultgrade", 1)), []
    for answer in node.iterfind("answer"):
        fraction = float(answer.get("fraction")) / 100
        assert any(abs(abs(fraction) - share) < 1e-5 for share in _SHARES)
        tolerance = [answer.findtext("tolerance", 0)] if kind == "numerical" else []
        answers.append(
            (answer.findtext("text"), *tolerance, fraction, answer.findtext("feedback/text"))
        )
    if kind == "numerical":
        answers = [answers]
    elif kind == "cloze":
        answers = [[*map(_alternative, gap.split("~"))] for _weight, gap in _GAP.findall(text)]
        text = _GAP.sub("<input>", text)
        assert "{" not in text
    elif kind == "multichoice":
        kind = "one" if node.findtext("single") == "true" else "several"
    if_wrong = node.findtext("incorrectfeedback/text", "")
    assert if_wrong == node.findtext("partiallycorrectfeedback/text", "")
    files = {
        f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}": base64.b64decode(file.text)
        for file in node.iterfind("questiontext/file")
    }
    solution = node.findtext("generalfeedback/text", "")
    return Imported(kind, text, points, solution, answers, if_wrong, files)


def _alternative(text):
    share, value, tolerance, feedback = _ALTERNATIVE.fullmatch(text).groups("")
    fraction = 1 if share == "=" else int(share.strip("%") or 0) / 100
    feedback = html.unescape(feedback).replace(r"\}", "}").replace(r"\#", "#")
    return value, tolerance or 0, fraction, feedback


# Canvas


def read_canvas(path):
    """The quiz's settings, and the questions of each group, by its title."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = _without_namespaces(members["imsmanifest.xml"])
    listed = {file.get("href") for file in manifest.iter("file")}
    assert listed == members.keys() - {"imsmanifest.xml"}
    source = manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href")
    quiz = _without_namespaces(members[source]).find("assessment")
    settings = _without_namespaces(members[f"{quiz.get('ident')}/assessment_meta.xml"])
    idents = [node.get("ident") for tag in ("section", "item") for node in quiz.iter(tag)]
    assert len(set(idents)) == len(idents)
    groups = {}
    for group in quiz.iterfind("section/section"):
        assert group.findtext("selection_ordering/selection/selection_number") == "1"
        points = float(group.findtext(".//points_per_item"))
        groups[group.get("title")] = [_canvas_item(i, points, members) for i in group.iter("item")]
    return {node.tag: node.text or "" for node in settings}, groups


def _without_namespaces(data):
    root = ElementTree.fromstring(data)
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    return root


def _canvas_item(item, points, members):
    fields = {
        f.findtext("fieldlabel"): f.findtext("fieldentry") for f in item.iter("qtimetadatafield")
    }
    kind, text = fields["question_type"], item.findtext("presentation/material/mattext")
    feedback = {f.get("ident"): f.findtext(".//mattext") for f in item.iter("itemfeedback")}
    assert {link.get("linkrefid") for link in item.iter("displayfeedback")} == feedback.keys()
    conditions = [*item.iter("respcondition")]
    # Of a typed answer, whatever a condition mentions is right, whatever its score.
    if kind == "numerical_question":
        ranges = [c for c in conditions if c.find(".//vargte") is not None]
        answers = [[Decimal(c.findtext(f".//{e}")) for e in ("vargte", "varlte")] for c in ranges]
    elif kind == "short_answer_question":
        answers = [test.text for test in item.iter("varequal")]
    else:
        assert kind == "multiple_choice_question"
        kind, answers = (
            "one",
            [_option(o, conditions, feedback) for o in item.iter("response_label")],
        )
    files = {
        address: members[re.sub(r"\$[A-Z_-]*\$/", "", unquote(address))]
        for address in re.findall(r'<img src="(.*?)"', text)
    }
    solution, if_wrong = feedback["general_fb"], feedback.get("general_incorrect_fb", "")
    return Imported(kind, text, points, solution, answers, if_wrong, files)


def _option(label, conditions, feedback):
    """The last condition that names an option sets its weight."""
    fraction, told = 0, ""
    for condition in conditions:
        if condition.findtext("conditionvar/varequal") == label.get("ident"):
            fraction = int(float(condition.findtext("setvar", 0)) > 0)
            if (link := condition.find("displayfeedback")) is not None:
                told = feedback[link.get("linkrefid")]
    return label.findtext(".//mattext"), fraction, told
