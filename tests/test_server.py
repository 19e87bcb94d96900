from types import SimpleNamespace
from unittest.mock import Mock

from jupyter_server.gateway.connections import GatewayWebSocketConnection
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


def test_a_connection_turns_nagles_algorithm_off(monkeypatch):
    monkeypatch.setattr(ZMQChannelsWebsocketConnection, "connect", lambda self: "connected")
    handler = Mock(KernelWebsocketHandler, ws_connection=object())
    assert FigureConnection(websocket_handler=handler).connect() == "connected"
    handler.set_nodelay.assert_called_once_with(True)
