"""A printed graph replays to its last line, and each finding says whose fault it is."""

import random

import pytest

T = "f32[3, 2][1, 3]cpu"
PLAIN = "f32[2, 3][3, 1]cpu"
WRONG = "f32[2, 3][1, 2]cpu"


def graph(parameters, *lines):
    """Each line is a name, its annotation or None, and an op with its arguments."""
    declared = ", ".join(f'{name}: "{kind}"' for name, kind in parameters.items())
    body = (f'{name}: "{kind}" = ' if kind else f"{name} = " for name, kind, _ in lines)
    calls = (f"    {start}torch.ops.{line[2]}\n" for start, line in zip(body, lines, strict=True))
    return f"def forward(self, {declared}):\n{''.join(calls)}"


@pytest.fixture
def repro(metafuzz, tmp_path):
    def replay(text, *flags, code=0):
        (tmp_path / "a.fx.py").write_text(text)
        return metafuzz("repro", "--json", *flags, "a.fx.py", code=code)

    return replay


@pytest.fixture(params=["built-in", "torch"])
def pair(request):
    is_torch = request.param == "torch"
    return ["--torch", "--python", request.getfixturevalue("torch_python")] if is_torch else []


def verdicts(report):
    return sorted((f["line"], f["kind"], f["level"]) for f in report["findings"])


def test_calls_that_cannot_run_cost_only_themselves(repro, pair):
    text = graph(
        {"x": PLAIN},
        ("a", PLAIN, "_c10d_functional.all_reduce.default(x, 'sum', '0')"),
        ("b", T, "aten.t.default(a)"),
        ("c", T, "mylib.scale.default(b)"),
        ("d", T, "aten.relu.default(c)"),
        ("e", None, "mylib.scale.default(d)"),
        ("f", T, "aten.relu.default(e)"),
        ("g", "f64[3, 2][1, 3]cpu", "aten.exp.default(f)"),
    )
    report = repro(text, *pair, code=1).json()
    notes = [(2, "unsupported", "note"), (4, "unsupported", "note")]
    assert verdicts(report) == [*notes, (8, "dtype", "error")]
    assert (report["cases"], report["valid"]) == (1, 3)
    assert report["not_compared"] == {"no-real-kernel": 3, "not-reached": 1}


def test_a_graph_of_unknown_ops_is_no_pass(repro):
    repro(graph({"x": PLAIN}, ("a", PLAIN, "mylib.scale.default(x)")), code=3)


def test_a_wrong_prediction_is_one_call_and_later_lines_follow_it(repro, pair):
    text = graph(
        {"x": PLAIN},
        ("a", PLAIN, "aten.exp.default(x)"),
        ("b", WRONG, "aten.relu.default(a)"),
        ("c", WRONG, "aten.neg.default(b)"),
        ("d", WRONG, "aten.relu.default(a)"),
    )
    report = repro(text, *pair, code=1).json()
    [finding] = report["findings"]
    assert (finding["line"], finding["kind"], finding["hits"], report["valid"]) == (
        3,
        "stride",
        2,
        4,
    )
    assert finding["detail"].startswith(f"PyTorch predicted {WRONG} on line 3, but both sides")
    assert finding["case"] == f"a: f32[2, 3]\nb: {WRONG} = aten.relu.default(a)\n"


def test_strides_from_before_a_pass_replaced_the_operand_are_no_prediction(repro):
    text = graph(
        {"x": PLAIN},
        ("exp_default_1", PLAIN, "aten.exp.default(x)"),
        ("relu", WRONG, "aten.relu.default(exp_default_1)"),
        ("neg_default", WRONG, "aten.neg.default(exp_default_1)"),
    )
    assert verdicts(repro(text, code=1).json()) == [(4, "stride", "error")]


def test_a_stride_that_no_element_uses_is_a_note_unless_strict(repro):
    text = graph({"x": "f32[1, 3][3, 1]cpu"}, ("a", "f32[1, 3][1, 1]cpu", "aten.exp.default(x)"))
    assert verdicts(repro(text).json()) == [(2, "stride-exact", "note")]
    assert verdicts(repro(text, "--strict", code=1).json()) == [(2, "stride-exact", "error")]


