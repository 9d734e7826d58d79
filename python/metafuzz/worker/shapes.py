"""Reports the symbols of a ShapeEnv, and what it has assumed about them."""

import functools
from typing import Any

from torch.fx.experimental import symbolic_shapes
from torch.fx.experimental.symbolic_shapes import ShapeEnv

INT64_MAX = 2**63 - 1
MOST_CACHED = 256


@functools.cache
def caches_of(owner: Any) -> list[Any]:
    """The `lru_cache`s among a class's or a module's functions, under any other decorators."""
    caches = []
    for member in vars(owner).values():
        function = member
        while callable(function) and "__wrapped__" in getattr(function, "__dict__", ()):
            if hasattr(function, "cache_clear"):
                caches.append(function)
            function = function.__wrapped__
    return caches


def new_shape_env() -> ShapeEnv:
    """Makes a ShapeEnv, and clears the caches that would keep the earlier ones alive."""
    for cache in caches_of(ShapeEnv):
        cache.cache_clear()
    for cache in caches_of(symbolic_shapes):
        if cache.cache_info().currsize > MOST_CACHED:
            cache.cache_clear()
    return ShapeEnv()


def bound(value: Any) -> int | None:
    """One end of a range, or None where it is open."""
    # PyTorch also writes an open end as a number next to the largest integer.
    return int(value) if value.is_Integer and abs(value) < INT64_MAX - 1 else None


class ShapeLog:
    """Remembers how much of a ShapeEnv has been reported."""

    def __init__(self, env: ShapeEnv) -> None:
        self.env = env
        self.reported: set[Any] = set()

    def is_used(self) -> bool:
        """Whether the ShapeEnv could still affect another case."""
        return bool(self.env.var_to_range)

    def unreported(self) -> dict[str, Any]:
        """The symbols and facts that have not been reported yet."""
        if not self.is_used():
            return {}
        return {"symbols": self.new_symbols(), "facts": self.new_facts()}

    def is_new(self, expression: Any) -> bool:
        """True the first time that it is asked about an expression."""
        new = expression not in self.reported
        self.reported.add(expression)
        return new

    def new_symbols(self) -> list[Any]:
        """Name, range and traced value of each integer symbol. An unbacked one has no value."""
        return [
            (str(symbol), bound(limits.lower), bound(limits.upper), None)
            for symbol, limits in self.env.var_to_range.items()
            if symbol.is_integer and self.is_new(symbol)
        ]

    def new_facts(self) -> list[Any]:
        """Kind and text of each condition."""
        return [
            ("assertion", str(assertion.expr))
            for assertions in self.env.deferred_runtime_asserts.values()
            for assertion in assertions
            if self.is_new(assertion.expr)
        ]
