"""Campaign folders, baselines, shards and merging."""

import json
import random
import resource
import signal
import subprocess
import time

import pytest
from helpers import files_in

STRIDE = ("--fake", "planted-stride", "--ops", "add,mm,neg,view,sum")


def fuzz(program, out, *more, seed=1, code=1):
    return program(
        "fuzz", *STRIDE, "--cases", 5000, "--seed", seed, "--out", out, "--json", *more, code=code
    ).json()


def statuses(result):
    return {finding["id"]: finding["status"] for finding in result["findings"]}


def report(folder):
    return json.loads((folder / "report.json").read_text())


def announced_id(process):
    for line in process.stderr:
        if line.startswith("found "):
            return line.split()[1].rstrip(":")
    pytest.fail("the run ended without a finding")


def test_a_second_run_resumes_and_grows_the_campaign(planted, tmp_path):
    first = fuzz(planted, "out")
    corpus = (tmp_path / "out/corpus.case").read_text().count("\ncase ")
    second = fuzz(planted, "out")
    assert statuses(second) == statuses(first)
    assert second["calls"] != first["calls"], "the same seed gave the same cases again"
    assert report(tmp_path / "out")["calls"] == first["calls"] + second["calls"]
    assert (tmp_path / "out/corpus.case").read_text().count("\ncase ") > corpus
    assert planted("repro", "out/corpus.case", "--json").json()["valid"] > 0


def test_a_folder_keeps_to_one_pair_of_backends(planted, tmp_path):
    fuzz(planted, "metafuzz-out")
    quick = ("fuzz", "--ops", "neg", "--cases", 100)
    assert "planted-stride" in planted(*quick, "--out", "metafuzz-out", code=2).stderr
    assert "metafuzz-out-meta-reference" in planted(*quick).stderr
    assert (
        "different backends"
        in planted(
            "merge", "metafuzz-out", "metafuzz-out-meta-reference", "--out", "m", code=2
        ).stderr
    )
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_with_a_report_and_a_second_writer_is_refused(
    planted, tmp_path, stop
):
    with planted.start("fuzz", *STRIDE, "--time", "1h", "--out", "out") as process:
        found = announced_id(process)
        assert "another metafuzz" in planted("fuzz", *STRIDE, "--out", "out", code=3).stderr
        process.send_signal(stop)
        assert found in process.stdout.read()
    assert process.returncode == 1
    assert found in statuses(report(tmp_path / "out"))


def test_a_killed_run_keeps_every_finding_that_it_announced(planted):
    moments = random.Random(1)
    for attempt in range(20):
        out = f"out{attempt % 4}"
        with planted.start("fuzz", *STRIDE, "--cases", 20_000, "--out", out) as process:
            found = announced_id(process)
            time.sleep(moments.uniform(0, 0.15))
            process.kill()
        result = planted("report", out, "--json")
        assert found in statuses(result.json())
        assert "damaged" not in result.stderr


