"""What an unattended campaign meets: many runs, signals, closed pipes and other people's files."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest
from helpers import files_in, wait_until

STRIDE = ("--fake", "planted-stride", "--ops", "add,mm,neg,view,sum", "--jobs", 1)
ENDLESS = ("fuzz", "--ops", "neg", "--jobs", 1, "--time", "1h", "--out", "out")
KEPT_WHOLE = 8


def fuzz(program, out, *more):
    result = program("fuzz", *STRIDE, "--cases", 200, "--out", out, "--json", *more, code=None)
    assert result.code in (0, 1), result.stderr
    return result.json()


def counts(*reports):
    total = Counter()
    for report in reports:
        total.update({name: report[name] for name in ("cases", "calls", "valid")})
        total.update({op: row["calls"] for op, row in report["ops"].items()})
    return total


def report(program, folder):
    result = program("report", folder, "--json")
    assert "damaged" not in result.stderr
    return result.json()


def merge(program, *sources, out):
    result = program("merge", *sources, "--out", out, "--json", code=None)
    assert result.code in (0, 1), result.stderr
    return result.json()


def multiply(folder, copies):
    """Replaces the folder's one run with copies of it, one a day."""
    (path,) = folder.glob("runs/*.json")
    run = json.loads(path.read_text())
    path.unlink()
    for day in range(copies):
        copy = {**run, "id": f"{run['id'][:12]}{day:04x}", "started": 86400 * day}
        (folder / f"runs/{copy['id']}.json").write_text(json.dumps(copy))


def test_old_runs_are_folded_and_still_counted(planted, tmp_path):
    runs = [fuzz(planted, "out", "--seed", 1) for _ in range(14)]
    assert len(files_in(tmp_path / "out/runs")) == KEPT_WHOLE + 2
    assert counts(report(planted, "out")) == counts(*runs)
    assert len({json.dumps(run["ops"]) for run in runs}) == len(runs), "a seed was used again"
    resumed = planted("fuzz", *STRIDE, "--cases", 10, "--out", "out", code=None)
    assert "after 14 runs" in resumed.stderr


def test_folding_changes_no_report_even_if_it_is_cut_short(planted, tmp_path):
    fuzz(planted, "out", "--seed", 1, "--cases", 5000)
    multiply(tmp_path / "out", 20)
    whole = files_in(tmp_path / "out/runs")
    before = report(planted, "out")
    assert before["findings"][0]["hits"] >= 20
    assert files_in(tmp_path / "out/runs") == whole
    assert merge(planted, "out", out="out") == before
    folded = files_in(tmp_path / "out/runs")
    assert len(folded) == KEPT_WHOLE + 1
    for name, contents in whole.items():  # as if it was killed before it removed them
        (tmp_path / "out/runs" / name).write_bytes(contents)
    assert report(planted, "out") == before
    assert merge(planted, "out", out="out") == before
    assert files_in(tmp_path / "out/runs") == folded


def test_a_damaged_folded_record_is_kept(planted, tmp_path):
    fuzz(planted, "out")
    multiply(tmp_path / "out", 10)
    (tmp_path / "out/runs/folded.json").write_text('{"runs": []}')
    result = planted("fuzz", *STRIDE, "--cases", 10, "--out", "out", code=None)
    assert "out/runs/folded.json: not a record of folded runs" in result.stderr
    assert (tmp_path / "out/runs/folded.json.damaged").read_text() == '{"runs": []}'


@pytest.mark.parametrize("ops", ["add,mm,neg,view,sum", "mm"])
def test_shards_that_start_from_the_last_merge_count_each_run_once(planted, tmp_path, ops):
    runs = []
    for night in range(7):
        shards = [f"shard{night}-{i}" for i in range(3)]
        for i, shard in enumerate(shards):
            if night:
                shutil.copytree(tmp_path / f"night{night - 1}", tmp_path / shard)
            flags = ("--ops", ops, "--jobs", 1, "--cases", 100, "--shard", f"{i}/3", "--json")
            runs.append(planted("fuzz", *flags, "--out", shard).json())
        merged = merge(planted, *shards, out=f"night{night}")
        assert counts(merged) == counts(*runs)
    merge(planted, *reversed(shards), out="reversed")
    assert files_in(tmp_path / "reversed/runs") == files_in(tmp_path / "night6/runs")
    assert len(files_in(tmp_path / "night6/runs")) == KEPT_WHOLE + 1


def test_shards_that_keep_their_folders_count_each_run_once(planted, tmp_path):
    runs = []
    for night in range(22):
        runs += [fuzz(planted, i, "--shard", f"{i}/2") for i in range(2)]
        if night not in range(7, 18):  # meanwhile the shards fold runs that were never merged
            assert counts(merge(planted, 0, 1, out="same")) == counts(*runs)
    assert counts(merge(planted, 0, 1, out="new")) == counts(*runs)
    merge(planted, 1, 0, 1, out="reversed")
    assert files_in(tmp_path / "reversed/runs") == files_in(tmp_path / "new/runs")
    before = files_in(tmp_path / "same/runs")
    merge(planted, 1, 0, out="same")
    assert files_in(tmp_path / "same/runs") == before


