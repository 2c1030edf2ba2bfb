"""The messages between a device and a gateway."""

from __future__ import annotations

import json
import logging
import math
import re
from collections import deque
from typing import Any

from polyband._filter import EXACT, UNREAD, Band, Statement
from polyband._formula import Formula
from polyband._recipes import Recipe, Recipes
from polyband._reporter import Advice

_LOG = logging.getLogger("polyband")
_RESERVED = {"ts", "for", "rev", "gone"}
_LONGEST_NAME = 100
_BAND_FIELDS = ("width", "share", "low", "high", "shrink", "least")

#: A message takes no further frame once it has this many bytes.
_MESSAGE_BYTES = 32 << 10


def check_device(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_:-]{1,100}", name):
        raise ValueError(f"a device's name has 1 to 100 ASCII letters, digits, '_', ':' and '-', unlike {name!r}")


def check_channel(name: str) -> None:
    if not 0 < len(name) <= _LONGEST_NAME or name in _RESERVED:
        raise ValueError(f"a channel's name has 1 to 100 characters and is none of ts, for, rev and gone: {name!r}")


def to_json(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":"), allow_nan=False).encode()


def from_json(message: bytes | None) -> dict[str, Any]:
    """An object's fields, or none if the message is anything else."""
    try:
        fields = json.loads(message or b"")
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


def read_band(numbers: Any) -> Band:
    """A band that cannot be read counts as 0."""
    if numbers is None:
        return UNREAD
    try:
        return Band(**{name: float(number) for name, number in zip(_BAND_FIELDS, numbers) if number is not None})
    except (TypeError, ValueError):
        return EXACT


def read_advice(message: bytes) -> Advice:
    fields = from_json(message)
    bands, resend = fields.get("bands"), fields.get("resend")
    recipes, revision = None, ""
    if "formulas" in fields:
        try:
            recipes = Recipes([Recipe(name, Formula(steps)) for name, steps in fields["formulas"].items()])
            revision = str(fields.get("rev", ""))
        except (AttributeError, TypeError, ValueError) as error:
            _LOG.warning("Cannot read the job's formulas, so none is computed: %s", error)
            recipes = Recipes()
    return Advice(
        bands={name: read_band(band) for name, band in bands.items()} if isinstance(bands, dict) else {},
        recipes=recipes,
        revision=revision,
        resend_after=resend if isinstance(resend, (int, float)) else None,
    )


class Outbox:
    """Statements on their way to a gateway. Those of one moment share a frame. Not thread-safe."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[dict[str, Any], dict[str, Any]]] = deque()
        self._under_way = 0

        #: How many statements have not been confirmed.
        self.size = 0

    def add(self, statement: Statement, revision: str) -> None:
        head = {"ts": statement.ts, "for": statement.valid_for, **({"rev": revision} if revision else {})}
        if len(self._waiting) == self._under_way or self._waiting[-1][0] != head:
            self._waiting.append((head, {}))
        channels = self._waiting[-1][1]
        self.size += statement.item not in channels
        channels[statement.item] = [None if math.isnan(statement.value) else statement.value, statement.band]

    def message(self) -> bytes:
        """The oldest frames, one on each line. They stay until they are confirmed."""
        lines: list[bytes] = []
        length = 0
        for head, channels in self._waiting:
            if length >= _MESSAGE_BYTES:
                break
            lines.append(to_json({**head, **channels}))
            length += len(lines[-1]) + 1
        self._under_way = len(lines)
        return b"\n".join(lines)

    def confirm(self) -> None:
        for _ in range(self._under_way):
            self.size -= len(self._waiting.popleft()[1])
        self._under_way = 0
