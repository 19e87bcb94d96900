"""The reader's events, each taken once and in order. `browser/outbox.js` sends them."""

import json
from typing import Any

Message = dict[str, Any]


def as_json(message: Message) -> str:
    return json.dumps(message, separators=(",", ":"))


class Inbox:
    """A figure may be on several pages at once, and each numbers its own events.

    >>> inbox = Inbox()
    >>> inbox.new_events({"sender": "a", "events": [[1, "set", "prior", 0.2]]})
    [['set', 'prior', 0.2]]
    >>> inbox.new_events({"sender": "a", "events": [[1, "set", "prior", 0.2], [2, "set", "reset"]]})
    [['set', 'reset']]
    """

    def __init__(self) -> None:
        self.answered: dict[str, int] = {}  # the last serial number from each sender

    def new_events(self, message: Message) -> list[list[Any]]:
        last = self.answered.get(message["sender"], 0)
        self.answered[message["sender"]] = max(last, message["events"][-1][0])
        return [event for serial, *event in message["events"] if serial > last]