def test_the_latest_run_of_each_shard_gives_the_status(planted, tmp_path):
    def seeds_not_run(*runs):
        for path in tmp_path.glob("out/runs/*"):
            path.unlink()
        for place, (shard, seeds) in enumerate(runs):
            run = {**model, "id": f"{99 - place:016}", "earlier_runs": place}
            run["settings"] = {"shard": shard}
            run["results"] = {**model["results"], **({"seeds_not_run": seeds} if seeds else {})}
            (tmp_path / f"out/runs/{run['id']}.json").write_text(json.dumps(run))
        total = report(planted, "out").get("seeds_not_run")
        assert merge(planted, "out", out="out").get("seeds_not_run") == total
        return total

    fuzz(planted, "out")
    (model,) = (json.loads(text) for text in files_in(tmp_path / "out/runs").values())
    assert seeds_not_run(([0, 1], 5), ([0, 1], 0)) is None
    assert seeds_not_run(([1, 2], 100), ([1, 2], 20), *[([0, 2], 3)] * 12) == 23
    assert seeds_not_run(([1, 2], 20), ([0, 1], 3), ([0, 1], 3)) == 3


def test_a_hundred_runs_need_less_than_twice_the_memory_of_two(metafuzz, tmp_path):
    def peak(*args):
        # A child's peak starts from its parent's size, so the parent must be small.
        script = (
            "import os, sys; pid = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]);"
            "_, status, usage = os.wait4(pid, 0); print(status, usage.ru_maxrss)"
        )
        no_quarantine = {
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
        }
        python = metafuzz.sibling(sys.executable)
        output = python("-S", "-c", script, metafuzz.path, *args, env=no_quarantine).stdout
        status, kilobytes = output.split()[-2:]
        assert status == "0"
        return int(kilobytes)

    metafuzz("fuzz", "--jobs", 1, "--cases", 10_000, "--seed", 1, "--out", 2)
    shutil.copytree(tmp_path / "2", tmp_path / "100")
    peaks = []
    for copies in (2, 100):
        multiply(tmp_path / str(copies), copies)
        peaks.append(
            [
                peak("report", copies),
                peak("merge", copies, "--out", f"merged{copies}"),
                peak("fuzz", "--jobs", 1, "--cases", 100, "--seed", 1, "--out", copies),
            ]
        )
    assert all(many < 2 * few for few, many in zip(*peaks, strict=True)), peaks


def finish(process, tmp_path):
    """The exit code, and the report that the run saved."""
    try:
        process.wait(timeout=120)
    finally:
        process.kill()
    return process.returncode, json.loads((tmp_path / "out/report.json").read_text())


def signal_group_until_reported(process, tmp_path, stop):
    deadline = time.monotonic() + 120
    while not (tmp_path / "out/report.json").exists() and process.poll() is None:
        assert time.monotonic() < deadline
        os.killpg(process.pid, stop)
        time.sleep(0.0005)


HELD_PLUGIN = """
#include <stdio.h>
#include <unistd.h>
#include "examples/plugin/demo.c"
__attribute__((constructor)) static void start(void) {
    fclose(fopen("starting", "w"));
    while (access("hold", F_OK) == 0)
        usleep(1000);
}
"""


@pytest.fixture(scope="module")
def plugin(compile_plugin, tmp_path_factory):
    """The example without its bug. It does not finish loading while a file "hold" exists."""
    source = tmp_path_factory.mktemp("held") / "held.c"
    source.write_text(HELD_PLUGIN)
    path = compile_plugin(source, "-DFIXED", "-I.")
    return ("fuzz", "--fake", path, "--real", path, *ENDLESS[3:])


@pytest.mark.parametrize(
    ("pair", "stop"),
    [
        ("builtin", signal.SIGTERM),
        ("builtin", signal.SIGHUP),
        ("plugin", signal.SIGTERM),
        ("torch", signal.SIGTERM),
    ],
)
def test_signals_to_the_whole_group_end_the_run_cleanly(metafuzz, tmp_path, request, pair, stop):
    command = request.getfixturevalue("plugin") if pair == "plugin" else ENDLESS
    if pair == "torch":
        python = request.getfixturevalue("torch_python")
        command = ("fuzz", "--torch", "--python", python, "--ops", "aten.neg.default", *ENDLESS[3:])
    # If the tests run under nohup, metafuzz would inherit an ignored SIGHUP and keep ignoring it.
    env = metafuzz.sibling(shutil.which("env"))
    with env.start("--default-signal=HUP", metafuzz.path, *command, "--seed", 1) as process:
        wait_until((tmp_path / "out/corpus.case").exists)
        signal_group_until_reported(process, tmp_path, stop)
        code, saved = finish(process, tmp_path)
    assert code == 0
    assert saved["valid"] > 0
    assert saved["unconfirmed"] == 0
    assert not [finding for finding in saved["findings"] if finding["level"] == "error"]


