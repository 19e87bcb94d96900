"""A Jupyter Server extension that hurries the frames that can't be drawn ahead, as in a drag.

A kernel answers each move with three messages: "busy", the frame, and "idle". The first costs
twice. TCP holds the frame back until "busy" is acknowledged, which can take 40 ms (Nagle's
algorithm). And JupyterLab redraws its toolbar, status bar and icon, and then again for "idle".

It is off unless a server asks for it, as `bayesviz lab` does.
"""

import asyncio
import json
from typing import Any

from jupyter_server.services.kernels.connection.base import deserialize_msg_from_ws_v1
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

PATIENCE = 0.1  # seconds that a figure's work may take before the kernel is shown as busy
_SENDER = "bv-"  # how a figure's own name begins: see view/browser/outbox.js


class FigureConnection(ZMQChannelsWebsocketConnection):
    """Once a figure is in use, sends at once, and leaves out "busy" for its brief work."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._moves: dict[str, asyncio.TimerHandle | None] = {}  # requests, and their held "busy"

    def disconnect(self) -> Any:
        for held in filter(None, self._moves.values()):
            held.cancel()
        return super().disconnect()

    def handle_incoming_message(self, incoming_msg: Any) -> None:
        if self.subprotocol == "v1.kernel.websocket.jupyter.org":
            header, _, _, content = deserialize_msg_from_ws_v1(incoming_msg)[1][:4]
            if _is_from_a_figure(content):
                self._moves[json.loads(header)["msg_id"]] = None
                self.websocket_handler.set_nodelay(True)
        super().handle_incoming_message(incoming_msg)

    def handle_outgoing_message(self, stream: Any, outgoing_msg: list[Any]) -> None:
        send = super().handle_outgoing_message
        parts: Any = self.session.feed_identities(outgoing_msg)[1]
        _, header, parent, _, content, *_ = parts
        if self._moves and json.loads(header)["msg_type"] == "status":
            request = json.loads(parent).get("msg_id")
            if request in self._moves and json.loads(content)["execution_state"] == "busy":
                loop = asyncio.get_running_loop()
                self._moves[request] = loop.call_later(PATIENCE, send, stream, outgoing_msg)
                return
            if held := self._moves.pop(request, None):
                held.cancel()
        send(stream, outgoing_msg)


def _is_from_a_figure(content: bytes) -> bool:
    if f'"{_SENDER}'.encode() not in content:  # most messages, which need no parsing
        return False
    try:
        return json.loads(content)["data"]["content"]["sender"].startswith(_SENDER)
    except (ValueError, LookupError, TypeError, AttributeError):
        return False


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings, key = server.web_app.settings, "kernel_websocket_connection_class"
    if settings[key] is ZMQChannelsWebsocketConnection:  # a site's own choice, or a gateway, stays
        settings[key] = FigureConnection
