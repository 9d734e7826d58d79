"""Custom ops from transformer-style libraries, some with one mistake and some correct.

Ops whose examples do not require gradients are meant for inference only.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.library import custom_op

torch.manual_seed(0)

FLOATS = (torch.float16, torch.bfloat16, torch.float32, torch.float64)


def _floats(x, *others):
    torch._check(x.dtype in FLOATS, lambda: "expected a floating-point tensor")
    for other in others:
        torch._check(other.dtype == x.dtype, lambda: "expected equal dtypes")


def _rows(x, *params):
    """Checks for a non-empty last dimension and for vectors of that length."""
    _floats(x, *params)
    torch._check(x.dim() >= 1, lambda: "expected at least one dimension")
    torch._check(x.shape[-1] > 0, lambda: "expected a non-empty last dimension")
    for param in params:
        torch._check(param.dim() == 1, lambda: "expected a vector")
        torch._check(param.shape[0] == x.shape[-1], lambda: "expected one value per column")


def _matrix(x):
    _rows(x)
    torch._check(x.dim() == 2, lambda: "expected a matrix")


def _pair(x, y):
    _floats(x, y)
    torch._check(x.shape == y.shape, lambda: "expected equal shapes")


def _fresh(x, dtype=None):
    return x.to(dtype or x.dtype).clone(memory_format=torch.contiguous_format)


def _wide(x):
    return x.to(torch.promote_types(x.dtype, torch.float32))


def _fake_pointwise(x, *args):
    _floats(x)
    return x.new_empty(x.shape)


def _fake_rows(x, *args):
    _rows(x, *(arg for arg in args if isinstance(arg, Tensor)))
    return x.new_empty(x.shape)


def _fake_pair(x, y, *args):
    _pair(x, y)
    return x.new_empty(x.shape)


def _save_inputs(ctx, inputs, output):
    ctx.save_for_backward(*(a for a in inputs if a is None or isinstance(a, Tensor)))
    ctx.scalars = [a for a in inputs if not (a is None or isinstance(a, Tensor))]


def _save_output(ctx, inputs, output):
    ctx.save_for_backward(output)


def _param(*shape):
    return torch.randn(shape, requires_grad=True)


# The following ops have one mistake each.


@custom_op("seta::row_rms", mutates_args=())
def row_rms(x: Tensor) -> Tensor:
    """The fake kernel drops the dimension that the real kernel keeps."""
    _rows(x)
    return _fresh(x.square().mean(-1, keepdim=True).sqrt())


@row_rms.register_fake
def _(x):
    _rows(x)
    return x.new_empty(x.shape[:-1])


@custom_op("seta::quantize", mutates_args=())
def quantize(x: Tensor, scale: float) -> Tensor:
    """The fake kernel says uint8 although the real kernel returns int8."""
    _floats(x)
    return _fresh((x / scale).round().clamp(-128, 127), torch.int8)


@quantize.register_fake
def _(x, scale):
    _floats(x)
    return x.new_empty(x.shape, dtype=torch.uint8)


@custom_op("seta::pack_weight", mutates_args=())
def pack_weight(w: Tensor) -> Tensor:
    """The fake kernel is row-major although the real result is column-major."""
    _matrix(w)
    return _fresh(w.t()).t()


@pack_weight.register_fake
def _(w):
    _matrix(w)
    return w.new_empty(w.shape)


@custom_op("seta::linear_relu", mutates_args=())
def linear_relu(x: Tensor, w: Tensor) -> Tensor:
    """The fake kernel assumes that the input is a matrix."""
    _rows(x)
    _matrix(w)
    return _fresh(F.linear(x, w).relu())


@linear_relu.register_fake
def _(x, w):
    _rows(x)
    _matrix(w)
    return x.new_empty(x.shape[0], w.shape[0])


@custom_op("seta::quick_gelu", mutates_args=())
def quick_gelu(x: Tensor) -> Tensor:
    """The fake kernel keeps the input's layout although the result is contiguous."""
    _floats(x)
    x = x.contiguous()
    return x * torch.sigmoid(1.702 * x)


@quick_gelu.register_fake
def _(x):
    _floats(x)
    return torch.empty_like(x)


@custom_op("seta::token_entropy", mutates_args=())
def token_entropy(logits: Tensor) -> Tensor:
    """The fake kernel keeps the input's dtype although the result is always float32."""
    _rows(logits)
    logp = logits.float().log_softmax(-1)
    return _fresh(-(logp.exp() * logp).sum(-1))


@token_entropy.register_fake
def _(logits):
    _rows(logits)
    return logits.new_empty(logits.shape[:-1])


@custom_op("seta::append_kv", mutates_args=())
def append_kv(new: Tensor, past: Tensor | None = None) -> Tensor:
    """The fake kernel forgets the rows of the optional cache."""
    _matrix(new)
    return _fresh(new if past is None else torch.cat([past, new]), new.dtype)


