"""Runs the shell of fuzz/recipes/ night after night, with stand-ins for GitHub and for Slurm."""

import itertools
import json
import os
import re
import shutil
import subprocess
import textwrap
import time
from pathlib import Path

import pytest

SBATCH = """#!/usr/bin/env bash
# Runs the job at once, and keeps its exit code in $SPOOL/ID.
id=$(($(find "$SPOOL" -type f | wc -l) + 1)) last=0
while [[ $1 == --* ]]; do
    case $1 in
    --array=*) last=${1##*-} ;;
    --output=*) log=${1#*=} ;;
    esac
    shift
done
log=${log//%A/$id}
for ((task = 0; task <= last; task++)); do
    SLURM_ARRAY_JOB_ID=$id SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_COUNT=$((last + 1)) \\
        SLURM_CPUS_PER_TASK=1 bash "$@" >"${log//%a/$task}" 2>&1
    echo $? >"$SPOOL/$id"
done
echo "$id"
"""
METAFUZZ = """#!/usr/bin/env bash
for shard in $FAILING_SHARDS; do [[ $* != *"--shard $shard/"* ]] || exit 137; done
exec "$REAL_METAFUZZ" "$@"
"""


class Project:
    """A user's plugin, whose version changes with every build, and the tools around it."""

    def __init__(self, root, binary, folder):
        self.recipes, self.root, self.folder = root / "fuzz/recipes", root, folder
        self.plugin, self.builds = folder / "demo.so", itertools.count(1)
        self.flags = [f"--fake={self.plugin}", f"--real={self.plugin}", "--cases=400", "--seed=1"]
        (folder / "bin").mkdir()
        for name, script in [("sbatch", SBATCH), ("metafuzz", METAFUZZ)]:
            (folder / "bin" / name).write_text(script)
            (folder / "bin" / name).chmod(0o755)
        self.env = {
            **os.environ,
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
            "METAFUZZ": "metafuzz",
            "REAL_METAFUZZ": str(binary),
        }
        self.log = ""

    def build(self, *, broken):
        source = (self.root / "examples/plugin/demo.c").read_text()
        source = source.replace('"1.0"', f'"1.{next(self.builds)}"')
        flags = ["-shared", "-fPIC", f"-I{self.root}/include", *([] if broken else ["-DFIXED"])]
        subprocess.run(
            ["cc", *flags, "-xc", "-", "-o", self.plugin], input=source, text=True, check=True
        )

    def night(self, *, broken, failing=""):
        """Returns the exit code that decides the night's colour."""
        self.build(broken=broken)
        self.env["FAILING_SHARDS"], self.log = failing, ""
        return self.run()

    def report(self):
        return json.loads((self.campaign() / "report.json").read_text())

    def regressions(self):
        return {f["id"] for f in self.report()["findings"] if f["regression"]}


class Slurm(Project):
    def campaign(self):
        return self.folder / "night ly/merged"

    def run(self):
        spool = self.folder / "spool"
        spool.mkdir(exist_ok=True)
        job = subprocess.check_output(
            [self.recipes / "slurm/submit", "night ly", "2", *self.flags],
            cwd=self.folder,
            env={**self.env, "SPOOL": str(spool)},
            text=True,
        ).strip()
        self.log = (self.folder / f"night ly/logs/{int(job) - 1}-merge.log").read_text()
        return int((spool / job).read_text())

    def lose_campaign(self):
        self.campaign().unlink()


def steps_of(workflow, job):
    """Each step as one flat dictionary of its own keys and those of its `with` and `env`."""
    body = re.search(rf"^  {job}:\n((?:    .*\n)+)", workflow.read_text(), re.MULTILINE)[1]
    for text in re.split(r"^      - ", body, flags=re.MULTILINE)[1:]:
        keys, _, script = text.partition("run: |\n")
        step = dict(re.findall(r"^ *([\w-]+): (.*)$", keys, re.MULTILINE))
        yield {**step, "run": textwrap.dedent(script)}


