"""Tells whether two ways to compute the same results differ by more than rounding explains."""

from collections.abc import Callable, Iterator
from typing import Any

import torch

# A kernel may compute in f32 whatever it is given, so f64 gets no finer tolerance.
TOLERANCES = {torch.float16: 1e-2, torch.bfloat16: 5e-2, torch.float32: 1e-4, torch.float64: 1e-4}
FLOAT8_TOLERANCE = 0.25
LEAST_NUDGE = 1e-5
NUDGE_PAIRS = 3
NOISE_FACTOR = 4  # a difference must be this many times what rounding moves the result by
REPEATS = 6


def is_inexact(tensor: torch.Tensor) -> bool:
    """Whether its dtype is floating or complex."""
    return bool(tensor.is_floating_point() or tensor.is_complex())


def as_f64(tensor: torch.Tensor) -> torch.Tensor:
    """The elements in one row, with both parts of each complex one."""
    if tensor.is_complex():
        return torch.view_as_real(tensor.detach().to(torch.complex128).resolve_conj()).flatten()
    return tensor.detach().double().flatten()


def largest(tensors: Any) -> float:
    """The largest magnitude among the elements, with NaN as infinite."""
    sizes = (as_f64(x).abs().nan_to_num(torch.inf, torch.inf) for x in tensors if x.numel())
    return max((float(size.max()) for size in sizes), default=0.0)


def tolerance_among(tensors: Any) -> float:
    """The tolerance of the coarsest dtype among the tensors and autocast."""
    dtypes = [x.dtype.to_real() for x in tensors if is_inexact(x)] + [torch.float32]
    for device in {x.device.type for x in tensors}:
        dtypes += [torch.get_autocast_dtype(device)] * torch.is_autocast_enabled(device)
    return max(TOLERANCES.get(dtype, FLOAT8_TOLERANCE) for dtype in dtypes)


