"""Fixtures for the end-to-end tests: the built binary, and interpreters that have PyTorch."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
# Only there to end a run that is stuck; no test depends on how fast the machine is.
STUCK_SECONDS = 300


@dataclass
class Result:
    code: int
    stdout: str
    stderr: str

    def json(self) -> Any:
        return json.loads(self.stdout)

    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.stdout.splitlines()]


@dataclass
class Program:
    """A binary that runs in the test's own empty folder."""

    path: Path
    cwd: Path

    def __call__(
        self,
        *args: object,
        code: int | None = 0,
        stdin: str = "",
        env: Mapping[str, object] | None = None,
    ) -> Result:
        """Runs to the end, and checks the exit code unless `code` is None."""
        process = self.start(*args, env=env)
        try:
            stdout, stderr = process.communicate(stdin, timeout=STUCK_SECONDS)
        finally:
            process.kill()
        assert code in (None, process.returncode), f"{process.args}\n{stdout}\n{stderr}"
        return Result(process.returncode, stdout, stderr)

    def sibling(self, path: str | Path) -> Program:
        """Another program, whose path may be relative to this one's folder."""
        return Program(self.path.parent / path, self.cwd)

    def start(
        self, *args: object, env: Mapping[str, object] | None = None
    ) -> subprocess.Popen[str]:
        """Starts it as the leader of a new session, so that a test can signal its whole group."""
        extra = {name: str(value) for name, value in (env or {}).items()}
        return subprocess.Popen(
            [self.path, *map(str, args)],
            cwd=self.cwd,
            env={**os.environ, "OMP_NUM_THREADS": "1", **extra},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )


@pytest.fixture(scope="session", autouse=True)
def state_home(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Keeps the code that tests name out of the user's own list of trusted code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def require() -> Callable[[object, str], None]:
    """`require(condition, reason)` skips a test whose tool is missing, but fails it in CI."""

    def check(condition: object, reason: str) -> None:
        if not condition:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def root() -> Path:
    return ROOT


@pytest.fixture(scope="session")
def binary() -> Path:
    path = Path(os.environ.get("METAFUZZ", ROOT / "build/release/metafuzz")).resolve()
    if not path.is_file():
        pytest.fail(f"{path} does not exist: run scripts/test, or set METAFUZZ")
    return path


@pytest.fixture
def metafuzz(binary: Path, tmp_path: Path) -> Program:
    return Program(binary, tmp_path)


@pytest.fixture
def planted(binary: Path, tmp_path: Path) -> Program:
    """A test build that also has the fake backends `planted-KIND` of tests/support/planted.c."""
    return Program(binary.parent / "tests/planted/metafuzz", tmp_path)


@pytest.fixture(params=["libfuzzer", "afl"])
def engine(
    request: pytest.FixtureRequest, binary: Path, require: Callable[[object, str], None]
) -> str:
    """Runs a test once with each external engine."""
    target = binary.with_name(f"metafuzz-{request.param}")
    require(target.exists(), f"needs {target.name}: install the engine and build again")
    return str(request.param)


def interpreter(variable: str, require: Callable[[object, str], None]) -> str:
    python = os.environ.get(variable, "")
    require(python, f"needs PyTorch: set {variable}, or run scripts/test --torch")
    return python


@pytest.fixture(scope="session")
def torch_python(require: Callable[[object, str], None]) -> str:
    """An interpreter with the newest supported PyTorch."""
    return interpreter("METAFUZZ_PYTHON", require)


@pytest.fixture(scope="session")
def oldest_torch_python(require: Callable[[object, str], None]) -> str:
    """An interpreter with the oldest supported PyTorch."""
    return interpreter("METAFUZZ_PYTHON_OLDEST", require)


@pytest.fixture(scope="session", params=["torch_python", "oldest_torch_python"])
def each_torch_python(request: pytest.FixtureRequest) -> str:
    """Runs a test once with each of the two."""
    return str(request.getfixturevalue(request.param))


@pytest.fixture(scope="session")
def compile_plugin(root, tmp_path_factory):
    def compile_it(source, *flags, compiler="cc", output=None):
        output = output or tmp_path_factory.mktemp("plugin") / "plugin.so"
        strict = ["-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]
        command = [compiler, "-shared", "-fPIC", "-Iinclude", *strict, *flags, source, "-o", output]
        subprocess.run(command, cwd=root, check=True, env={**os.environ, "AFL_QUIET": "1"})
        return output

    return compile_it


@pytest.fixture
def build(compile_plugin, tmp_path):
    """`build(FAULT, NAME)` compiles plugins/builds.c into the test's folder."""

    def build_it(fault, name="new"):
        compile_plugin(
            "tests/e2e/plugins/builds.c", f"-DFAULT={fault}", output=tmp_path / f"{name}.so"
        )

    return build_it


@pytest.fixture
def python(torch_python, root, binary, tmp_path):
    """Runs PyTorch's Python with the package importable."""

    def run(*args, interpreter=torch_python):
        env = {
            **os.environ,
            "PYTHONPATH": f"{root}/python:{root}/tests/e2e",
            "METAFUZZ": str(binary),
        }
        env["PYTHONDONTWRITEBYTECODE"] = "1"
        command = [interpreter, *args]
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
        )

    return run


@pytest.fixture(scope="session")
def prefix(binary, tmp_path_factory):
    """Where `cmake --install` has put the build."""
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", binary.parent, "--prefix", folder], check=True)
    return folder
