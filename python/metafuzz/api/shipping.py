"""Carries the caller's ops and functions to a new Python, where a fork cannot use its device."""

import importlib
import pickle
import sys
from typing import Any, BinaryIO

import cloudpickle
import torch
from torch._library.custom_ops import OPDEFS, CustomOpDef

from metafuzz.worker import fingerprints, operators

PARTS = ("_abstract_fn", "_backward_fn", "_setup_context_fn")


def custom_op(name: str, schema: str, tags: list[str], function: Any) -> Any:
    """The `custom_op` of this name, defined again unless an import has done that."""
    if name in OPDEFS:
        return OPDEFS[name]
    namespace, _, own = name.partition("::")
    return CustomOpDef(namespace, own, schema, function, [getattr(torch.Tag, tag) for tag in tags])


def add_kernels(definition: Any, parts: dict[str, Any]) -> None:
    """Registers what a definition lacks. It is a second step, as a backward may call its op."""
    if definition._backend_fns:
        return
    for device, kernel in parts["kernels"].items():
        definition.register_kernel(device, kernel)
    for name in PARTS:
        setattr(definition, name, parts[name])


def kernel_in(wrapper: Any) -> Any:
    """The user's function in the wrapper that `register_kernel` puts around it."""
    inner = getattr(wrapper, "__wrapped__", wrapper)
    return dict(zip(inner.__code__.co_freevars, inner.__closure__, strict=True))["fn"].cell_contents


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also takes ops. Functions that cannot be imported go by value."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CustomOpDef):
            tags = [tag.name for tag in value._tags]
            kernels = {device: kernel_in(each) for device, each in value._backend_fns.items()}
            parts = {name: getattr(value, name) for name in PARTS} | {"kernels": kernels}
            arguments = (value._qualname, value._schema, tags, None)
            return custom_op, arguments, parts, None, None, add_kernels
        if isinstance(value, torch._ops.OpOverload):
            return operators.find, (str(value),)
        return super().reducer_override(value)


def defining_modules(module: str) -> list[str]:
    """The module that called `check`, and those that hold a kernel of a custom op."""
    custom_ops = filter(operators.is_custom, operators.all_overloads().values())
    kernels = (kernel for op in custom_ops for kernel in fingerprints.kernels(op))
    wanted = {module, *(getattr(kernel, "__module__", None) for kernel in kernels)} - {"__main__"}
    return [name for name, each in list(sys.modules.items()) if name in wanted and each.__spec__]


def dump(plan: Any, file: BinaryIO, module: str) -> None:
    """Writes what to import, and then the plan."""
    imports = (sorted(torch.ops.loaded_libraries), defining_modules(module))
    pickle.dump((*imports, torch.get_default_dtype()), file)
    # A kernel may call any op through `torch.ops`, and no import defines those of a script.
    unimportable = [each for each in OPDEFS.values() if not is_importable(each._init_fn)]
    Pickler(file).dump((unimportable, plan))


def is_importable(function: Any) -> bool:
    """Whether importing its module defines it."""
    name = getattr(function, "__qualname__", "")
    return getattr(function, "__module__", None) != "__main__" and "<locals>" not in name


def load(file: BinaryIO) -> Any:
    """Imports the ops, and reads the plan."""
    libraries, modules, dtype = pickle.load(file)
    for name in modules:
        importlib.import_module(name)
    for path in libraries:
        torch.ops.load_library(path)
    torch.set_default_dtype(dtype)
    return pickle.load(file)[1]
