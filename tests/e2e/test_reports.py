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

    def run(path):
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


def test_the_page_draws_offline_and_runs_no_script_of_a_user(campaign, render):
    source = (campaign / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"(src|href)=|url\(|@import", source)
    page = render(campaign / "report.html")
    assert page.text["title"][0] == "metafuzz: 1 new error"
    assert page.tags.count("script") == 2
    assert any(CLEAN_START in text for text in page.text["soft"])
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
    typing = """<script>for (const id of ["search", "op-search"]) {
        const box = document.getElementById(id); box.value = "mm";
        box.dispatchEvent(new Event("input")); }</script>"""
    path = campaign / "report.html"
    path.write_text(
        path.read_text(encoding="utf-8").replace("</body>", typing + "</body>"), encoding="utf-8"
    )
    page = render(path)
    assert page.text["shown"][0] == "0 findings in 0 groups"
    assert [name for name in page.text["th"] if name.startswith("aten.")] == [
        "aten.mm.default",
        "aten.mm.out",
    ]
