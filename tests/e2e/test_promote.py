"""`metafuzz promote` and `metafuzz generate`."""

from __future__ import annotations

import pytest

PROMOTING = "pointwise:*,foreach:*,sum,prod,mean,cumsum,cat,stack,copy,outer,addr"


def test_promote_keeps_names_and_annotations(metafuzz, tmp_path):
    (tmp_path / "a.case").write_text("case a\nx: i32[3]\nhalf: f32[3] = aten.div.Scalar(x, 2)\n")
    metafuzz("promote", "a.case", "-o", "b.case")
    assert (tmp_path / "b.case").read_text() == (
        "case a\n"
        "x: i32[3]\n"
        "y0 = aten._to_copy.default(x, dtype=torch.float32)\n"
        "y1 = aten.scalar_tensor.default(2, dtype=torch.float32)\n"
        "half: f32[3] = aten.div.Tensor(y0, y1)\n"
    )
    metafuzz("repro", "b.case")


def test_promote_says_where_it_gave_up(metafuzz, tmp_path):
    text = "x: i32[3]\nz: f32[2]\ny = aten.add.Tensor(x, z)\n"
    (tmp_path / "a.case").write_text(text)
    result = metafuzz("promote", "a.case")
    assert result.stdout == text
    assert "a.case:3: left as it is" in result.stderr


def test_promote_refuses_a_malformed_case(metafuzz, tmp_path):
    (tmp_path / "a.case").write_text("x: f31[3]\n")
    assert "a.case:1" in metafuzz("promote", "a.case", code=2).stderr


def flat(values):
    return [float(part) for value in values for part in (value if type(value) is list else [value])]


def same_results(own, promoted) -> bool:
    return promoted["status"] == "ok" and all(
        (a["dtype"], a["sizes"]) == (b["dtype"], b["sizes"])
        and flat(a["values"]) == pytest.approx(flat(b["values"]), rel=0.02, abs=1e-4, nan_ok=True)
        for a, b in zip(own["outputs"], promoted["outputs"], strict=True)
    )


def test_eager_gives_the_same_results_for_promoted_forms(metafuzz, tmp_path, torch_python):
    cases = metafuzz("generate", "--ops", PROMOTING, "--cases", 5000, "--seed", 1).stdout
    # What a write through overlap leaves behind is not defined.
    apart = [case for case in cases.split("\n\n") if "@" not in case]
    (tmp_path / "own.case").write_text("\n\n".join(apart))
    metafuzz("promote", "own.case", "-o", "promoted.case")
    flags = ["--backend", "torch-eager", "--python", torch_python, "--json", "--values"]
    answers = metafuzz("eval", *flags, "own.case", "promoted.case").json_lines()
    half = len(answers) // 2
    valid = [
        (a, b) for a, b in zip(answers[:half], answers[half:], strict=True) if a["status"] == "ok"
    ]
    differing = [own["case"] for own, promoted in valid if not same_results(own, promoted)]
    assert len(valid) > 4000
    assert len(differing) <= len(valid) / 500, differing


def test_generate_is_fixed_by_its_seed(metafuzz):
    first, again, other = (
        metafuzz("generate", "--ops", "view:*", "--cases", 300, "--seed", seed).stdout
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_generate_takes_each_op_in_turn(metafuzz, tmp_path):
    (tmp_path / "a.case").write_text(
        metafuzz("generate", "--ops", "mm", "--cases", 600, "--seed", 1).stdout
    )
    answers = metafuzz("eval", "--json", "a.case").json_lines()
    assert len(answers) == 600
    assert {answer["case"].split("-")[0] for answer in answers} == {
        "aten.mm.default",
        "aten.mm.out",
    }
    assert sum(answer["status"] == "ok" for answer in answers) > 480
