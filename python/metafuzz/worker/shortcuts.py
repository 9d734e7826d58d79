"""Quicker equivalents of FakeTensor's bookkeeping, which costs more than its kernels.

None decides anything about a call. Each takes the common case, and leaves the rest to PyTorch's
own code. Findings are confirmed in a process that has none of them.
"""

import builtins
import functools
import inspect
import operator
import re
import sys
import types
from collections.abc import Callable
from typing import Any

import torch
from torch._decomp import decompositions
from torch._ops import OpOverload
from torch._subclasses import fake_tensor
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorConverter, FakeTensorMode
from torch.fx.experimental import symbolic_shapes
from torch.utils import _pytree

from metafuzz.worker import trees

# A build from source, as in "2.14.0a0+git1a2b3c", may have its bug in the code that is skipped.
KNOWN_RELEASES = re.compile(r"2\.1[0-4]\.\d+(\+(?!git).*)?")
CPU = torch.device("cpu")


def replace(owner: Any, name: str, value: Any) -> None:
    """Sets an attribute, as if it had been defined there."""
    setattr(owner, name, value)
    if isinstance(value, functools.cached_property):
        value.__set_name__(owner, name)


def remember_op_facts() -> None:
    """An op's hash and tags are asked for dozens of times in each dispatch."""
    compute_hash = OpOverload.__hash__
    replace(OpOverload, "_hasher", functools.cached_property(lambda op: compute_hash(op).__index__))
    replace(OpOverload, "__hash__", property(operator.attrgetter("_hasher")))
    replace(OpOverload, "tags", property(operator.attrgetter("_tags")))
    for name in ("should_allow_numbers_as_tensors", "has_meta", "stride_incorrect_op"):
        replace(fake_tensor, name, functools.cache(getattr(fake_tensor, name)))
    replace(FakeTensorMode, "avoid_device_init", FakeTensorMode().avoid_device_init)


def pin_settings() -> None:
    """Each dispatch looks up these, which no kernel changes, and keeps an idle Dynamo away."""
    for module, name in (
        (torch._dynamo.config, "_custom_ops_profile"),
        (torch.fx.experimental._config, "backed_size_oblivious"),
    ):
        vars(module)[name] = getattr(module, name)
    stock = torch._dynamo.disable
    replace(
        torch._dynamo, "disable", lambda fn=None, *args, **kwargs: fn or stock(fn, *args, **kwargs)
    )


def remember_imports() -> None:
    """Kernels import names inside their functions, and the dispatcher does for every call."""
    stock: Any = builtins.__import__
    never_reloaded = {"torch", "sympy", *sys.stdlib_module_names}
    modules: dict[Any, Any] = {}

    def find(name: str, *args: Any, **kwargs: Any) -> Any:
        if len(args) != 4 or args[3]:  # only an absolute `import` statement looks like this
            return stock(name, *args, **kwargs)
        key = (name, *args[2]) if args[2] else name
        module = modules.get(key)
        if module is None:
            module = stock(name, *args)
            if name.partition(".")[0] in never_reloaded:
                modules[key] = module
        return module

    replace(builtins, "__import__", find)


def construct_from_template() -> None:
    """All plain CPU tensors of a mode start with the same attributes."""
    stock: Any = FakeTensor.__new__

    def new(cls: Any, *args: Any, **kwargs: Any) -> Any:
        if len(args) != 3 or kwargs or cls is not FakeTensor or args[2] != CPU:
            return stock(cls, *args, **kwargs)
        mode, meta, _ = args
        template = getattr(mode, "_tensor_template", None)
        if template is None or not meta.is_meta or not mode._allow_unsafe_data_ptr_access:
            tensor = stock(cls, *args)
            mode._tensor_template = dict(vars(tensor))
            return tensor
        tensor = torch.Tensor._make_subclass(
            cls, meta, meta.requires_grad, dispatch_device=True, device_for_backend_keys=CPU
        )
        torch._C._set_warn_deprecated_on_mutable_data_ptr(tensor)
        tensor.__dict__ = template.copy()
        return tensor

    replace(FakeTensor, "__new__", staticmethod(new))
    replace(FakeTensor, "__init__", object.__init__)  # its own only serves torch.export


