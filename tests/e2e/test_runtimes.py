"""Plugins for runtimes that are not PyTorch: their conventions, their aborts, and ggml."""

import os

import pytest
from helpers import both, build_with_cmake, fuzz_command, kinds

RUNTIME = "tests/e2e/plugins/runtime.c"
TRANSPOSED = "x: f32[2, 3][1, 2]\ny = aten.neg.default(x)\n"


@pytest.fixture(scope="module")
def aborting(compile_plugin):
    return compile_plugin(RUNTIME, "-DSTATES=.aborts_refuse=1")


def errors(report):
    return kinds({"findings": [each for each in report["findings"] if each["level"] == "error"]})


@pytest.mark.parametrize(
    ("states", "flags", "found"),
    [
        ("", [], {"stride", "value"}),
        ('.ignore="offset, stride"', [], {"value"}),
        ('.ignore="stride", .tolerance=1000', [], set()),
        ('.ignore="stride", .tolerance=1000', ["--tolerance", 1], {"value"}),
        (".tolerance=1000", ["--ignore", "stride"], set()),
    ],
)
def test_a_plugin_states_its_conventions(metafuzz, compile_plugin, states, flags, found):
    sides = ["--fake", "reference", "--real", compile_plugin(RUNTIME, f"-DSTATES={states}")]
    result = metafuzz(
        "repro", "--json", *sides, *flags, "-", stdin=TRANSPOSED, code=int(bool(found))
    )
    assert {kind for _, kind in kinds(result.json())} == found
    assert ("asks to leave out" in result.stderr) == ("ignore" in states)


def test_conventions_hold_on_the_fake_side_and_under_an_engine(metafuzz, compile_plugin, engine):
    flags = ["--ops", "neg", "--engine", engine]
    metafuzz(*fuzz_command("--fake", compile_plugin(RUNTIME), *flags, "--out", "plain"), code=1)
    stated = compile_plugin(RUNTIME, '-DSTATES=.ignore="stride"')
    assert errors(metafuzz(*fuzz_command("--fake", stated, *flags)).json()) == set()


@pytest.mark.parametrize(
    ("states", "message"),
    [('.ignore="strides"', "'strides', which is no kind"), (".tolerance=-1", "`tolerance`")],
)
def test_a_mistaken_convention_is_refused(metafuzz, compile_plugin, states, message):
    plugin = compile_plugin(RUNTIME, f"-DSTATES={states}")
    assert message in metafuzz("fuzz", *both(plugin), code=3).stderr


def test_an_abort_is_a_refusal_with_the_kernels_own_words(metafuzz, aborting, compile_plugin):
    cases = "".join(f"case\nx: f32{[1] * rank}\ny = own.picky.default(x)\n" for rank in range(5))
    result = metafuzz("eval", "--json", "--backend", aborting, "-", stdin=cases)
    answers = [(each["status"], each.get("message")) for each in result.json_lines()]
    assert answers[0][0] == "error" and "x->rank != 0" in answers[0][1]
    assert answers[1:] == [
        ("ok", None),
        ("unsupported", "no matrices yet"),
        ("error", "no cubes"),
        ("error", "the kernel aborted"),
    ]
    assert result.stderr == ""
    plain = metafuzz("eval", "--json", "--backend", compile_plugin(RUNTIME), "-", stdin=cases)
    assert [each["status"] for each in plain.json_lines()] == ["crash", "ok", *["crash"] * 3]


def test_a_campaign_goes_on_through_aborts(metafuzz, aborting):
    report = metafuzz(*fuzz_command(*both(aborting), "--ops", "own.picky")).json()
    assert report["findings"] == [] and 0 < report["valid"] < report["calls"]
    assert "crash-or-hang" not in report["not_compared"]


def test_a_damaged_heap_is_still_a_crash_and_other_output_is_kept(metafuzz, aborting):
    cases = "x: f32[1]\ny = own.chatty.default(x)\nz = own.frees_twice.default(x)\n"
    result = metafuzz("repro", "--json", *both(aborting), "-", stdin=cases, code=1)
    assert kinds(result.json()) == {("own.frees_twice.default", "crash")}
    assert "a word from the kernel" in result.stderr


def test_a_write_far_past_a_result_does_not_reach_the_campaign(metafuzz, aborting):
    result = metafuzz(*fuzz_command(*both(aborting), "--ops", "own.floods,neg", cases=300), code=1)
    assert kinds(result.json()) == {("own.floods.default", "crash")}
    assert result.json()["cases"] == 300 and "corrupt" not in result.stderr


def test_ggml_overruns_in_pool_2d_and_its_conventions_are_no_errors(
    metafuzz, root, prefix, tmp_path, require
):
    ggml = os.environ.get("METAFUZZ_GGML")
    require(ggml, "needs ggml: set METAFUZZ_GGML to its prefix, or run scripts/test --torch")
    build_with_cmake(
        root / "examples/ggml", tmp_path, f"{prefix};{ggml}", "-DCMAKE_C_FLAGS=-Wall -Werror"
    )
    overrun = ("aten.avg_pool2d.default", "crash")

    def search(out, *sides, code=1):
        return metafuzz(*fuzz_command(*sides, "--out", out, cases=50000), code=code).json()

    # Both kernels take the innermost dim to be dense, and neither checks that.
    faulty = {"aten.avg_pool2d.default", "aten.sum.default"}
    report = search("own", *both("ggml.so"))
    assert overrun in errors(report) and report["valid"] > 20000
    assert all(f["op"] in faulty and "unusual strides" in f["trigger"] for f in report["findings"])
    assert errors(search("graph", "--fake", "ggml.so", code=0)) == set()
    found = errors(search("values", "--fake", "reference", "--real", "ggml.so"))
    assert {op for op, _ in found} == faulty and ("aten.sum.default", "value") in found
