"""Custom ops from vision, audio and graph libraries, some with one mistake and some correct.

Ops whose examples do not require gradients are meant for inference only.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.library import custom_op

torch.manual_seed(0)

REAL_DTYPES = (torch.float16, torch.bfloat16, torch.float32, torch.float64)


def _require(x, rank=None, min_rank=0):
    """Checks for a real floating dtype and for the rank."""
    torch._check(x.dtype in REAL_DTYPES, lambda: "unsupported dtype")
    torch._check(x.dim() >= min_rank and rank in (None, x.dim()), lambda: "unsupported rank")


def _require_signal(x, length=1):
    _require(x, min_rank=1)
    torch._check(x.shape[-1] >= length, lambda: "the signal is too short")


def _require_alike(x, *others):
    _require(x)
    for other in others:
        torch._check(other.dtype == x.dtype, lambda: "the dtypes differ")
        torch._check(other.shape == x.shape, lambda: "the shapes differ")


def _require_points(a, b):
    _require(a, rank=2)
    _require(b, rank=2)
    torch._check(a.dtype == b.dtype, lambda: "the dtypes differ")
    torch._check(a.shape[1] == b.shape[1], lambda: "the feature sizes differ")


def _require_index(x, index):
    _require(x, rank=2)
    torch._check(index.dtype == torch.int64 and index.dim() == 1, lambda: "unsupported index")


def _dense(x, dtype=None):
    return x.new_empty(x.shape, dtype=dtype).copy_(x)


def _accumulator(x):
    return x if x.dtype == torch.float64 else x.float()


def _like_input(x, *args):
    _require_alike(x, *(arg for arg in args if isinstance(arg, Tensor)))
    return x.new_empty(x.shape)


def _like_signal(x, *args):
    _require_signal(x)
    return x.new_empty(x.shape)


def _one_per_signal(x, *args):
    _require_signal(x)
    return x.new_empty(x.shape[:-1])


def _keep(ctx, inputs, output):
    ctx.save_for_backward(*(a for a in inputs if a is None or isinstance(a, Tensor)))
    ctx.config = [a for a in inputs if not (a is None or isinstance(a, Tensor))]


def _leaf(*shape):
    return torch.randn(shape, requires_grad=True)


# The following ops have one mistake each.


@custom_op("setb::first_difference", mutates_args=())
def first_difference(x: Tensor) -> Tensor:
    """The fake result is one sample too long."""
    _require_signal(x)
    return _dense(x.diff())


first_difference.register_fake(_like_signal)


@custom_op("setb::zero_crossings", mutates_args=())
def zero_crossings(x: Tensor) -> Tensor:
    """The fake kernel says int32 although the counts are int64."""
    _require_signal(x)
    return _dense((x[..., 1:] * x[..., :-1] < 0).sum(-1))


@zero_crossings.register_fake
def _(x):
    _require_signal(x)
    return x.new_empty(x.shape[:-1], dtype=torch.int32)


@custom_op("setb::invert_image", mutates_args=())
def invert_image(x: Tensor) -> Tensor:
    """The fake result is contiguous although channels-last inputs keep their layout."""
    _require(x, rank=4)
    if x.is_contiguous(memory_format=torch.channels_last):
        return 1 - x
    return _dense(1 - x)


@invert_image.register_fake
def _(x):
    _require(x, rank=4)
    return x.new_empty(x.shape)


@custom_op("setb::frame_energy", mutates_args=())
def frame_energy(x: Tensor) -> Tensor:
    """The real kernel squeezes away a batch of one, and the fake kernel does not."""
    _require(x, rank=2)
    return _dense(x.square().sum(1, keepdim=True).squeeze())


@frame_energy.register_fake
def _(x):
    _require(x, rank=2)
    return x.new_empty(x.shape[0])


@custom_op("setb::spatial_mean", mutates_args=())
def spatial_mean(x: Tensor) -> Tensor:
    """The fake kernel is only right for inputs with four dimensions."""
    _require(x, min_rank=3)
    return _dense(x.mean((-2, -1)))


@spatial_mean.register_fake
def _(x):
    _require(x, min_rank=3)
    return x.new_empty(x.shape[:2])


@custom_op("setb::mix_tracks", mutates_args=())
def mix_tracks(a: Tensor, b: Tensor) -> Tensor:
    """The fake kernel misses the type promotion between its inputs."""
    _require(a)
    _require(b)
    return _dense(0.5 * (a + b))


@mix_tracks.register_fake
def _(a, b):
    _require(a)
    _require(b)
    return a.new_empty(torch.broadcast_shapes(a.shape, b.shape))


@custom_op("setb::peak_level", mutates_args=())
def peak_level(x: Tensor, keepdim: bool = False) -> Tensor:
    """The fake kernel ignores the optional keepdim argument."""
    _require_signal(x)
    return _dense(x.abs().amax(-1, keepdim=keepdim))


@peak_level.register_fake
def _(x, keepdim=False):
    return _one_per_signal(x)


@custom_op("setb::smooth", mutates_args=())
def smooth(x: Tensor, padding: str) -> Tensor:
    """The fake kernel misses that the valid mode shortens the signal."""
    _require_signal(x)
    if padding == "same":
        x = F.pad(x, (1, 1))
    elif padding != "valid":
        raise ValueError(f"unknown padding {padding}")
    return _dense((x[..., :-2] + x[..., 1:-1] + x[..., 2:]) / 3)


smooth.register_fake(_like_signal)


@custom_op("setb::spectrum", mutates_args=())
def spectrum(x: Tensor, output: str) -> Tensor:
    """The fake kernel misses that one mode returns complex numbers."""
    _require_signal(x)
    bins = torch.fft.rfft(x)
    match output:
        case "magnitude":
            return _dense(bins.abs())
        case "power":
            return _dense(bins.abs().square())
        case "complex":
            return _dense(bins)
    raise ValueError(f"unknown output {output}")


@spectrum.register_fake
def _(x, output):
    _require_signal(x)
    return x.new_empty(*x.shape[:-1], x.shape[-1] // 2 + 1)


@custom_op("setb::brighten", mutates_args=())
def brighten(image: Tensor, gain: float) -> Tensor:
    """The fake kernel misses that uint8 images are converted to float32."""
    if image.dtype == torch.uint8:
        image = image.float() / 255
    _require(image)
    return _dense((image * gain).clamp(0, 1))


@brighten.register_fake
def _(image, gain):
    if image.dtype != torch.uint8:
        _require(image)
    return image.new_empty(image.shape)


MAX_PREVIEW = 8192


@custom_op("setb::preview", mutates_args=())
def preview(x: Tensor) -> Tensor:
    """The fake kernel misses that long signals are decimated."""
    _require_signal(x)
    if x.shape[-1] > MAX_PREVIEW:
        x = x[..., ::2]
    return _dense(x.clamp(-1, 1))


preview.register_fake(_like_signal)


@custom_op("setb::total_power", mutates_args=())
def total_power(x: Tensor) -> Tensor:
    """The fake kernel misses that very large inputs are summed in float64."""
    _require(x)
    if x.numel() >= 1 << 20:
        x = x.double()
    return x.square().sum()


@total_power.register_fake
def _(x):
    _require(x)
    return x.new_empty(())


@custom_op("setb::mu_law", mutates_args=())
def mu_law(x: Tensor, levels: int) -> Tensor:
    """The fake kernel misses that more than 256 levels need a wider dtype."""
    _require(x)
    torch._check(levels >= 2)
    y = x.sign() * torch.log1p((levels - 1) * x.abs().clamp(max=1)) / math.log(levels)
    return _dense((y + 1) / 2 * (levels - 1), torch.uint8 if levels <= 256 else torch.int32)


@mu_law.register_fake
def _(x, levels):
    _require(x)
    torch._check(levels >= 2)
    return x.new_empty(x.shape, dtype=torch.uint8)


@custom_op("setb::pack_signs", mutates_args=())
def pack_signs(x: Tensor) -> Tensor:
    """The fake kernel forgets the last byte when the length is not divisible by eight."""
    _require_signal(x)
    bits = F.pad((x > 0).long(), (0, -x.shape[-1] % 8))
    bits = bits.unflatten(-1, (bits.shape[-1] // 8, 8))
    return _dense((bits << torch.arange(8)).sum(-1), torch.uint8)


@pack_signs.register_fake
def _(x):
    _require_signal(x)
    return x.new_empty(*x.shape[:-1], x.shape[-1] // 8, dtype=torch.uint8)


@custom_op("setb::distinct_labels", mutates_args=())
def distinct_labels(labels: Tensor) -> Tensor:
    """The fake kernel assumes that all labels are distinct."""
    return _dense(labels.unique())


@distinct_labels.register_fake
def _(labels):
    return labels.new_empty(labels.numel())


@custom_op("setb::split_by_score", mutates_args=())
def split_by_score(scores: Tensor, threshold: float) -> tuple[Tensor, Tensor]:
    """The fake kernel uses one data-dependent size for two different sizes."""
    _require(scores, rank=1)
    keep = scores > threshold
    return scores[keep], scores[~keep]


@split_by_score.register_fake
def _(scores, threshold):
    _require(scores, rank=1)
    count = torch.library.get_ctx().new_dynamic_size()
    return scores.new_empty(count), scores.new_empty(count)


@custom_op("setb::node_degrees", mutates_args=())
def node_degrees(targets: Tensor) -> Tensor:
    """The fake kernel branches on the data of its input."""
    return torch.bincount(targets)


@node_degrees.register_fake
def _(targets):
    if (targets < 0).any():
        raise ValueError("node ids must not be negative")
    return targets.new_empty(torch.library.get_ctx().new_dynamic_size(), dtype=torch.int64)


@custom_op("setb::halve_length", mutates_args=())
def halve_length(x: Tensor) -> Tensor:
    """The fake kernel insists on Python integers, which fails for symbolic sizes."""
    _require_signal(x)
    return _dense(x[..., 1::2])


@halve_length.register_fake
def _(x):
    _require_signal(x)
    if not all(isinstance(size, int) for size in x.shape):
        raise TypeError("sizes must be integers")
    return x.new_empty(*x.shape[:-1], x.shape[-1] // 2)


torch.library.define("setb::decibels", "(Tensor x) -> Tensor")


@torch.library.impl("setb::decibels", "cpu")
def _decibels(x):
    """No fake kernel is registered."""
    _require(x)
    return _dense(20 * x.abs().clamp(min=1e-4).log10())


@custom_op("setb::momentum_step", mutates_args=("param",))
def momentum_step(param: Tensor, grad: Tensor, velocity: Tensor, lr: float) -> None:
    """Only one of the two mutated arguments is declared."""
    _require_alike(param, grad, velocity)
    velocity.mul_(0.9).add_(grad)
    param.sub_(velocity, alpha=lr)


@momentum_step.register_fake
def _(param, grad, velocity, lr):
    _require_alike(param, grad, velocity)


@custom_op("setb::remove_dc", mutates_args=())
def remove_dc(x: Tensor) -> Tensor:
    """A float64 input is overwritten because the conversion makes no copy of it."""
    _require_signal(x)
    work = x.double()
    work -= work.mean(-1, keepdim=True)
    return _dense(work, x.dtype)


remove_dc.register_fake(_like_signal)


@custom_op("setb::delay", mutates_args=())
def delay(x: Tensor, samples: int) -> Tensor:
    """A delay of zero returns the input itself."""
    _require_signal(x)
    if samples == 0:
        return x
    return _dense(x.roll(samples, -1))


delay.register_fake(_like_signal)

torch.library.define("setb::magnitude_twice", "(Tensor x) -> (Tensor, Tensor)")


@torch.library.impl("setb::magnitude_twice", "cpu")
def _magnitude_twice(x):
    """The two outputs share their memory, which the schema does not say."""
    _require(x)
    out = _dense(x.abs())
    return out, out.view(-1)


@torch.library.register_fake("setb::magnitude_twice")
def _(x):
    return _like_input(x), x.new_empty(x.numel())


torch.library.define("setb::ema_", "(Tensor(a!) average, Tensor x) -> (Tensor(a!), Tensor)")


@torch.library.impl("setb::ema_", "cpu")
def _ema_(average, x):
    """The schema returns a mutated input, so the op cannot be functionalized."""
    _require_alike(average, x)
    delta = _dense(x - average)
    return average.add_(delta, alpha=0.01), delta


@torch.library.register_fake("setb::ema_")
def _(average, x):
    return average, _like_input(average, x)


torch.library.define("setb::snake", "(Tensor x) -> Tensor")


@torch.library.impl("setb::snake", "cpu")
def _snake(x):
    """The op has no autograd registration, and its kernel records no graph."""
    _require(x)
    with torch.no_grad():
        return _dense(x + x.sin().square())


torch.library.register_fake("setb::snake", _like_input)
torch.library.define("setb::warp_phase", "(Tensor x) -> Tensor")


@torch.library.impl("setb::warp_phase", "CompositeExplicitAutograd")
def _warp_phase(x):
    """The kernel is registered as explicit although it relies on implicit autograd."""
    _require(x)
    return torch.atan(x).contiguous()


torch.library.register_fake("setb::warp_phase", _like_input)


@custom_op("setb::crossfade", mutates_args=())
def crossfade(a: Tensor, b: Tensor, weight: Tensor) -> Tensor:
    """The backward returns no gradient for the weight, which the example does not train."""
    _require_alike(a, b, weight)
    return _dense(torch.lerp(a, b, weight))


def _crossfade_backward(ctx, grad):
    weight = ctx.saved_tensors[2]
    return grad * (1 - weight), grad * weight, None


crossfade.register_fake(_like_input)
crossfade.register_autograd(_crossfade_backward, setup_context=_keep)


@custom_op("setb::modulate", mutates_args=())
def modulate(carrier: Tensor, envelope: Tensor) -> Tensor:
    """An elif drops the second gradient whenever the first is needed too."""
    _require_alike(carrier, envelope)
    return _dense(carrier * envelope)


def _modulate_backward(ctx, grad):
    carrier, envelope = ctx.saved_tensors
    grad_carrier = grad_envelope = None
    if ctx.needs_input_grad[0]:
        grad_carrier = grad * envelope
    elif ctx.needs_input_grad[1]:
        grad_envelope = grad * carrier
    return grad_carrier, grad_envelope


modulate.register_fake(_like_input)
modulate.register_autograd(_modulate_backward, setup_context=_keep)


@custom_op("setb::project", mutates_args=())
def project(x: Tensor, basis: Tensor) -> Tensor:
    """The gradient of the basis is transposed."""
    _require_points(x, basis)
    return _dense(x @ basis.t())


@project.register_fake
def _(x, basis):
    _require_points(x, basis)
    return x.new_empty(x.shape[0], basis.shape[0])


def _project_backward(ctx, grad):
    x, basis = ctx.saved_tensors
    return grad @ basis, x.t() @ grad


project.register_autograd(_project_backward, setup_context=_keep)


@custom_op("setb::pair_sum", mutates_args=())
def pair_sum(x: Tensor) -> Tensor:
    """The backward repeats along dimension one, so its shape is only right for matrices."""
    _require_signal(x)
    torch._check(x.shape[-1] % 2 == 0)
    return _dense(x[..., ::2] + x[..., 1::2])


@pair_sum.register_fake
def _(x):
    _require_signal(x)
    torch._check(x.shape[-1] % 2 == 0)
    return x.new_empty(*x.shape[:-1], x.shape[-1] // 2)


def _pair_sum_backward(ctx, grad):
    return grad.repeat_interleave(2, dim=1)


pair_sum.register_autograd(_pair_sum_backward)


@custom_op("setb::bessel_i0", mutates_args=())
def bessel_i0(x: Tensor) -> Tensor:
    """The backward goes through NumPy, so it cannot be traced."""
    _require(x)
    return _dense(torch.special.i0(x))


def _bessel_i0_backward(ctx, grad):
    slope = torch.special.i1(ctx.saved_tensors[0].detach().double()).numpy()
    return torch.as_tensor(grad.double().numpy() * slope).to(grad.dtype)


bessel_i0.register_fake(_like_input)
bessel_i0.register_autograd(_bessel_i0_backward, setup_context=_keep)


@custom_op("setb::cube", mutates_args=())
def cube(x: Tensor) -> Tensor:
    """The backward flattens the gradient with view, which fails for other layouts."""
    _require(x)
    return _dense(x**3)


def _cube_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    return (3 * grad.view(-1) * x.reshape(-1).square()).view(x.shape)


cube.register_fake(_like_input)
cube.register_autograd(_cube_backward, setup_context=_keep)


@custom_op("setb::gaussian", mutates_args=())
def gaussian(x: Tensor) -> Tensor:
    """The backward takes a gradient with one zero stride to be constant everywhere."""
    _require(x)
    return _dense(torch.exp(-x * x))


def _gaussian_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    if grad.numel() > 0 and 0 in grad.stride():
        grad = grad[(0,) * grad.dim()]
    return -2 * x * torch.exp(-x * x) * grad


gaussian.register_fake(_like_input)
gaussian.register_autograd(_gaussian_backward, setup_context=_keep)


@custom_op("setb::overdrive", mutates_args=())
def overdrive(x: Tensor, gain: float) -> Tensor:
    """The gradient lacks the factor of the gain, which is one in the example."""
    _require(x)
    return _dense(torch.tanh(gain * x))


def _overdrive_backward(ctx, grad):
    return grad * (1 - torch.tanh(ctx.config[0] * ctx.saved_tensors[0]).square()), None


overdrive.register_fake(_like_input)
overdrive.register_autograd(_overdrive_backward, setup_context=_keep)


@custom_op("setb::hard_swish", mutates_args=())
def hard_swish(x: Tensor) -> Tensor:
    """The gradient is zero instead of one in the branch above three."""
    _require(x)
    return _dense(F.hardswish(x))


def _hard_swish_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    return torch.where(x.abs() < 3, grad * (x / 3 + 0.5), 0)


hard_swish.register_fake(_like_input)
hard_swish.register_autograd(_hard_swish_backward, setup_context=_keep)


@custom_op("setb::gather_nodes", mutates_args=())
def gather_nodes(x: Tensor, index: Tensor) -> Tensor:
    """The backward overwrites the gradients of repeated indices instead of adding them."""
    _require_index(x, index)
    return _dense(x.index_select(0, index))


@gather_nodes.register_fake
def _(x, index):
    _require_index(x, index)
    return x.new_empty(index.shape[0], x.shape[1])


def _gather_nodes_backward(ctx, grad):
    x, index = ctx.saved_tensors
    return grad.new_zeros(x.shape).index_copy(0, index, grad), None


gather_nodes.register_autograd(_gather_nodes_backward, setup_context=_keep)


class Swish(torch.autograd.Function):
    """The gradient lacks the second term of the product rule."""

    @staticmethod
    def forward(ctx, x):
        _require(x)
        ctx.save_for_backward(x)
        return x * x.sigmoid()

    @staticmethod
    def backward(ctx, grad):
        return grad * ctx.saved_tensors[0].sigmoid()


@custom_op("setb::log_cosh_grad", mutates_args=())
def log_cosh_grad(grad: Tensor, x: Tensor) -> Tensor:
    """The fake kernel says float32 although the result has the input's dtype."""
    return _dense(grad * x.tanh())


