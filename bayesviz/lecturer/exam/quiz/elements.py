"""XML that is well formed whatever its text holds."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def element(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    """With children, or with text."""
    made = Element(tag, attributes)
    made.text = "".join(part for part in content if isinstance(part, str))
    made.extend(part for part in content if not isinstance(part, str))
    return made


def document(root: Element) -> bytes:
    ElementTree.indent(root)
    text = _FORBIDDEN.sub(" ", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
