"""`eval -` as another program uses it, over a pipe."""

import json
import random
import select

import pytest

TRANSPOSE = "x: f32[2, 3]\n\ny = aten.t.default(x)\n"


def ask(process, text):
    process.stdin.write(text)
    process.stdin.flush()
    assert select.select([process.stdout], [], [], 120)[0], "no answer came"
    return json.loads(process.stdout.readline())


def converse(process):
    try:
        assert ask(process, f"{TRANSPOSE}end\n")["outputs"][0]["sizes"] == [3, 2]
        assert ask(process, f"case a\r\n{TRANSPOSE}case b\n")["case"] == "a"
        malformed = ask(process, "y = aten.rleu.default(1)\n  end # of b\n")
        assert malformed["status"] == "malformed" and "<stdin>:10:5:" in malformed["message"]
        assert (
            ask(process, "case c\ncase: f32[1]\nend = aten.t.default(case)\nend\n")["status"]
            == "ok"
        )
        out, err = process.communicate(f"case last\n{TRANSPOSE}"[:-1])
    finally:
        process.kill()
    assert json.loads(out)["case"] == "last"
    assert process.returncode == 2 and "aten.relu.default" in err


def test_each_case_is_answered_as_it_arrives(metafuzz):
    converse(metafuzz.start("eval", "--json", "-"))


def test_pytorch_answers_in_the_same_way(metafuzz, torch_python):
    converse(
        metafuzz.start("eval", "--json", "--backend", "torch-eager", "--python", torch_python, "-")
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_stream_in_any_pieces_reads_like_its_file(metafuzz, tmp_path, seed):
    draw = random.Random(seed)
    cases = metafuzz("generate", "--cases", 200, "--seed", seed).stdout.split("\n\n")
    text = "format 1\n" + "".join(case + draw.choice(["\n", "\n\n", "\nend\n"]) for case in cases)
    (tmp_path / "a.case").write_text(text)
    process = metafuzz.start("eval", "--json", "-")
    cuts = sorted(draw.sample(range(len(text) // 4), 100))
    for start, end in zip([0, *cuts], cuts, strict=False):
        process.stdin.write(text[start:end])
        process.stdin.flush()
    out, _ = process.communicate(text[cuts[-1] :])
    assert process.returncode == 0
    assert out == metafuzz("eval", "--json", "a.case").stdout
