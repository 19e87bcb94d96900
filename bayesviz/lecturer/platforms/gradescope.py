"""Gradescope names no student in a path. Its metadata says who sent each submission."""

import contextlib
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import yaml

from ..people import People
from .common import Sender

METADATA = "submission_metadata.yml"


def senders(content: bytes, people: People) -> dict[str, Sender]:
    """Who sent each folder that lies beside an export's metadata file."""
    # This loader builds only text, lists and dicts: ids keep their zeros, and tags do nothing.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return {
            folder: sender(
                [{key.lstrip(":"): v for key, v in user.items()} for user in entry[":submitters"]],
                entry.get(":created_at"),
                people,
            )
            for folder, entry in yaml.load(content, loader).items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, RecursionError):
        raise ValueError("it is damaged, so each notebook's own stamp decides") from None


def sender(users: list[Mapping[str, Any]], created: Any, people: People) -> Sender:
    """A user's `id` is Gradescope's own, so only the registry's `sid` and the e-mail are keys."""
    students: list[str] = []
    for user in users:
        keys = (people.with_key(str(user.get(key) or "")) for key in ("email", "sid"))
        by_key, by_name = [key for key in keys if key], people.called(str(user.get("name") or ""))
        students += [student for student in by_key if student in by_name] or by_key or by_name
    time = ""
    with contextlib.suppress(ValueError, TypeError):
        time = datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", created)).isoformat()
    called = " and ".join(str(user.get("name") or user.get("email")) for user in users)
    return Sender(list(dict.fromkeys(students)), called, handed_in=time)