def test_a_failed_write_exits_3_and_loses_nothing(planted, tmp_path):
    before = fuzz(planted, "out")
    corpus = (tmp_path / "out/corpus.case").read_bytes()
    result = subprocess.run(
        [planted.path, "fuzz", *STRIDE, "--cases", "5000", "--out", "out"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(corpus) // 2,) * 2),
    )
    assert result.returncode == 3
    assert "cannot write" in result.stderr
    assert (tmp_path / "out/corpus.case").read_bytes() == corpus
    assert statuses(planted("report", "out", "--json").json()) == statuses(before)


@pytest.mark.parametrize(
    "pattern", ["campaign.json", "corpus.case", "runs/*.json", "findings/*/finding.json"]
)
def test_a_damaged_file_is_named_and_skipped_but_never_deleted(planted, tmp_path, pattern):
    before = fuzz(planted, "out")
    (path,) = (tmp_path / "out").glob(pattern)
    path.write_bytes(b'{"cut: \xff[')
    result = planted("fuzz", *STRIDE, "--cases", 5000, "--out", "out", "--json", code=1)
    assert f"damaged file: {path.relative_to(tmp_path)}" in result.stderr
    assert statuses(result.json()) == statuses(before)
    assert b'{"cut: \xff[' in files_in(tmp_path / "out").values()


def test_a_folder_of_a_newer_format_is_left_alone(planted, tmp_path):
    fuzz(planted, "out")
    path = tmp_path / "out/campaign.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "format": 99}))
    before = files_in(tmp_path / "out")
    assert "newer metafuzz" in planted("fuzz", *STRIDE, "--out", "out", code=2).stderr
    assert files_in(tmp_path / "out") == before


def test_a_baseline_makes_a_bug_known_under_any_seed_and_other_sizes(planted):
    (found,) = statuses(fuzz(planted, "first"))
    planted("baseline", "first", "-o", "known")
    for seed in (2, 3):
        assert statuses(fuzz(planted, f"out{seed}", "--baseline", "known", seed=seed, code=0)) == {
            found: "known"
        }
    other_sizes = "a: i32[9, 7, 5][35, 1, 7]\ny = aten.add.Tensor(a, a)\n"
    planted("repro", "--fake", "planted-stride", "--baseline", "known", "-", stdin=other_sizes)


def test_a_stale_id_or_an_unshrunk_case_in_a_baseline_still_covers_its_bug(planted, tmp_path):
    (tmp_path / "known").write_text(
        "case 000000000000 stride aten.add.Tensor\nx: f64[4, 5]\n"
        "t = aten.t.default(x)\ny = aten.add.Tensor(t, t, alpha=3)\n"
    )
    assert set(statuses(fuzz(planted, "out", "--baseline", "known", code=0)).values()) == {"known"}


def test_a_different_bug_in_the_same_op_is_new(planted, tmp_path):
    (tmp_path / "known").write_text(
        "case 000000000000 dtype aten.add.Tensor\nx: f32[2, 2][1, 2]\ny = aten.add.Tensor(x, x)\n"
    )
    assert sorted(statuses(fuzz(planted, "out", "--baseline", "known")).values()) == [
        "fixed",
        "new",
    ]


def test_updating_a_baseline_keeps_comments_and_drops_what_was_fixed(planted, tmp_path):
    (found,) = statuses(fuzz(planted, "first"))
    planted("baseline", "first", "-o", "known")
    path = tmp_path / "known"
    commented = path.read_text().replace(f"case {found}", f"# Reported upstream.\ncase {found}")
    gone = (
        "\n# Old.\ncase 000000000000 shape aten.neg.default\nx: f32[2]\ny = aten.neg.default(x)\n"
    )
    path.write_bytes(b"\xef\xbb\xbf" + (commented + gone).replace("\n", "\r\n").encode())
    planted("baseline", "first", "-o", "known")
    assert path.read_text() == commented + gone, "an entry that was not replayed stays"
    assert (
        statuses(fuzz(planted, "second", "--baseline", "known", code=0))["000000000000"] == "fixed"
    )
    planted("baseline", "second", "-o", "known")
    assert path.read_text() == commented


def test_repro_uses_the_recorded_backends_unless_told_otherwise(planted):
    (found,) = statuses(fuzz(planted, "out"))
    planted("baseline", "out", "-o", "known")
    for path, status in [("out", "new"), (f"out/findings/{found}", "new"), ("known", "known")]:
        assert statuses(planted("repro", "--json", path, code=int(status == "new")).json()) == {
            found: status
        }
        elsewhere = planted("repro", "--json", "--fake", "meta", path)
        assert statuses(elsewhere.json()) == ({} if path == "known" else {found: "fixed"})


def test_repro_asks_for_the_recorded_device(planted):
    fuzz(planted, "out")
    known = planted("baseline", "out").stdout.replace('"device":null', '"device":"cuda"')
    (planted.cwd / "known").write_text(known)
    assert "--device cuda" in planted("repro", "known", code=2).stderr
    planted("repro", "--device", "cpu", "known")


def test_a_baseline_pasted_with_no_break_spaces_keeps_its_backends(planted, tmp_path):
    (found,) = statuses(fuzz(planted, "out"))
    pasted = planted("baseline", "out").stdout.replace("# ", "#\u00a0 ").replace("s: ", "s:\u00a0")
    (tmp_path / "known").write_text(pasted, encoding="utf-8")
    assert statuses(planted("repro", "--json", "known").json()) == {found: "known"}


def test_shards_share_out_the_ops_and_merge_to_the_union_in_any_order(planted, tmp_path):
    names = [f"shard{i}" for i in range(4)]
    shards = [fuzz(planted, name, "--shard", f"{i}/4", code=None) for i, name in enumerate(names)]
    ops = [op for shard in shards for op in shard["ops"]]
    assert sorted(ops) == sorted(fuzz(planted, "whole")["ops"])

    merged = planted("merge", *names, "--out", "a", "--json", code=1).json()
    assert statuses(merged) == {
        id_: status for shard in shards for id_, status in statuses(shard).items()
    }
    assert merged["valid"] == sum(shard["valid"] for shard in shards)
    assert planted("merge", *reversed(names), "--out", "b", "--json", code=1).json() == merged
    assert (tmp_path / "a/corpus.case").read_text() == (tmp_path / "b/corpus.case").read_text()
    before = files_in(tmp_path / "a")
    planted("merge", names[0], names[0], "b", "--out", "a", code=1)
    assert files_in(tmp_path / "a") == before


def test_shards_of_one_op_draw_different_cases(metafuzz):
    calls = [
        metafuzz(
            "fuzz",
            "--ops",
            "mm",
            "--cases",
            3000,
            "--seed",
            1,
            "--shard",
            f"{i}/2",
            "--out",
            i,
            "--json",
        ).json()["ops"]
        for i in range(2)
    ]
    assert calls[0].keys() == calls[1].keys()
    assert calls[0] != calls[1]


def test_merging_keeps_the_smallest_case(planted, tmp_path):
    (found,) = statuses(fuzz(planted, "small"))
    fuzz(planted, "large", seed=2)
    path = tmp_path / f"large/findings/{found}/finding.json"
    path.write_text(path.read_text().replace("x0", "a_much_longer_name"))
    (large,) = planted("report", "large", "--json").json()["findings"]
    assert "longer" in large["case"]
    for out, order in [("a", ("small", "large")), ("b", ("large", "small"))]:
        (finding,) = planted("merge", *order, "--out", out, "--json", code=1).json()["findings"]
        assert "longer" not in finding["case"]


def test_coverage_lists_holes_and_gates_on_tested_ops(metafuzz):
    metafuzz("fuzz", "--ops", "dot,bitwise_not", "--cases", 3000, "--seed", 1, "--out", "out")
    ops = metafuzz("coverage", "out", "--json", "--min", 100).json()["ops"]
    assert ops["aten.bitwise_not.default"]["dtypes"]["i32"] > 0
    assert {"f32", "broadcast"} <= set(ops["aten.bitwise_not.default"]["holes"])
    assert {"0-dim", "permuted"} <= set(ops["aten.dot.default"]["holes"])
    assert ops["aten.dot.default"]["layouts"]["gaps"] > 0

    metafuzz("fuzz", "--ops", "view:*", "--cases", 8, "--seed", 1, "--out", "out")
    assert (
        "UNTESTED: the run ended before" in metafuzz("coverage", "out", "--min", 90, code=1).stdout
    )
    metafuzz("coverage", "out", "--ops", "dot", "--min", 100)


def test_an_op_that_was_called_is_not_said_to_have_been_missed(metafuzz):
    ops = metafuzz("fuzz", "--json", "--cases", 3000, "--seed", 1, "--out", "out").json()["ops"]
    called = [op for op, counts in ops.items() if counts["calls"] and not counts["valid"]]
    assert called
    shown = metafuzz("coverage", "out", "--ops", ",".join(called)).stdout
    assert "UNTESTED" in shown
    assert "the run ended before" not in shown


def test_a_case_that_cannot_run_is_not_called_fixed(metafuzz, tmp_path):
    entry = "case 000000000000 shape aten.trace.default\nx: f32[2, 2]\ny = aten.trace.default(x)\n"
    (tmp_path / "known").write_text("# metafuzz baseline:\n" + entry)
    result = metafuzz("repro", "--json", "known", code=3)
    assert result.json()["findings"] == []
    assert "did not run far enough" in result.stderr
