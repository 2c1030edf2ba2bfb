"""A source's way to the job, and the job's way back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from polyband._filter import Statement
from polyband._reporter import Advice

#: So many statements are kept through an outage.
BACKLOG = 20_000

#: How many seconds ``close`` waits for them.
PATIENCE_AT_CLOSE = 10.0


class DeliveryError(OSError):
    """Statements have not reached the job."""


class Link(Protocol):
    """Thread-safe."""

    #: The latest loss of a statement, if there has been any.
    loss: DeliveryError | None

    def start(self, out: Callable[[Advice], None]) -> None:
        """Starts to hand over advice, on a thread of its own. It asks for everything again after a possible loss."""

    def send(self, statement: Statement, revision: str) -> None:
        """Queues a statement, which was made under this revision of the formulas."""

    def is_full(self) -> bool:
        """Whether so many statements wait that no more should be made."""

    def close(self) -> None:
        """Waits for what has been sent, and raises DeliveryError if it did not arrive."""
