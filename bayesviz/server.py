"""A Jupyter Server extension that gets a live figure's frames to the browser sooner.

A kernel answers each move of a slider with three messages: "busy", the frame, and "idle". The first
costs twice. TCP holds the frame back until "busy" is acknowledged, which can take 40 ms (Nagle's
algorithm). And JupyterLab redraws its toolbar, status bar and icon, and then again for "idle".
"""

import asyncio
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

PATIENCE = 0.1  # seconds that a widget's work may take before the kernel is shown as busy


class FigureConnection(ZMQChannelsWebsocketConnection):
    """Sends at once, and once a figure is shown, leaves out "busy" for a widget's brief work."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._has_figure = False
        self._held: dict[str, asyncio.TimerHandle] = {}  # "busy" messages, by their request

    def connect(self) -> Any:
        if self.websocket_handler.ws_connection:  # None if the browser has left already
            self.websocket_handler.set_nodelay(True)
        return super().connect()

    def disconnect(self) -> Any:
        while self._held:
            self._held.popitem()[1].cancel()
        return super().disconnect()

    def handle_outgoing_message(self, stream: Any, outgoing_msg: list[Any]) -> None:
        send = super().handle_outgoing_message
        parts: Any = self.session.feed_identities(outgoing_msg)[1]
        _, header, parent, _, content, *_ = parts
        self._has_figure = self._has_figure or b'"bv-figure"' in content
        if self._has_figure and self.session.unpack(header)["msg_type"] == "status":
            request, status = self.session.unpack(parent), self.session.unpack(content)
            if request.get("msg_type") == "comm_msg" and status["execution_state"] == "busy":
                later = asyncio.get_running_loop().call_later(PATIENCE, send, stream, outgoing_msg)
                self._held[request["msg_id"]] = later
                return
            if held := self._held.pop(request.get("msg_id"), None):
                held.cancel()
        send(stream, outgoing_msg)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings, key = server.web_app.settings, "kernel_websocket_connection_class"
    if settings[key] is ZMQChannelsWebsocketConnection:  # a site's own choice, or a gateway, stays
        settings[key] = FigureConnection
