"""Tells from an exception why a side refused a call, or that the worker itself failed."""

import re
import traceback

import torch
from torch._subclasses import fake_tensor

from metafuzz.portable.failures import text_of
from metafuzz.portable.fake import DATA_DEPENDENT_TYPES
from metafuzz.worker.kernel_code import module_of

MAX_MESSAGE_LENGTH = 400

# A status, a message, and True if a precondition that the op's author wrote has failed.
Refusal = tuple[str, str] | tuple[str, str, bool]


def any_of(*patterns: str) -> re.Pattern[str]:
    """One expression that finds any of the patterns."""
    return re.compile("|".join(patterns))


OUT_OF_MEMORY = any_of(
    r"can't allocate memory",
    r"Could not allocate memory",
    r"std::bad_alloc",
    r"not enough memory",
    r"out of memory",
    r"_STATUS_ALLOC_FAILED",
)
NO_KERNEL = any_of(
    r"Could not run '.*' with arguments from the",
    r"no fake impl",
    r"no Meta kernel",
    r"no fallback function is registered",
    # What this build or this machine lacks says nothing about a call.
    r"pin_memory=True requires",
    r"Cannot access accelerator device",
    r"not (compiled|built|linked) with",
    r"Found no NVIDIA driver",
)
NEEDS_DATA = any_of(
    r"data is not allocated",
    r"Cannot access data pointer",
    r"Cannot copy out of meta tensor",
    r"cannot be called on meta tensors",
    r"Expected scalars to be on CPU",
    r"must be a scalar tensor and on CPU",
    r"should be a 1D CPU int64",
    r"without output_size",
    r"local_scalar_dense/item NYI",
    r"itensor_view_from_dense",
    r"data-independent implementation does not exist",
)
NEEDS_PLAIN_SIZES = any_of(r"on tensor with symbolic sizes", r"expected to contain only concrete")
BAD_CONTENTS = any_of(
    r"do not describe rows of",
    r"out of range or out of order",
    r"device-side assert",
    r"index -?\d+ is out of bounds",
    r"index out of range in self",
    r"out of range: tried to access index",
    r"INDICES element is out of DATA bounds",
    r"Target -?\d+ is out of bounds",
    r"target out of range",
    r"^ZeroDivisionError$",
    r"invalid Poisson rate",
    r"'is_target' is out of range",
    r"Expected p_in >= 0",
    r"single nonzero value, but got zero",
    r"Expected idx >= 0",
    r"offsets\[-?\d+\]",
    r"found batch item of length",
    r"final offset should match",
    r"`lengths` array must be sorted",
    r"all elements of",
    r"Found an invalid max index",
    r"Class values must be",
    r"Number of elements of source < number of ones in mask",
    r"repeats can not be negative",
    r"allocated size does not match required size",
    r"probability tensor contains",
    r"invalid multinomial distribution",
)


class TooLargeError(Exception):
    """A result is past what the client takes."""


class UnsupportedError(Exception):
    """A side has no way to make a call."""


class NoDecompositionError(Exception):
    """A call ran on its own kernel, so comparing it with eager would show nothing."""


class OutsideContractError(Exception):
    """A call breaks a precondition that the user has stated."""


class BadArgumentError(Exception):
    """A case picks an item that is not there, or names a device that PyTorch does not know."""


UNSUPPORTED_TYPES = (
    fake_tensor.UnsupportedOperatorException,
    fake_tensor.UnsupportedFakeTensorException,
)


def one_line(text: str) -> str:
    """The start of the first line, as text that JSON and C can hold."""
    line = text.partition("\n")[0][:MAX_MESSAGE_LENGTH].replace("\0", "")
    return line.encode(errors="replace").decode()


def message(error: BaseException) -> str:
    """The exception's type and first line."""
    return f"{one_line(type(error).__name__)}: {one_line(text_of(error))}"


def lines_in(package: str, error: BaseException) -> list[str]:
    """The file and line of each frame of a package that the exception passed, outermost first."""
    return [
        f"{module.replace('.', '/')}.py:{line_number}"
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if (module := module_of(frame)).partition(".")[0] == package
    ]


def is_too_large(error: BaseException) -> bool:
    """Whether memory ran out, or a result is past the client's limit."""
    types = (MemoryError, torch.OutOfMemoryError, TooLargeError)
    return isinstance(error, types) or bool(OUT_OF_MEMORY.search(str(error)))


def is_refused_input(error: BaseException) -> bool:
    """Whether the side cannot make an input, as opposed to a fault in the code that asked it to."""
    # PyTorch's C++ code leaves no frame, and is known by the type that it raises.
    return isinstance(error, (RuntimeError, UnsupportedError)) or bool(lines_in("torch", error))


def outside_call(error: BaseException) -> Refusal:
    """The refusal for an exception in the worker's own code."""
    if is_too_large(error):
        return "too-large", message(error)
    if isinstance(error, BadArgumentError):
        return "invalid", str(error)
    return "own-failure", f"{message(error)} (at {lines_in('metafuzz', error)[-1]})"


def common_status(error: BaseException) -> str | None:
    """The statuses that mean the same on every side."""
    if is_too_large(error):
        return "too-large"
    is_missing = isinstance(error, UnsupportedError) or NO_KERNEL.search(str(error))
    return "unsupported" if is_missing else None


def real_status(error: BaseException) -> str:
    """Why eager refused."""
    if status := common_status(error):
        return status
    for_contents = isinstance(error, torch.linalg.LinAlgError) or BAD_CONTENTS.search(str(error))
    return "invalid-contents" if for_contents else "invalid"


def fake_status(error: BaseException) -> str:
    """Why a side without data refused."""
    if isinstance(error, DATA_DEPENDENT_TYPES) or NEEDS_DATA.search(str(error)):
        return "data-dependent"
    if isinstance(error, UNSUPPORTED_TYPES):
        # A meta kernel that needs data raises NotImplementedError, which FakeTensor replaces.
        needs_data = NEEDS_DATA.search(str(error.__context__))
        return "data-dependent" if needs_data else "unsupported"
    return common_status(error) or "invalid"
