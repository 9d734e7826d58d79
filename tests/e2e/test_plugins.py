"""C plugins: the example, each part of the ABI, and plugins that misuse it."""

import subprocess

import pytest
from helpers import both, fuzz_command, kinds

DEMO = "examples/plugin/demo.c"
PROBES = "tests/e2e/plugins/probes.c"
# In the order of metafuzz_dtype, with their sizes.
DTYPES = (
    "b8:1 u8:1 i8:1 i16:2 i32:4 i64:8 f16:2 bf16:2 f32:4 f64:8 c32:4 c64:8 c128:16 u16:2 u32:4 "
    "u64:8 f8e4m3fn:1 f8e5m2:1 f8e4m3fnuz:1 f8e5m2fnuz:1 f8e8m0fnu:1"
)


@pytest.fixture(scope="module")
def probes(compile_plugin):
    return compile_plugin(PROBES)


def test_the_example_has_a_bug_that_replays_until_it_is_fixed(metafuzz, compile_plugin):
    buggy, fixed = compile_plugin(DEMO), compile_plugin(DEMO, "-DFIXED")
    report = metafuzz(*fuzz_command(*both(buggy)), code=1).json()
    errors = [finding for finding in report["findings"] if finding["level"] == "error"]
    assert kinds({"findings": errors}) == {("demo.scale.default", "stride")}
    shown = metafuzz("repro", *both(buggy), "-", stdin=errors[0]["case"], code=1).stdout
    assert "[2, 1] on the fake side, [1, 2] on the real side" in shown
    metafuzz("repro", *both(fixed), "-", stdin=errors[0]["case"])
    report = metafuzz(*fuzz_command(*both(fixed), "--strict", "--out", "fixed", cases=50000)).json()
    assert report["findings"] == []
    assert report["valid"] > report["calls"] / 3


def test_every_engine_finds_the_bug(metafuzz, compile_plugin, engine):
    flags = fuzz_command(*both(compile_plugin(DEMO)), "--engine", engine)
    assert ("demo.scale.default", "stride") in kinds(metafuzz(*flags, code=1).json())


def test_an_engine_runs_the_instrumented_build(metafuzz, compile_plugin, engine, tmp_path):
    compiler, flags = {
        "libfuzzer": ("clang", ["-fsanitize=fuzzer-no-link"]),
        "afl": ("afl-clang-fast", []),
    }[engine]
    # The instrumented build lacks the bug, so finding nothing shows that it ran.
    compile_plugin(DEMO, output=tmp_path / "demo.so")
    compile_plugin(
        DEMO, "-DFIXED", *flags, compiler=compiler, output=tmp_path / f"demo-{engine}.so"
    )
    assert metafuzz(*fuzz_command(*both("demo.so"), "--engine", engine)).json()["findings"] == []


@pytest.mark.parametrize(
    "sides",
    [["--fake", "PLUGIN"], ["--real", "PLUGIN"], ["--fake", "reference", "--real", "PLUGIN"]],
)
def test_an_aten_op_is_compared_with_the_built_in_sides(metafuzz, probes, sides):
    flags = [probes if word == "PLUGIN" else word for word in sides]
    report = metafuzz(*fuzz_command(*flags)).json()
    assert report["valid"] > 1000
    assert {op for op, _ in kinds(report)} <= {"aten.t.default"}


def test_an_aten_op_is_compared_with_pytorch(metafuzz, probes, torch_python):
    flags = ["--fake", probes, "--real", "torch-eager", "--python", torch_python]
    assert metafuzz(*fuzz_command(*flags, cases=300)).json()["valid"] > 100


def test_correct_ops_give_no_finding_and_a_broken_generator_is_named(metafuzz, probes):
    result = metafuzz(*fuzz_command(*both(probes), "--ops", "good.*", "--strict", cases=20000))
    assert result.json()["findings"] == []
    assert result.json()["valid"] > 10000
    assert "the generator of good.pack.default" in result.stderr


def test_a_generator_makes_calls(metafuzz, probes):
    flags = [*both(probes), "--ops", "good.views", "--seed", 1, "--cases", 20]
    assert "f8e5m2[41]" in metafuzz("generate", *flags).stdout


