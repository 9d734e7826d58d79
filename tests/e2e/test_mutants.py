"""scripts/mutants: the faults that it plants, and its verdicts on them."""

import re

import pytest

FILE = "kernels/view/reshape.c"


@pytest.fixture
def script(metafuzz, root):
    return metafuzz.sibling(root / "scripts/mutants")


def test_plants_each_kind_of_fault_but_none_in_a_message(script):
    listing = script("--list", FILE)
    assert listing.stderr == ""  # no entry among the equivalents is outdated
    for change in [
        "+ if (first <= last)",
        "+ if (first >= last)",
        "- if (first > last)\n+ if (false)",
        "+ if (first == last || self->rank)",
        "+ mf_meta_swap_dims(result, 0, 2);",
        "+ (void)(mf_meta_check_rank(call, result->rank + 1));",
        "+ shape->sizes[inferred] = mf_size_div(rest, numel);",
    ]:
        assert change in listing.stdout
    assert "comes after end_dim" not in listing.stdout


def test_tells_a_fault_from_a_harmless_change_and_leaves_the_tree_alone(script, root):
    source, listing = (root / FILE).read_text(), script("--list", FILE).stdout
    faulty, harmless, ill_typed = (
        re.search(rf"^(\w+)  .*\n.*\n.*\n\+ {re.escape(line)}$", listing, re.MULTILINE)[1]
        for line in [
            "shape->sizes[inferred] = mf_size_div(rest, numel);",
            "mf_meta_swap_dims(result, 1, 0);",
            "mf_meta_remove_dim(d, result);",
        ]
    )
    report = script("--seconds", 1, "--jobs", 1, faulty, harmless, ill_typed, code=1).stdout
    assert re.search(rf"^caught +{faulty} .* in aten\.(view|reshape|_unsafe_view)", report, re.M)
    assert re.search(rf"^survived +{harmless} ", report, re.M)
    assert "Caught 1 of 2 (50.0%)" in report
    assert "1 that do not compile" in report
    assert (root / FILE).read_text() == source


def test_refuses_what_names_no_mutant(script):
    assert "'kernels/none.c' is no mutant's id" in script("kernels/none.c", code=2).stderr
