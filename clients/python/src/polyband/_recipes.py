"""The job's definitions as a source knows them: which items to compute, and from which readings."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from polyband._formula import Formula, Step

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)
_LONGEST_CHAIN = 50
_MOST_STEPS = 4_000_000


class _Template:
    """A name such as ``{pump}.volts``. A placeholder matches one or more characters, up to the one that follows it."""

    def __init__(self, text: str) -> None:
        parts = _PLACEHOLDER.split(text)
        self.text = text
        self.placeholders: list[str] = list(dict.fromkeys(parts[1::2]))
        pattern = re.escape(parts[0])
        for index in range(1, len(parts), 2):
            group, after = f"g{self.placeholders.index(parts[index])}", parts[index + 1]
            any_but_next = f"[^{re.escape(after[0])}]" if after else "."
            pattern += f"(?P={group})" if parts[index] in parts[1:index:2] else f"(?P<{group}>{any_but_next}+)"
            pattern += re.escape(after)
        self._pattern = pattern

    def match(self, name: str) -> dict[str, str] | None:
        found = re.fullmatch(self._pattern, name, re.DOTALL)
        return dict(zip(self.placeholders, found.groups())) if found else None


def _fill(name: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], ""), name) if values else name


@dataclass(frozen=True)
class Recipe:
    """A definition. One that is not ``at_source`` is only written out in others."""

    name: str
    formula: Formula
    at_source: bool = True


class Recipes:
    """An exact name beats a pattern, and of patterns the first wins. Raises ValueError if they form a circle."""

    def __init__(self, recipes: Sequence[Recipe] = ()) -> None:
        self.all = list(recipes)
        named = [(_Template(recipe.name), recipe) for recipe in recipes]
        self._exact = {name.text: recipe for name, recipe in named if not name.placeholders}
        self._patterns = [(name, recipe) for name, recipe in named if name.placeholders]
        self._fixed_readers: dict[str, list[str]] = {}
        self._signs: list[tuple[_Template, str]] = []
        for name, recipe in named:
            for item in self.formula_of(name.text).items if recipe.at_source else ():
                if not name.placeholders:
                    self._fixed_readers.setdefault(item, []).append(name.text)
                elif set((measured := _Template(item)).placeholders).issuperset(name.placeholders):
                    self._signs.append((measured, name.text))

    def brought_about_by(self, item: str) -> list[str]:
        """The computed items that a reading of this one brings about."""
        filled = (_fill(name, values) for measured, name in self._signs if (values := measured.match(item)))
        names = dict.fromkeys([*self._fixed_readers.get(item, ()), *filled])
        return [name for name in names if (found := self._find(name)) and found[0].at_source]

    def formula_of(self, name: str) -> Formula:
        """An item's formula over readings alone."""
        steps: list[Step] = []
        self._write_out(name, 0, steps)
        return Formula(steps)

    def _find(self, name: str) -> tuple[Recipe, dict[str, str]] | None:
        if name in self._exact:
            return self._exact[name], {}
        return next(((recipe, values) for pattern, recipe in self._patterns if (values := pattern.match(name))), None)

    def _write_out(self, name: str, depth: int, steps: list[Step]) -> None:
        found = self._find(name)
        if found is None:
            steps.append("$" + name)
            return
        if depth > _LONGEST_CHAIN or len(steps) > _MOST_STEPS:
            raise ValueError(f"the definitions form a circle or grow too large at {name!r}")
        recipe, values = found
        for step in recipe.formula.steps:
            if isinstance(step, str) and step[0] == "$":
                self._write_out(_fill(step[1:], values), depth + 1, steps)
            elif isinstance(step, str) and step[0] == "#" and _NUMBER.fullmatch(values.get(step[1:], "")):
                steps.append(float(values[step[1:]]))
            else:
                steps.append(step)