def test_a_signal_during_start_up_is_kept_but_a_second_ctrl_c_kills(metafuzz, tmp_path, plugin):
    (tmp_path / "hold").touch()
    with metafuzz.start(*plugin) as process:
        wait_until((tmp_path / "starting").exists)
        for _ in range(3000):
            if process.poll() is None:
                process.send_signal(signal.SIGINT)
                time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGINT
    (tmp_path / "starting").unlink()
    with metafuzz.start(*plugin) as process:
        wait_until((tmp_path / "starting").exists)
        process.terminate()
        (tmp_path / "hold").unlink()
        code, saved = finish(process, tmp_path)
    assert (code, saved["cases"]) == (3, 0)


def test_neither_nohup_nor_a_closed_standard_error_stops_the_run(metafuzz, tmp_path):
    nohup = metafuzz.sibling(shutil.which("nohup"))
    with nohup.start(metafuzz.path, *ENDLESS[:5], "--time", 2, "--out", "out") as process:
        process.stderr.close()
        wait_until((tmp_path / "out/campaign.json").exists)
        os.killpg(process.pid, signal.SIGHUP)
        code, saved = finish(process, tmp_path)
    assert code == 0
    assert saved["seconds"] >= 2


def test_a_closed_standard_output_ends_the_run_with_its_reports(metafuzz, tmp_path):
    with metafuzz.start(*ENDLESS) as process:
        process.stderr.readline()
        process.stderr.close()
        process.stdout.close()
        code, _ = finish(process, tmp_path)
    assert code == 3


EMBEDDER = r"""
#include <assert.h>
#include <signal.h>

#include <metafuzz/run.h>

static void own(int number) {
    (void)number;
}

int main(void) {
    int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    char *words[] = {"metafuzz", "fuzz", "--ops", "neg", "--cases", "100", "--jobs", "1"};
    for (int i = 0; i < 5; i++)
        signal(caught[i], own);
    assert(metafuzz_main(8, words) == 0);
    for (int i = 0; i < 5; i++)
        assert(signal(caught[i], SIG_DFL) == own);
}
"""


def test_the_library_puts_the_handlers_back(metafuzz, root, binary, tmp_path):
    link = [f"-L{binary.parent}", "-lmetafuzz", f"-Wl,-rpath,{binary.parent}"]
    command = ["cc", f"-I{root}/include", "-xc", "-", *link, "-o", "embedder"]
    subprocess.run(command, cwd=tmp_path, input=EMBEDDER, text=True, check=True)
    metafuzz.sibling(tmp_path / "embedder")()


@pytest.mark.parametrize(
    "name",
    [
        "report.md",
        "report.html",
        "report.json",
        "report.xml",
        "report.sarif",
        "corpus.case",
        "passed.case",
        "campaign.json",
        "findings",
        "findings/notes.txt",
        "runs/0123456789abcdef.json",
    ],
)
def test_a_folder_with_a_file_at_risk_is_refused_untouched(planted, tmp_path, name):
    fuzz(planted, "campaign")
    path = tmp_path / "mine" / name
    path.parent.mkdir(parents=True)
    path.write_text('{"format": 1}')
    before = sorted((tmp_path / "mine").rglob("*"))
    for command in (("fuzz", *STRIDE, "--cases", 10), ("merge", "campaign")):
        assert f"mine/{name} " in planted(*command, "--out", "mine", code=2).stderr
    planted("report", "mine", code=2)
    assert sorted((tmp_path / "mine").rglob("*")) == before
    assert path.read_text() == '{"format": 1}'


def test_report_leaves_a_folder_that_only_looks_like_a_campaign(metafuzz, tmp_path):
    (tmp_path / "campaign.json").write_text('{"origin": {"fake": "a", "real": "b"}}')
    (tmp_path / "report.md").write_text("mine")
    assert "not a campaign folder" in metafuzz("report", ".", code=2).stderr
    assert (tmp_path / "report.md").read_text() == "mine"


def test_unrelated_files_and_a_wholly_damaged_campaign_are_no_obstacle(planted, tmp_path):
    (tmp_path / "out/runs").mkdir(parents=True)
    (tmp_path / "out/notes.txt").write_text("mine")
    fuzz(planted, "out")
    for path in tmp_path.glob("out/**/*.json"):
        path.write_text("{")
    fuzz(planted, "out")
    assert (tmp_path / "out/notes.txt").read_text() == "mine"