@log_cosh_grad.register_fake
def _(grad, x):
    return torch.empty(x.shape, device=x.device)


@custom_op("setb::log_cosh", mutates_args=())
def log_cosh(x: Tensor) -> Tensor:
    """The op that the backward calls has a fake kernel with a wrong dtype."""
    _require(x)
    return _dense(torch.logaddexp(x, -x) - math.log(2))


def _log_cosh_backward(ctx, grad):
    return log_cosh_grad(grad, ctx.saved_tensors[0])


log_cosh.register_fake(_like_input)
log_cosh.register_autograd(_log_cosh_backward, setup_context=_keep)


@custom_op("setb::rectify", mutates_args=())
def rectify(x: Tensor) -> Tensor:
    """The kernel ignores the storage offset of its input."""
    _require(x)
    return _dense(x.as_strided(x.shape, x.stride(), 0).relu())


rectify.register_fake(_like_input)


@custom_op("setb::row_totals", mutates_args=())
def row_totals(x: Tensor) -> Tensor:
    """The kernel honours the row stride but assumes a column stride of one."""
    _require(x, rank=2)
    return x.as_strided(x.shape, (x.stride(0), 1)).sum(1)


@row_totals.register_fake
def _(x):
    _require(x, rank=2)
    return x.new_empty(x.shape[0])


