"""The layering of the folders, and the independence of the two built-in sides."""

import graphlib
import itertools
import re
import subprocess

import pytest

# Each folder may include only those in earlier rows, as in docs/contributing/architecture.md.
LAYERS = [
    ["include"],
    ["core/base"],
    ["core/tensor"],
    ["core/abi"],
    ["kernels", "reference"],
    ["infer"],
    ["core/case"],
    ["core/fx"],
    ["harness/backend"],
    ["harness/generate"],
    ["harness/check"],
    ["harness/triage"],
    ["harness/store"],
    ["harness/campaign"],
    ["reports"],
    ["harness/targets"],
    ["cli", "fuzz"],
]
PLACE = {folder: place for place, row in enumerate(LAYERS) for folder in row}
ONLY_FOR = {
    "include": {"core/abi", "infer", "harness/targets", "cli"},
    "core/abi": {"infer", "harness/targets"},
    "kernels": {"infer", "harness/targets"},
    "infer": set(),
    "reference": {"harness/targets"},
}
PYTHON_LAYERS = ["portable", "worker", "diagnosis", "server", "recorder", "api"]
LIBRARIES = ["core", "kernels", "reference", "harness", "reports", "targets"]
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


def folder_of(path):
    return next((folder for folder in PLACE if path.startswith(f"{folder}/")), None)


def may_include(file, header):
    user, provider = folder_of(file), folder_of(header)
    if user == "include":  # installed headers name each other by their own folder
        return "/" not in header
    if user is None or provider is None or ".." in header:
        return False
    is_allowed = PLACE[provider] < PLACE[user] and user in ONLY_FOR.get(provider, {user})
    return user == provider or is_allowed


def sources(root):
    tops = {folder.split("/")[0] for folder in PLACE}
    files = [file for top in tops for file in (root / top).rglob("*.[ch]")]
    return {str(file.relative_to(root)): file.read_text() for file in files}


def includes(root):
    pattern = re.compile(r'^\s*#\s*include\s*"(.*)"', re.MULTILINE)
    return {file: pattern.findall(text) for file, text in sources(root).items()}


def breaches(graph):
    return [
        (file, h) for file, headers in graph.items() for h in headers if not may_include(file, h)
    ]


def test_every_source_lies_in_a_layer_and_every_layer_has_one(root):
    assert {folder_of(file) for file in sources(root)} == set(PLACE)


def test_includes_follow_the_layering(root):
    assert breaches(includes(root)) == []


def test_no_header_includes_itself_through_others(root):
    graphlib.TopologicalSorter(includes(root)).prepare()


def test_a_cycle_between_any_two_folders_is_a_breach():
    for first, second in itertools.combinations(PLACE, 2):
        assert breaches({f"{first}/a.h": [f"{second}/b.h"], f"{second}/b.h": [f"{first}/a.h"]})


def test_python_imports_follow_the_layering(root):
    for place, package in enumerate(PYTHON_LAYERS):
        text = "".join(f.read_text() for f in (root / "python/metafuzz" / package).rglob("*.py"))
        imported = set(re.findall(r"(?:from|import) metafuzz\.(\w+)", text))
        assert imported and imported <= set(PYTHON_LAYERS[: place + 1])


def test_generic_code_names_no_backend_of_pytorch(root):
    naming = {file for file, text in sources(root).items() if re.search(r'"torch-|mf_torch_', text)}
    assert {folder_of(file) for file in naming} - {"cli", "fuzz"} == {"harness/targets"}


def test_the_worker_client_knows_nothing_of_pytorch(root):
    text = "".join(file.read_text() for file in (root / "harness/backend/worker").iterdir())
    assert "mf_remote_open" in text
    assert re.findall(r"(?i)\w*(?:torch|python)\w*", text) == []


@pytest.mark.parametrize(("user", "provider"), list(itertools.combinations(LIBRARIES, 2)))
def test_library_uses_no_symbol_of_a_later_one(symbols, user, provider):
    assert symbols(user, "undefined") & symbols(provider, "defined") == set()


def test_the_sides_are_known_only_to_the_targets_and_by_their_entry_points(symbols):
    assert symbols("reference", "undefined") & symbols("kernels", "defined") == set()
    sides = symbols("kernels", "defined") | symbols("reference", "defined")
    assert (symbols("harness", "undefined") | symbols("reports", "undefined")) & sides == set()
    assert symbols("targets", "undefined") & sides == ENTRY_POINTS


def test_only_the_real_side_touches_data(symbols):
    def data_symbols(folder):
        return {name for name in symbols(folder, "undefined") if DATA_SYMBOL.match(name)}

    assert data_symbols("kernels") == set()
    assert data_symbols("reference")


@pytest.mark.parametrize("folder", LIBRARIES)
def test_external_names_have_the_prefix(symbols, folder):
    # BLAS calls xerbla_ on a bad argument, and names in two underscores are the compiler's.
    pattern = re.compile(r"mf_|__|(cblas_|LAPACKE_)?xerbla_?$")
    assert {name for name in symbols(folder, "defined") if not pattern.match(name)} == set()
