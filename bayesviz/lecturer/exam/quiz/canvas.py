"""A QTI zip for Canvas: one quiz, with a group for each question that draws one variant."""

import hashlib
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from xml.etree.ElementTree import Element

from ....course.variants import Variant
from ....language import _, in_language
from ..plan import Exam
from .answers import Answer, Boxes, answer_to, numbers_to_choose
from .elements import document, element
from .options import SomeOf, Unmarkable
from .pool import Pool, pools
from .qti import LETTERS, PICTURES, as_kept, kept_range, metadata, qti_item
from .text import paragraphs
from .tolerance import plain

FILE = "quiz-canvas.zip"
_SCALES = (1, 10**3, 10**6, 10**9)
_SMALLEST = Decimal("0.01")  # that has three significant figures in four decimals
_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_SETTINGS = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


def write_canvas(exam: Exam, folder: Path) -> None:
    with in_language(exam.language):
        filled = pools(exam, "Canvas", _answer_to)
        # Canvas overwrites a quiz that has the same id, so another quiz must have another.
        content = repr([exam.title, exam.instructions, filled]).encode(errors="replace")
        ident = "q" + hashlib.sha256(content).hexdigest()[:32]
        assessment = _assessment(exam, filled, ident)
    pictures = {
        f"{PICTURES}/{item.picture.name}": item.picture.png
        for pool in filled
        for item in pool.items
        if item.picture
    }
    questions, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": document(_manifest(ident, questions, settings, pictures)),
        questions: document(assessment),
        settings: document(_settings(exam, ident)),
    }
    with zipfile.ZipFile(folder / FILE, "w") as archive:
        for name, data in (files | pictures).items():
            entry = zipfile.ZipInfo(name)  # with a fixed date
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain file, on Unix
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def _answer_to(variant: Variant) -> Answer:
    """Canvas has one numerical box to a question, which keeps four decimals."""
    answer = answer_to(variant)
    if isinstance(answer, SomeOf) and len(answer.options) > len(LETTERS):
        raise Unmarkable("has more options than there are letters", "Offer fewer.")
    if not isinstance(answer, Boxes):
        return answer
    scales = (scale for scale in _SCALES if not answer.shape and _survives(answer, scale))
    scale = next(scales, None)
    return replace(answer, scale=scale) if scale else numbers_to_choose(variant)


def _survives(boxes: Boxes, scale: int) -> bool:
    """Whether four decimals keep the digits that matter, and keep each mistake out."""
    right = boxes.right[0]
    low, high = kept_range(right, scale)
    is_coarse = as_kept(scale * right.margin) * 10 >= _SMALLEST
    if 0 < scale * abs(right.value) < _SMALLEST and not is_coarse:
        return False
    return not any(low <= as_kept(scale * band.value) <= high for (band,), _told in boxes.mistakes)


def _assessment(exam: Exam, filled: list[Pool], ident: str) -> Element:
    groups = (_group(pool, f"{ident}_{number}") for number, pool in enumerate(filled, start=1))
    root = element("section", *groups, ident="root_section")
    quiz = element("assessment", metadata(cc_maxattempts="1"), root, ident=ident, title=exam.title)
    return element("questestinterop", quiz, xmlns=_QTI)


def _group(pool: Pool, ident: str) -> Element:
    points = pool.question.points
    each = element("selection_extension", element("points_per_item", plain(points)))
    draw = element("selection", element("selection_number", "1"), each)
    group = element("section", element("selection_ordering", draw), ident=ident, title=pool.title)
    for number, item in enumerate(pool.items, start=1):
        name = _("{title}, variant {number}").format(title=pool.title, number=number)
        group.append(qti_item(item, f"{ident}_{number}", name, points))
    return group


def _settings(exam: Exam, ident: str) -> Element:
    settings = {
        "title": exam.title,
        "description": paragraphs(exam.instructions),
        "shuffle_answers": "false",  # it would shuffle a, b and c too; we shuffle the others
        "quiz_type": "assignment",
        "points_possible": plain(round(exam.points, 6)),
        "allowed_attempts": "1",
        "hide_results": "always",  # or the first to finish could pass on the solutions
        "available": "false",
    }
    fields = (element(name, value) for name, value in settings.items())
    return element("quiz", *fields, identifier=ident, xmlns=_SETTINGS)


def _manifest(ident: str, questions: str, settings: str, pictures: Iterable[str]) -> Element:
    def resource(name: str, kind: str, path: str, *more: Element) -> Element:
        file = element("file", href=path)
        return element("resource", file, *more, identifier=name, type=kind, href=path)

    needs = element("dependency", identifierref=f"{ident}_settings")
    resources = element(
        "resources",
        resource(ident, "imsqti_xmlv1p2", questions, needs),
        resource(f"{ident}_settings", _SETTINGS_TYPE, settings),
        *(resource(Path(path).stem, "webcontent", path) for path in pictures),
    )
    about = element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3"))
    parts = about, element("organizations"), resources
    return element("manifest", *parts, identifier=f"{ident}_manifest", xmlns=_PACKAGE)