@custom_op("setb::unpermute", mutates_args=())
def unpermute(x: Tensor, index: Tensor, rows: int) -> Tensor:
    """Rows that no index names are left uninitialised."""
    _require_index(x, index)
    return x.new_empty(rows, x.shape[1]).index_copy_(0, index, x)


@unpermute.register_fake
def _(x, index, rows):
    _require_index(x, index)
    return x.new_empty(rows, x.shape[1])


@custom_op("setb::pre_emphasis", mutates_args=())
def pre_emphasis(x: Tensor) -> Tensor:
    """The first sample of the result is left uninitialised."""
    _require_signal(x)
    out = x.new_empty(x.shape)
    out[..., 1:] = x[..., 1:] - 0.97 * x[..., :-1]
    return out


pre_emphasis.register_fake(_like_signal)


@custom_op("setb::wrap_phase", mutates_args=())
def wrap_phase(x: Tensor) -> Tensor:
    """The kernel uses fmod, which differs from the reference for negative values."""
    _require(x)
    return _dense(x.fmod(math.tau))


def _wrap_phase_reference(x):
    return x.remainder(math.tau)


wrap_phase.register_fake(_like_input)


@custom_op("setb::peak_pool", mutates_args=())
def peak_pool(x: Tensor) -> Tensor:
    """Tied maxima each get the whole gradient, whereas the reference shares it."""
    _require_signal(x)
    return _dense(x.amax(-1))


