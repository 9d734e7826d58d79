"""The worker's entry point: imports PyTorch once, then forks a child for each client.

Whatever this process prints before it exits is shown to the user as the reason.
"""

import contextlib
import importlib.util
import logging
import re
import resource
import sys
import warnings
from unittest import mock

OLDEST_TORCH = (2, 10)
HOW_TO_GET_TORCH = (
    "Run `scripts/fuzz --torch` to install a CPU build, or name another Python with --python or "
    "$METAFUZZ_PYTHON. To install PyTorch yourself:\n"
    "  pip install torch --index-url https://download.pytorch.org/whl/cpu"
)


def require_torch() -> None:
    """Exits with advice unless a PyTorch that is new enough can be imported."""
    if importlib.util.find_spec("torch") is None:
        sys.exit(f"PyTorch is not installed for {sys.executable}.\n{HOW_TO_GET_TORCH}")
    # filelock, which PyTorch imports, would add a hook that slows every `id()` and `import`.
    with mock.patch("sys.addaudithook"), contextlib.suppress(ImportError):
        importlib.import_module("filelock")
    import torch

    version = tuple(int(part) for part in re.findall(r"\d+", torch.__version__)[:2])
    if version < OLDEST_TORCH:
        oldest = ".".join(map(str, OLDEST_TORCH))
        sys.exit(
            f"{sys.executable} has PyTorch {torch.__version__}, and metafuzz needs {oldest} or "
            f"later.\n{HOW_TO_GET_TORCH}"
        )


def main(control: int, words: list[str]) -> None:
    """Loads PyTorch and the user's code, and serves. The words are `[--backend FILE] IMPORT...`."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    require_torch()
    from metafuzz.worker import user_code

    has_backend = words[:1] == ["--backend"]
    user_code.load(words[2 * has_backend :])
    if has_backend:
        from metafuzz.worker.user_backend import UserSide

        UserSide.run = user_code.load_backend(words[1])
    serve(control)


def serve(control: int, is_fork: bool = False) -> None:
    """Serves the requests for children that arrive on the socket `control`."""
    from metafuzz.diagnosis import service
    from metafuzz.worker import forkserver, memory, session

    # FakeTensor logs a traceback for each refusal, which takes longer than the call.
    logging.disable()
    warnings.simplefilter("ignore")
    session.warm_up()
    memory.prepare_to_fork(is_shared=is_fork)
    forkserver.ForkServer(control, service.serve, session.prepare).run()