def wrap_results_directly() -> None:
    """A meta kernel's results need no table of weak references, nor a search for their device."""
    stock_wrap, stock_device = (
        FakeTensorConverter.from_meta_and_device,
        FakeTensor._find_common_device,
    )

    def wrap(converter: Any, mode: Any, meta: Any, device: Any, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs or type(meta) is not torch.Tensor or not meta.is_meta:
            return stock_wrap(converter, mode, meta, device, *args, **kwargs)
        attributes = vars(meta)
        if "_fake" not in attributes:
            attributes["_fake"] = FakeTensor(mode, meta, device)
        return attributes["_fake"]

    def common_device(func: Any, leaves: Any) -> tuple[torch.device, bool]:
        devices = {leaf.device for leaf in leaves if isinstance(leaf, torch.Tensor)}
        return (CPU, False) if devices == {CPU} else stock_device(func, leaves)

    replace(FakeTensorConverter, "from_meta_and_device", wrap)
    replace(FakeTensor, "_find_common_device", staticmethod(common_device))


class KernelInvocation:
    """`in_kernel_invocation_manager`, without a generator."""

    def __init__(self, mode: Any) -> None:
        self.mode = mode

    def __enter__(self) -> None:
        self.was_inside = self.mode.in_kernel_invocation
        self.guards: Any = (torch._C._DisableTorchDispatch(), torch._C._PreserveDispatchKeyGuard())
        self.guards[0].__enter__()
        self.guards[1].__enter__()
        self.mode.in_kernel_invocation = True
        torch._C._set_meta_in_tls_dispatch_include(True)

    def __exit__(self, *_: object) -> None:
        self.mode.in_kernel_invocation = self.was_inside
        self.guards[1].__exit__(None, None, None)
        self.guards[0].__exit__(None, None, None)


def dispatch_directly() -> None:
    """Skips the counters, logging and guards against Dynamo that surround each dispatch."""
    device_query = torch.ops.prim.device.default
    stock_on_tensor = inspect.unwrap(vars(FakeTensor)["__torch_dispatch__"].__func__)
    special = {*fake_tensor._DISPATCH_META_HANDLERS, *fake_tensor._DISPATCH_HANDLE_DIRECTLY}

    def on_tensor(cls: Any, func: Any, kinds: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is device_query:
            return args[0].device
        return stock_on_tensor(cls, func, kinds, args, kwargs or {})

    def on_mode(mode: Any, func: Any, kinds: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is device_query and type(args[0]) is FakeTensor:
            return args[0].device
        if func in special or mode.cache_enabled:
            return mode.dispatch(func, kinds, args, kwargs)
        return mode._dispatch_impl(func, kinds, args, kwargs or {})

    replace(FakeTensor, "__torch_dispatch__", classmethod(on_tensor))
    replace(FakeTensorMode, "__torch_dispatch__", on_mode)
    replace(fake_tensor, "in_kernel_invocation_manager", KernelInvocation)


def walk_plain_trees() -> None:
    """Arguments are leaves in tuples, lists and dicts, which need no `TreeSpec`."""
    quicker = ("tree_flatten", "tree_unflatten", "tree_map", "arg_tree_leaves")
    functions = vars(_pytree) | {name: getattr(trees, name) for name in quicker}
    replace(fake_tensor, "pytree", types.SimpleNamespace(**functions))
    replace(decompositions, "tree_map", trees.tree_map)
    replace(_pytree, "arg_tree_leaves", trees.arg_tree_leaves)


def pass_plain_conditions() -> None:
    """Kernels are written for symbolic sizes, and take long to find that a size is a number."""
    stock_check, stock_equal = torch._check, symbolic_shapes.sym_eq

    def check(cond: Any, message: Any = None) -> None:
        if cond is not True:
            stock_check(cond, message)

    def equal(x: Any, y: Any) -> Any:
        are_plain = type(x) is type(y) is tuple and {*map(type, x + y)} <= {int}
        return x == y if are_plain else stock_equal(x, y)

    def passing_bools(stock: Callable[..., Any]) -> Callable[..., Any]:
        return lambda a: a if type(a) is bool else stock(a)

    replace(torch, "_check", check)
    replace(symbolic_shapes, "sym_eq", equal)
    for name in ("guard_or_false", "guard_or_true"):
        replace(symbolic_shapes, name, passing_bools(getattr(symbolic_shapes, name)))


@functools.cache
def install() -> bool:
    """Changes PyTorch for the rest of this process, if it is a release that this module knows."""
    if not KNOWN_RELEASES.fullmatch(torch.__version__):
        return False
    remember_op_facts()
    pin_settings()
    remember_imports()
    construct_from_template()
    wrap_results_directly()
    dispatch_directly()
    walk_plain_trees()
    pass_plain_conditions()
    return True
