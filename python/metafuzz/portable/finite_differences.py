"""Holds a backward to the slope of its forward, along a random direction."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch

from metafuzz.portable.backward import Backward
from metafuzz.portable.closeness import as_f64, drawn_like, in_dtype, largest
from metafuzz.portable.trial import may_overlap

# The larger steps are for a kernel that rounds to f32 internally.
STEPS = (1e-6, 1e-5, 1e-4, 1e-3, 1e-2)
SLOPE_TOLERANCE = 5e-3
MARGIN = 20  # a slope must differ from the gradient by this many times its own uncertainty
LARGEST_DIFFERENTIATED = 1e3
ORDINARY = 16  # a correct formula does not overflow on numbers up to this


class Slope(NamedTuple):
    """A central difference, and how far apart the two one-sided ones are."""

    value: float
    spread: float


def off_kinks(x: torch.Tensor, seed: int) -> torch.Tensor:
    """Moves each element by about 1%, so that none is zero or tied with another."""
    shares = torch.rand(x.shape, generator=torch.Generator().manual_seed(seed), dtype=torch.float64)
    return (x + x.abs().clamp(min=0.1) * (0.003 + 0.01 * shares.to(x.device))).to(x.dtype)


def dot(first: torch.Tensor, second: torch.Tensor) -> float:
    return float(as_f64(first) @ as_f64(second))


def slopes(backward: Backward, point: list[Any], index: int, direction: Any) -> Iterator[Slope]:
    """For each step, the slope of the tangent-weighted outputs as one input moves."""
    middle = backward.forward(point)[1]
    weights = {i: drawn_like(middle[i], i) for i in backward.outputs}

    def rise(step: float) -> float:
        moved = [x + step * direction if i == index else x for i, x in enumerate(point)]
        outputs = backward.forward(moved)[1]
        return sum(dot(outputs[i] - middle[i], weight) for i, weight in weights.items())

    for step in STEPS:
        right, left = rise(step) / step, -rise(-step) / step
        yield Slope((right + left) / 2, abs(right - left))


def slope_fault(backward: Backward, point: list[torch.Tensor], name: str, seed: int) -> str | None:
    """Reports a fault only if no step agrees with the gradient, and two agree with each other."""
    index, gradient = backward.wanted()[name], backward.gradients(point)[name]
    direction = drawn_like(point[index], seed) * point[index].abs().clamp(min=0.1)
    claimed = dot(gradient, direction)
    size = float((as_f64(gradient) * as_f64(direction)).norm())
    least = 1e-5 * max(1.0, largest(point)) * point[index].numel() ** 0.5
    seen = []
    for slope in slopes(backward, point, index, direction):
        allowed = backward.trial.tolerance * SLOPE_TOLERANCE * max(size, abs(slope.value)) + least
        if abs(slope.value - claimed) <= allowed:
            return None
        seen.append(slope)
    for slope, coarser in itertools.pairwise(seen):
        if slope.value == 0:  # a step function, whose gradient is a surrogate by design
            return None
        doubt = MARGIN * max(slope.spread, abs(slope.value - coarser.value))
        if not gradient.isfinite().all() and doubt < abs(slope.value):
            numbers = [torch.tensor(x) for x in backward.trial.leaves if isinstance(x, float | int)]
            is_ordinary = largest([*point, *numbers]) <= ORDINARY
            return f"{name} is not finite, though the slope is" if is_ordinary else None
        if doubt < abs(slope.value - claimed):
            if not gradient.any():
                return f"{name} is dropped, though the result depends on that argument"
            return (
                f"{name} gives a slope of {claimed:.6g}, and finite differences {slope.value:.6g}"
            )
    return None


def precise_backward(backward: Backward) -> tuple[Backward, list[torch.Tensor]] | None:
    """The backward of the outputs that are precise enough, in the op's finest dtype."""
    for dtype in (torch.float64, torch.float32):
        values = in_dtype(backward.trial.tensors, dtype)
        if backward(values):
            outputs = backward.forward(values)[1]
            places = [i for i in backward.outputs if outputs[i].dtype.to_real().itemsize >= 4]
            return (backward._replace(outputs=places), values) if places else None
    return None


def finite_difference_fault(given: Backward) -> str | None:
    """A fault that shows at two points near the call's own."""
    tensors = given.trial.tensors
    names = [
        name
        for name, i in given.wanted().items()
        if tensors[i].numel() > 0 and not may_overlap(tensors[i])
    ]
    places = [given.wanted()[name] for name in names]
    if not names or largest([tensors[i] for i in places]) > LARGEST_DIFFERENTIATED:
        return None
    backward, values = precise_backward(given) or (given, [])
    points = [
        [off_kinks(x, seed + i) if i in places else x for i, x in enumerate(values)]
        for seed in (100, 200)
    ]
    for name in names if values else ():
        try:
            fault = slope_fault(backward, points[0], name, 300)
            if fault and slope_fault(backward, points[1], name, 400):
                return fault
        except Exception:  # a point may lie outside the op's domain, or change a size
            continue
    return None
