"""Whether an ordinary program could make a finding's call."""

import json

X = "x: f32[2, 2][1, 2]\n"
# Every case is wrong in a way that needs what makes it unrealistic, or it would shrink to another.
REASONS = {
    X + "out: f32[0]\ny = aten.sinh.out(x, out=out)": None,
    "x: f16[1]\nb: f32[1]\ny = aten.native_layer_norm.default(x, [1], None, b, 1.0)": None,
    "x: f32[3, 2, 6][2, 6, 1]\ny = aten._upsample_nearest_exact1d.default(x, [2])": None,
    X + "g: f32[2, 2]\ny = aten.softplus_backward.default(g, x, 1, 20)": None,
    "x: f32[1]\ny = aten.huber_loss.default(x, x, 3)": "reduction=3 is outside its enum",
    "x: i64[0]\ny = aten.repeat_interleave.Tensor(x, output_size=-1)": "`output_size` is negative",
    "x: f32[1]\ny = aten._test_ambiguous_defaults.b(x)": "only for PyTorch's own tests",
    "x: f32[1]\nout: f32[0]\ny = aten.zeros_like.out(x, out=out)": "reaches this out= overload",
    "x: f32[1]\ny = aten._reshape_alias.default(x, [0], [0])": "this private op",
    "x: i64[0]\ny = aten.log_normal.default(x)": "only for empty tensors",
    "x: f32[2][0]\ny = aten.threshold_.default(x, 0, 0)": "whose elements share memory",
    "x: f32[1]\ny = aten.leaky_relu.default(x, (0+0j))": "given as a complex one",
    "x: f32[1, 1]\n"
    "y = aten.native_batch_norm.default(x, None, None, None, None, False, 0.1, 0.1)": (
        "the public `batch_norm` refuses"
    ),
    "x: f32[1]\ng: f32[2]\ny = aten.native_layer_norm_backward.default("
    "g, x, [1], x, x, None, None, [True, False, False])": (
        "the shape and dtype of the forward result"
    ),
    "x: f32[1, 2, 2, 1, 1]\ng: f32[1, 2, 2, 1, 1][4, 1, 2, 2, 2]\nr: f32[2, 2, 1, 1]\n"
    "y = aten.cumprod_backward.default(g, x, -3, r)": "no forward call gives this `output`",
    "x: c64[1]\ny = aten.special_polygamma.default(0, x)": "torch-eager refuses the call",
}


def test_each_unrealistic_call_has_its_reason(metafuzz, torch_python):
    text = "".join(f"case {number}\n{case}\n" for number, case in enumerate(REASONS))
    flags = ["--torch", "--python", torch_python, "--json"]
    report = metafuzz("repro", *flags, "-", stdin=text, code=1).json()
    findings = {int(finding["name"]): finding for finding in reversed(report["findings"])}
    for number, (case, reason) in enumerate(REASONS.items()):
        finding = findings[number]
        assert finding["realistic"] is (reason is None), case
        if reason:
            assert reason in finding["unrealistic"], case
        else:
            assert finding["unrealistic"] is None, case
    errors = [cause["realistic"] for cause in report["causes"] if cause["section"] == "errors"]
    assert errors == sorted(errors, reverse=True)


def test_shrinking_keeps_a_case_realistic(metafuzz, torch_python):
    # With one value per channel, the op shows the same fault and `batch_norm` refuses to train.
    case = (
        "x: f16[4, 3]\nw: f32[3]\n"
        "y = aten.native_batch_norm.default(x, w, None, None, None, True, 0.1, 0.1)\n"
    )
    flags = ["--torch", "--python", torch_python, "--json", "-"]
    shrunk = metafuzz("repro", *flags, stdin=case, code=1).json()["findings"][0]
    assert shrunk["realistic"] and "f16[2, 1]" in shrunk["case"]
    smallest = shrunk["case"].replace("f16[2, 1]", "f16[1, 1]")
    other = metafuzz("repro", *flags, stdin=smallest, code=1).json()["findings"][0]
    assert (other["group"], other["realistic"]) == (shrunk["group"], False)


def test_a_realistic_case_replaces_an_unrealistic_one(metafuzz, tmp_path, torch_python):
    def campaign(cases):
        (tmp_path / "a.case").write_text(
            "x: f16[1, 1]\nw: f32[1]\n"
            "y = aten.native_batch_norm.default(x, w, None, None, None, True, 0.1, 0.1)\n"
        )
        flags = ["--python", torch_python, "--ops", "aten.native_batch_norm.default", "--seed", 1]
        metafuzz("fuzz", "--torch", *flags, "--seeds", "a.case", "--cases", cases, code=1)
        paths = (tmp_path / "metafuzz-out/findings").glob("*/finding.json")
        return {each["id"]: each for each in (json.loads(path.read_text()) for path in paths)}

    before = campaign(1)
    assert {finding["realistic"] for finding in before.values()} == {False}
    after = campaign(600)
    assert all(after[name]["realistic"] for name in before)
    assert all(after[name]["case"] != finding["case"] for name, finding in before.items())


def test_only_pytorch_gives_a_cause_realism_and_impact(planted):
    case = "x: f32[3, 4][1, 3]\ny = aten.add.Tensor(x, 1)\n"
    report = planted("repro", "--fake=planted-stride", "--json", "-", stdin=case, code=1).json()
    [finding] = report["findings"]
    assert [finding[key] for key in ("cause", "realistic", "impact")] == [None, None, None]
