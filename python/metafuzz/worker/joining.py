"""Settings under which one graph holds many unrelated cases. A case on its own gets none."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from typing import Any
from unittest import mock

import torch._inductor.config
import torch.fx.experimental._config
from torch._inductor.runtime.cache_dir_utils import cache_dir


def in_few_stretches(nodes: list[Any]) -> list[Any]:
    """Orders Inductor's nodes so that generated loops are seldom parted by calls of eager kernels.

    It runs the C++ compiler once for each stretch of loops, and that takes a second to start.
    """
    stretch_of: dict[str, int] = {}
    stretches = []
    for node in nodes:  # which come after all that they depend on
        earliest = max((stretch_of.get(name, 0) for name in node.ancestors), default=0)
        is_odd = not node.is_extern()
        stretches.append(earliest + (earliest % 2 != is_odd))
        stretch_of.update(dict.fromkeys(node.get_operation_names(), stretches[-1]))
    return [
        node for _, node in sorted(zip(stretches, nodes, strict=True), key=lambda pair: pair[0])
    ]


@contextlib.contextmanager
def joined_settings() -> Iterator[None]:
    """The cases must not share symbols, and their kernels would only fill Inductor's cache."""
    with (
        tempfile.TemporaryDirectory(prefix="metafuzz-", dir=cache_dir()) as folder,
        mock.patch.dict(os.environ, TORCHINDUCTOR_CACHE_DIR=folder),
        torch.fx.experimental._config.patch(use_duck_shape=False),
        torch._inductor.config.patch(
            _post_fusion_custom_pass=in_few_stretches, reorder_for_peak_memory=False
        ),
    ):
        yield
