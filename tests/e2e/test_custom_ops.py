"""Custom ops: `record`, and campaigns on what it saves."""

import math
import re
from pathlib import Path

from helpers import findings_of_seeds, run_scripts

SHOP = Path(__file__).with_name("custom_ops.py")
AUDITED = SHOP.with_name("audited_ops.py")
EXPECTED = {
    name: kind.strip('"')
    for kind, name in re.findall(r'^@op\((None|".*?"),.*?^def (\w+)', SHOP.read_text(), re.M | re.S)
}
NOTES = {"specialized", "unwritten", "unsupported"}

TRAINING_STEP = """
import sys
import torch

table, layer = torch.nn.Embedding(1000, 64), torch.nn.Linear(64, 100)
for _ in range(3):
    tokens = torch.randint(0, 1000, (32, 50))
    layer(table(tokens)).sum().backward()
torch.ones(5)[torch.tensor([4, 0])]
print("trained", *sys.argv[1:])
sys.exit(len(sys.argv) > 2)
"""


def test_record_saves_distinct_valid_calls_with_small_forms(metafuzz, tmp_path, each_torch_python):
    (tmp_path / "train.py").write_text(TRAINING_STEP)
    python = ["--python", each_torch_python]
    result = metafuzz("record", *python, "-o", "seeds.case", "--", "train.py", "--fast")
    assert result.stdout == "trained --fast\n"

    text = (tmp_path / "seeds.case").read_text()
    bodies = [case.partition("\n")[2].strip() for case in text.split("\n\n")]
    assert len(set(bodies)) == len(bodies)
    as_run, scaled = (body for body in bodies if "= aten.embedding.default(" in body)
    assert as_run.startswith("x0: f32[1000, 64]\nx1: i64[32, 50] = [")
    for sizes in re.findall(r"^x\d+: \w+\[(.*?)\]", scaled, re.M):
        assert math.prod(map(int, re.findall(r"\d+", sizes))) <= 1024
    assert "aten.embedding_dense_backward" in text
    assert "i64[2] = [4, 0]" in text
    answers = metafuzz("eval", "--backend", "torch-eager", *python, "--json", "seeds.case")
    assert {answer["status"] for answer in answers.json_lines()} == {"ok"}


def test_record_keeps_the_calls_of_a_program_that_fails(metafuzz, tmp_path, torch_python):
    (tmp_path / "train.py").write_text(TRAINING_STEP)
    flags = ["--python", torch_python, "--ops", "aten::addmm"]
    result = metafuzz("record", *flags, "--", "-m", "train", "and", "fail", code=3)
    assert re.findall(r"= (aten\.\w+)", result.stdout) == ["aten.addmm"] * 2
    assert "trained" not in result.stdout
    assert "exited with status 1" in result.stderr
    assert "not a script" in metafuzz("record", "--", "missing.py", code=2).stderr


def test_buggy_ops_are_told_from_correct_ones(metafuzz, torch_python):
    flags = ["--python", torch_python, "--ops", "shop::*"]
    metafuzz("record", *flags, "-o", "seeds.case", "--", SHOP)
    flags += ["--torch", "--import", SHOP, "--seeds", "seeds.case", "--seed", 1, "--json"]
    static = metafuzz("fuzz", *flags, "--cases", 4000, "--timeout", 0.2, code=1).json()
    flags[3] = "shop.pinned,shop.product"
    symbolic = metafuzz("fuzz", *flags, "--symbolic", "--cases", 20, "--out", "symbolic").json()

    found = {name: set() for name in EXPECTED}
    for finding in static["findings"] + symbolic["findings"]:
        if finding["level"] == "error" or finding["kind"] in NOTES:
            found[finding["op"].split(".")[1]].add(finding["kind"])
    assert len(found) == 20
    assert found == {name: {kind} - {"None"} for name, kind in EXPECTED.items()}
    assert "no fake impl" in static["ops"]["shop.lacks_fake.default"]["error"]


def test_ops_shows_form_and_layout(metafuzz, torch_python):
    flags = ["--torch", "--python", torch_python, "--import", SHOP, "--json"]
    ops = {row["op"]: row for row in metafuzz("ops", *flags, "shop.*").json_lines()}
    assert ops["shop.wants_contiguous.default"]["layout"] == "contiguous"
    assert ops["shop.rectify_.default"]["form"] == "in-place"
    assert ops["shop.forgets_to_log.default"]["form"] == "impure"


def test_record_keeps_a_large_call_and_the_contract_of_a_small_one(metafuzz, torch_python):
    flags = ["--python", torch_python]
    metafuzz("record", *flags, "--ops", "audited.*", "-o", "seeds.case", "--", AUDITED)
    flags += ["--torch", "--import", AUDITED, "--json"]
    report = metafuzz("repro", *flags, "seeds.case", code=1).json()
    errors = [(each["op"], each["kind"]) for each in report["findings"] if each["level"] == "error"]
    assert errors == [("audited.tall.default", "stride")]
    assert report["valid"] == 6

    report = metafuzz(
        "fuzz", *flags, "--ops", "seeds:*", "--seeds", "seeds.case", "--cases", 6, code=1
    )
    assert {op.split(".")[1] for op in report.json()["ops"]} == {"tall", "blocks", "looks_up"}
    assert "--seeds" in metafuzz("fuzz", "--ops", "seeds:*", code=2).stderr


def test_a_reproducer_loads_a_script_with_a_dot_in_its_name(metafuzz, root, tmp_path, torch_python):
    (tmp_path / "my.ops.py").write_text((root / "examples/custom_op/rms_norm.py").read_text())
    seed = "x: f32[2, 2][1, 2]\nw: f32[2]\ny = example.rms_norm_buggy.default(x, w, 0.5)\n"
    flags = ["--torch", "--python", torch_python, "--import", "my.ops.py", "--ops", "seeds:*"]
    (finding,) = findings_of_seeds(metafuzz, tmp_path, seed, *flags)
    ((code, output),) = run_scripts(torch_python, [finding["folder"] / "repro.py"])
    assert (code, output.splitlines()[-1]) == (1, "stride mismatch")
