"""The five report files: their content, and that a user's text stays text in each."""

import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

NAME = b"</script><script>document.title='owned'</script> ]]> \"q\" & ``` \xff\xef\xbf\xbf"
# A stray byte reads as Latin-1.
CLEAN_START = "</script><script>document.title='owned'</script> ]]> \"q\" & ``` \xff"
SEEDS = b"case " + NAME + b"\nx: f32[3, 4][1, 3]\ny = aten.add.Tensor(x, 1)\n"


@pytest.fixture
def campaign(planted, tmp_path):
    """A folder with one stride finding, which came from a seed with a troublesome name."""
    (tmp_path / "my seeds.case").write_bytes(SEEDS)
    planted(
        "fuzz",
        "--fake=planted-stride",
        "--ops=add,mm",
        "--seeds=my seeds.case",
        "--cases=2000",
        "--seed=1",
        "--out=out",
        code=1,
    )
    return tmp_path / "out"


def test_report_writes_the_same_files_as_fuzz(planted, campaign):
    paths = sorted(campaign.glob("report.*"))
    assert [path.suffix for path in paths] == [".html", ".json", ".md", ".sarif", ".xml"]
    before = [path.read_text(encoding="utf-8") for path in paths]
    for path in paths:
        path.unlink()
    planted("report", "out")
    assert [path.read_text(encoding="utf-8") for path in paths] == before
    assert json.loads(before[1])["findings"][0]["name"].startswith(CLEAN_START)


def test_junit_fails_new_errors_and_skips_known_ones(planted, campaign):
    suite = ElementTree.parse(campaign / "report.xml").find("testsuite")
    assert int(suite.get("tests")) == len(suite.findall("testcase"))
    (failure,) = suite.iter("failure")
    assert (suite.get("failures"), failure.get("type")) == ("1", "stride")
    assert CLEAN_START in failure.text

    planted("baseline", "out", "-o", "known")
    planted(
        "fuzz",
        "--fake=planted-stride",
        "--ops=add,mm",
        "--cases=100",
        "--out=out",
        "--baseline=known",
    )
    suite = ElementTree.parse(campaign / "report.xml").find("testsuite")
    assert (suite.get("failures"), suite.get("skipped")) == ("0", "1")


