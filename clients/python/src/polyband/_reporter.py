"""Decides what a source says. It computes the items that are defined at the source, filters, and takes advice."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from polyband._filter import EXACT, UNREAD, Band, Filter
from polyband._formula import Formula
from polyband._recipes import Recipes

#: For an input of a formula that no query reads by itself. It is then stated only with heartbeats.
_WIDE = Band(1e30)


@dataclass(frozen=True)
class Advice:
    """What a source is told. It changes only what it mentions."""

    bands: Mapping[str, Band] = field(default_factory=dict)
    recipes: Recipes | None = None
    revision: str = ""

    #: When the job sent it. It is 0 from a gateway, which has sorted out what is outdated.
    sent_at: int = 0

    #: A request to state everything again once the source's clock has passed this time.
    resend_after: float | None = None


RESEND = Advice(resend_after=-math.inf)


class Reporter:
    """Not thread-safe."""

    def __init__(self, source_filter: Filter) -> None:
        self._filter = source_filter
        self._readings: dict[str, float] = {}
        self._bands: dict[str, tuple[Band, int]] = {}
        self._recipes = Recipes()
        self._recipes_sent_at = 0
        self._formulas: dict[str, Formula] = {}
        self._readers: dict[str, list[str]] = {}
        self._resend_after: float | None = None
        self.revision = ""

    def offer(self, together: Mapping[str, float], ts: int) -> None:
        if ts < self._filter.time:
            raise ValueError(f"values must come in time order, and {ts} follows {self._filter.time}")
        self._filter.advance(ts)
        new = [name for name in together if name not in self._readings]
        self._readings.update({name: value if math.isfinite(value) else math.nan for name, value in together.items()})
        self._derive_from(new)
        self._state(together)
        self._resend_if_asked()

    def advance(self, now: int) -> None:
        self._filter.advance(now)
        self._resend_if_asked()

    def take(self, advice: Advice) -> None:
        for name, band in advice.bands.items():
            self._bands[name] = band, advice.sent_at
            self._choose_band(name)
        if advice.recipes is not None:
            self._learn(advice.recipes, advice)
        if advice.resend_after is not None and self._filter.time > advice.resend_after:
            self._filter.resend()
        elif advice.resend_after is not None:
            earlier = -math.inf if self._resend_after is None else self._resend_after
            self._resend_after = max(advice.resend_after, earlier)

    def _learn(self, recipes: Recipes, advice: Advice) -> None:
        self._recipes_sent_at = advice.sent_at
        if advice.revision != self.revision or recipes.all != self._recipes.all:
            before = self._formulas
            self._recipes, self.revision, self._formulas, self._readers = recipes, advice.revision, {}, {}
            self._derive_from(list(self._readings))
            self._state(self._readings)
            for name in before:
                if name not in self._formulas and name not in self._readings:
                    self._filter.retire(name)
            self._filter.resend()
        for name in self._readings:
            self._choose_band(name)

    def _derive_from(self, items: list[str]) -> None:
        for name in (name for item in items for name in self._recipes.brought_about_by(item)):
            if name not in self._formulas:
                self._formulas[name] = self._recipes.formula_of(name)
                for read in self._formulas[name].items:
                    self._readers.setdefault(read, []).append(name)
                    self._choose_band(read)

    def _state(self, together: Mapping[str, float]) -> None:
        for name, value in together.items():
            if name not in self._formulas:
                self._filter.offer(name, value)
        for name in dict.fromkeys(name for item in together for name in self._readers.get(item, ())):
            self._filter.offer(name, self._formulas[name].value_at(self._readings))

    def _choose_band(self, name: str) -> None:
        band, sent_at = self._bands.get(name, (EXACT, -1))
        is_asked_for = band != UNREAD and sent_at >= self._recipes_sent_at
        self._filter.apply(name, _WIDE if name in self._readers and not is_asked_for else band)

    def _resend_if_asked(self) -> None:
        if self._resend_after is not None and self._filter.time > self._resend_after:
            self._resend_after = None
            self._filter.resend()
