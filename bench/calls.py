"""Reads the single-call cases of `--save-calls` for the peers, which know no case format."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

DTYPES = {
    "b8": torch.bool,
    "u8": torch.uint8,
    "i8": torch.int8,
    "i16": torch.int16,
    "i32": torch.int32,
    "i64": torch.int64,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
    "c32": torch.complex32,
    "c64": torch.complex64,
    "c128": torch.complex128,
}
NAMES = {
    "torch": torch,
    "device": torch.device,
    "inf": math.inf,
    "nan": math.nan,
    "infj": complex(0, math.inf),
    "nanj": complex(0, math.nan),
}
INPUT = re.compile(
    r"(?P<name>\w+): (?P<dtype>\w+)(?P<sizes>\[.*?\])(?P<strides>\[.*?\])?"
    r"(?:\+(?P<offset>\d+))?(?: @(?P<owner>\w+))?(?: = (?P<contents>.*))?"
)
CALL = re.compile(r"\w+ = (?P<space>\w+)\.(?P<op>\w+)\.(?P<overload>\w+)(?P<arguments>\(.*\))")


@dataclass
class Input:
    dtype: torch.dtype
    sizes: list[int]
    strides: list[int]
    offset: int
    owner: str
    contents: list[Any] | None

    def extent(self) -> int:
        """The bytes of storage that it reaches."""
        reach = sum((n - 1) * step for n, step in zip(self.sizes, self.strides, strict=True))
        return 0 if 0 in self.sizes else (self.offset + reach + 1) * int(self.dtype.itemsize)


@dataclass
class Call:
    op: Any
    inputs: dict[str, Input]
    bind: Callable[..., tuple[tuple[Any, ...], dict[str, Any]]]

    def storage_sizes(self) -> dict[str, int]:
        sizes: dict[str, int] = {}
        for tensor in self.inputs.values():
            sizes[tensor.owner] = max(sizes.get(tensor.owner, 0), tensor.extent())
        return sizes

    def lay_out(self, storages: dict[str, torch.UntypedStorage]) -> list[torch.Tensor]:
        return [
            torch.empty(0, dtype=t.dtype, device=storages[t.owner].device).set_(
                storages[t.owner], t.offset, t.sizes, t.strides
            )
            for t in self.inputs.values()
        ]

    def real_inputs(self) -> list[torch.Tensor]:
        storages = {}
        for owner, size in self.storage_sizes().items():
            dtype = self.inputs[owner].dtype
            filling = torch.arange(-(-size // dtype.itemsize)) % 5 + 1
            storages[owner] = filling.to(dtype).clone().untyped_storage()
        tensors = self.lay_out(storages)
        for tensor, declared in zip(tensors, self.inputs.values(), strict=True):
            if declared.contents:
                store(tensor, declared.contents)
        return tensors


def store(tensor: torch.Tensor, contents: list[Any]) -> None:
    """Writes by position in the storage, since `copy_` refuses overlap."""
    count = tensor.untyped_storage().nbytes() // tensor.element_size()
    places = torch.arange(count).as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())
    flat = tensor.as_strided([count], [1], 0)
    for place, value in zip(places.flatten().tolist(), contents, strict=True):
        flat[place] = value


def read_input(match: re.Match[str]) -> Input:
    sizes = eval(match["sizes"])
    contiguous = [math.prod(max(n, 1) for n in sizes[d + 1 :]) for d in range(len(sizes))]
    return Input(
        DTYPES[match["dtype"]],
        sizes,
        eval(match["strides"]) if match["strides"] else contiguous,
        int(match["offset"] or 0),
        match["owner"] or match["name"],
        eval(match["contents"], NAMES) if match["contents"] else None,
    )


def pack(*args: Any, **kwargs: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
    return args, kwargs


def read_call(lines: list[str]) -> Call | None:
    """None for the few calls that are not of an `aten` op on CPU tensors of these dtypes."""
    call = CALL.fullmatch(lines[-1])
    inputs = [match for match in map(INPUT.fullmatch, lines[:-1]) if match]
    if not call or call["space"] != "aten" or len(inputs) < len(lines) - 1:
        return None
    if any(match["dtype"] not in DTYPES for match in inputs):
        return None
    names = ", ".join(match["name"] for match in inputs)
    return Call(
        getattr(getattr(torch.ops.aten, call["op"]), call["overload"]),
        {match["name"]: read_input(match) for match in inputs},
        eval(f"lambda {names}: pack{call['arguments']}", NAMES | {"pack": pack}),
    )


def read_calls(cases: list[str]) -> Iterator[Call]:
    """The text must be metafuzz's own: its arguments are evaluated."""
    return filter(None, (read_call(case.splitlines()[1:]) for case in cases))


def split_cases(path: Path) -> list[str]:
    return path.read_text().strip().split("\n\n")