def test_sarif_points_at_the_line_and_keeps_the_id(campaign):
    log = json.loads((campaign / "report.sarif").read_text(encoding="utf-8"))
    (run,) = log["runs"]
    (result,) = run["results"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "stride"
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (
        "my%20seeds.case",
        3,
    )
    assert (campaign / "findings" / result["partialFingerprints"]["metafuzzId/v1"]).is_dir()


def sarif_results(folder):
    (run,) = json.loads((folder / "report.sarif").read_text(encoding="utf-8"))["runs"]
    return run["results"]


def artifact_of(result):
    return result["locations"][0]["physicalLocation"]["artifactLocation"]


def test_sarif_has_the_members_that_github_requires(campaign):
    (run,) = json.loads((campaign / "report.sarif").read_text(encoding="utf-8"))["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert 0 < len(rule["shortDescription"]["text"]) < len(rule["fullDescription"]["text"])
        assert len(rule["fullDescription"]["text"]) <= 1024
        assert "metafuzz repro" in rule["help"]["text"]
    (result,) = run["results"]
    fingerprints = result["partialFingerprints"]
    assert fingerprints["primaryLocationLineHash"] == fingerprints["metafuzzId/v1"] + ":1"
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 3, "startColumn": 1, "endLine": 4, "endColumn": 1}
    assert result["properties"]["regression"] is None
    assert result["properties"]["case"] in result["message"]["text"]
    assert (result["baselineState"], result["suppressions"]) == ("new", [])


def test_sarif_leaves_out_a_known_finding(planted, campaign):
    planted("baseline", "out", "-o", "known")
    flags = ["--fake=planted-stride", "--ops=add", "--cases=1", "--seed=1"]
    planted("fuzz", *flags, "--out=out", "--baseline=known")
    assert json.loads((campaign / "report.json").read_text())["findings"][0]["status"] == "known"
    assert sarif_results(campaign) == []


def test_sarif_paths_never_leave_the_working_folder(planted, tmp_path):
    repository = tmp_path / "repo"
    (repository / "cases").mkdir(parents=True)
    (repository / "link").symlink_to("cases")
    (tmp_path / "repo2.case").write_bytes(SEEDS)
    (repository / "cases/a.case").write_bytes(SEEDS)
    planted.cwd = repository

    def locate(seeds, out):
        flags = ["--fake=planted-stride", "--ops=add.Tensor", "--cases=1", "--seed=1"]
        planted("fuzz", *flags, "--seeds", seeds, "--out", out, code=1)
        (result,) = sarif_results(repository / out)
        stored = f"findings/{result['partialFingerprints']['metafuzzId/v1']}/minimal.case"
        return artifact_of(result), stored

    assert locate(repository / "link/a.case", "one")[0] == {"uri": "cases/a.case"}
    artifact, stored = locate("../repo2.case", repository / "two")
    assert artifact == {"uri": f"two/{stored}"}
    artifact, stored = locate(tmp_path / "repo2.case", tmp_path / "three")
    assert artifact == {"uri": stored, "uriBaseId": "CAMPAIGN"}
    assert (tmp_path / "three" / stored).is_file()


def edit_json(path, change):
    value = json.loads(path.read_text(encoding="utf-8"))
    change(value)
    path.write_text(json.dumps(value), encoding="utf-8")


@pytest.fixture
def gated(planted, campaign):
    """Makes the campaign one that fails on regressions, with a finding per given `regression`."""

    def make(*histories):
        (original,) = (campaign / "findings").iterdir()
        for index, history in enumerate(histories):
            name = f"{index:012x}"
            path = shutil.copytree(original, original.with_name(name)) / "finding.json"
            members = {"id": name, "group": name, "regression": history, "shrunk": not history}
            edit_json(path, lambda finding, members=members: finding.update(members))
        shutil.rmtree(original)
        origin = {"fail_on": "regression", "earlier": "<b>old</b>"}
        edit_json(campaign / "campaign.json", lambda value: value["origin"].update(origin))
        planted("report", "out")
        return campaign

    return make


def test_sarif_of_a_gated_run_has_only_regressions(gated):
    (result,) = sarif_results(gated(False, None, True))
    assert result["properties"]["regression"] is True


def test_markdown_keeps_a_name_inside_its_fence(campaign):
    text = (campaign / "report.md").read_text(encoding="utf-8")
    assert text.startswith("# metafuzz: 1 new error\n")
    before, inside, after = re.split(r"^````(?:text)?$", text, flags=re.MULTILINE)
    assert CLEAN_START in inside
    assert "<script>" not in before + after


class Page(HTMLParser):
    """The text of a rendered page, by the class of the element around it."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.classes, self.text = [], [], {}
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.classes.append(dict(attrs).get("id") or dict(attrs).get("class") or tag)

    def handle_data(self, data):
        if self.classes:
            self.text.setdefault(self.classes[-1], []).append(data.strip())


@pytest.fixture
def render(require, tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    require(browser, "needs Chromium")

    def run(path, script=""):
        if script:
            text = path.read_text(encoding="utf-8")
            path.write_text(text.replace("</body>", f"<script>{script}</script></body>"), "utf-8")
        flags = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            f"--user-data-dir={tmp_path / 'profile'}",
        ]
        return Page(
            subprocess.run(
                [browser, *flags, "--dump-dom", path.as_uri()],
                capture_output=True,
                text=True,
                check=True,
                timeout=300,
            ).stdout
        )

    return run


OPEN_GROUPS = 'for (const group of document.querySelectorAll(".group")) group.ontoggle();'


def test_the_page_draws_offline_and_runs_no_script_of_a_user(campaign, render):
    source = (campaign / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"(src|href)=|url\(|@import", source)
    assert "finding" not in render(campaign / "report.html").classes
    page = render(campaign / "report.html", OPEN_GROUPS)
    assert page.text["title"][0] == "metafuzz: 1 new error"
    assert page.tags.count("script") == 3
    assert any(CLEAN_START in text for text in page.text["dd"])
    assert page.classes.count("differs") == 1
    assert page.classes.count("memory") == 2
    assert [text for text in page.text["span"] if "," in text] == [
        "0,0",
        "0,1",
        "1,0",
        "1,1",
        "0,0",
        "1,0",
        "0,1",
        "1,1",
    ]
    assert page.tags.count("polyline") == 4
    assert "aten.mm.out" in page.text["th"]


def test_the_filters_narrow_the_page(campaign, render):
    typing = """for (const id of ["search", "op-search"]) {
        const box = document.getElementById(id); box.value = "mm";
        box.dispatchEvent(new Event("input")); }"""
    page = render(campaign / "report.html", typing)
    assert page.text["shown"][0] == "0 findings in 0 groups"
    assert [name for name in page.text["th"] if name.startswith("aten.")] == [
        "aten.mm.default",
        "aten.mm.out",
    ]


def test_the_page_puts_regressions_first(gated, render):
    page = render(gated(False, None, True) / "report.html", OPEN_GROUPS)
    assert page.text["title"][0] == "metafuzz: 1 regression"
    assert page.text["error"][:2] == ["1", "regressions"]
    marks = [name for name in page.classes if name in ("regression", "tolerated")]
    assert marks == ["regression", "regression", "tolerated", "tolerated"]  # the filter comes first
    assert "A regression: this case passed in an earlier run." in page.text["dd"]
    assert {"This case is not minimal.", "The earlier build: <b>old</b>"} <= set(page.text["soft"])


def test_the_page_of_a_gated_run_tolerates_other_errors(gated, render):
    choosing = """const menu = document.getElementById("regression"); menu.value = "no";
        menu.dispatchEvent(new Event("input"));"""
    page = render(gated(False, None, None) / "report.html", choosing + OPEN_GROUPS)
    assert page.text["title"][0] == "metafuzz: no regressions"
    assert page.text["shown"][0] == "1 finding in 1 group"
    assert "error" not in page.classes
    sentence = "The earlier build fails this case too, so it does not fail the run."
    assert sentence in page.text["dd"]


def test_the_page_says_what_was_not_compared(planted, campaign, render):
    def add_gaps(run):
        results = run["results"]
        results["not_compared"] = {"too-large": 7, "own-failure": 2}
        results["since"] = {"cases": 0, "passed": 0, "not_compared": {"no-fake-kernel": 1}}
        results["left_out"] = {"my.<i>op": "<i>a side lacks it", "aten.mm.out": "of another run"}
        results["own_failure"] = "my.op: <i>KeyError"
        results["seeds_not_run"] = 3
        counts = results["ops"]["aten.mm.default"]
        counts["edges"]["empty"] = counts["valid"]

    (run,) = (campaign / "runs").iterdir()
    edit_json(run, add_gaps)
    planted("report", "out")
    page = render(campaign / "report.html")
    assert page.text["reason"] == [
        "too large",
        "where metafuzz itself failed",
        "with no fake kernel",
    ]
    assert [text for text in page.text["warning"] if text] == [
        "No earlier run recorded a case that passed, so --since had nothing to replay.",
        "The first failure of metafuzz itself was in my.op: <i>KeyError",
        "The run ended before it reached 3 seeds.",
    ]
    assert [text for text in page.text["op"] if text] == ["my.<i>op", "aten.mm.default"]
    assert "i" not in page.tags
