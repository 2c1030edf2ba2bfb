"""Keeps statements until a carrier has delivered them to a gateway, in order and through any outage."""

from __future__ import annotations

import logging
import random
import threading
from collections.abc import Callable
from typing import Protocol

from polyband._filter import Statement
from polyband._link import BACKLOG, PATIENCE_AT_CLOSE, DeliveryError
from polyband._protocol import Outbox, read_advice
from polyband._reporter import RESEND, Advice

_LOG = logging.getLogger("polyband")
_ATTEND_EVERY = 0.2
_FIRST_PAUSE = 0.2
_LONGEST_PAUSE = 5.0

#: Statements that are made within this many seconds share a message.
_LINGER = 0.003

#: How many seconds a carrier waits for an answer.
PATIENCE = 15.0


class RejectedError(DeliveryError):
    """A message will never be accepted, so sending it again is no use."""


class Carrier(Protocol):
    """Takes messages to a gateway, one at a time. It raises OSError for whatever keeps it from that."""

    def attend(self, advise: Callable[[bytes], None]) -> None:
        """Connects if it has to, and raises if the connection has been lost since the last call."""

    def deliver(self, message: bytes, advise: Callable[[bytes], None]) -> None:
        """Returns once the message is safe."""

    def close(self) -> None:
        """Drops the connection. The next call makes a new one."""


class GatewayLink:
    def __init__(self, carrier: Carrier) -> None:
        self._carrier = carrier
        self._outbox = Outbox()
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._courier = threading.Thread(target=self._run, name="polyband-courier", daemon=True)
        self._out: Callable[[Advice], None] = lambda advice: None
        self._trouble = ""
        self._owes_resend = False
        self.loss: DeliveryError | None = None

    def start(self, out: Callable[[Advice], None]) -> None:
        self._out = out
        self._courier.start()

    def send(self, statement: Statement, revision: str) -> None:
        with self._changed:
            self._outbox.add(statement, revision)
            self._changed.notify_all()

    def is_full(self) -> bool:
        return self._outbox.size >= BACKLOG

    def close(self) -> None:
        with self._changed:
            delivered = self._changed.wait_for(lambda: self._outbox.size == 0, PATIENCE_AT_CLOSE)
        self._closed.set()
        self._courier.join(2 * _ATTEND_EVERY + 1)
        if not delivered:
            raise DeliveryError(f"statements were not delivered: {self._trouble or 'there is no answer'}")

    def _run(self) -> None:
        pause = _FIRST_PAUSE
        while not self._closed.is_set():
            try:
                pause = _FIRST_PAUSE if self._carry() else pause
            except OSError as failure:
                self._carrier.close()
                if str(failure) != self._trouble:
                    _LOG.warning("Cannot deliver statements, and will try again: %s", failure)
                # The gateway may have had to call the items stale.
                self._trouble, self._owes_resend = str(failure), True
                # At random, so that a fleet does not come back all at once.
                self._closed.wait(random.uniform(pause / 2, pause))
                pause = min(2 * pause, _LONGEST_PAUSE)
        self._carrier.close()

    def _carry(self) -> bool:
        """Returns whether it has delivered a message."""
        self._carrier.attend(self._advise)
        if self._outbox.size == 0:
            self._resend_if_owed()
        with self._changed:
            if not self._changed.wait_for(lambda: self._outbox.size > 0, _ATTEND_EVERY):
                return False
        self._closed.wait(_LINGER)
        with self._changed:
            message = self._outbox.message()
        try:
            self._carrier.deliver(message, self._advise)
        except RejectedError as rejected:
            self.loss = rejected
            self._confirm()
            raise
        self._confirm()
        self._trouble = ""
        self._resend_if_owed()
        return True

    def _confirm(self) -> None:
        with self._changed:
            self._outbox.confirm()
            self._changed.notify_all()

    def _resend_if_owed(self) -> None:
        if self._owes_resend:
            self._owes_resend = False
            self._out(RESEND)

    def _advise(self, message: bytes) -> None:
        self._out(read_advice(message))
