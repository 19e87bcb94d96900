"""What the lecturer has chosen for an assignment. It holds until they choose again."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from .folder import Course, read_json, write_json


@dataclass(frozen=True)
class Settings:
    """`penalty` is the percentage of the assignment's points that each late day costs."""

    solutions: bool = False
    due: str = ""
    penalty: float = 0

    @classmethod
    def of(cls, course: Course, name: str, changes: Mapping[str, Any] | None = None) -> "Settings":
        """The saved settings, after saving any changes."""
        path = course.master(name).with_name("settings.json")
        saved = read_json(path) if path.exists() else {}
        settings = cls(**{key: saved[key] for key in asdict(cls()) if key in saved})
        if changes:
            settings = replace(settings, **changes)
            write_json(path, asdict(settings))
        return settings

    def days_late(self, result: Mapping[str, Any]) -> int:
        """Each day begun counts. The deadline decides if it can, and otherwise the platform."""
        try:  # a time without a zone is local, as the platform's downloads write it
            handed_in, due = (
                datetime.fromisoformat(time).astimezone()
                for time in (result.get("handed_in", ""), self.due)
            )
        except (ValueError, OverflowError):
            return int(result.get("late", 0))
        # The deadline's own minute is in time, as 23:59 is meant to be.
        return max(
            0, math.ceil((handed_in.replace(second=0, microsecond=0) - due) / timedelta(days=1))
        )
