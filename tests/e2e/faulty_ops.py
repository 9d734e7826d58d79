"""Custom ops with one planted fault each, loaded with --import by the PyTorch tests."""

import os
import signal
import time
from pathlib import Path

import torch

LIBRARY = torch.library.Library("faulty", "DEF")
CONSTANT = torch.ones(2)
damaged = False
leaked = []


def define(schema, real=torch.clone, fake=torch.empty_like):
    name = schema.partition("(")[0]
    LIBRARY.define(schema)
    LIBRARY.impl(name, real, "CPU")
    if fake:
        torch.library.register_fake(f"faulty::{name}", fake, lib=LIBRARY)


def unary(name, **kernels):
    define(f"{name}(Tensor x) -> Tensor", **kernels)


def abort(x):
    os.abort()


def spin(x):
    while True:
        pass


def refuse(x):
    assert x.dim() == 7


def damage(x):
    global damaged
    damaged = True
    return x.clone()


def babble(x):
    os.write(1, b"noise\n")
    os.write(2, b"noise\n")
    return x.clone()


def kill_once(x, victim):
    """Does what `kill -9` from another terminal would, the first time in a folder."""
    marker = Path(f"killed-{victim}")
    if not marker.exists():
        marker.touch()
        os.kill(os.getppid() if victim == "parent" else os.getpid(), signal.SIGKILL)
        time.sleep(60)
    return x.clone()


def announce_and_spin(x):
    Path("pids.part").write_text(f"{os.getpid()} {os.getppid()}")
    Path("pids.part").rename("pids")
    spin(x)


def at_most_one(x):
    return x.new_empty(torch.library.get_ctx().new_dynamic_size(max=1))


def grow(x):
    x.resize_(x.numel() + 1)


def after(effect):
    """A kernel that calls `effect` on its argument, and then copies that."""

    def kernel(x):
        effect(x)
        return x.clone()

    return kernel


def any_length(x):
    return x.new_empty(torch.library.get_ctx().new_dynamic_size())


def exhaust_memory(x):
    """Fails, and makes every later case run out of memory as it builds its inputs."""
    torch.empty_strided = lambda *_, **__: torch.empty(1 << 40)
    raise MemoryError


def break_inputs(x):
    torch.empty_strided = lambda *_, **__: torch.ones(2) @ torch.ones(3)


class Indescribable(torch.Tensor):
    def stride(self):
        raise LookupError("no strides today")


unary("aborts", real=abort)
unary("spins", real=spin)
unary("sleeps", real=lambda x: time.sleep(600))
unary("damages", real=damage)
unary("dies_if_damaged", real=lambda x: abort(x) if damaged else x.clone())
unary("babbles", real=babble)
unary("announces", real=announce_and_spin)
unary("hoards", real=lambda x: x.new_ones(1 << 33))
define("kills(Tensor x, str victim) -> Tensor", real=kill_once, fake=lambda x, _: x.clone())

unary("fake_aborts", fake=abort)
unary("fake_spins", fake=spin)
unary("wrong_shape", fake=lambda x: x.new_empty(7))
unary("wrong_dtype", fake=lambda x: x.double())
unary("wrong_device", fake=lambda x: torch.empty_like(x, device="meta"))
unary("wrong_stride", fake=lambda x: x.new_empty(x.shape))
unary("wrong_offset", fake=lambda x: x.new_empty(x.numel() + 1)[1:].view(x.shape))
unary("wrong_bound", fake=at_most_one, real=lambda x: x.flatten().clone())
unary("rejects", fake=refuse)
unary("accepts", real=refuse)
unary("no_fake", fake=None)
unary("writes", real=lambda x: x.add_(1).clone())
unary("aliases", real=lambda x: x.view_as(x), fake=lambda x: x.view_as(x))
define("wrong_alias(Tensor(a) x) -> Tensor(a)", real=lambda x: x.view_as(x))
define("wrong_count(Tensor x) -> Tensor[]", real=lambda x: [x + 1], fake=lambda x: [x + 1, x + 2])
define("resizes(Tensor(a!) x) -> ()", real=grow, fake=lambda x: None)

unary("indescribable", real=lambda x: x.clone().as_subclass(Indescribable))
unary("exhausts_memory", real=exhaust_memory)
unary("breaks_inputs", real=after(break_inputs))
unary("sets_dtype", real=after(lambda x: torch.set_default_dtype(torch.float64)))
unary("sets_device", real=after(lambda x: torch.set_default_device("meta")))
unary("leaks", real=after(lambda x: leaked.append(torch.empty(5 << 28, dtype=torch.uint8))))

unary("reads_pointer", fake=after(torch.Tensor.data_ptr))
unary("reads_numpy", fake=after(lambda x: x.numpy()))
unary("reads_list", fake=after(lambda x: x.tolist()))
unary("branches", fake=after(lambda x: bool(x.sum() > 0)))
unary("meta_reads_list", fake=None)
LIBRARY.impl("meta_reads_list", after(lambda x: x.tolist()), "Meta")
unary("returns_constant", fake=lambda x: CONSTANT)
unary("unbacked", fake=any_length)
unary("selects", fake=lambda x: x[x > 0], real=lambda x: x[x > 0])
unary("branches_on_size", fake=after(lambda x: bool(x.shape[0] > 1)))

unary("turns_sparse", real=lambda x: x.to_sparse())
unary("turns_quantized", real=lambda x: torch.quantize_per_tensor(x, 1.0, 0, torch.qint8))
unary("claims_sparse", fake=lambda x: torch.empty(x.shape, layout=torch.sparse_coo))
