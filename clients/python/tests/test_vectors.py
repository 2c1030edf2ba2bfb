"""The protocol's vectors, which the Java publisher passes too."""

import json
import math
from pathlib import Path

import pytest

from polyband._filter import Filter
from polyband._formula import Formula
from polyband._protocol import Outbox, read_advice, read_band
from polyband._reporter import Reporter

VECTORS = json.loads((Path(__file__).parents[2] / "vectors.json").read_text(encoding="utf-8"))


def number(value):
    return math.nan if value is None else float(value)


def numbers(values):
    return {name: number(value) for name, value in values.items()}


@pytest.mark.parametrize("case", VECTORS["widths"], ids=str)
def test_a_value_is_stated_with_its_width(case):
    said = []
    source_filter = Filter(1000, said.append)
    source_filter.apply("a", read_band(case["band"]))
    source_filter.offer("a", number(case["value"]))

    assert [statement.band for statement in said] == [case["width"]]


@pytest.mark.parametrize("case", VECTORS["formulas"], ids=lambda case: case["text"])
def test_a_formula_has_its_value(case):
    value = Formula(case["steps"]).value_at(numbers(VECTORS["readings"]))

    assert value == pytest.approx(number(case["value"]), rel=1e-11, nan_ok=True)


@pytest.mark.parametrize("steps", VECTORS["notFormulas"], ids=str)
def test_other_steps_are_refused(steps):
    with pytest.raises(ValueError, match=r"step|one number"):
        Formula(steps)


@pytest.mark.parametrize("case", VECTORS["conversations"], ids=lambda case: case["name"])
def test_a_device_says_what_it_must(case):
    outbox = Outbox()
    reporter = Reporter(Filter(case["heartbeat"], lambda statement: outbox.add(statement, reporter.revision)))
    for step in case["steps"]:
        reporter.offer(numbers(step.get("read", {})), step["at"])
        if "advice" in step:
            reporter.take(read_advice(json.dumps(step["advice"]).encode()))

        assert [json.loads(line) for line in outbox.message().splitlines()] == step["frames"], step
        outbox.confirm()
