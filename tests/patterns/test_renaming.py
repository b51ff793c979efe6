import pytest

from eatm.errors import EatmWarning
from eatm.patterns.renaming import variants_in_step, with_variants_in_step
from eatm.patterns.template import Pattern


def clause(names):
    return "ENT has " + " and ".join(f"{{{name}}}" for name in names)


@pytest.mark.parametrize(
    ("text", "variants", "expected"),
    [
        ("abc", ["a", "bc"], ["a", "bc"]),
        ("axc", ["ab", "cb"], ["ax", "cx"]),
        ("xyz", ["a", "ab", "cba"], ["x", "xy", "zyx"]),
        ("xbc", ["a", "b"], ["x", "b"]),  # c, which no variant has, lies beyond b
        ("cxa", ["ab", "c"], ["ax", "c"]),  # reworded too
        ("ac", ["ab", "ac"], [None, "ac"]),  # b was deleted
        ("ab", ["b", "bc"], ["b", None]),  # c was deleted, and did not become a
        ("xb", ["a", ""], [None, ""]),  # a is either of them
        ("xc", ["a", "b", "c"], [None, None, "c"]),  # one was renamed and one deleted
    ],
)
def test_learned_variants_follow_a_rename_that_can_be_told(text, variants, expected):
    pattern = Pattern("0.1", clause(text), 9, variants=tuple(map(clause, variants)))
    assert variants_in_step(pattern) == [None if names is None else clause(names) for names in expected]


def test_typed_variants_may_have_their_slots_in_any_order():
    pattern = Pattern("t", clause("xb"), 0, variants=(clause("ba"),))
    assert with_variants_in_step(pattern).variants == (clause("bx"),)


@pytest.mark.filterwarnings("error")
def test_a_variant_that_is_left_out_is_warned_of_once():
    pattern = Pattern("0.1", clause("a"), 9, variants=("ENT got {a}", "ENT got {a} in {b}"), line=7)
    with pytest.warns(EatmWarning, match=r"Line 7 .* 'ENT got \{a\} in \{b\}' is left out.* no slot \{b\}"):
        stepped = with_variants_in_step(pattern)
    assert stepped.variants == ("ENT got {a}",)
    assert with_variants_in_step(stepped) == stepped
