"""`metafuzz.check`: fuzzes an op of the calling process, from a test or a notebook."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from metafuzz.recorder import scaling
from metafuzz.recorder.capture import Capture
from metafuzz.server.main import serve
from metafuzz.worker import isolation

STATIC_SHARE = 0.7  # of the time; symbolic sizes get the rest
MOST_SHOWN = 5
EXIT_FINDINGS, EXIT_USAGE = 1, 2


def find_binary() -> str:
    """$METAFUZZ, else the one that was installed with this package, else the one on the path."""
    folders = [sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]
    found = os.environ.get("METAFUZZ") or shutil.which("metafuzz", path=os.pathsep.join(folders))
    if not found:
        raise FileNotFoundError("The metafuzz program is not on the path: set $METAFUZZ to it.")
    return found


def find_overload(op: Any) -> Any:
    """From a `custom_op`, an entry of `torch.ops`, or a name such as "ns::op"."""
    found = getattr(op, "_opoverload", op)
    if isinstance(op, str):
        found = torch.ops
        for part in op.replace("::", ".").split("."):
            found = getattr(found, part, None)
    if isinstance(found, torch._ops.OpOverloadPacket):
        overloads = found.overloads()
        if len(overloads) > 1:
            raise TypeError(f"{found} has several overloads. Name one of {', '.join(overloads)}.")
        found = getattr(found, overloads[0])
    if not isinstance(found, torch._ops.OpOverload):
        raise TypeError(f"{op!r} is not a PyTorch operator.")
    return found


def seed_text(op: Any, example: tuple[Any, ...]) -> str:
    """An example as a case. Its last items fill the keyword-only arguments."""
    parameters = op._schema.arguments
    if not isinstance(example, tuple) or len(example) > len(parameters):
        raise TypeError(f"Each example must be a tuple of arguments for {op._schema}.")
    given = list(zip(parameters, example, strict=False))
    args = tuple(value for parameter, value in given if not parameter.kwarg_only)
    kwargs = {parameter.name: value for parameter, value in given if parameter.kwarg_only}
    call = Capture(op, args, kwargs).with_contents()
    return scaling.scaled_text(call) if scaling.is_large(call) else call.text()


@contextlib.contextmanager
def forked_server() -> Iterator[int]:
    """Gives the control socket of a worker that is a fork of this process, and so has its ops."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    pid = os.fork()
    if pid == 0:
        try:
            ours.close()
            os.setsid()
            isolation.silence_output()
            serve(theirs.detach())
        finally:
            os._exit(1)
    theirs.close()
    try:
        yield ours.fileno()
    finally:
        ours.shutdown(socket.SHUT_RDWR)
        ours.close()
        os.waitpid(pid, 0)


def fuzz(control: int, flags: list[str]) -> "subprocess.CompletedProcess[str]":
    """Runs one campaign against that worker."""
    return subprocess.run(
        [find_binary(), "fuzz", "--torch", "--json", "--jobs", "1", *flags],
        env={**os.environ, "METAFUZZ_WORKER_FD": str(control)},
        pass_fds=[control],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def describe_findings(name: str, findings: list[dict[str, Any]], is_symbolic: bool) -> str:
    """The worst of them, each with its minimal case."""
    errors = [finding for finding in findings if finding["level"] == "error"]
    count = "1 mismatch" if len(errors) == 1 else f"{len(errors)} mismatches"
    parts = [f"metafuzz found {count} in {name}{' with symbolic sizes' if is_symbolic else ''}."]
    parts += [
        f"{each['kind']}: {each['detail']}\n{textwrap.indent(each['case'].rstrip(), '    ')}"
        for each in errors[:MOST_SHOWN]
    ]
    return "\n\n".join(parts)


def failure(name: str, run: "subprocess.CompletedProcess[str]") -> Exception:
    """The exception for a campaign that did not pass."""
    if run.returncode == EXIT_USAGE:
        return ValueError(run.stderr.strip())
    if not run.stdout:
        return RuntimeError(run.stderr.strip())
    summary = json.loads(run.stdout)
    if run.returncode == EXIT_FINDINGS:
        is_symbolic = summary["origin"]["symbolic"]
        return AssertionError(describe_findings(name, summary["findings"], is_symbolic))
    cause = summary.get("ops", {}).get(name, {}).get("error", run.stderr.strip())
    return AssertionError(f"metafuzz could not compare any call of {name}: {cause}")


def caveats(name: str, summary: dict[str, Any]) -> Iterator[str]:
    """What a campaign that passed has not shown."""
    sizes = " with symbolic sizes" if summary["origin"]["symbolic"] else ""
    if summary["ops"].get(name, {}).get("barely_tested"):
        yield (
            f"metafuzz barely tested {name}{sizes}: nearly all its valid calls had an empty "
            "tensor. Give it an example that the op accepts."
        )
    if "own_failure" in summary:
        yield (
            f"metafuzz itself failed on some calls{sizes}, and did not compare them. The first was "
            f"of {summary['own_failure']}"
        )


def check(
    op: Any,
    *examples: tuple[Any, ...],
    seconds: float = 5,
    symbolic: bool = True,
    strict: bool = False,
    seed: int = 0,
) -> None:
    """Raises an AssertionError, with the minimal case, if an op's fake and real kernels disagree.

    `op` is a `custom_op`, an entry of `torch.ops` or a name. Each example is a tuple of arguments
    to start from. Part of the time goes to symbolic sizes, unless `symbolic` is false. `strict`
    makes notes fail too. The kernels run in other processes, so they may crash. A pass warns if
    the op was barely tested, or if metafuzz itself failed on a call.
    """
    __tracebackhide__ = True  # pytest shows the caller's line
    overload = find_overload(op)
    name = str(overload)
    if not seconds > 0:
        raise ValueError(f"seconds must be positive, not {seconds}.")
    campaigns = [(STATIC_SHARE, []), (1 - STATIC_SHARE, ["--symbolic"])] if symbolic else [(1, [])]
    summaries = []
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        # The copies of this process use none of its threads.
        warnings.filterwarnings("ignore", "This process .* is multi-threaded")
        common = ["--ops", name, "--seed", str(seed), *["--strict"] * strict]
        for index, example in enumerate(examples):
            file = Path(folder, f"example-{index}.case")
            file.write_text(seed_text(overload, example), encoding="utf-8")
            common += ["--seeds", str(file)]
        with forked_server() as control:
            for index, (share, flags) in enumerate(campaigns):
                limit = ["--time", f"{max(share * seconds, 0.01):.2f}"]
                run = fuzz(control, [*common, *limit, *flags, "--out", f"{folder}/{index}"])
                if run.returncode != 0:
                    raise failure(name, run)
                summaries.append(json.loads(run.stdout))
    for summary in summaries:
        for caveat in caveats(name, summary):
            warnings.warn(caveat, stacklevel=2)