@append_kv.register_fake
def _(new, past=None):
    _matrix(new)
    return new.new_empty(new.shape)


@custom_op("seta::l1_distance", mutates_args=())
def l1_distance(x: Tensor, y: Tensor, reduction: str) -> Tensor:
    """The fake kernel misses the mode that does not reduce."""
    _pair(x, y)
    loss = (x - y).abs()
    if reduction == "mean":
        return loss.mean()
    if reduction == "sum":
        return loss.sum()
    if reduction == "none":
        return _fresh(loss)
    raise ValueError(f"unknown reduction {reduction}")


@l1_distance.register_fake
def _(x, y, reduction):
    _pair(x, y)
    return x.new_empty(())


@custom_op("seta::activate", mutates_args=())
def activate(x: Tensor, kind: str) -> Tensor:
    """The fake kernel misses that the gated activation halves the last dimension."""
    _rows(x)
    if kind == "glu":
        return _fresh(F.glu(x))
    return _fresh({"relu": F.relu, "gelu": F.gelu, "silu": F.silu}[kind](x))


activate.register_fake(_fake_rows)


@custom_op("seta::prefix_sum", mutates_args=())
def prefix_sum(x: Tensor) -> Tensor:
    """The fake kernel misses that bfloat16 inputs give a float32 result."""
    _rows(x)
    if x.dtype == torch.bfloat16:
        x = x.float()
    return _fresh(x.cumsum(-1))


prefix_sum.register_fake(_fake_rows)


@custom_op("seta::sort_indices", mutates_args=())
def sort_indices(x: Tensor) -> Tensor:
    """The fake kernel misses that long rows get wider indices."""
    _rows(x)
    dtype = torch.int32 if x.shape[-1] > 32767 else torch.int16
    return _fresh(x.argsort(dim=-1, stable=True), dtype)


@sort_indices.register_fake
def _(x):
    _rows(x)
    return x.new_empty(x.shape, dtype=torch.int16)


@custom_op("seta::skinny_gemm", mutates_args=())
def skinny_gemm(a: Tensor, b: Tensor) -> Tensor:
    """The fake kernel misses that the path for tall inputs returns a transposed result."""
    _matrix(a)
    _matrix(b)
    if a.shape[0] >= 2048:
        return (b.t() @ a.t()).t()
    return a @ b


@skinny_gemm.register_fake
def _(a, b):
    _matrix(a)
    _matrix(b)
    return a.new_empty(a.shape[0], b.shape[1])


