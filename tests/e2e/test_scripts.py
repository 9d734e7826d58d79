"""scripts/fuzz, as a user calls it."""

import pytest


@pytest.fixture
def script(metafuzz, root):
    return metafuzz.sibling(root / "scripts/fuzz")


def test_passes_arguments_on_and_keeps_standard_output_clean(script, tmp_path):
    (tmp_path / "my seeds.case").write_text("x: f32[2]\ny = aten.neg.default(x)\n")
    flags = ["--json", "--ops", "neg", "--seeds", "my seeds.case", "--cases", 100, "--out", "here"]
    assert script(*flags).json()["cases"] == 100
    assert (tmp_path / "here").is_dir()


def test_is_quiet_once_built_and_passes_the_exit_code_on(script, metafuzz):
    script("--help")
    assert script("--no-such-flag", code=2) == metafuzz("fuzz", "--no-such-flag", code=2)