def _peak_pool_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    return grad.unsqueeze(-1) * (x == x.amax(-1, keepdim=True))


def _peak_pool_reference(x):
    return x.amax(-1)


peak_pool.register_fake(_one_per_signal)
peak_pool.register_autograd(_peak_pool_backward, setup_context=_keep)


def batched_energy(x):
    """The wrapper calls an op whose fake kernel is wrong for a batch of one."""
    return frame_energy(x.flatten(1)).sqrt()


# The following ops are correct.


def _require_threshold(x, threshold):
    _require(x)
    torch._check(0 < threshold <= 1e4, lambda: "the threshold is out of range")


@custom_op("setb::shrink", mutates_args=())
def shrink(x: Tensor, threshold: float) -> Tensor:
    """The gradient is zero in a dead zone between two kinks."""
    _require_threshold(x, threshold)
    wide = _accumulator(x)
    return _dense(wide - wide.clamp(-threshold, threshold), x.dtype)


@shrink.register_fake
def _(x, threshold):
    _require_threshold(x, threshold)
    return x.new_empty(x.shape)


def _shrink_backward(ctx, grad):
    return torch.where(_accumulator(ctx.saved_tensors[0]).abs() > ctx.config[0], grad, 0), None


shrink.register_autograd(_shrink_backward, setup_context=_keep)


