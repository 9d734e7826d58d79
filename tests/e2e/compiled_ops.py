"""Ops with faults at known stages of the compiler. The file "traced" lists each decomposition."""

import os
from pathlib import Path

import torch
from torch._inductor.decomposition import register_decomposition


def define(name, decomposition, fake=torch.empty_like):
    op = torch.library.custom_op(f"staged::{name}", mutates_args=(), schema="(Tensor x) -> Tensor")(
        lambda x: x.clone()
    )
    op.register_fake(fake)
    op.register_autograd(lambda ctx, tangent: tangent)

    def decompose(x):
        if torch._guards.TracingContext.try_get():
            with Path("traced").open("a") as traced:
                print(id(torch._guards.TracingContext.get().fake_mode), name, file=traced)
        return decomposition(x)

    if decomposition:
        register_decomposition(getattr(torch.ops.staged, name).default)(decompose)


def refuse(x):
    raise RuntimeError("planted")


def abort_when_traced(x):
    if torch._guards.TracingContext.try_get():
        os.abort()
    return x.clone()


def bake_in_size(x):
    size = x.size(0)
    return x + (size - (size if isinstance(size, int) else size.node.hint))


define("right", torch.clone)
define("adds_one", lambda x: x + 1)
define("refuses", refuse)
define("aborts", abort_when_traced)
define("bakes_in_size", bake_in_size)
define("wrong_fake", None, fake=lambda x: x.new_empty(x.shape))
