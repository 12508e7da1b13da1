"""JupyterLab's connection from a kernel to the browser, tuned for dragging."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class UndelayedConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once.

    TCP would hold a figure's reply until the browser has acknowledged the kernel's "busy" before
    it. That takes 40 ms on Linux, which is longer than the fit.
    """

    def connect(self) -> Any:
        """Jupyter calls this when the websocket is open."""
        self.websocket_handler.set_nodelay(True)
        return super().connect()