class GitHub(Project):
    def __init__(self, *args):
        super().__init__(*args)
        self.cache, self.artifacts, self.alerts = {}, {}, None
        self.runs = itertools.count(1)

    def campaign(self):
        return list(self.cache.values())[-1]

    def lose_campaign(self):
        self.cache.clear()

    def use(self, step, workspace):
        action = step["uses"].partition("@")[0]
        path = workspace / step.get("path", "")
        if action == "actions/cache/restore":
            saved = [v for key, v in self.cache.items() if key.startswith(step["restore-keys"])]
            if saved:
                assert saved[-1].name == path.name, "the path is part of a cache's version"
                shutil.copytree(saved[-1], path)
        elif action == "actions/cache/save":
            assert self.cache.setdefault(step["key"], path) == path, "a cache cannot be replaced"
        elif action == "actions/upload-artifact":
            self.artifacts[step["name"]] = path
        elif action == "actions/download-artifact":
            assert step["merge-multiple"] == "true"
            for name, files in self.artifacts.items():
                if Path(name).match(step["pattern"]):
                    shutil.copytree(files, path, dirs_exist_ok=True)
        elif action == "github/codeql-action/upload-sarif":
            sarif = json.loads((workspace / step["sarif_file"]).read_text())
            self.alerts = sarif["runs"][0]["results"]
        else:
            assert action in ("actions/checkout", "./.github/actions/metafuzz")

    def job(self, workflow, name, context):
        temp = self.folder / f"runner{len(list(self.folder.glob('runner*')))}"
        workspace, summary, outputs = temp / "work", temp / "summary", temp / "outputs"
        workspace.mkdir(parents=True)
        env = {
            **self.env,
            "FLAGS": " ".join([*self.flags, "--jobs=1"]),
            "RUNNER_TEMP": str(temp),
            "GITHUB_STEP_SUMMARY": str(summary),
            "GITHUB_OUTPUT": str(outputs),
        }
        code = 0
        for raw in steps_of(self.recipes / "github" / workflow, name):
            if not {None: code == 0, "${{ failure() }}": code != 0}[raw.pop("if", None)]:
                continue
            step = {
                key: re.sub(r"\$\{\{ (\S+) }}", lambda m: str(context[m[1]]), value)
                for key, value in raw.items()
            }
            if "uses" in step:
                self.use(step, workspace)
                continue
            summary.write_text("")
            outputs.write_text("")
            done = subprocess.run(
                ["bash", "-e", "-c", step["run"]],
                cwd=workspace,
                env={**env, **{key: value for key, value in step.items() if key.isupper()}},
                capture_output=True,
                text=True,
                check=False,
            )
            code = done.returncode
            self.log += done.stdout + done.stderr + summary.read_text()
            for key, value in re.findall(r"(\w+)=(.*)", outputs.read_text()):
                context[f"steps.{step['id']}.outputs.{key}"] = value
        return code

    def start(self):
        self.artifacts, self.log = {}, ""
        return {"github.run_id": next(self.runs), "github.run_attempt": 1}

    def run(self):
        context = {**self.start(), "strategy.job-total": 2}
        codes = [
            self.job("nightly.yml", "fuzz", {**context, "strategy.job-index": shard})
            for shard in range(2)
        ]
        context["needs.fuzz.result"] = "failure" if any(codes) else "success"
        return self.job("nightly.yml", "merge", context)

    def pull_request(self, *, broken):
        self.build(broken=broken)
        return self.job("pull-request.yml", "fuzz", self.start())


@pytest.fixture
def slurm(root, binary, tmp_path):
    return Slurm(root, binary, tmp_path)


@pytest.fixture
def github(root, binary, tmp_path):
    return GitHub(root, binary, tmp_path)


@pytest.fixture(params=["github", "slurm"])
def ci(request):
    return request.getfixturevalue(request.param)


def wait_for_next_second():
    """`merge` knows a stale copy of a finding by the second in which it was checked."""
    time.sleep(1.05 - time.time() % 1)


def warns(ci):
    return "nothing was replayed" in ci.log.lower()


def test_a_regression_stays_red_until_it_is_fixed(ci):
    assert (ci.night(broken=False), warns(ci)) == (0, True), ci.log
    assert (ci.night(broken=True), warns(ci)) == (1, False), ci.log
    regressions = ci.regressions()
    assert regressions
    assert ci.night(broken=True) == 1, ci.log
    assert ci.regressions() >= regressions
    wait_for_next_second()
    assert (ci.night(broken=False), warns(ci)) == (0, False), ci.log
    assert ci.report()["origin"]["fake_version"] == "1.4"


def test_an_accepted_regression_stays_green(ci, metafuzz):
    assert [ci.night(broken=False), ci.night(broken=True)] == [0, 1], ci.log
    metafuzz("baseline", ci.campaign(), "-o", "known.txt")
    ci.flags.append(f"--baseline={ci.folder / 'known.txt'}")
    wait_for_next_second()
    assert [ci.night(broken=True), ci.night(broken=True)] == [0, 0], ci.log


@pytest.mark.parametrize("shard", "01")
def test_a_failed_shard_is_red_and_loses_no_evidence(ci, shard):
    assert ci.night(broken=False) == 0, ci.log
    assert ci.night(broken=False, failing=shard) == 3, ci.log
    assert "did not finish" in ci.log
    saved = ci.campaign().resolve()
    assert ci.night(broken=True, failing="0 1") > 1, ci.log
    assert ci.campaign().resolve() == saved
    assert ci.night(broken=True) == 1, ci.log


def test_a_lost_campaign_is_green_with_a_warning(ci):
    assert ci.night(broken=False) == 0, ci.log
    ci.lose_campaign()
    assert (ci.night(broken=True), warns(ci)) == (0, True), ci.log
    assert [f["level"] for f in ci.report()["findings"]][:1] == ["error"]


def test_an_earlier_build_needs_no_campaign(ci):
    ci.build(broken=False)
    before = ci.plugin.rename(ci.folder / "before.so")
    ci.flags += [f"--before-fake={before}", f"--before-real={before}"]
    assert ci.night(broken=True) == 1, ci.log


def test_slurm_resumes_a_campaign_that_is_a_plain_folder(slurm, metafuzz):
    slurm.build(broken=False)
    metafuzz("fuzz", *slurm.flags, "--jobs=1", "--out", slurm.campaign())
    assert (slurm.night(broken=True), warns(slurm)) == (1, False), slurm.log


def test_a_pull_request_is_held_to_the_nightly_campaign(github):
    assert (github.pull_request(broken=True), warns(github)) == (0, True), github.log
    assert github.night(broken=False) == 0, github.log
    assert (github.pull_request(broken=False), warns(github)) == (0, False), github.log
    assert github.pull_request(broken=True) == 1, github.log
    assert re.search(r"^# metafuzz: \d+ regression", github.log, re.MULTILINE)
    assert (github.artifacts["metafuzz"] / "report.html").is_file()
    assert len(github.cache) == 1


def test_a_red_night_uploads_its_regressions_as_alerts(github):
    assert (github.night(broken=False), github.alerts) == (0, []), github.log
    assert github.night(broken=True) == 1, github.log
    ids = {alert["partialFingerprints"]["metafuzzId/v1"] for alert in github.alerts}
    assert ids == github.regressions()
