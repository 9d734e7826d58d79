"""Tells the dispatches that FakeTensor's cache can replay from the rest, and remembers the former.

For each output the cache keeps the metadata, and whether it is an argument or a view of one. It
cannot go wrong on a dispatch that does no more than that. So a case made only of such dispatches
needs one run and not two, and their results hold for later cases too. An *odd* dispatch does more:
it changes an argument, or returns a tensor that does not own exactly its storage.
"""

import contextlib
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch._subclasses import fake_tensor
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode

META = torch.device("meta")
MOST_REMEMBERED = 1 << 14
NEW, VIEW, ARGUMENT, VALUE = range(4)

# A tensor's storage, by its place among those seen; then the fields that `placement` lists.
Placement = tuple[Any, ...]
Recipe = tuple[int, Any]  # for one output: NEW or VIEW and a placement, or an index, or a value


class Memory(NamedTuple):
    """What a dispatch returned."""

    container: type | None
    recipes: tuple[Recipe, ...]
    dispatches: int  # those that it made in turn


class OddError(Exception):
    """Metadata does not say all that there is to say."""


def flatten(values: Iterable[Any], key: list[Any], tensors: list[Any]) -> None:
    """Adds the tensors among arguments to `tensors`, and all else about them to `key`."""
    for value in values:
        kind = type(value)
        if kind is FakeTensor:
            key.append(kind)
            tensors.append(value)
        elif isinstance(value, (list, tuple)):
            key += list, len(value)
            flatten(value, key, tensors)
        elif isinstance(value, torch.Tensor):
            raise OddError
        else:
            key += kind, value


def placement(tensor: Any, storages: list[int]) -> Placement:
    """All that a kernel may ask of a tensor. Adds its storage to `storages`."""
    is_plain = tensor.constant is None and tensor.dispatch_keys is None
    if not is_plain or tensor._has_symbolic_sizes_strides or tensor.requires_grad:
        raise OddError
    storage = tensor.untyped_storage()
    if storage._cdata not in storages:
        storages.append(storage._cdata)
    return (
        storages.index(storage._cdata),
        storage.nbytes(),
        tensor.storage_offset(),
        tensor.shape,
        tensor.stride(),
        tensor.dtype,
        tensor.fake_device,
        torch._C._dispatch_keys(tensor).raw_repr(),
    )


def recipe_for(
    output: Any, func: Any, values: tuple[Any, ...], tensors: list[Any], storages: list[int]
) -> Recipe:
    """How to make an equal of `output`."""
    if output is None or type(output) is int:
        return VALUE, output
    for index, value in enumerate(values):
        if value is output:
            return ARGUMENT, index
    known = len(storages)
    storage, nbytes, offset, sizes, strides, dtype, _, _ = place = placement(output, storages)
    elements = offset + 1
    for size, stride in zip(sizes, strides, strict=True):
        elements += (size - 1) * stride
    reach = 0 if 0 in sizes else elements * dtype.itemsize
    if func.is_view and len(tensors) == 1 and storage == 0 and reach <= nbytes:
        return VIEW, place
    if func.is_view or storage < known or offset != 0 or reach != nbytes:
        raise OddError
    return NEW, place


class Replayer:
    """Stands between the cache of one mode at a time and its kernels."""

    def __init__(self) -> None:
        self.memories: OrderedDict[Any, Memory] = OrderedDict()
        self.mode: Any = None
        self.dispatches = 0
        self.cache_matters = False  # it would have kept an odd dispatch

    @contextlib.contextmanager
    def serving(self, mode: Any, with_cache: bool) -> Iterator[None]:
        """Lasts for one case."""
        self.mode, self.dispatches, self.cache_matters = mode, 0, False
        had_cache = mode.cache_enabled
        mode._dispatch_impl, mode.cache_enabled = self.dispatch, had_cache and with_cache
        try:
            yield
        finally:
            del mode._dispatch_impl
            mode.cache_enabled = had_cache

    def dispatch(
        self, func: Any, types: Sequence[type], args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> object:
        """Makes or recalls one call. It learns only while the cache is off."""
        mode = self.mode
        self.dispatches += 1
        words = [func, *kwargs]
        tensors: list[Any] = []
        storages: list[int] = []
        values = (*args, *kwargs.values())
        try:
            flatten(values, words, tensors)
            before = [placement(tensor, storages) for tensor in tensors]
            identities = list(map(id, tensors))
            key = (*words, *before, *map(identities.index, identities))
            memory = self.memories.get(key)
            if memory:
                result = self.recall(memory, values, tensors, storages[:])
                self.memories.move_to_end(key)
                return result
        except Exception:
            key = None
        dispatches = self.dispatches
        result = FakeTensorMode._dispatch_impl(mode, func, types, args, kwargs)
        if mode.cache_enabled:
            return result
        container = type(result) if isinstance(result, (tuple, list)) else None
        outputs: Any = result if container else (result,)
        try:
            if key is None or before != [placement(tensor, storages) for tensor in tensors]:
                raise OddError
            recipes = tuple([recipe_for(x, func, values, tensors, storages) for x in outputs])
        except Exception:
            self.cache_matters = self.cache_matters or self.would_keep(func, args, kwargs, result)
            return result
        is_pure = func.namespace in ("aten", "prims") and not mode.shape_env.var_to_range
        if is_pure and container in (None, tuple, list) and not self.cache_matters:
            self.memories[key] = Memory(container, recipes, self.dispatches - dispatches)
            if len(self.memories) > MOST_REMEMBERED:
                self.memories.popitem(last=False)
        return result

    def recall(
        self, memory: Memory, values: tuple[Any, ...], tensors: list[Any], storages: list[int]
    ) -> object:
        """Makes the outputs again."""
        outputs = []
        for kind, detail in memory.recipes:
            if kind >= ARGUMENT:
                outputs.append(values[detail] if kind == ARGUMENT else detail)
                continue
            _, _, offset, sizes, strides, dtype, device, _ = detail
            meta = torch.empty_strided(sizes, strides, dtype=dtype, device=META)
            if kind == VIEW:
                meta.set_(tensors[0].untyped_storage(), offset, sizes, strides)
            outputs.append(FakeTensor(self.mode, meta, device))
            if placement(outputs[-1], storages) != detail:
                raise OddError
        self.dispatches += memory.dispatches
        return memory.container(outputs) if memory.container else outputs[0]

    def would_keep(
        self, func: Any, args: Sequence[Any], kwargs: Mapping[str, Any], result: Any
    ) -> bool:
        """Asks the cache, which declines lists, constants and most calls with `out=`."""
        state = fake_tensor._CacheKeyState(self.mode.shape_env)
        try:
            self.mode._validate_cache_key(func, args, kwargs)
            for output in result if isinstance(result, tuple) else (result,):
                self.mode._validate_output_for_cache_entry(state, None, func, args, kwargs, output)
        except fake_tensor._BypassDispatchCache:
            return False
        except Exception:
            return True
        return True
