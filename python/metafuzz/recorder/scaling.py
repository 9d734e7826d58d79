"""Makes a captured call small while both its kernels still accept it.

Equal numbers change together, be they sizes or integer arguments, which keeps most calls valid.
"""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator

from metafuzz.recorder.call import SMALL, Call, Declared, map_leaves
from metafuzz.worker.isolation import in_child

KEPT = 8  # numbers up to this stay as they are: they are often dims, or counts of heads
MAX_ATTEMPTS = 200
SECONDS = 20

Scale = dict[int, int]


def large_numbers(call: Call) -> tuple[list[int], list[int]]:
    """Those among the sizes, and those among the sizes and the arguments."""
    numbers = {size for declared in call.inputs for size in declared.sizes}
    sizes = sorted(size for size in numbers if size > KEPT)
    # A huge integer, such as the end of a slice, is a sentinel and must not be scaled.
    map_leaves(lambda n: numbers.add(n) if type(n) is int and n < 2**31 else None, call.arguments)
    return sizes, sorted(number for number in numbers if number > KEPT)


def resized(declared: Declared, scale: Scale, modulus: int) -> Declared:
    """The scaled tensor: dense, in the same dim order, with integer contents below `modulus`."""
    sizes = tuple(scale.get(size, size) for size in declared.sizes)
    strides, step = [0] * len(sizes), 1
    for dim in sorted(range(len(sizes)), key=lambda dim: (declared.strides[dim], -dim)):
        if declared.strides[dim]:
            strides[dim], step = step, step * max(1, sizes[dim])
    kept = declared.contents[: max(SMALL, math.prod(sizes))]
    contents = tuple(n % modulus if type(n) is int and n > 0 else n for n in kept)
    return Declared(
        declared.dtype, sizes, tuple(strides), 0, contents, None, declared.requires_grad
    )


def attempt(call: Call, scale: Scale, is_valid: Callable[[Call], bool]) -> Call | None:
    """The scaled call, if it is valid with its indices as they are or made smaller."""
    arguments = map_leaves(lambda n: scale.get(n, n) if type(n) is int else n, call.arguments)
    moduli = (2**63, min(scale.values(), default=1), 1)
    for inputs in dict.fromkeys(
        tuple(resized(declared, scale, modulus) for declared in call.inputs) for modulus in moduli
    ):
        scaled = dataclasses.replace(call, inputs=inputs, arguments=arguments)
        if is_valid(scaled):
            return scaled
    return None


def direct_scales(call: Call) -> Iterator[Scale]:
    """Scales that shrink every large number at once: to 3, 4, 5..., to 4, 8, 12..., or to 8."""
    sizes, numbers = large_numbers(call)
    for first, step in ((3, 1), (4, 4), (8, 0)):
        for chosen in (numbers, sizes) if sizes and sizes != numbers else (numbers,):
            yield {n: min(n, first + step * rank) for rank, n in enumerate(chosen)}


def divided_scales(scale: Scale) -> Iterator[Scale]:
    """Scales that divide one number, or two at once, as a view that merges dims needs."""
    large = sorted((n for n in scale if scale[n] > KEPT), reverse=True)
    for count in (1, 2):
        for chosen in itertools.combinations(large if count == 1 else scale, count):
            common = math.gcd(*(scale[n] for n in chosen))
            divisors = [d for d in (16, 4, 2, 3, 5, 7) if common % d == 0 and common >= 2 * d]
            if any(n in large for n in chosen):
                for divisor in divisors or [2] * (count == 1):
                    yield scale | {n: scale[n] // divisor for n in chosen}


def search(call: Call, device: str) -> Call | None:
    """The smallest form of the call that is found."""
    # The fake kernel goes first, since a real one may crash outside the contract that it states.
    asks_fake = not call.is_refused_by_fake(device)

    def is_valid(scaled: Call) -> bool:
        return not (asks_fake and scaled.is_refused_by_fake(device)) and scaled.is_accepted(device)

    for scale in direct_scales(call):
        if scaled := attempt(call, scale, is_valid):
            return scaled
    best = None
    candidates = divided_scales({number: number for number in large_numbers(call)[1]})
    for _ in range(MAX_ATTEMPTS):
        candidate = next(candidates, None)
        if candidate is None:
            break
        if scaled := attempt(call, candidate, is_valid):
            best, candidates = scaled, divided_scales(candidate)
    return best


def is_large(call: Call) -> bool:
    """Whether an input has many elements, or lies far into its storage."""
    return any(max(each.extent(), math.prod(each.sizes)) > SMALL for each in call.inputs)


def scaled_down(call: Call, device: str = "cpu") -> Call | None:
    """A small form of the call, if one is found."""
    return in_child(lambda: search(call, device), SECONDS)