@pytest.mark.parametrize(
    ("op", "kind"),
    [
        ("no_fake", "unsupported"),
        ("alias", "alias"),
        ("write", "mutation"),
        ("bound", "bound"),
        *(
            (op, "crash")
            for op in ["overrun", "unset", "foreign", "rank", "view", "status", "segfault"]
        ),
    ],
)
def test_a_faulty_kernel_is_a_finding(metafuzz, probes, op, kind):
    case = f"x: f32[3]\ny = bad.{op}.default(x)\n"
    report = metafuzz("repro", "--json", "--strict", *both(probes), "-", stdin=case, code=1).json()
    assert kinds(report) == {(f"bad.{op}.default", kind)}


def test_a_kernel_sees_every_dtype_and_kind_of_argument(metafuzz, probes):
    dtypes = [entry.split(":") for entry in DTYPES.split()]
    cases = "".join(
        f"case {name}\nx: {name}[1]\ny = probe.echo.default(x, c=(1+2j))\n" for name, _ in dtypes
    )
    answers = metafuzz("eval", "--json", "--backend", probes, "-", stdin=cases).json_lines()
    assert [answer["message"] for answer in answers] == [
        f"{number} {size} 1 1.5 1+2 text 8 channels_last cpu 7,7 1 context"
        for number, (_, size) in enumerate(dtypes)
    ]


def test_eval_runs_the_fake_side_unless_it_is_asked_for_values(metafuzz, probes):
    def answer(case, *flags):
        return metafuzz("eval", "--json", "--backend", probes, *flags, "-", stdin=case).json()

    unknown = answer("x: f32[1]\ny = bad.bound.default(x)\n")
    assert unknown["outputs"][0]["sizes"] == [2, "u0"]
    assert unknown["outputs"][0]["strides"] == ["u0", 1]
    assert unknown["symbols"] == {"u0": [1, 9]}
    packed = answer("x: u16[2, 2][1, 2]\ny = good.pack.default(x)\n", "--values")
    assert packed["outputs"][0]["values"] == [1, 3, 2, 4]
    assert "must be a tensor" in answer("y = good.pack.default(2)\n")["message"]
    endless = answer("x: u8[1000000, 1000000][0, 0]\ny = good.pack.default(x)\n", "--values")
    assert "too many elements" in endless["message"]


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("-DABI=7", "ABI version 7"),
        ("-DABI=0", "abi_version unset"),
        ("-Dmetafuzz_plugin_entry=entry", "does not export metafuzz_plugin_entry"),
        ("-Draise=undefined_function", "undefined_function"),
        ('-DEXTRA_OP={"a::b(Tensor x", pack}', "op 17, 'a::b(Tensor x'"),
        ('-DEXTRA_OP={"aten.rellu.default", pack}', "Did you mean 'aten.relu"),
        ('-DEXTRA_OP={"aten::relu(int n) -> Tensor", pack}', "aten::relu(Tensor self)"),
        ('-DEXTRA_OP={"aten.t.default", pack}', "declared twice"),
        ('-DEXTRA_OP={"aten.relu.default"}', "at least one kernel"),
        ('-DEXTRA_OP={"aten.relu.default", pack, .tags="quick"}', "'quick' is no tag"),
    ],
)
def test_a_plugin_that_cannot_be_used_says_why(metafuzz, compile_plugin, flag, message):
    assert message in metafuzz("fuzz", *both(compile_plugin(PROBES, flag)), code=3).stderr


def test_a_path_that_is_no_plugin_says_so(metafuzz, tmp_path):
    assert "./absent.so" in metafuzz("fuzz", "--fake", "./absent.so", code=2).stderr
    (tmp_path / "text.so").write_text("not a library")
    assert "text.so" in metafuzz("fuzz", "--fake", "text.so", code=3).stderr


def test_the_headers_are_strict_c_and_cpp(root):
    for language, standard in [("c", "c99"), ("c++", "c++11")]:
        flags = ["-fsyntax-only", "-pedantic", "-Wall", "-Werror", "-Wno-unused-function"]
        headers = (root / "include/metafuzz").iterdir()
        subprocess.run(["clang", "-x", language, f"-std={standard}", *flags, *headers], check=True)
