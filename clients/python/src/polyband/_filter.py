"""Decides when an item must speak. It suppresses against the band that it last stated, so each statement stays true."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context

_HEARTBEATS_OF_VALIDITY = 3
_LAST_WORD_MS = 1
_THREE_DIGITS = Context(prec=3, rounding=ROUND_DOWN)


@dataclass(frozen=True)
class Band:
    """``width + share * |value|``, less ``shrink`` for each unit outside ``low`` to ``high``, down to ``least``."""

    width: float = 0.0
    share: float = 0.0
    low: float = -math.inf
    high: float = math.inf
    shrink: float = 0.0
    least: float = 0.0

    def __post_init__(self) -> None:
        finite = math.isfinite(self.width + self.share + self.shrink)
        if not (
            finite and min(self.share, self.shrink) >= 0 and self.low <= self.high and 0 <= self.least <= self.width
        ):
            raise ValueError(f"not a band: {self}")

    def at(self, value: float) -> float:
        outside = max(0.0, self.low - value, value - self.high)
        band = self.width + self.share * abs(value) - self.shrink * outside
        return band if self.least < band < math.inf else self.least


EXACT = Band()

#: No query reads the item.
UNREAD = Band(low=0.0, high=0.0)


@dataclass(frozen=True)
class Statement:
    """From ``ts`` the item is within ``band`` of ``value``. Its next statement comes within ``valid_for``."""

    item: str
    ts: int
    value: float
    band: float
    valid_for: int


@dataclass
class _Item:
    name: str
    latest: float
    value: float = math.nan
    band: float = 0.0
    heartbeat_due: int = 0

    def covers(self, band: float) -> bool:
        both_missing = math.isnan(self.latest) and math.isnan(self.value)
        return both_missing or self.value - band <= self.latest <= self.value + band


class Filter:
    """Filters a source's items. One heartbeat states them all, and bands have three digits. Not thread-safe."""

    def __init__(self, heartbeat_ms: int, out: Callable[[Statement], None]) -> None:
        self._heartbeat = heartbeat_ms
        self._out = out
        self._items: dict[str, _Item] = {}
        self._bands: dict[str, Band] = {}
        self.time = -(2**63)

    def advance(self, now: int) -> None:
        """Says that no earlier reading will come. A heartbeat that falls due on the way is valid throughout."""
        if now > self.time:
            if any(item.heartbeat_due <= now for item in self._items.values()):
                for item in self._items.values():
                    self._state(item, item.latest, now)
            self.time = now

    def offer(self, name: str, value: float) -> None:
        latest = value if math.isfinite(value) else math.nan
        is_first = name not in self._items
        item = self._items.setdefault(name, _Item(name, latest))
        item.latest = latest
        if is_first or not item.covers(item.band):
            self._state(item, latest, self.time)

    def apply(self, name: str, band: Band) -> None:
        """A tighter band is stated at once, and a wider one with the next statement."""
        self._bands[name] = band
        item = self._items.get(name)
        if item is not None and (tighter := self._width(name, item.value)) < item.band:
            self._state(item, item.value if item.covers(tighter) else item.latest, self.time)

    def resend(self) -> None:
        for item in self._items.values():
            self._state(item, item.latest, self.time)

    def sign_off(self) -> None:
        """Makes every item stale from now on, until it is sent again."""
        for item in self._items.values():
            self._sign_off(item)

    def retire(self, name: str) -> None:
        if name in self._items:
            self._sign_off(self._items.pop(name))

    def _sign_off(self, item: _Item) -> None:
        item.value, item.band = item.latest, self._width(item.name, item.latest)
        self._out(Statement(item.name, self.time, item.value, item.band, _LAST_WORD_MS))

    def _state(self, item: _Item, value: float, now: int) -> None:
        item.value, item.band, item.heartbeat_due = value, self._width(item.name, value), now + self._heartbeat
        valid_for = now - self.time + _HEARTBEATS_OF_VALIDITY * self._heartbeat
        self._out(Statement(item.name, self.time, value, item.band, valid_for))

    def _width(self, name: str, value: float) -> float:
        return float(_THREE_DIGITS.create_decimal(repr(self._bands.get(name, EXACT).at(value))))
