"""A backend that has nothing but its registry entry: tests/planted/mock.c."""


def test_a_registered_backend_gets_shrunk_findings_and_reports(planted, tmp_path):
    run = planted("fuzz", "--fake", "mock", "--cases", 3000, "--seed", 1, "--json", code=1)
    [error] = [finding for finding in run.json()["findings"] if finding["level"] == "error"]
    assert (error["op"], error["kind"], error["trigger"]) == (
        "aten.abs.default",
        "dtype",
        "complex",
    )
    assert error["case"] == "x0: c64[1]\ny = aten.abs.default(x0)\n"

    out = tmp_path / "metafuzz-out"
    for name in ["report.json", "report.xml", "report.sarif", "report.md", "report.html"]:
        assert "aten.abs.default" in (out / name).read_text()
    report = (out / "findings" / error["id"] / "report.md").read_text()
    assert "The mock has no kernel of its own for aten.abs.default." in report
    assert "`mock` 7.0 answers" in report
    assert error["id"] in planted("repro", out / "findings" / error["id"], code=1).stdout


def test_a_registered_backend_is_suggested_and_held_to_its_capabilities(planted, metafuzz):
    assert "Did you mean 'mock'?" in planted("fuzz", "--fake", "mok", code=2).stderr
    assert (
        "mock runs only on the CPU"
        in planted("fuzz", "--fake", "mock", "--device", "cuda", code=2).stderr
    )
    assert "there is no backend 'mock'" in metafuzz("fuzz", "--fake", "mock", code=2).stderr
