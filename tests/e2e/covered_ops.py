"""Custom ops with branches, for the tests of line coverage. Running it makes the calls of CASES."""

import torch
from torch import Tensor

CASES = """
case vector
x: f32[3]
y = covered.pad.default(x, 1)
case matrix
x: f32[2, 2]
y = covered.pad.default(x, 0)
"""


def never_called(x):
    return x


def padded(sizes, by):
    """A docstring is no statement."""
    global CASES
    total: int
    try:
        total = sum(
            (size + by for size in sizes),
        )
    except TypeError:
        total = 0
    finally:
        pass

    @staticmethod
    def twice(
        n,
    ):
        return 2 * n

    match len(sizes):
        case 1:
            return [twice(total)]
        case 2 if by > 5:
            return [0]
        case _:
            return [total]


@torch.library.custom_op("covered::pad", mutates_args=())
def pad(x: Tensor, by: int) -> Tensor:
    torch._check(0 <= by < 9)
    if x.dim() > 12:
        return never_called(x)
    return x.new_zeros(padded(x.shape, by))


@pad.register_fake
def _(x, by):
    torch._check(0 <= by < 9)
    if x.dim() > 12:
        return x.new_empty(0)  # past the largest rank
    if x.dim() == 1 and all(
        [by > 0],
    ):
        return x.new_empty(2 * (x.shape[0] + by))
    return x.new_empty(padded(x.shape, by))


if __name__ == "__main__":
    for sizes, by in [([3], 1), ([2, 2], 0)]:
        pad(torch.ones(sizes), by)
        with torch._subclasses.FakeTensorMode():
            pad(torch.ones(sizes), by)
