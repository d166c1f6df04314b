"""The parts of the protocol's life cycle that pygls leaves out: every request gets an answer."""

from typing import Any

from lsprotocol import types as t
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


class Lifecycle(LanguageServerProtocol):
    """Refuses requests, and drops notifications, before `initialize` and after `shutdown`."""

    # Whether `exit` came without a `shutdown` before it. The process must then end with status 1.
    has_exited_early = False

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method == t.EXIT:
            self.has_exited_early = not self._shutdown
        elif method and (refusal := self._refusal(method)):
            if hasattr(message, "id"):
                self._send_response(message.id, error=refusal)
            return
        super().handle_message(message)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """A request with malformed params fails here, and never reaches `handle_message`."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                refusal = self._refusal(data["method"]) or error.to_response_error()
                self._send_response(data["id"], error=refusal)
            raise

    def _refusal(self, method: str) -> t.ResponseError | None:
        is_initialized = self._workspace is not None
        if self._shutdown:
            return t.ResponseError(t.ErrorCodes.InvalidRequest, "the server has been shut down")
        if is_initialized and method == t.INITIALIZE:
            return t.ResponseError(t.ErrorCodes.InvalidRequest, "the server is initialized already")
        if not is_initialized and method != t.INITIALIZE:
            return t.ResponseError(t.ErrorCodes.ServerNotInitialized, "send `initialize` first")
        return None
