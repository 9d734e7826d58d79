"""Whole models: printed graphs replay, from any device, and seed a campaign."""

import re

import pytest

CONVOLUTION = """\
x: f32[2, 3, 5, 5][75, 25, 5, 1]{device}
w: f32[4, 3, 2, 2][12, 4, 2, 1]{device}
y: f32[2, 4, 4, 4]{strides}{device} = aten.convolution.default(x, w, None, [1], [0], [1], False, [0], 1)
"""  # noqa: E501
CONTIGUOUS, CHANNELS_LAST = "[64, 16, 4, 1]", "[64, 1, 16, 4]"


@pytest.fixture
def graphs(root):
    return root / "corpus/graphs"


@pytest.fixture
def repro(metafuzz, tmp_path):
    def replay(text, *flags, code=0):
        (tmp_path / "graph.case").write_text(text)
        return metafuzz("repro", "--json", *flags, "graph.case", code=code)

    return replay


def verdicts(result):
    return [(f["op"].split(".")[1], f["kind"], f["level"]) for f in result.json()["findings"]]


@pytest.mark.parametrize("flags", [[], ["--symbolic"]], ids=["plain", "symbolic"])
def test_every_call_of_every_model_is_compared(metafuzz, graphs, flags):
    result = metafuzz("repro", "--json", *flags, graphs)
    summary = result.json()
    assert summary["findings"] == []
    assert summary["cases"] == 36
    assert summary["valid"] == summary["calls"] > 2000
    assert [line for line in result.stderr.splitlines() if not line.startswith("Replaying")] == []


def test_the_models_replay_as_cuda_graphs(repro, graphs):
    text = "".join(path.read_text() for path in sorted(graphs.iterdir()))
    text = text.replace(']cpu"', ']cuda:0"').replace("type='cpu'", "type='cuda', index=0")
    result = repro(text)
    assert verdicts(result) == []
    assert result.json()["valid"] == result.json()["calls"] > 2000
    assert result.stderr.count("on the CPU in place of cuda") == 1


def test_a_stride_that_a_kernel_chooses_is_a_note_on_cuda_only(repro):
    on_cpu = repro(CONVOLUTION.format(device="cpu", strides=CHANNELS_LAST), code=1)
    assert verdicts(on_cpu) == [("convolution", "stride", "error")]
    on_cuda = repro(CONVOLUTION.format(device="cuda:0", strides=CHANNELS_LAST), "--strict")
    assert verdicts(on_cuda) == [("convolution", "stride", "note")]


def test_after_such_a_note_only_layouts_go_unchecked(repro):
    text = CONVOLUTION.format(device="cuda:0", strides=CHANNELS_LAST)
    text += "t: f32[2, 4, 4, 4][64, 16, 1, 4]cuda:0 = aten.transpose.int(y, 1, 2)\n"
    assert verdicts(repro(text)) == [("convolution", "stride", "note")]
    text += "r: f64[2, 4, 4, 4][64, 16, 1, 4]cuda:0 = aten.relu.default(t)\n"
    assert verdicts(repro(text, code=1)) == [("relu", "dtype", "error")]


@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("z: f32[2, 4, 4, 4][64, 1, 16, 4]cuda:0 = aten.alias.default(y)", ("alias", "stride")),
        ("z: f32[2, 4, 4, 4][64, 16, 4, 1]cpu = aten.relu.default(y)", ("relu", "device")),
        ("z: f32[2, 4, 4, 4][64, 16, 4, 1]cuda:1 = aten.relu.default(y)", ("relu", "device")),
        ("v: f32[4]\nz: f32[2, 4, 4, 4] = aten.add.Tensor(y, v)", ("add", "rejects-valid")),
    ],
)
def test_a_cuda_graph_is_still_held_to_its_annotations(repro, line, finding):
    text = CONVOLUTION.format(device="cuda:0", strides=CONTIGUOUS) + line
    assert verdicts(repro(text, code=1)) == [(*finding, "error")]


def test_mixing_devices_is_no_finding_where_nothing_says_it_works(repro):
    text = CONVOLUTION.format(device="cuda:0", strides=CONTIGUOUS)
    assert verdicts(repro(text + "v: f32[4]\nz = aten.add.Tensor(y, v)")) == []


def test_pytorch_runs_a_cuda_graph_on_the_cpu(repro, torch_python):
    text = CONVOLUTION.format(device="cuda:0", strides=CONTIGUOUS)
    result = repro(text, "--real", "torch-eager", "--python", torch_python, "--strict")
    assert verdicts(result) == []
    assert result.json()["valid"] == 1


def test_every_unsupported_op_is_listed_once(repro):
    text = """\
x: f32[3, 4]
a = aten.special_bessel_y0.default(aten.neg.default(x))
n = aten.sym_size.int(a, 0)
parts = aten.split.Tensor(a, 1)
b = aten.block_diag.default(parts)
c = mylib.scale.default(b, [a, b], factor=n)
d = aten.narrow_copy.default(c, 0, 0, n)
e = aten.narrow_copy.default(d, 0, 0, 1)
"""
    assert sorted(verdicts(repro(text))) == [
        (op, "unsupported", "note")
        for op in ("block_diag", "narrow_copy", "scale", "special_bessel_y0")
    ]


def test_a_campaign_mutates_the_calls_of_a_graph(metafuzz, graphs, tmp_path):
    """No generator draws the epsilon of the model's RMS norm."""
    seeds = graphs / "gated-mlp.fx.py"
    metafuzz("fuzz", "--seeds", seeds, "--cases", 20_000, "--seed", 1, "--out", "out")
    corpus = (tmp_path / "out/corpus.case").read_text()
    operands = re.findall(r"^\w+: (\S+\[.*?\]).*\n.*add\.Scalar\(\w+, 1\.192092", corpus, re.M)
    assert len(set(operands)) > 1


def test_only_built_in_sides_are_spared_what_depends_on_the_build(repro, torch_python):
    """oneDNN returns the weight's gradient with the bias's, whatever the mask says."""
    text = """\
x: f32[2, 1, 1, 2]
w: f32[1, 1, 1, 2]
g: f32[2, 1, 1, 1]
y = aten.convolution_backward(g, x, w, [1], [1], [0], [1], False, [0], 1, [False, False, True])
"""
    flags = ["--real", "torch-eager", "--python", torch_python]
    assert verdicts(repro(text, *flags, "--strict")) == []
    assert repro(text, *flags, "--fake", "torch-meta", code=1).json()["findings"]