@custom_op("seta::block_absmax", mutates_args=())
def block_absmax(x: Tensor) -> Tensor:
    """The fake kernel rounds the number of blocks down instead of up."""
    _rows(x)
    if x.shape[-1] % 128:
        x = F.pad(x, (0, -x.shape[-1] % 128))
    return _fresh(x.unflatten(-1, (x.shape[-1] // 128, 128)).abs().amax(-1))


@block_absmax.register_fake
def _(x):
    _rows(x)
    return x.new_empty(*x.shape[:-1], x.shape[-1] // 128)


@custom_op("seta::aligned_tanh", mutates_args=())
def aligned_tanh(x: Tensor) -> Tensor:
    """The fake kernel misses the padded row stride of widths not divisible by 16."""
    _matrix(x)
    width = x.shape[1]
    return _fresh(F.pad(x, (0, -width % 16)).tanh())[:, :width]


@aligned_tanh.register_fake
def _(x):
    _matrix(x)
    return x.new_empty(x.shape)


@custom_op("seta::keep_finite", mutates_args=())
def keep_finite(x: Tensor) -> Tensor:
    """The fake kernel states the upper bound of a data-dependent size as the size."""
    _floats(x)
    return x.masked_select(x.isfinite())


@keep_finite.register_fake
def _(x):
    _floats(x)
    return x.new_empty(x.numel())


@custom_op("seta::active_positions", mutates_args=())
def active_positions(x: Tensor) -> Tensor:
    """The fake kernel has the data-dependent size in the wrong dimension."""
    _floats(x)
    return _fresh((x > 0).nonzero())


@active_positions.register_fake
def _(x):
    _floats(x)
    count = torch.library.get_ctx().new_dynamic_size()
    return x.new_empty(x.dim(), count, dtype=torch.int64)


@custom_op("seta::length_mask", mutates_args=())
def length_mask(lengths: Tensor) -> Tensor:
    """The fake kernel reads the data of its input."""
    return _fresh(torch.arange(int(lengths.max())) < lengths.unsqueeze(-1))


@length_mask.register_fake
def _(lengths):
    return lengths.new_empty(*lengths.shape, int(lengths.numpy().max()), dtype=torch.bool)


@custom_op("seta::pad_head", mutates_args=())
def pad_head(x: Tensor) -> Tensor:
    """The fake kernel hashes a size, which fails when the size is symbolic."""
    _rows(x)
    return _fresh(F.pad(x, (0, {40: 24, 80: 48, 96: 32}.get(x.shape[-1], 0))))


@pad_head.register_fake
def _(x):
    _rows(x)
    extra = {40: 24, 80: 48, 96: 32}.get(x.shape[-1], 0)
    return x.new_empty(*x.shape[:-1], x.shape[-1] + extra)


@custom_op("seta::alibi_bias", mutates_args=())
def alibi_bias(scores: Tensor, slope: float) -> Tensor:
    """No fake kernel is registered."""
    _rows(scores)
    return _fresh(scores + slope * torch.arange(scores.shape[-1]), scores.dtype)


@custom_op("seta::add_and_normalize", mutates_args=())
def add_and_normalize(x: Tensor, residual: Tensor) -> Tensor:
    """The kernel updates the residual without declaring it."""
    _pair(x, residual)
    residual.add_(x)
    return _fresh(F.normalize(residual, dim=-1))


add_and_normalize.register_fake(_fake_pair)


@custom_op("seta::sampling_probs", mutates_args=())
def sampling_probs(logits: Tensor, temperature: float) -> Tensor:
    """The kernel overwrites its input unless the temperature is one."""
    _rows(logits)
    if temperature != 1.0:
        logits /= temperature
    return _fresh(logits.softmax(-1))


sampling_probs.register_fake(_fake_rows)

torch.library.define("seta::to_half", "(Tensor x) -> Tensor")


@torch.library.impl("seta::to_half", "cpu")
def _to_half(x):
    """The result aliases an input that is already contiguous float16."""
    _floats(x)
    return x.half().contiguous()


@torch.library.register_fake("seta::to_half")
def _(x):
    _floats(x)
    return x.new_empty(x.shape, dtype=torch.float16)


torch.library.define("seta::flatten_tokens", "(Tensor x) -> Tensor")


@torch.library.impl("seta::flatten_tokens", "cpu")
def _flatten_tokens(x):
    """The result is a view of the input, which the schema does not say."""
    _rows(x)
    return x.contiguous().view(-1, x.shape[-1])


@torch.library.register_fake("seta::flatten_tokens")
def _(x):
    _rows(x)
    return x.new_empty(math.prod(x.shape[:-1]), x.shape[-1])


torch.library.define("seta::scale_", "(Tensor(a!) x, float factor) -> Tensor(a!)")


@torch.library.impl("seta::scale_", "cpu")
def _scale_(x, factor):
    """The schema returns the mutated input, so the op cannot be functionalized."""
    return x.mul_(factor)


@torch.library.register_fake("seta::scale_")
def _(x, factor):
    return x


torch.library.define("seta::soft_cap", "(Tensor x, float cap) -> Tensor")


@torch.library.impl("seta::soft_cap", "cpu")
def _soft_cap(x, cap):
    """The op is used in training but has no autograd registration."""
    _floats(x)
    return _fresh(cap * torch.tanh(x / cap))


torch.library.register_fake("seta::soft_cap", _fake_pointwise)


@custom_op("seta::mish", mutates_args=())
def mish(x: Tensor) -> Tensor:
    """The op is used in training but has no backward formula."""
    _floats(x)
    return _fresh(F.mish(x))


mish.register_fake(_fake_pointwise)


@custom_op("seta::bias_tanh", mutates_args=())
def bias_tanh(x: Tensor, bias: Tensor) -> Tensor:
    """The backward silently drops the gradient of the bias."""
    _rows(x, bias)
    return _fresh(torch.tanh(x + bias))


def _bias_tanh_backward(ctx, grad):
    (y,) = ctx.saved_tensors
    return grad * (1 - y * y), None


bias_tanh.register_fake(_fake_rows)
bias_tanh.register_autograd(_bias_tanh_backward, setup_context=_save_output)


@custom_op("seta::softmax_with_lse", mutates_args=())
def softmax_with_lse(x: Tensor) -> tuple[Tensor, Tensor]:
    """The backward ignores the gradient that arrives through the second output."""
    _rows(x)
    return _fresh(x.softmax(-1)), _fresh(x.logsumexp(-1))


@softmax_with_lse.register_fake
def _(x):
    _rows(x)
    return x.new_empty(x.shape), x.new_empty(x.shape[:-1])


def _softmax_with_lse_backward(ctx, grad, grad_lse):
    p = ctx.saved_tensors[0].softmax(-1)
    return p * (grad - (grad * p).sum(-1, keepdim=True))


softmax_with_lse.register_autograd(_softmax_with_lse_backward, setup_context=_save_inputs)


@custom_op("seta::layer_scale", mutates_args=())
def layer_scale(x: Tensor, gamma: Tensor) -> Tensor:
    """The backward sums the wrong axis, so only square inputs get a gradient of the right shape."""
    _rows(x, gamma)
    return _fresh(x * gamma)


def _layer_scale_backward(ctx, grad):
    x, gamma = ctx.saved_tensors
    return grad * gamma, (grad * x).reshape(-1, x.shape[-1]).sum(1)


layer_scale.register_fake(_fake_rows)
layer_scale.register_autograd(_layer_scale_backward, setup_context=_save_inputs)


@custom_op("seta::drop_odd", mutates_args=())
def drop_odd(x: Tensor) -> Tensor:
    """The gradient is one column too wide when the width is odd."""
    _rows(x)
    return _fresh(x[..., ::2])


@drop_odd.register_fake
def _(x):
    _rows(x)
    return x.new_empty(*x.shape[:-1], (x.shape[-1] + 1) // 2)


def _drop_odd_backward(ctx, grad):
    return torch.stack([grad, torch.zeros_like(grad)], -1).flatten(-2)


drop_odd.register_autograd(_drop_odd_backward)


@custom_op("seta::exp_gate", mutates_args=())
def exp_gate(x: Tensor) -> Tensor:
    """The backward branches on the gradient's values, so it cannot be traced."""
    _floats(x)
    return _fresh(x.exp())


def _exp_gate_backward(ctx, grad):
    if not grad.any():
        return torch.zeros_like(grad)
    return grad * ctx.saved_tensors[0]


exp_gate.register_fake(_fake_pointwise)
exp_gate.register_autograd(_exp_gate_backward, setup_context=_save_output)


@custom_op("seta::split_heads", mutates_args=())
def split_heads(x: Tensor) -> Tensor:
    """The backward calls view on the gradient, which fails when it is not contiguous."""
    _rows(x)
    torch._check(x.shape[-1] % 8 == 0)
    return _fresh(x.unflatten(-1, (8, x.shape[-1] // 8)))


@split_heads.register_fake
def _(x):
    _rows(x)
    torch._check(x.shape[-1] % 8 == 0)
    return x.new_empty(*x.shape[:-1], 8, x.shape[-1] // 8)


def _split_heads_backward(ctx, grad):
    return grad.view(ctx.saved_tensors[0].shape)


split_heads.register_autograd(_split_heads_backward, setup_context=_save_inputs)


@custom_op("seta::sine", mutates_args=())
def sine(x: Tensor) -> Tensor:
    """The backward reads the gradient's memory as if it were contiguous."""
    _floats(x)
    return _fresh(x.sin())


def _sine_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    return grad.as_strided((grad.numel(),), (1,)).view(x.shape) * x.cos()


sine.register_fake(_fake_pointwise)
sine.register_autograd(_sine_backward, setup_context=_save_inputs)


@custom_op("seta::squared_relu", mutates_args=())
def squared_relu(x: Tensor) -> Tensor:
    """The gradient lacks a factor of two."""
    _floats(x)
    return _fresh(x.relu().square())


def _squared_relu_backward(ctx, grad):
    return grad * ctx.saved_tensors[0].relu()


squared_relu.register_fake(_fake_pointwise)
squared_relu.register_autograd(_squared_relu_backward, setup_context=_save_inputs)


@custom_op("seta::unit_rows", mutates_args=())
def unit_rows(x: Tensor) -> Tensor:
    """The gradient lacks the term that comes from the norm."""
    _rows(x)
    return _fresh(x * (x.square().sum(-1, keepdim=True) + 1e-4).rsqrt())


def _unit_rows_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    return grad * (x.square().sum(-1, keepdim=True) + 1e-4).rsqrt()


unit_rows.register_fake(_fake_rows)
unit_rows.register_autograd(_unit_rows_backward, setup_context=_save_inputs)


@custom_op("seta::gelu", mutates_args=())
def gelu(x: Tensor, approximate: str) -> Tensor:
    """The backward uses the exact formula in the sigmoid mode too."""
    _floats(x)
    if approximate == "sigmoid":
        return _fresh(x * torch.sigmoid(1.702 * x))
    torch._check(approximate == "none")
    return _fresh(F.gelu(x))


def _gelu_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    cdf = 0.5 * (1 + torch.erf(x / math.sqrt(2)))
    return grad * (cdf + x * torch.exp(-0.5 * x * x) / math.sqrt(2 * math.pi)), None


gelu.register_fake(_fake_pointwise)
gelu.register_autograd(_gelu_backward, setup_context=_save_inputs)


@custom_op("seta::softsign_grad", mutates_args=())
def softsign_grad(grad: Tensor, x: Tensor) -> Tensor:
    """The fake kernel follows the gradient's layout although the result is contiguous."""
    return _fresh(grad / (1 + x.abs()).square())


@softsign_grad.register_fake
def _(grad, x):
    return torch.empty_like(grad)


@custom_op("seta::softsign", mutates_args=())
def softsign(x: Tensor) -> Tensor:
    """The op that the backward calls has a fake kernel with wrong strides."""
    _floats(x)
    return _fresh(F.softsign(x))


def _softsign_backward(ctx, grad):
    return softsign_grad(grad, ctx.saved_tensors[0])


softsign.register_fake(_fake_pointwise)
softsign.register_autograd(_softsign_backward, setup_context=_save_inputs)


@custom_op("seta::flat_abs", mutates_args=())
def flat_abs(x: Tensor) -> Tensor:
    """The kernel walks the input's memory as if it were contiguous."""
    _floats(x)
    return x.as_strided((x.numel(),), (1,)).abs().view(x.shape)


flat_abs.register_fake(_fake_pointwise)


@custom_op("seta::tiled_sigmoid", mutates_args=())
def tiled_sigmoid(x: Tensor) -> Tensor:
    """The last partial tile of the result is left uninitialised."""
    _rows(x)
    out = x.new_empty(x.shape)
    for tile in range(x.shape[-1] // 32):
        columns = slice(32 * tile, 32 * tile + 32)
        out[..., columns] = x[..., columns].sigmoid()
    return out


tiled_sigmoid.register_fake(_fake_rows)


@custom_op("seta::standardize", mutates_args=())
def standardize(x: Tensor) -> Tensor:
    """The kernel uses the unbiased variance, unlike its reference."""
    _rows(x)
    return _fresh((x - x.mean(-1, keepdim=True)) * (x.var(-1, keepdim=True) + 1e-5).rsqrt())


def _standardize_reference(x):
    return F.layer_norm(x, x.shape[-1:])


standardize.register_fake(_fake_rows)


class RoundThrough(torch.autograd.Function):
    """The backward clips the gradient, unlike the straight-through reference."""

    @staticmethod
    def forward(ctx, x):
        _floats(x)
        ctx.save_for_backward(x)
        return x.round()

    @staticmethod
    def backward(ctx, grad):
        return grad * (ctx.saved_tensors[0].abs() <= 1)


def _round_through_reference(x):
    return x.round().detach() + (x - x.detach())


def detached_gate(x, gate):
    """The wrapper detaches the gate, which silently drops its gradient."""
    return swiglu(gate.detach(), x)


# The following ops are correct.


@custom_op("seta::leaky_relu", mutates_args=())
def leaky_relu(x: Tensor, slope: float) -> Tensor:
    """There is a kink at zero, and the slope may be negative."""
    _floats(x)
    return _fresh(torch.where(x > 0, x, x * slope))


def _leaky_relu_backward(ctx, grad):
    return torch.where(ctx.saved_tensors[0] > 0, grad, grad * ctx.scalars[0]), None


leaky_relu.register_fake(_fake_pointwise)
leaky_relu.register_autograd(_leaky_relu_backward, setup_context=_save_inputs)


@custom_op("seta::clip", mutates_args=())
def clip(x: Tensor, low: float, high: float) -> Tensor:
    """There are two kinks, and the result is constant when the bounds cross."""
    _floats(x)
    return _fresh(x.clamp(low, high))


def _clip_backward(ctx, grad):
    (x,) = ctx.saved_tensors
    low, high = ctx.scalars
    if low >= high:
        return torch.zeros_like(grad), None, None
    return torch.where((x >= low) & (x <= high), grad, 0), None, None


clip.register_fake(_fake_pointwise)
clip.register_autograd(_clip_backward, setup_context=_save_inputs)


@custom_op("seta::row_max", mutates_args=())
def row_max(x: Tensor) -> tuple[Tensor, Tensor]:
    """Ties send the whole gradient to the first maximum, whose index is also returned."""
    _rows(x)
    values, indices = x.contiguous().max(-1)
    return _fresh(values), _fresh(indices)


@row_max.register_fake
def _(x):
    _rows(x)
    return x.new_empty(x.shape[:-1]), x.new_empty(x.shape[:-1], dtype=torch.int64)


def _row_max_setup(ctx, inputs, output):
    ctx.shape = inputs[0].shape
    ctx.mark_non_differentiable(output[1])
    ctx.save_for_backward(output[1])


def _row_max_backward(ctx, grad, grad_indices):
    index = ctx.saved_tensors[0].unsqueeze(-1)
    return grad.new_zeros(ctx.shape).scatter(-1, index, grad.unsqueeze(-1))


row_max.register_autograd(_row_max_backward, setup_context=_row_max_setup)


def _check_rms_norm(x, weight, eps):
    _rows(x, weight)
    torch._check(1e-12 <= eps <= 1e6, lambda: "eps is out of range")


@custom_op("seta::rms_norm", mutates_args=())
def rms_norm(x: Tensor, weight: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    """It always computes in float32 and returns a statistic that is not differentiable."""
    _check_rms_norm(x, weight, eps)
    rstd = (x.float().square().mean(-1, keepdim=True) + eps).rsqrt()
    return _fresh(x.float() * rstd * weight.float(), x.dtype), _fresh(rstd)


@rms_norm.register_fake
def _(x, weight, eps):
    _check_rms_norm(x, weight, eps)
    return x.new_empty(x.shape), x.new_empty(*x.shape[:-1], 1, dtype=torch.float32)


def _rms_norm_setup(ctx, inputs, output):
    _save_inputs(ctx, inputs, output)
    ctx.mark_non_differentiable(output[1])


def _rms_norm_backward(ctx, grad, grad_rstd):
    x, weight = ctx.saved_tensors
    rstd = (x.float().square().mean(-1, keepdim=True) + ctx.scalars[0]).rsqrt()
    unit = x.float() * rstd
    scaled = grad.float() * weight.float()
    grad_x = rstd * (scaled - unit * (scaled * unit).mean(-1, keepdim=True))
    grad_weight = (grad.float() * unit).sum_to_size(weight.shape)
    return grad_x.to(x.dtype), grad_weight.to(x.dtype), None


rms_norm.register_autograd(_rms_norm_backward, setup_context=_rms_norm_setup)


def _check_lookup(table, ids):
    _matrix(table)
    torch._check(ids.dtype in (torch.int32, torch.int64), lambda: "expected integer ids")


@custom_op("seta::lookup", mutates_args=())
def lookup(table: Tensor, ids: Tensor) -> Tensor:
    """The integer ids may have any rank, and the gradients of repeated ids add up."""
    _check_lookup(table, ids)
    torch._check(bool(((ids >= 0) & (ids < table.shape[0])).all()), lambda: "id out of range")
    return _fresh(table[ids.reshape(-1)].reshape(*ids.shape, table.shape[1]))


@lookup.register_fake
def _(table, ids):
    _check_lookup(table, ids)
    return table.new_empty(*ids.shape, table.shape[1])


def _lookup_backward(ctx, grad):
    table, ids = ctx.saved_tensors
    rows = _wide(grad).reshape(ids.numel(), table.shape[1])
    total = rows.new_zeros(table.shape).index_add(0, ids.reshape(-1).long(), rows)
    return total.to(table.dtype), None


lookup.register_autograd(_lookup_backward, setup_context=_save_inputs)


def _check_dropout(x, p):
    _floats(x)
    torch._check(0 <= p < 1, lambda: "p must be in [0, 1)")


@custom_op("seta::dropout", mutates_args=(), tags=(torch.Tag.nondeterministic_seeded,))
def dropout(x: Tensor, p: float) -> tuple[Tensor, Tensor]:
    """The op is random and returns the mask that its backward uses."""
    _check_dropout(x, p)
    mask = torch.rand(x.shape, device=x.device) >= p
    return _fresh(torch.where(mask, x / (1 - p), 0)), mask


@dropout.register_fake
def _(x, p):
    _check_dropout(x, p)
    return x.new_empty(x.shape), x.new_empty(x.shape, dtype=torch.bool)


def _dropout_setup(ctx, inputs, output):
    ctx.p = inputs[1]
    ctx.mark_non_differentiable(output[1])
    ctx.save_for_backward(output[1])


def _dropout_backward(ctx, grad, grad_mask):
    return torch.where(ctx.saved_tensors[0], grad / (1 - ctx.p), 0), None


dropout.register_autograd(_dropout_backward, setup_context=_dropout_setup)


@custom_op("seta::swiglu_grad", mutates_args=())
def swiglu_grad(grad: Tensor, gate: Tensor, up: Tensor) -> tuple[Tensor, Tensor]:
    """This is the fused backward of swiglu."""
    _pair(grad, gate)
    _pair(gate, up)
    g, a, b = _wide(grad), _wide(gate), _wide(up)
    s = a.sigmoid()
    return _fresh(g * b * s * (1 + a * (1 - s)), up.dtype), _fresh(g * a * s, up.dtype)


@swiglu_grad.register_fake
def _(grad, gate, up):
    return _fake_pair(grad, gate), _fake_pair(gate, up)


@custom_op("seta::swiglu", mutates_args=())
def swiglu(gate: Tensor, up: Tensor) -> Tensor:
    """The backward calls another custom op."""
    _pair(gate, up)
    return _fresh(F.silu(gate) * up)


def _swiglu_backward(ctx, grad):
    return swiglu_grad(grad, *ctx.saved_tensors)


def _swiglu_reference(gate, up):
    return F.silu(gate) * up


swiglu.register_fake(_fake_pair)
swiglu.register_autograd(_swiglu_backward, setup_context=_save_inputs)


def _check_unpad(x, keep):
    _matrix(x)
    torch._check(keep.dtype == torch.bool and keep.dim() == 1, lambda: "expected a row mask")
    torch._check(keep.shape[0] == x.shape[0], lambda: "expected one flag per row")


@custom_op("seta::unpad", mutates_args=())
def unpad(x: Tensor, keep: Tensor) -> tuple[Tensor, Tensor]:
    """Both outputs share one data-dependent size."""
    _check_unpad(x, keep)
    return _fresh(x[keep]), _fresh(keep.nonzero()[:, 0])


@unpad.register_fake
def _(x, keep):
    _check_unpad(x, keep)
    count = torch.library.get_ctx().new_dynamic_size()
    return x.new_empty(count, x.shape[1]), x.new_empty(count, dtype=torch.int64)


def _unpad_backward(ctx, grad, grad_rows):
    return grad.new_zeros(ctx.shape).index_add(0, ctx.saved_tensors[0], grad), None


unpad.register_autograd(_unpad_backward, setup_context=_row_max_setup)


def _check_squared_error(x, y, reduction):
    _pair(x, y)
    torch._check(reduction in ("none", "sum", "mean"), lambda: "unknown reduction")


@custom_op("seta::squared_error", mutates_args=())
def squared_error(x: Tensor, y: Tensor, reduction: str) -> Tensor:
    """A string decides the result's rank, and the mean of no elements is zero."""
    _check_squared_error(x, y, reduction)
    loss = (_wide(x) - _wide(y)).square()
    if reduction == "sum":
        loss = loss.sum()
    elif reduction == "mean":
        loss = loss.sum() / max(x.numel(), 1)
    return _fresh(loss, x.dtype)


@squared_error.register_fake
def _(x, y, reduction):
    _check_squared_error(x, y, reduction)
    return x.new_empty(x.shape if reduction == "none" else ())


def _squared_error_backward(ctx, grad):
    x, y = ctx.saved_tensors
    slope = 2 * (_wide(x) - _wide(y)) * _wide(grad)
    if ctx.scalars[0] == "mean":
        slope = slope / torch.sym_max(x.numel(), 1)
    return slope.to(x.dtype), -slope.to(x.dtype), None


squared_error.register_autograd(_squared_error_backward, setup_context=_save_inputs)

torch.library.define("seta::affine", "(Tensor x, Tensor weight, Tensor? bias) -> Tensor")


@torch.library.impl("seta::affine", "cpu")
def _affine(x, weight, bias):
    """The bias is optional, and the parameters broadcast over any leading dimensions."""
    _rows(x, weight, *([] if bias is None else [bias]))
    return _fresh(x * weight if bias is None else torch.addcmul(bias, x, weight))


def _affine_backward(ctx, grad):
    x, weight, bias = ctx.saved_tensors
    grad_bias = None if bias is None else grad.sum_to_size(bias.shape)
    return grad * weight, (grad * x).sum_to_size(weight.shape), grad_bias


torch.library.register_fake("seta::affine", _fake_rows)
torch.library.register_autograd("seta::affine", _affine_backward, setup_context=_save_inputs)


@custom_op("seta::log_softmax", mutates_args=())
def log_softmax(x: Tensor) -> Tensor:
    """Rows longer than 1024 take another path with the same result."""
    _rows(x)
    wide = _wide(x)
    if x.shape[-1] > 1024:
        wide = wide - wide.amax(-1, keepdim=True)
        return _fresh(wide - wide.exp().sum(-1, keepdim=True).log(), x.dtype)
    return _fresh(wide.log_softmax(-1), x.dtype)


def _log_softmax_backward(ctx, grad):
    p, wide = _wide(ctx.saved_tensors[0]).softmax(-1), _wide(grad)
    return (wide - p * wide.sum(-1, keepdim=True)).to(grad.dtype)


def _log_softmax_reference(x):
    return x.log_softmax(-1)


log_softmax.register_fake(_fake_rows)
log_softmax.register_autograd(_log_softmax_backward, setup_context=_save_inputs)


@custom_op("seta::tiled_abs", mutates_args=())
def tiled_abs(x: Tensor) -> Tensor:
    """An uninitialised buffer is filled tile by tile, including the last partial tile."""
    _rows(x)
    out = x.new_empty(x.shape)
    for start in range(0, x.shape[-1], 64):
        columns = slice(start, start + 64)
        out[..., columns] = x[..., columns].abs()
    return out


def _tiled_abs_backward(ctx, grad):
    return grad * ctx.saved_tensors[0].sign()


tiled_abs.register_fake(_fake_rows)
tiled_abs.register_autograd(_tiled_abs_backward, setup_context=_save_inputs)


def gated_residual(x, gate):
    """A plain function chains two custom ops and uses one input twice."""
    return x + leaky_relu(swiglu(gate, x), 0.1)


MISTAKES = {
    "row_rms": (row_rms, (torch.randn(8, 64),), {}),
    "quantize": (quantize, (torch.randn(1024, 512), 0.05), {}),
    "pack_weight": (pack_weight, (torch.randn(128, 64),), {}),
    "linear_relu": (linear_relu, (torch.randn(8, 64), torch.randn(32, 64)), {}),
    "quick_gelu": (quick_gelu, (torch.randn(4, 128, 512),), {}),
    "token_entropy": (token_entropy, (torch.randn(8, 1000),), {}),
    "append_kv": (append_kv, (torch.randn(8, 64), None), {}),
    "l1_distance": (l1_distance, (torch.randn(8, 64), torch.randn(8, 64), "mean"), {}),
    "activate": (activate, (torch.randn(8, 64), "gelu"), {}),
    "prefix_sum": (prefix_sum, (torch.randn(8, 64),), {}),
    "sort_indices": (sort_indices, (torch.randn(8, 512),), {}),
    "skinny_gemm": (skinny_gemm, (torch.randn(128, 64), torch.randn(64, 16)), {}),
    "block_absmax": (block_absmax, (torch.randn(1024, 512),), {}),
    "aligned_tanh": (aligned_tanh, (torch.randn(8, 64),), {}),
    "keep_finite": (keep_finite, (torch.randn(8, 64),), {}),
    "active_positions": (active_positions, (torch.randn(8, 64),), {}),
    "length_mask": (length_mask, (torch.randint(1, 64, (8,)),), {}),
    "pad_head": (pad_head, (torch.randn(4, 16, 80),), {}),
    "alibi_bias": (alibi_bias, (torch.randn(4, 32, 32), 0.25), {}),
    "add_and_normalize": (add_and_normalize, (torch.randn(8, 64), torch.randn(8, 64)), {}),
    "sampling_probs": (sampling_probs, (torch.randn(8, 1000), 1.0), {}),
    "to_half": (torch.ops.seta.to_half.default, (torch.randn(8, 64),), {}),
    "flatten_tokens": (torch.ops.seta.flatten_tokens.default, (torch.randn(4, 16, 64),), {}),
    "scale_": (torch.ops.seta.scale_.default, (torch.randn(8, 64), 0.5), {}),
    "soft_cap": (torch.ops.seta.soft_cap.default, (_param(8, 64), 30.0), {}),
    "mish": (mish, (_param(8, 64),), {}),
    "bias_tanh": (bias_tanh, (_param(8, 64), _param(64)), {}),
    "softmax_with_lse": (softmax_with_lse, (_param(8, 64),), {}),
    "layer_scale": (layer_scale, (_param(64, 64), _param(64)), {}),
    "drop_odd": (drop_odd, (_param(8, 64),), {}),
    "exp_gate": (exp_gate, (_param(8, 64),), {}),
    "split_heads": (split_heads, (_param(4, 128, 512),), {}),
    "sine": (sine, (_param(8, 64),), {}),
    "squared_relu": (squared_relu, (_param(4, 128, 512),), {}),
    "unit_rows": (unit_rows, (_param(32, 512),), {}),
    "gelu": (gelu, (_param(8, 64), "none"), {}),
    "softsign": (softsign, (_param(8, 64),), {}),
    "flat_abs": (flat_abs, (torch.randn(8, 64),), {}),
    "tiled_sigmoid": (tiled_sigmoid, (torch.randn(16, 128),), {}),
    "standardize": (standardize, (torch.randn(8, 512),), {"reference": _standardize_reference}),
    "round_through": (RoundThrough, (_param(8, 64),), {"reference": _round_through_reference}),
    "detached_gate": (detached_gate, (_param(8, 64), _param(8, 64)), {}),
}

CORRECT = {
    "leaky_relu": (leaky_relu, (_param(1024, 512), 0.01), {}),
    "clip": (clip, (_param(8, 64), -1.0, 1.0), {}),
    "row_max": (row_max, (_param(8, 64),), {}),
    "rms_norm": (rms_norm, (_param(4, 128, 512), _param(512), 1e-6), {}),
    "lookup": (lookup, (_param(100, 64), torch.randint(100, (4, 32))), {}),
    "dropout": (dropout, (_param(8, 64), 0.1), {}),
    "swiglu": (swiglu, (_param(8, 64), _param(8, 64)), {"reference": _swiglu_reference}),
    "unpad": (unpad, (_param(32, 64), torch.rand(32) > 0.3), {}),
    "squared_error": (squared_error, (_param(8, 64), _param(8, 64), "mean"), {}),
    "affine": (torch.ops.seta.affine.default, (_param(4, 16, 64), _param(64), _param(64)), {}),
    "log_softmax": (log_softmax, (_param(8, 1000),), {"reference": _log_softmax_reference}),
    "tiled_abs": (tiled_abs, (_param(16, 128),), {}),
    "gated_residual": (gated_residual, (_param(8, 64), _param(8, 64)), {}),
}