def distances(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """The absolute differences. NaN is at distance 0 from NaN, and infinitely far from a number."""
    dtype = torch.complex128 if first.is_complex() or second.is_complex() else torch.float64
    a, b = as_f64(first.to(dtype)), as_f64(second.to(first.device, dtype))
    same = (a == b) | (a.isnan() & b.isnan())
    return (a - b).abs().nan_to_num(torch.inf, torch.inf).masked_fill(same, 0)


def shapes_of(results: Any) -> Any:
    return results and {name: list(x.shape) for name, x in results.items()}


def excess(actual: Any, expected: Any, tolerance: float) -> dict[str, torch.Tensor]:
    """For each result that is not close: its distances, with 0 for the elements that are."""
    found = {}
    for name, wanted in expected.items():
        got = actual[name]
        if got.dtype == wanted.dtype and got.dtype in TOLERANCES and torch.equal(got, wanted):
            continue
        gaps = distances(got, wanted)
        scale = max(1.0, largest([as_f64(wanted).nan_to_num(0, 0, 0)]))
        allowed = tolerance * scale if is_inexact(got) or is_inexact(wanted) else 0
        if (gaps > allowed).any():
            found[name] = gaps.masked_fill(gaps <= allowed, 0)
    return found


def is_repeatable(run: Callable[[], Any], first: Any, tolerance: float) -> bool:
    """False for a kernel with a source of randomness that the seed does not fix."""
    return all(
        shapes_of(again := run()) == shapes_of(first) and not excess(again, first, tolerance)
        for _ in range(REPEATS)
    )


def drawn_like(tensor: torch.Tensor, seed: int) -> torch.Tensor:
    """Numbers of either sign between 0.5 and 1.5, which every floating dtype holds exactly."""
    generator = torch.Generator().manual_seed(seed)
    signs = torch.randint(2, tensor.shape, generator=generator) * 2 - 1
    eighths = torch.randint(4, 13, tensor.shape, generator=generator) * signs
    return (eighths / 8).to(tensor.device, tensor.dtype)


def nudged(values: list[torch.Tensor]) -> Iterator[list[torch.Tensor]]:
    """The values with each floating element moved by a few units in its last place."""
    for seed in range(2 * NUDGE_PAIRS):
        moved: list[torch.Tensor] = []
        for x in values:
            if x.dtype in (*TOLERANCES, torch.complex64, torch.complex128):
                direction = drawn_like(x, seed // 2 + 8 * len(moved)) * (-1) ** seed
                step = max(4 * torch.finfo(x.dtype).eps, LEAST_NUDGE) * x.abs().clamp(min=0.01)
                x = (x + direction * step.nan_to_num(0, 0)).to(x.dtype)
            moved.append(x.detach())
        yield moved


def in_dtype(values: list[torch.Tensor], dtype: torch.dtype) -> list[torch.Tensor]:
    """The values, with those of the usual floating dtypes converted."""
    return [x.detach().to(dtype if x.dtype in TOLERANCES else x.dtype) for x in values]


def describe_gap(name: str, gaps: torch.Tensor, actual: Any, expected: Any) -> str:
    element = int(gaps.nonzero()[0]) * actual[name].numel() // gaps.numel()
    got, wanted = (results[name].flatten()[element].item() for results in (actual, expected))
    return f"element {element} of {name} is {got:.6g}, against {wanted:.6g}"


def gaps_above_noise(gaps: torch.Tensor, moves: list[torch.Tensor]) -> torch.Tensor:
    """Zeroes each gap that is small beside its element's rounding noise, or the typical noise."""
    noise = torch.stack([torch.zeros_like(gaps), *moves]).amax(0)
    typical = noise.nan_to_num(0, 0).square().mean().sqrt()
    return gaps.masked_fill(gaps <= NOISE_FACTOR * noise.maximum(typical), 0)


def disagreement(run: Any, trusted: Any, values: Any, scale: float, expected: Any) -> str | None:
    """Says how two functions of the values differ. `expected` is what the trusted one gives."""
    actual = run(values)
    if actual is None or not expected:
        return None
    tolerance = scale * tolerance_among([*values, *expected.values(), *actual.values()])
    is_alike = shapes_of(actual) == shapes_of(expected)
    wrong = excess(actual, expected, tolerance) if is_alike else {}
    if (is_alike and not wrong) or any(as_f64(x).isnan().any() for x in values):
        return None
    varied = [(trusted(in_dtype(values, torch.float64)), expected)]
    for moved in nudged(values):
        varied += [(trusted(moved), expected), (run(moved), actual)]
    # In a coarse dtype, two elements that were tied may be tied again.
    varied += [(trusted(moved), expected) for moved in nudged(in_dtype(values, torch.float32))]
    varied = [(other, own) for other, own in varied if other]
    if any(shapes_of(other) != shapes_of(own) for other, own in varied):
        return None  # rounding decides a size
    fault = None if is_alike else f"the sizes are {shapes_of(actual)}, not {shapes_of(expected)}"
    # Formulas differ in where they overflow, and in what they make of an infinity.
    may_overflow = largest(values) > (100 if tolerance > scale * 1e-3 else 1e4)
    for name, gaps in wrong.items():
        moves = [distances(other[name], own[name]) for other, own in varied]
        moves = [move for move in moves if move.shape == gaps.shape]
        gaps = gaps_above_noise(gaps, moves)
        if not is_inexact(expected[name]):  # an index that nudging changes was a tie
            gaps = gaps.masked_fill(sum(moves, torch.zeros_like(gaps)) > 0, 0)
        is_undecided = distances(expected[name], torch.zeros_like(actual[name])).isinf()
        # Nudging cannot break a tie between infinities, so an index may pick either.
        is_undecided |= largest(values) == torch.inf and not is_inexact(expected[name])
        gaps = gaps.masked_fill(is_undecided | (gaps.isinf() & may_overflow), 0)
        if not fault and gaps.any():
            fault = describe_gap(name, gaps, actual, expected)
    if not fault or not is_repeatable(lambda: run(values), actual, tolerance):
        return None
    return fault if is_repeatable(lambda: trusted(values), expected, tolerance) else None