@custom_op("setb::maxout", mutates_args=())
def maxout(a: Tensor, b: Tensor) -> Tensor:
    """Ties share the gradient equally, as they do in the reference."""
    _require_alike(a, b)
    return _dense(torch.maximum(a, b))


def _maxout_backward(ctx, grad):
    a, b = ctx.saved_tensors
    grad = torch.where(a == b, grad / 2, grad)
    return grad.masked_fill(a < b, 0), grad.masked_fill(a > b, 0)


def _maxout_reference(a, b):
    return torch.maximum(a, b)


maxout.register_fake(_like_input)
maxout.register_autograd(_maxout_backward, setup_context=_keep)


@custom_op("setb::mean_square", mutates_args=())
def mean_square(x: Tensor) -> Tensor:
    """It accumulates blocks of 256 samples in float32 whatever the input's dtype."""
    _require_signal(x)
    total = x.new_zeros(x.shape[:-1], dtype=torch.float32)
    for block in x.split(256, -1):
        total += block.float().square().sum(-1)
    return _dense(total / x.shape[-1], x.dtype)


def _mean_square_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    return (2 * _accumulator(x) * grad.unsqueeze(-1) / x.shape[-1]).to(x.dtype)


mean_square.register_fake(_one_per_signal)
mean_square.register_autograd(_mean_square_backward, setup_context=_keep)


