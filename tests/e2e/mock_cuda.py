"""Makes a CPU build of PyTorch behave as one with CUDA does, in the ways that matter to a worker.

Tensors for "cuda" are made on the CPU. The ops of the namespace `gpu` fail as its kernels do.
"""

import os
import time

import torch

ASSERTION = "CUDA error: device-side assert triggered"
driver_owner = None
error = None
real_empty, real_grad = torch.empty, torch.autograd.grad


def start_driver():
    global driver_owner
    if driver_owner not in (None, os.getpid()):
        raise RuntimeError("Cannot re-initialize CUDA in forked subprocess.")
    if driver_owner is None:
        driver_owner = os.getpid()
        spin(float(os.environ.get("MOCK_CONTEXT_SECONDS", 0)))


def spin(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


def is_available():
    if os.environ.get("PYTORCH_NVML_BASED_CUDA_CHECK") != "1":
        start_driver()
    return False


def on_cpu(make):
    def made(*args, **kwargs):
        if str(kwargs.get("device")).startswith("cuda"):
            start_driver()
            kwargs["device"] = "cpu"
        return make(*args, **kwargs)

    return made


def synchronize(device=None):
    if error:
        raise RuntimeError(error)


def grad(*args, **kwargs):
    start_driver()
    return real_grad(*args, **kwargs)


def fail_later(message):
    def kernel(x):
        global error
        error = message
        return x.clone()

    return kernel


def checks_rank(x):
    """An assertion that shows at once, and in every later call."""
    global error
    error = error or (ASSERTION if x.dim() == 3 else None)
    synchronize()
    return x.clone()


def exhausts(x):
    raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 GiB")


compiler = {"__name__": "triton.compiler.compiler", "spin": spin}
exec("def compile_kernel():\n    spin(1.5)", compiler)
compiled = []


def compiles(x):
    compiled or compiled.append(compiler["compile_kernel"]())
    return x.clone()


def is_slow(x):
    spin(1.5)
    return x.clone()


KERNELS = {
    "asserts": fail_later(ASSERTION),
    "overruns": fail_later("CUDA error: an illegal memory access was encountered"),
    "checks_rank": checks_rank,
    "exhausts": exhausts,
    "compiles": compiles,
    "is_slow": is_slow,
}
for name, kernel in KERNELS.items():
    torch.library.define(f"gpu::{name}", "(Tensor x) -> Tensor")
    torch.library.impl(f"gpu::{name}", "cpu", kernel)
    torch.library.register_fake(f"gpu::{name}", torch.clone)

torch.empty = on_cpu(real_empty)
torch.UntypedStorage.__new__ = lambda cls, *args, **kwargs: on_cpu(torch._C.StorageBase.__new__)(
    cls, *args, **kwargs
)
torch.cuda.is_available = is_available
torch.cuda.synchronize = synchronize
torch.autograd.grad = grad
torch.accelerator.current_accelerator = lambda *_, **__: torch.device("cuda")
