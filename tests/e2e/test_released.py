"""Today's build opens everything that a release wrote, and still prints what it printed."""

import json
import shutil
import subprocess

import pytest

# For people to read, so free to change.
PROSE = {"message", "detail"}


@pytest.fixture(params=[1, 2])
def release(request):
    return request.param


def only(release):
    return pytest.mark.parametrize("release", [release])


def build_plugin(folder, *flags):
    command = ["cc", "-shared", "-fPIC", "-Iinclude", *flags, "plugin.c", "-o", "plugin.so"]
    subprocess.run(command, cwd=folder, check=True)


@pytest.fixture
def released(root, release, tmp_path):
    """A copy of the files in the test's own folder, with the plugin as it was last fuzzed."""
    shutil.copytree(root / f"tests/released/{release}", tmp_path, dirs_exist_ok=True)
    build_plugin(tmp_path, "-DBROKEN")
    return tmp_path


@pytest.fixture(params=["plugin", "torch"])
def name(request):
    return request.param


@pytest.fixture
def sides(name, released, request):
    if name == "plugin":
        return ["--fake", "./plugin.so", "--real", "./plugin.so"]
    imports = ["--import", "ops.py"] if (released / "ops.py").exists() else []
    return ["--torch", "--python", request.getfixturevalue("torch_python"), *imports]


@pytest.fixture
def stored(released, name):
    """The campaign's report, as the release wrote it."""
    return json.loads((released / f"{name}-campaign/report.json").read_text())


def cut_down(new, old):
    """`new` without the members that were added since `old`, and with the prose of `old`."""
    if isinstance(new, dict) and isinstance(old, dict):
        kept = old.keys() & new.keys()
        return {key: old[key] if key in PROSE else cut_down(new[key], old[key]) for key in kept}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [cut_down(*pair) for pair in zip(new, old, strict=True)]
    return new


def having(status, report, *keys):
    findings = report["findings"]
    return {tuple(each[key] for key in keys) for each in findings if each["status"] == status}


def test_a_campaign_is_reported_and_merged_whole(metafuzz, released, name, stored):
    folder = f"{name}-campaign"
    corpus = (released / folder / "corpus.case").read_text()
    for result in [
        metafuzz("report", "--json", folder),
        metafuzz("merge", "--json", folder, "--out", "merged", code=1),
    ]:
        assert cut_down(result.json(), stored) == stored
        assert "damaged" not in result.stderr
    assert (released / "merged/corpus.case").read_text().count("\ncase ") == corpus.count("\ncase ")


def test_every_finding_replays_and_resumes_under_its_id(metafuzz, name, sides, stored):
    folder, keys = f"{name}-campaign", ("id", "op", "kind", "level")
    replayed = metafuzz("repro", "--json", *sides, folder, code=1)
    assert having("new", replayed.json(), *keys) == having("new", stored, *keys)

    flags = ["--ops", ",".join(stored["ops"]), "--cases", 20, "--seed", 1, "--jobs", 1]
    resumed = metafuzz("fuzz", "--json", *sides, *flags, "--out", folder, code=1)
    assert having("new", resumed.json(), *keys) >= having("new", stored, *keys)
    assert "damaged" not in resumed.stderr
    total = metafuzz("report", "--json", folder).json()["cases"]
    assert total == stored["cases"] + resumed.json()["cases"]


def test_a_baseline_covers_its_findings_and_survives_an_update(
    metafuzz, released, name, sides, stored
):
    folder, baseline = f"{name}-campaign", released / f"{name}-baseline.txt"
    replayed = metafuzz("repro", "--json", *sides, "--baseline", baseline, folder).json()
    assert having("known", replayed, "id") == having("new", stored, "id")
    entries = baseline.read_text().split("\n\n", 1)[1]
    metafuzz("baseline", folder, "-o", baseline)
    assert baseline.read_text().endswith(entries)


@only(1)
@pytest.mark.usefixtures("released")
def test_a_baseline_and_a_finding_name_their_backends(metafuzz):
    known = having("known", metafuzz("repro", "--json", "plugin-baseline.txt").json(), "kind")
    assert known == {("shape",), ("bound",), ("stride",), ("stride-exact",)}
    finding = metafuzz("repro", "--json", "plugin-campaign/findings/758983278fad", code=1).json()
    assert having("new", finding, "op", "kind") == {("old.copy.default", "stride")}


