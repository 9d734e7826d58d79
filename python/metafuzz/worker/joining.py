"""Settings under which one graph holds many unrelated cases. A single case runs without them."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from typing import Any
from unittest import mock

import torch._inductor.config
import torch.fx.experimental._config
from torch._inductor.runtime.cache_dir_utils import cache_dir


def with_loops_grouped(nodes: list[Any]) -> list[Any]:
    """Orders Inductor's nodes so that few calls of extern kernels come between generated loops.

    Inductor runs the C++ compiler once for each run of consecutive loops, which takes a second.
    Each node goes in the earliest group that it can: even groups are extern, and odd ones loops.
    """
    group_of: dict[str, int] = {}
    groups = []
    for node in nodes:  # which come after all that they depend on
        earliest = max((group_of.get(name, 0) for name in node.ancestors), default=0)
        is_loop = not node.is_extern()
        groups.append(earliest + (earliest % 2 != is_loop))
        group_of.update(dict.fromkeys(node.get_operation_names(), groups[-1]))
    return [node for _, node in sorted(zip(groups, nodes, strict=True), key=lambda pair: pair[0])]


@contextlib.contextmanager
def joined_settings() -> Iterator[None]:
    """The cases must not share symbols, and their kernels would only fill Inductor's cache."""
    with (
        tempfile.TemporaryDirectory(prefix="metafuzz-", dir=cache_dir()) as folder,
        mock.patch.dict(os.environ, TORCHINDUCTOR_CACHE_DIR=folder),
        torch.fx.experimental._config.patch(use_duck_shape=False),
        torch._inductor.config.patch(
            _post_fusion_custom_pass=with_loops_grouped, reorder_for_peak_memory=False
        ),
    ):
        yield