def test_contents_are_chosen_to_suit_each_call(repro, pair):
    text = graph(
        {"table": PLAIN, "ids": "i64[4][1]cpu", "labels": "i64[4][1]cpu"},
        ("rows", "f32[4, 3][3, 1]cpu", "aten.embedding.default(table, ids)"),
        ("loss", None, "aten.nll_loss_forward.default(rows, labels, None, 1, -100)"),
        ("none", "i64[4][1]cpu", "aten.sub.Tensor(ids, ids)"),
        ("ratio", "i64[4][1]cpu", "aten.remainder.Tensor(labels, none)"),
    )
    result = repro(text, *pair)
    assert (result.json()["valid"], result.json()["findings"], result.stderr) == (4, [], "")


def test_contents_that_the_file_states_are_kept(repro):
    text = graph(
        {"table": PLAIN, "ids": "i64[1]"},
        ("rows", "f32[1, 3][3, 1]cpu", "aten.embedding.default(table, ids)"),
        ("more", "f32[1, 3][3, 1]cpu", "aten.exp.default(rows)"),
    ).replace(', ids: "i64[1]"):', "):\n    ids: i64[1] = [7]")
    result = repro(text)
    assert (result.json()["valid"], result.json()["not_compared"]) == (1, {"contents": 1})
    assert "a.fx.py:3: aten.embedding.default was not compared" in result.stderr


def test_a_size_that_other_data_gave_is_no_finding(repro, pair):
    text = graph(
        {"x": PLAIN},
        ("found", "i64[4, 2][1, 4]cpu", "aten.nonzero.default(x)"),
        ("flipped", "i64[2, 4][4, 1]cpu", "aten.t.default(found)"),
    )
    report = repro(text, *pair).json()
    assert (report["valid"], report["findings"]) == (2, [])


def test_a_graph_may_need_more_memory_than_a_case_has(repro):
    large = "f32[4096, 4096][4096, 1]cpu"
    lines = [(f"v{i + 1}", large, f"aten.clone.default(v{i})") for i in range(18)]
    assert repro(graph({"v0": large}, *lines)).json()["valid"] == 18


@pytest.mark.parametrize("flags", [[], ["--symbolic"]], ids=["plain", "symbolic"])
@pytest.mark.parametrize("seed", range(3))
def test_every_call_is_counted_once_wherever_segments_end(repro, seed, flags):
    rng, lines, unknown, wrong = random.Random(seed), [], 0, 0
    for i in range(1, 700):
        x, y = (f"v{rng.randrange(max(0, i - 300), i)}" for _ in range(2))
        drawn = rng.random()
        if drawn < 0.01:
            lines.append((f"v{i}", PLAIN, f"mylib.scale.default({x})"))
            unknown += 1
        elif drawn < 0.02:
            lines.append((f"w{i}", "f64[2, 3][3, 1]cpu", f"aten.neg.default({x})"))
            lines.append((f"v{i}", PLAIN, f"aten._to_copy.default(w{i}, dtype = torch.float32)"))
            wrong += 1
        elif drawn < 0.2:
            lines.append((f"n{i}", None, f"aten.sym_size.int({x}, 1)"))
            lines.append((f"v{i}", PLAIN, f"aten.view.default({y}, [-1, n{i}])"))
        elif drawn < 0.4:
            lines.append((f"s{i}", None, f"aten.split.Tensor({x}, 1)"))
            lines.append((f"v{i}", PLAIN, f"aten.cat.default(s{i})"))
        else:
            lines.append((f"v{i}", PLAIN, f"aten.maximum.default({x}, {y})"))
    report = repro(graph({"v0": PLAIN}, *lines), *flags, code=1).json()
    assert (report["calls"], report["valid"]) == (len(lines), len(lines) - unknown)
    assert {f["kind"]: f["hits"] for f in report["findings"]} == {
        "dtype": wrong,
        "unsupported": unknown,
    }


def test_a_campaign_runs_a_seed_graph_to_its_end(metafuzz, tmp_path):
    text = graph(
        {"x": PLAIN},
        ("a", PLAIN, "mylib.scale.default(x)"),
        ("b", WRONG, "aten.relu.default(a)"),
    )
    (tmp_path / "a.fx.py").write_text(text)
    flags = ["--seeds", "a.fx.py", "--ops", "relu", "--cases", 50, "--json"]
    report = metafuzz("fuzz", *flags, code=1).json()
    assert (3, "stride", "error") in verdicts(report)