@only(1)
@pytest.mark.usefixtures("released")
def test_a_plugin_built_on_the_old_header_computes_and_generates(metafuzz):
    def outputs(call):
        flags = ["--json", "--values", "--backend", "./plugin.so", "-"]
        return metafuzz("eval", *flags, stdin=f"x: f32[2, 2][1, 2]\n{call}\n").json()["outputs"]

    assert outputs("old.copy.default(x, 0.5)")[0]["values"] == [0.5, 1.5, 1, 2]
    view, integer, real = outputs("old.views.default([x], 2, 'b', 1.5j)")
    assert (view["alias"], integer["values"], real["values"]) == ("x", [2 + ord("b")], [1.5])
    flags = ["--fake", "./plugin.so", "--real", "./plugin.so", "--ops", "old.views", "--seed", 1]
    generated = metafuzz("generate", *flags, "--cases", 20).stdout
    assert "f32[41]" in generated
    assert "7.0, 7.0, 7.0" in generated


@only(2)
def test_stored_passing_cases_show_a_regression(metafuzz, released):
    def regressions(*flags):
        build_plugin(released, *flags)
        sides = ["--fake", "./plugin.so", "--real", "./plugin.so"]
        since = ["--since", "plugin-campaign", "--cases", 1, "--seed", 1, "--out", f"o{len(flags)}"]
        report = metafuzz("fuzz", "--json", *sides, *since, code=None).json()
        return {each["op"] for each in report["findings"] if each["regression"]}

    assert regressions() == set()
    assert regressions("-DBROKEN") == {"old.flag.default"}


@only(2)
def test_a_program_built_on_the_old_header_infers_the_same(released, binary):
    library = binary.with_name("libmetafuzz-infer.a")
    command = ["cc", "-Iinclude", "infer.c", library, "-lm", "-o", "infer"]
    subprocess.run(command, cwd=released, check=True)
    printed = subprocess.check_output([released / "infer", "8", "32", "1"], text=True)
    assert printed == (released / "infer.txt").read_text()


@pytest.mark.parametrize(
    ("release", "file", "command"),
    [
        (1, "syntax.jsonl", "eval --json --values --backend reference syntax.case"),
        (1, "coverage.json", "coverage --json plugin-campaign"),
        (1, "ops.json", "ops --json aten.add.Tensor"),
        (2, "syntax.jsonl", "eval --json --values --backend torch-eager syntax.case"),
        (2, "coverage.json", "coverage --json --lines torch-campaign"),
        (2, "ops.json", "ops --json aten.add.Tensor"),
    ],
)
def test_json_keeps_its_members_and_their_meaning(metafuzz, released, file, command, request):
    flags = (
        ["--python", request.getfixturevalue("torch_python")] if "torch-eager" in command else []
    )
    old = [json.loads(line) for line in (released / file).read_text().splitlines()]
    assert cut_down(metafuzz(*command.split(), *flags).json_lines(), old) == old


def test_every_command_keeps_its_flags(metafuzz, released):
    for command, *flags in map(str.split, (released / "flags.txt").read_text().splitlines()):
        assert set(flags) <= set(metafuzz(command, "--help").stdout.split()), command


@only(1)
@pytest.mark.parametrize(
    ("path", "replayed"),
    [
        ("syntax.case", "syntax.case"),
        ("plugin-baseline.txt", "plugin-baseline.txt"),
        ("plugin-campaign/campaign.json", "plugin-campaign"),
        ("plugin-campaign/findings/758983278fad/finding.json",) * 2,
    ],
)
def test_a_newer_format_is_refused(metafuzz, released, path, replayed):
    text = (released / path).read_text()
    newer = text.replace("\nformat 1", "\nformat 99").replace('"format": 1', '"format": 99')
    (released / path).write_text(newer)
    stderr = metafuzz("repro", replayed, code=2).stderr
    assert "newer metafuzz" in stderr or "in format 99" in stderr
