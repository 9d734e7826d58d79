"""Custom ops whose faults lie in known functions, and have known effects on compiled code."""

import ctypes
import os
import sys

import torch

LIBRARY = torch.library.Library("blamed", "DEF")


def define(schema, real, fake):
    name = schema.partition("(")[0]
    LIBRARY.define(schema)
    LIBRARY.impl(name, real, "CPU")
    torch.library.register_fake(f"blamed::{name}", fake, lib=LIBRARY)


def copy(x, *_):
    return x.clone()


def forgets_strides(x, *_):
    return x.new_empty(x.shape)


def refuses(x):
    raise ValueError("planted")


def writes_to_input(x):
    return x.add_(1).clone()


def complains_and_aborts(x):
    for line in range(20):
        print("line", line)
    print("Assertion `rows > 0' failed \x1b[31m", file=sys.stderr)
    os.abort()


def calls_library(x):
    return ctypes.CDLL(os.environ["BLAMED_LIBRARY"]).fail()


define("restrides(Tensor x) -> Tensor", copy, forgets_strides)
define("restrides_too(Tensor x) -> Tensor", copy, forgets_strides)
define("sized(Tensor x, int size) -> Tensor", copy, forgets_strides)
define("refuses(Tensor x) -> Tensor", copy, refuses)
define("writes(Tensor x) -> Tensor", writes_to_input, copy)
define("aborts(Tensor x) -> Tensor", complains_and_aborts, copy)
define("native(Tensor x) -> Tensor", calls_library, copy)
