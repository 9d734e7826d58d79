"""The layering of the folders, and the independence of the two built-in sides."""

import re
import subprocess

import pytest

MAY_INCLUDE = {
    "core": set(),
    "kernels": {"core"},
    "reference": {"core"},
    "harness": {"core", "include"},
    "reports": {"core", "harness"},
    "fuzz": {"core", "harness", "reports"},
    "cli": {"core", "kernels", "reference", "harness", "reports", "include"},
}
ENTRY_POINTS = {"mf_meta_library", "mf_reference_library"}
# What allocates, reads or computes the contents of tensors.
DATA_SYMBOL = re.compile(r"mf_heap_|mf_(load|store)$|cblas_|LAPACKE_|(m|c|re|aligned_)alloc$")


@pytest.fixture(scope="module")
def symbols(binary):
    def of(folder, which):
        library = binary.parent / f"libmf_{folder}.a"
        command = ["nm", "--extern-only", "--format=just-symbols", f"--{which}-only", library]
        names = set(subprocess.check_output(command, text=True).split())
        assert any(name.startswith("mf_") for name in names)
        return names

    return of


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_includes_follow_the_layering(root, folder):
    includes = [
        (str(file.relative_to(root)), header)
        for file in (root / folder).rglob("*.[ch]")
        for header in re.findall(r'^\s*#\s*include\s*"(.*)"', file.read_text(), re.MULTILINE)
    ]
    assert includes
    allowed = MAY_INCLUDE[folder] | {folder}
    breaches = [
        (file, header)
        for file, header in includes
        if header.split("/")[0] not in allowed or ".." in header
    ]
    assert breaches == []


@pytest.mark.parametrize(
    ("user", "provider"),
    [
        ("core", "kernels"),
        ("core", "reference"),
        ("core", "harness"),
        ("kernels", "reference"),
        ("kernels", "harness"),
        ("reference", "kernels"),
        ("reference", "harness"),
    ],
)
def test_library_uses_no_symbol_of(symbols, user, provider):
    assert symbols(user, "undefined") & symbols(provider, "defined") == set()


def test_harness_knows_the_sides_by_their_entry_points_alone(symbols):
    sides = symbols("kernels", "defined") | symbols("reference", "defined")
    assert symbols("harness", "undefined") & sides == ENTRY_POINTS


def test_only_the_real_side_touches_data(symbols):
    def data_symbols(folder):
        return {name for name in symbols(folder, "undefined") if DATA_SYMBOL.match(name)}

    assert data_symbols("kernels") == set()
    assert data_symbols("reference")


@pytest.mark.parametrize("folder", ["core", "kernels", "reference", "harness", "reports"])
def test_external_names_have_the_prefix(symbols, folder):
    # BLAS calls xerbla_ on a bad argument, and names in two underscores are the compiler's.
    pattern = re.compile(r"mf_|__|(cblas_|LAPACKE_)?xerbla_?$")
    assert {name for name in symbols(folder, "defined") if not pattern.match(name)} == set()
