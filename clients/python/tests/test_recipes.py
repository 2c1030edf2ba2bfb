import pytest

from polyband._formula import Formula
from polyband._recipes import Recipe, Recipes

PLANT = Recipes(
    [
        Recipe("{p}.kw", Formula(["${p}.volts", "${p}.gain", "*"])),
        Recipe("{p}.gain", Formula([1]), at_source=False),
        Recipe("old.gain", Formula([2]), at_source=False),
        Recipe("shut.kw", Formula([0]), at_source=False),
        Recipe("x{n}-{n}", Formula(["$raw{n}", "#n", "*"])),
    ]
)


def test_a_reading_brings_about_the_items_whose_placeholders_it_fills():
    assert PLANT.brought_about_by("a.volts") == ["a.kw"]
    assert PLANT.brought_about_by("a.b.volts") == []
    assert PLANT.brought_about_by("shut.volts") == []
    assert PLANT.brought_about_by("raw12") == ["x12-12"]


def test_other_definitions_are_written_out_and_an_exact_name_wins():
    assert PLANT.formula_of("a.kw").steps == ["$a.volts", 1, "*"]
    assert PLANT.formula_of("old.kw").steps == ["$old.volts", 2, "*"]
    assert PLANT.formula_of("x12-12").steps == ["$raw12", 12, "*"]
    assert PLANT.formula_of("x1-2").steps == ["$x1-2"]


def test_a_circle_is_refused():
    with pytest.raises(ValueError, match="circle"):
        Recipes([Recipe("a", Formula(["$b"])), Recipe("b", Formula(["$a"]))])