def _require_k(x, k):
    _require_signal(x)
    torch._check(k >= 0, lambda: "k is negative")
    torch._check(k <= x.shape[-1], lambda: "k is too large")


@custom_op("setb::strongest", mutates_args=())
def strongest(x: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """A stable sort breaks ties, and the positions are an auxiliary output."""
    _require_k(x, k)
    values, positions = x.sort(dim=-1, descending=True, stable=True)
    return _dense(values[..., :k]), _dense(positions[..., :k])


@strongest.register_fake
def _(x, k):
    _require_k(x, k)
    shape = (*x.shape[:-1], k)
    return x.new_empty(shape), x.new_empty(shape, dtype=torch.int64)


def _keep_auxiliary(ctx, inputs, output):
    ctx.shape = inputs[0].shape
    ctx.mark_non_differentiable(output[1])
    ctx.save_for_backward(output[1])


def _strongest_backward(ctx, grad, grad_positions):
    return grad.new_zeros(ctx.shape).scatter(-1, ctx.saved_tensors[0], grad), None


strongest.register_autograd(_strongest_backward, setup_context=_keep_auxiliary)


def _require_segments(x, index, count, reduce):
    _require_index(x, index)
    torch._check(index.shape[0] == x.shape[0], lambda: "expected one index per row")
    torch._check(count >= 0, lambda: "the count is negative")
    torch._check(reduce in ("sum", "mean"), lambda: "unknown reduction")


def _segment_sizes(index, count):
    return index.new_zeros(count).index_add(0, index, torch.ones_like(index)).clamp(min=1)[:, None]


@custom_op("setb::segment_reduce", mutates_args=())
def segment_reduce(x: Tensor, index: Tensor, count: int, reduce: str) -> Tensor:
    """It takes integer indices and a string mode, and empty segments give zero."""
    _require_segments(x, index, count, reduce)
    torch._check(bool(((index >= 0) & (index < count)).all()), lambda: "index out of range")
    wide = _accumulator(x)
    out = wide.new_zeros(count, x.shape[1]).index_add(0, index, wide)
    if reduce == "mean":
        out = out / _segment_sizes(index, count)
    return _dense(out, x.dtype)


@segment_reduce.register_fake
def _(x, index, count, reduce):
    _require_segments(x, index, count, reduce)
    return x.new_empty(count, x.shape[1])


def _segment_reduce_backward(ctx, grad):
    x, index = ctx.saved_tensors
    count, reduce = ctx.config
    if reduce == "mean":
        grad = _accumulator(grad) / _segment_sizes(index, count)
    return grad.index_select(0, index).to(x.dtype), None, None, None


segment_reduce.register_autograd(_segment_reduce_backward, setup_context=_keep)


def _require_rate(x, rate):
    _require(x, min_rank=1)
    torch._check(0 <= rate <= 1, lambda: "the rate must be in [0, 1]")


@custom_op("setb::drop_samples", mutates_args=(), tags=(torch.Tag.nondeterministic_seeded,))
def drop_samples(x: Tensor, rate: float) -> tuple[Tensor, Tensor]:
    """Whole samples are dropped at random, and the floating mask is not differentiable."""
    _require_rate(x, rate)
    shape = (x.shape[0],) + (1,) * (x.dim() - 1)
    mask = _dense(torch.rand(shape, device=x.device) >= rate, x.dtype)
    return _dense(x * mask), mask


@drop_samples.register_fake
def _(x, rate):
    _require_rate(x, rate)
    return x.new_empty(x.shape), x.new_empty((x.shape[0],) + (1,) * (x.dim() - 1))


def _drop_samples_backward(ctx, grad, grad_mask):
    return grad * ctx.saved_tensors[0], None


drop_samples.register_autograd(_drop_samples_backward, setup_context=_keep_auxiliary)


@custom_op("setb::integrate", mutates_args=())
def integrate(x: Tensor, reverse: bool) -> Tensor:
    """The backward calls the same custom op in the other direction."""
    _require_signal(x)
    wide = _accumulator(x)
    return _dense(wide.flip(-1).cumsum(-1).flip(-1) if reverse else wide.cumsum(-1), x.dtype)


def _integrate_backward(ctx, grad):
    return integrate(grad, not ctx.config[0]), None


integrate.register_fake(_like_signal)
integrate.register_autograd(_integrate_backward, setup_context=_keep)


@custom_op("setb::positive_values", mutates_args=())
def positive_values(x: Tensor) -> tuple[Tensor, Tensor]:
    """The size of the result depends on the values of the differentiable input."""
    _require(x)
    flat = x.reshape(-1)
    positions = (flat > 0).nonzero()[:, 0]
    return _dense(flat[positions]), _dense(positions)


@positive_values.register_fake
def _(x):
    _require(x)
    count = torch.library.get_ctx().new_dynamic_size()
    return x.new_empty(count), x.new_empty(count, dtype=torch.int64)


def _positive_values_backward(ctx, grad, grad_positions):
    flat = grad.new_zeros(math.prod(ctx.shape))
    return flat.index_add(0, ctx.saved_tensors[0], grad).view(ctx.shape)


positive_values.register_autograd(_positive_values_backward, setup_context=_keep_auxiliary)


@custom_op("setb::weighted_gap", mutates_args=())
def weighted_gap(a: Tensor, b: Tensor, weight: Tensor | None) -> Tensor:
    """The weight is optional, and there is a kink where the inputs are equal."""
    _require_alike(a, b, *([] if weight is None else [weight]))
    gap = (a - b).abs()
    return _dense(gap if weight is None else gap * weight)


def _weighted_gap_backward(ctx, grad):
    a, b, weight = ctx.saved_tensors
    slope = grad * (a - b).sign()
    if weight is None:
        return slope, -slope, None
    return slope * weight, -slope * weight, grad * (a - b).abs()


weighted_gap.register_fake(_like_input)
weighted_gap.register_autograd(_weighted_gap_backward, setup_context=_keep)

torch.library.define("setb::to_cartesian", "(Tensor radius, Tensor angle) -> (Tensor, Tensor)")


@torch.library.impl("setb::to_cartesian", "cpu")
def _to_cartesian(radius, angle):
    """Both outputs are differentiable, and the backward calls another custom op."""
    _require_alike(radius, angle)
    return _dense(radius * angle.cos()), _dense(radius * angle.sin())


@torch.library.register_fake("setb::to_cartesian")
def _(radius, angle):
    return _like_input(radius, angle), _like_input(radius, angle)


@custom_op("setb::rotate_back", mutates_args=())
def rotate_back(x: Tensor, y: Tensor, angle: Tensor) -> tuple[Tensor, Tensor]:
    """This rotates points by the negative of the angle."""
    _require_alike(x, y, angle)
    cos, sin = _accumulator(angle).cos(), _accumulator(angle).sin()
    return _dense(x * cos + y * sin, x.dtype), _dense(y * cos - x * sin, x.dtype)


@rotate_back.register_fake
def _(x, y, angle):
    return _like_input(x, y, angle), _like_input(x, y, angle)


def _to_cartesian_backward(ctx, grad_x, grad_y):
    radius, angle = ctx.saved_tensors
    along, across = rotate_back(grad_x, grad_y, angle)
    return along, across * radius


def _to_cartesian_reference(radius, angle):
    return radius * angle.cos(), radius * angle.sin()


torch.library.register_autograd("setb::to_cartesian", _to_cartesian_backward, setup_context=_keep)


@custom_op("setb::similarity", mutates_args=())
def similarity(a: Tensor, b: Tensor) -> Tensor:
    """The result is column-major, and the fake kernel says so."""
    _require_points(a, b)
    return _dense(_accumulator(b) @ _accumulator(a).t(), a.dtype).t()


@similarity.register_fake
def _(a, b):
    _require_points(a, b)
    return a.new_empty(b.shape[0], a.shape[0]).t()


def _similarity_backward(ctx, grad):
    a, b = ctx.saved_tensors
    return grad @ b, grad.t() @ a


similarity.register_autograd(_similarity_backward, setup_context=_keep)


def _require_edge(x, mode):
    _require_signal(x)
    torch._check(mode in ("zeros", "circular", "none"), lambda: "unknown mode")


@custom_op("setb::extend", mutates_args=())
def extend(x: Tensor, mode: str) -> Tensor:
    """A string decides both the length of the result and the backward formula."""
    _require_edge(x, mode)
    if mode == "zeros":
        x = F.pad(x, (0, 1))
    elif mode == "circular":
        x = torch.cat([x, x[..., :1]], -1)
    return _dense(x)


@extend.register_fake
def _(x, mode):
    _require_edge(x, mode)
    return x.new_empty(*x.shape[:-1], x.shape[-1] + (mode != "none"))


def _extend_backward(ctx, grad):
    length = ctx.saved_tensors[0].shape[-1]
    grad_x = grad[..., :length]
    if ctx.config[0] == "circular":
        grad_x = grad_x + F.pad(grad[..., length:], (0, length - 1))
    return grad_x, None


extend.register_autograd(_extend_backward, setup_context=_keep)


class Arcsinh(torch.autograd.Function):
    """This is an autograd function whose backward avoids overflow with hypot."""

    @staticmethod
    def forward(ctx, x):
        _require(x)
        ctx.save_for_backward(x)
        return _dense(x.asinh())

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        return grad / torch.hypot(x, torch.ones_like(x))


MISTAKES = {
    "first_difference": (first_difference, (torch.randn(8, 256),), {}),
    "zero_crossings": (zero_crossings, (torch.randn(8, 256),), {}),
    "invert_image": (invert_image, (torch.rand(4, 3, 32, 32),), {}),
    "frame_energy": (frame_energy, (torch.randn(16, 400),), {}),
    "spatial_mean": (spatial_mean, (torch.randn(4, 16, 14, 14),), {}),
    "mix_tracks": (mix_tracks, (torch.randn(8, 256), torch.randn(8, 256)), {}),
    "peak_level": (peak_level, (torch.randn(8, 256),), {}),
    "smooth": (smooth, (torch.randn(8, 256), "same"), {}),
    "spectrum": (spectrum, (torch.randn(8, 512), "power"), {}),
    "brighten": (brighten, (torch.rand(3, 64, 64), 1.2), {}),
    "preview": (preview, (torch.randn(2, 1024),), {}),
    "total_power": (total_power, (torch.randn(1024, 512),), {}),
    "mu_law": (mu_law, (torch.randn(8, 256), 256), {}),
    "pack_signs": (pack_signs, (torch.randn(32, 128),), {}),
    "distinct_labels": (distinct_labels, (torch.randperm(64),), {}),
    "split_by_score": (split_by_score, (torch.rand(100), 0.7), {}),
    "node_degrees": (node_degrees, (torch.randint(32, (128,)),), {}),
    "halve_length": (halve_length, (torch.randn(8, 256),), {}),
    "decibels": (torch.ops.setb.decibels.default, (torch.randn(8, 256),), {}),
    "momentum_step": (momentum_step, (*(torch.randn(64, 32) for _ in range(3)), 0.01), {}),
    "remove_dc": (remove_dc, (torch.randn(8, 256),), {}),
    "delay": (delay, (torch.randn(8, 256), 16), {}),
    "magnitude_twice": (torch.ops.setb.magnitude_twice.default, (torch.randn(8, 64),), {}),
    "ema_": (torch.ops.setb.ema_.default, (torch.randn(8, 64), torch.randn(8, 64)), {}),
    "snake": (torch.ops.setb.snake.default, (_leaf(8, 64),), {}),
    "warp_phase": (torch.ops.setb.warp_phase.default, (_leaf(8, 64),), {}),
    "crossfade": (crossfade, (_leaf(8, 64), _leaf(8, 64), torch.rand(8, 64)), {}),
    "modulate": (modulate, (_leaf(8, 64), _leaf(8, 64)), {}),
    "project": (project, (_leaf(8, 64), _leaf(16, 64)), {}),
    "pair_sum": (pair_sum, (_leaf(8, 64),), {}),
    "bessel_i0": (bessel_i0, (_leaf(8, 64),), {}),
    "cube": (cube, (_leaf(4, 128, 512),), {}),
    "gaussian": (gaussian, (_leaf(8, 64),), {}),
    "overdrive": (overdrive, (_leaf(8, 256), 1.0), {}),
    "hard_swish": (hard_swish, (_leaf(4, 16, 14, 14),), {}),
    "gather_nodes": (gather_nodes, (_leaf(32, 64), torch.randperm(32)), {}),
    "swish": (Swish, (_leaf(1024, 512),), {}),
    "log_cosh": (log_cosh, (_leaf(8, 64),), {}),
    "rectify": (rectify, (torch.randn(8, 256),), {}),
    "row_totals": (row_totals, (torch.randn(128, 64),), {}),
    "unpermute": (unpermute, (torch.randn(32, 64), torch.randperm(32), 32), {}),
    "pre_emphasis": (pre_emphasis, (torch.randn(8, 400),), {}),
    "wrap_phase": (wrap_phase, (10 * torch.rand(8, 64),), {"reference": _wrap_phase_reference}),
    "peak_pool": (peak_pool, (_leaf(8, 64),), {"reference": _peak_pool_reference}),
    "batched_energy": (batched_energy, (torch.randn(4, 8, 64),), {}),
}

CORRECT = {
    "shrink": (shrink, (_leaf(1024, 512), 0.5), {}),
    "maxout": (maxout, (_leaf(8, 64), _leaf(8, 64)), {"reference": _maxout_reference}),
    "mean_square": (mean_square, (_leaf(4, 128, 512),), {}),
    "strongest": (strongest, (_leaf(8, 64), 4), {}),
    "segment_reduce": (segment_reduce, (_leaf(64, 32), torch.randint(10, (64,)), 10, "mean"), {}),
    "drop_samples": (drop_samples, (_leaf(16, 8, 64), 0.2), {}),
    "integrate": (integrate, (_leaf(8, 256), False), {}),
    "positive_values": (positive_values, (_leaf(8, 64),), {}),
    "weighted_gap": (weighted_gap, (_leaf(8, 64), _leaf(8, 64), _leaf(8, 64)), {}),
    "to_cartesian": (
        torch.ops.setb.to_cartesian.default,
        (_leaf(8, 64), _leaf(8, 64)),
        {"reference": _to_cartesian_reference},
    ),
    "similarity": (similarity, (_leaf(32, 64), _leaf(48, 64)), {}),
    "extend": (extend, (_leaf(4, 8, 128), "circular"), {}),
    "arcsinh": (Arcsinh, (_leaf(8, 64),), {}),
}
