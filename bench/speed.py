"""Runs the parts of bench/run. $METAFUZZ is the program, and $METAFUZZ_PYTHON has PyTorch."""

import argparse
import collections
import contextlib
import functools
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import graphs
import growth

HERE = Path(__file__).resolve().parent
SAMPLE_SIZES = {"crossref": 5000, "opcheck": 200, "bare": 20000, "cached": 20000, "compile": 100}
EMPTY_SECONDS = 10


def output_of(*command: object, ok: tuple[int, ...] = (0,), **variables: str) -> tuple[str, str]:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | variables)
    if done.returncode not in ok:
        sys.exit(f"{' '.join(words)} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout, done.stderr


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Holds every process started meanwhile to this many cores."""
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(usable)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, usable)


def show(name: str, rate: float, peer: str, peer_rate: float) -> None:
    ratio = rate / peer_rate
    ratio_text = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
    own, other = (f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in (rate, peer_rate))
    print(f"{name:22}{own:>10}/s  {ratio_text:>7} times  {peer} at {other}/s", flush=True)


def case_rate(result: dict[str, Any]) -> float:
    return float(result["cases"] / result["seconds"])


class Bench:
    def __init__(self, folder: Path, seconds: float, models: Path) -> None:
        self.folder = folder
        self.models = models
        self.seconds = seconds

    def fuzz(self, *flags: object, jobs: int = 1, out: Path | None = None) -> dict[str, Any]:
        out = out or Path(tempfile.mkdtemp(dir=self.folder))
        command = [os.environ["METAFUZZ"], "fuzz", "--json", "--seed", 1, "--out", out]
        command += [] if "--cases" in flags else ["--time", self.seconds]
        text, _ = output_of(*command, "--jobs", jobs, *flags, ok=(0, 1))
        return dict(json.loads(text))

    def campaign(self, *flags: object, out: Path | None = None) -> float:
        """Valid compared calls a second, each counted once."""
        result = self.fuzz(*flags, out=out)
        return float((result["valid"] - result["repeated"]) / result["seconds"])

    def replay(self, campaign: Path, *flags: object) -> float:
        """The campaign's passing cases that --since compares a second, with start-up taken off."""
        start = time.monotonic()
        self.fuzz(*flags, "--cases", 3)
        middle = time.monotonic()
        count = self.fuzz(*flags, "--cases", 3, "--since", campaign)["since"]["passed"]
        return float(count / ((time.monotonic() - middle) - (middle - start)))

    def peer(self, name: str, calls: Path) -> float:
        python = os.environ["METAFUZZ_PYTHON"]
        text, _ = output_of(python, HERE / "peers.py", name, calls, SAMPLE_SIZES[name])
        return float(text.splitlines()[-1])  # `aten._print` comes before it

    @functools.cached_property
    def builtin_calls(self) -> Path:
        calls = self.folder / "builtin.case"
        self.campaign("--cases", 300_000, "--save-calls", calls)
        return calls

    @functools.cached_property
    def crossref(self) -> float:
        return self.peer("crossref", self.builtin_calls)

    def empty_target(self, compiler: str) -> Path:
        target = self.folder / f"empty-{compiler}"
        output_of(compiler, "-O2", "-fsanitize=fuzzer", HERE / "empty_target.c", "-o", target)
        return target

    def empty_libfuzzer(self) -> float:
        flags = [f"-max_total_time={EMPTY_SECONDS}", "-print_final_stats=1", "-entropic=0"]
        _, log = output_of(self.empty_target("clang"), *flags)
        return float(re.findall(r"average_exec_per_sec: *(\d+)", log)[0])

    def empty_afl(self) -> float:
        seeds, out = self.folder / "afl-in", self.folder / "afl-out"
        seeds.mkdir()
        (seeds / "seed").write_text("x")
        switches = ["I_DONT_CARE_ABOUT_MISSING_CRASHES", "NO_AFFINITY", "NO_UI", "SKIP_CPUFREQ"]
        target = self.empty_target("afl-clang-fast")
        flags = ["-i", seeds, "-o", out, "-V", EMPTY_SECONDS, "--", target]
        output_of("afl-fuzz", *flags, ok=(0,), **{f"AFL_{name}": "1" for name in switches})
        stats = (out / "default/fuzzer_stats").read_text()
        return float(re.findall(r"execs_per_sec *: *([\d.]+)", stats)[0])

    def builtin(self) -> None:
        with on_cores(1):
            rate = self.campaign()
            show("built-in pair", rate, "CrossRefFakeMode", self.crossref)
            show("built-in pair", rate, "opcheck", self.peer("opcheck", self.builtin_calls))

    def libfuzzer(self) -> None:
        with on_cores(1):
            rate = self.campaign("--engine", "libfuzzer")
            show("under libFuzzer", rate, "CrossRefFakeMode", self.crossref)
            show("under libFuzzer", rate, "an empty target", self.empty_libfuzzer())

    def afl(self) -> None:
        with on_cores(1):
            rate = self.campaign("--engine", "afl")
            show("under AFL++", rate, "an empty target", self.empty_afl())

    def torch(self) -> None:
        calls = self.folder / "torch.case"
        with on_cores(1):
            rate = self.campaign("--torch", "--save-calls", calls)
            show("--torch", rate, "a bare FakeTensorMode loop", self.peer("bare", calls))
            show("--torch", rate, "CrossRefFakeMode", self.peer("crossref", calls))

    def profile(self) -> None:
        """Where the CPU time of a --torch campaign goes, in all of its processes."""
        log = self.folder / "times.jsonl"
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        with on_cores(2), mock.patch.dict(os.environ, METAFUZZ_BENCH_TIMES=str(log)):
            self.fuzz(
                "--torch", "--import", HERE / "timed_worker.py", jobs=2, out=self.folder / "profile"
            )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        total = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        parts: dict[str, float] = collections.defaultdict(float)
        for line in log.read_text().splitlines():
            for part, seconds in json.loads(line).items():
                parts[part] += seconds
        parts["forks, messages, generating, reports"] = total - sum(parts.values())
        for part, seconds in sorted(parts.items(), key=lambda item: -item[1]):
            print(f"{part:38}{seconds:6.0f} s {seconds / total:5.0%}")

    def compile(self) -> None:
        calls, out = self.folder / "compile.case", self.folder / "compile"
        # The peer gets an empty cache of kernels too.
        cache = {"TORCHINDUCTOR_CACHE_DIR": str(self.folder / "inductor")}
        with on_cores(1), mock.patch.dict(os.environ, cache):
            rate = self.campaign("--compile", "--save-calls", calls, out=out)
            peer = self.peer("compile", calls)
            show("--compile", rate, "one call a graph", peer)
            show("--compile --since", self.replay(out, "--compile"), "one call a graph", peer)

    def infer(self) -> None:
        cases = self.builtin_calls.read_text().strip().split("\n\n")
        single = [case for case in cases if re.findall(r"= (\w+)[.(]", case) == ["aten"]]
        calls = self.folder / "infer.case"
        calls.write_text("\n\n".join(random.Random(0).sample(single, SAMPLE_SIZES["cached"])))
        program = Path(os.environ["METAFUZZ"]).parent / "tests/infer/infer-bench"
        with on_cores(1):
            rate = float(output_of(program, calls)[0])
            show("libmetafuzz-infer", rate, "FakeTensor, cached", self.peer("cached", calls))

    def speed_up(self, name: str, cases_per_second: int, *flags: object) -> None:
        """Runs have no --time, since one that it ends skips work, and since they speed up."""
        same = (*flags, "--cases", int(cases_per_second * self.seconds))
        one, two = self.fuzz(*same), self.fuzz(*same, jobs=2)
        show(f"{name}, 2 jobs", case_rate(two), "1 job", case_rate(one))
        # Two cores seldom give twice as much, even to processes that share nothing.
        with ThreadPoolExecutor() as pool:
            runs = [pool.submit(self.fuzz, *same) for _ in range(2)]
        together = sum(case_rate(run.result()) for run in runs)
        show(f"{name}, 2 runs", together, "1 run", case_rate(one))

    def jobs(self) -> None:
        with on_cores(2):
            self.speed_up("built-in pair", 200_000)
            self.speed_up("--torch", 250, "--torch")

    def scaling(self) -> None:
        subprocess.run([HERE / "scaling"], check=True)

    def graphs(self) -> None:
        with on_cores(1):
            graphs.measure(Path(os.environ["METAFUZZ"]), self.folder, self.models)

    def memory(self) -> None:
        growth.measure(os.environ["METAFUZZ"], self.folder, 20 * self.seconds)


def main() -> None:
    usual = [
        "builtin",
        "libfuzzer",
        "afl",
        "infer",
        "torch",
        "profile",
        "compile",
        "jobs",
        "scaling",
        "graphs",
    ]
    parser = argparse.ArgumentParser("bench/run")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--graphs", type=Path, default=HERE.parent / "build/graphs")
    parser.add_argument("parts", nargs="*", metavar="PART")
    arguments = parser.parse_args()
    for part in set(arguments.parts) - {*usual, "memory"}:
        parser.error(f"there is no part '{part}'. Choose from {', '.join(usual)} and memory")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.seconds, arguments.graphs)
        for part in arguments.parts or usual:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
