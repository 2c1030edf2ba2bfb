"""Posts each message to the gateway. The reply has the advice, unless the device has that already."""

from __future__ import annotations

import http.client
import re
import ssl
from collections.abc import Callable
from urllib.parse import SplitResult

from polyband._gateway import PATIENCE, RejectedError

_FINAL = {400, 413}


class HttpCarrier:
    def __init__(self, url: SplitResult, job: str, device: str, token: str | None, tls: ssl.SSLContext | None) -> None:
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise ValueError("the token has a space, a line break or a character that is not ASCII")
        self._name = f"the gateway at {url.geturl()}"
        self._path = f"{url.path.rstrip('/')}/{job}/{device}"
        self._query = ""
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._connection = (
            http.client.HTTPSConnection(url.netloc, timeout=PATIENCE, context=tls)
            if url.scheme == "https"
            else http.client.HTTPConnection(url.netloc, timeout=PATIENCE)
        )

    def attend(self, advise: Callable[[bytes], None]) -> None:
        """Each post connects if it has to."""

    def deliver(self, message: bytes, advise: Callable[[bytes], None]) -> None:
        try:
            reply, body = self._post_on_any_connection(message)
        except (OSError, http.client.HTTPException) as failure:
            raise OSError(f"{self._name} cannot be reached: {failure!r}") from failure
        if reply.status == 200:
            advise(body)
            tag = reply.getheader("Polyband-Tag", "")
            self._query = f"?have={tag}" if tag.isascii() and tag.isalnum() else ""
        elif reply.status != 204:
            reason = f"{self._name} answered {reply.status}: {body[:300].decode(errors='replace').strip()}"
            raise RejectedError(reason) if reply.status in _FINAL else OSError(reason)

    def close(self) -> None:
        self._connection.close()

    def _post_on_any_connection(self, message: bytes) -> tuple[http.client.HTTPResponse, bytes]:
        """The other end may have closed an idle connection, which is no reason to wait."""
        was_open = self._connection.sock is not None
        try:
            return self._post(message)
        except (ConnectionError, ssl.SSLEOFError):
            if not was_open:
                raise
            self.close()
            return self._post(message)

    def _post(self, message: bytes) -> tuple[http.client.HTTPResponse, bytes]:
        self._connection.request("POST", self._path + self._query, message, self._headers)
        reply = self._connection.getresponse()
        return reply, reply.read()
