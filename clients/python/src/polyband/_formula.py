"""A stack machine for the job's formulas. It knows a fixed set of steps, so no formula can do anything but compute."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Union

#: A number, ``$item``, ``#placeholder``, or the name of an operation.
Step = Union[float, str]


def _power(base: float, exponent: float) -> float:
    return base * base if exponent == 2 else math.sqrt(base) if exponent == 0.5 else math.pow(base, exponent)


_OPERATIONS: dict[str, tuple[int, Callable[..., float]]] = {
    "+": (2, operator.add),
    "-": (2, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "^": (2, _power),
    "neg": (1, operator.neg),
    "abs": (1, abs),
    "exp": (1, math.exp),
    "ln": (1, math.log),
    "log10": (1, math.log10),
    "sin": (1, math.sin),
    "cos": (1, math.cos),
    "tan": (1, math.tan),
    "asin": (1, math.asin),
    "acos": (1, math.acos),
    "atan": (1, math.atan),
    "ncdf": (1, lambda x: math.erfc(-x / math.sqrt(2)) / 2),
    "atan2": (2, math.atan2),
    "hypot": (2, math.hypot),
    "min": (2, min),
    "max": (2, max),
    "<": (2, operator.lt),
    "<=": (2, operator.le),
    "=": (2, operator.eq),
    "and": (2, min),
    "or": (2, max),
    "not": (1, lambda test: 1 - test),
    "default": (2, lambda value, fallback: fallback if math.isnan(value) else value),
    "if": (3, lambda test, yes, no: test if math.isnan(test) else yes if test == 1 else no),
}

#: Only these can have a value while an operand has none.
_FORGIVING = {"default", "if"}


class Formula:
    """Steps in postfix order. Raises ValueError unless all are known and they leave one number."""

    def __init__(self, steps: Sequence[object]) -> None:
        self.steps = [_checked(step) for step in steps]
        depth = 0
        for step in self.steps:
            depth += 1 - _OPERATIONS[step][0] if isinstance(step, str) and step in _OPERATIONS else 1
            if depth < 1:
                raise ValueError(f"the step {step!r} lacks an operand")
        if depth != 1:
            raise ValueError(f"a formula must leave one number, not {depth}")
        self.items = list(dict.fromkeys(step[1:] for step in self.steps if isinstance(step, str) and step[0] == "$"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.steps == other.steps

    def value_at(self, values: Mapping[str, float]) -> float:
        """The value, or NaN where it is undefined or overflows."""
        stack: list[float] = []
        for step in self.steps:
            if not isinstance(step, str):
                stack.append(step)
            elif step in _OPERATIONS:
                count = _OPERATIONS[step][0]
                stack[-count:] = [_apply(step, stack[-count:])]
            else:
                stack.append(values.get(step[1:], math.nan) if step[0] == "$" else math.nan)
        return stack[0]


def _checked(step: object) -> Step:
    if isinstance(step, (int, float)):
        return float(step)
    if isinstance(step, str) and (step in _OPERATIONS or step.startswith(("$", "#"))):
        return step
    raise ValueError(f"{step!r} is no step of a formula")


def _apply(word: str, operands: list[float]) -> float:
    if word not in _FORGIVING and any(map(math.isnan, operands)):
        return math.nan
    try:
        value = float(_OPERATIONS[word][1](*operands))
    except (ArithmeticError, ValueError):
        return math.nan
    return value if math.isfinite(value) else math.nan
