import json
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock, call

import pytest
from jupyter_client.session import Session
from jupyter_server.gateway.connections import GatewayWebSocketConnection
from jupyter_server.services.kernels.connection.base import serialize_msg_to_ws_v1
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

from bayesviz.server import FigureConnection, _load_jupyter_server_extension


def after_loading(connection):
    settings = {"kernel_websocket_connection_class": connection}
    _load_jupyter_server_extension(SimpleNamespace(web_app=SimpleNamespace(settings=settings)))
    return settings["kernel_websocket_connection_class"]


def test_only_the_stock_connection_is_replaced():
    assert after_loading(ZMQChannelsWebsocketConnection) is FigureConnection
    assert after_loading(GatewayWebSocketConnection) is GatewayWebSocketConnection


def custom(content):
    return {"comm_id": "1", "data": {"method": "custom", "content": content}}


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
@pytest.mark.parametrize(
    ("content", "calls"),
    [
        (custom({"sender": "bv-1", "events": []}), [call(True)]),
        (custom({"events": [], "sender": "bv-1"}), [call(True)]),
        (custom({"sender": "theirs"}), []),
        (custom({"sender": "theirs", "class": "bv-figure"}), []),
        (custom({"sender": ["bv-1"]}), []),
        (custom("bv-1"), []),
        ({"code": "bv-1"}, []),
    ],
)
def test_nagles_algorithm_goes_off_only_once_a_figure_is_moved(
    content, calls, separators, monkeypatch
):
    monkeypatch.setattr(ZMQChannelsWebsocketConnection, "handle_incoming_message", onward := Mock())
    handler = Mock(KernelWebsocketHandler, selected_subprotocol="v1.kernel.websocket.jupyter.org")
    connection = FigureConnection(websocket_handler=handler, session=Session())
    as_json = partial(json.dumps, separators=separators, default=str)
    message = connection.session.msg("comm_msg", content)
    sent = serialize_msg_to_ws_v1(message, "shell", lambda part: as_json(part).encode())
    connection.handle_incoming_message(sent)
    assert handler.set_nodelay.mock_calls == calls
    onward.assert_called_once_with(sent)
