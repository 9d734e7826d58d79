"""A PyTorch worker that babbles, stalls or exits gives a clear error or a correct verdict."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import Program

CASES = "".join(
    f"case {name}\nx: f32[2]\ny = aten.{op}.default(x)\n"
    for name, op in [("before", "neg"), ("abs", "abs"), ("after", "neg")]
)
DEATHS = ["exits", "aborts"]
NONSENSE = ["raises", "babbles", "is-ill-typed", "breaks-off", "floods", "drips"]
FAULTS = [*DEATHS, "stalls", *NONSENSE]

# What the error must say when no call is to blame.
FATAL = {
    "start exits": "does not answer",
    "start aborts": "died of signal 6",
    "start raises": "MemoryError",
    "start babbles": "Segmentation fault?",
    **{f"start {fault}": "was not ready within" for fault in ["stalls", "drips"]},
    **{f"list {fault}": "does not answer" for fault in [*DEATHS, "raises"]},
    **{f"list {fault}": "malformed list of its ops" for fault in ["babbles", "is-ill-typed"]},
    "list is-older": "speaks version 1 of the worker protocol, and this program speaks version 2",
    "list is-newer": "speaks version 3 of the worker protocol, and this program speaks version 2",
    **{f"list {fault}": "no readable reply" for fault in ["breaks-off", "floods", "drips"]},
    **{f"{stage} stalls": "was not ready within" for stage in ["list", "fork"]},
    **{f"fork {fault}": "PyTorch worker" for fault in ["exits", "babbles", "breaks-off"]},
    **{f"always {fault}": "dies even when it is given no call" for fault in DEATHS},
    "always stalls": "hangs even when it is given no call",
    **{f"always {fault}": "no readable reply" for fault in ["raises", "babbles", "is-ill-typed"]},
    "always repeats": "no readable reply",
}
TRANSIENT = [f"once {fault}" for fault in [*FAULTS, "repeats"]]
ON_ONE_OP = {
    **{f"abs {fault}": "crash" for fault in DEATHS},
    "abs stalls": "hang",
    **{f"abs {fault}": "own-failure" for fault in [*NONSENSE, "repeats"] if fault != "floods"},
}


@pytest.fixture(scope="module")
def mock_python(tmp_path_factory):
    path = tmp_path_factory.mktemp("mock") / "python"
    mock = Path(__file__).with_name("mock_python.py")
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{mock}" "$@"\n')
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def evaluated(binary, mock_python, tmp_path_factory):
    """The result of `eval` by scenario. They run side by side, since several mostly wait."""

    def evaluate(scenario, folder):
        env = {"MOCK": scenario}
        if scenario in FATAL and scenario.endswith(("stalls", "drips")):
            env["METAFUZZ_START_TIMEOUT"] = 8
        flags = ["--backend", "torch-eager", "--python", mock_python, "--timeout", "0.02", "--json"]
        return Program(binary, folder)("eval", "-", *flags, stdin=CASES, env=env, code=None)

    scenarios = sorted(
        [*FATAL, *TRANSIENT, *ON_ONE_OP], key=lambda name: not name.endswith(("stalls", "drips"))
    )
    with ThreadPoolExecutor(14) as pool:
        yield {
            name: pool.submit(evaluate, name, tmp_path_factory.mktemp("run")) for name in scenarios
        }


def statuses(result):
    assert result.code == 0, result.stderr
    answers = {answer["case"]: answer for answer in result.json_lines()}
    for answer in answers.values():
        assert answer["status"] != "ok" or answer["outputs"][0]["sizes"] == [2]
    return {name: answer["status"] for name, answer in answers.items()}


@pytest.mark.parametrize("scenario", FATAL)
def test_a_worker_that_cannot_work_is_an_error(evaluated, scenario):
    result = evaluated[scenario].result()
    assert (result.code, result.stdout) == (3, "")
    assert FATAL[scenario] in result.stderr


@pytest.mark.parametrize("scenario", TRANSIENT)
def test_a_transient_fault_changes_no_answer(evaluated, scenario):
    assert statuses(evaluated[scenario].result()) == {"before": "ok", "abs": "ok", "after": "ok"}


@pytest.mark.parametrize("scenario", ON_ONE_OP)
def test_a_fault_on_one_op_concerns_that_op_alone(evaluated, scenario):
    expected = {"before": "ok", "abs": ON_ONE_OP[scenario], "after": "ok"}
    assert statuses(evaluated[scenario].result()) == expected


@pytest.mark.parametrize("scenario", ["always exits", "always babbles", "abs babbles"])
def test_a_campaign_blames_no_op_for_its_worker(metafuzz, tmp_path, mock_python, scenario):
    flags = [
        "--torch",
        "--python",
        mock_python,
        "--ops",
        "aten.abs.default",
        "--cases",
        4,
        "--jobs",
        1,
    ]
    result = metafuzz("fuzz", *flags, "--seed", 1, "--out", "out", env={"MOCK": scenario}, code=3)
    assert "PyTorch worker" in result.stdout + result.stderr
    assert list((tmp_path / "out/findings").iterdir()) == []
