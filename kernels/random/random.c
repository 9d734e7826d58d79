// Ops that draw random values into a tensor, or into a new one like it. The checks of a
// distribution's parameters model ATen/native/DistributionTemplates.h.
#include <math.h>

#include "kernels/view/view.h"

static double real_argument(mf_meta_call *call, int index) {
    return call->args[index].real;
}

// Returns `self` for an in-place call, and else a tensor like it. Unless `even_if_empty`, eager
// checks the dtype only if there is something to draw.
static mf_status sample_like_self(mf_meta_call *call, bool even_if_empty) {
    mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_size work = even_if_empty ? mf_int(1) : mf_meta_numel(self);
    MF_TRY(mf_meta_check_dtype_unless_empty(call, self->dtype, work));
    if (!call->in_place)
        return mf_meta_return(call, mf_meta_new_like(call, self->dtype, self));
    MF_TRY(mf_meta_check_no_self_overlap(call, self));
    return mf_meta_return(call, self);
}

static mf_status expect_positive(mf_meta_call *call, const char *name, double value) {
    return value > 0 ? MF_OK : mf_meta_invalid(call, "%s is %g, not above 0", name, value);
}

static mf_status cauchy(mf_meta_call *call) {
    MF_TRY(expect_positive(call, "sigma", real_argument(call, 2)));
    return sample_like_self(call, true);
}

static mf_status exponential(mf_meta_call *call) {
    MF_TRY(expect_positive(call, "lambd", real_argument(call, 1)));
    return sample_like_self(call, false);
}

static mf_status geometric(mf_meta_call *call) {
    double p = real_argument(call, 1);
    if (!(p > 0 && p < 1))
        return mf_meta_invalid(call, "p is %g, outside (0, 1)", p);
    return sample_like_self(call, false);
}

static mf_status log_normal(mf_meta_call *call) {
    MF_TRY(expect_positive(call, "std", real_argument(call, 2)));
    return sample_like_self(call, false);
}

static mf_status uniform(mf_meta_call *call) {
    double from = real_argument(call, 1), to = real_argument(call, 2);
    mf_dtype dtype = mf_meta_tensor(call, 0)->dtype;
    double largest = mf_dtypes[dtype].largest;
    MF_TRY(sample_like_self(call, true));
    if (mf_meta_is_complex(dtype) && mf_meta_skips_if_empty(call, mf_meta_tensor(call, 0)))
        return MF_OK;
    if (!(fabs(from) <= largest && fabs(to) <= largest && from <= to && to - from <= largest))
        return mf_meta_invalid(call, "[%g, %g) is not a valid range of %s", from, to,
                               mf_dtypes[dtype].name);
    return MF_OK;
}

static mf_status check_deviation(mf_meta_call *call, const mf_value *std) {
    if (std->kind == MF_VALUE_FLOAT && !(std->real >= 0))
        return mf_meta_invalid(call, "std is %g, not 0 or more", std->real);
    if (std->kind == MF_VALUE_FAKE)
        return mf_meta_expect_dtype_in(call, "std", std->fake, MF_META_REALS_AND_BOOL);
    return MF_OK;
}

static mf_status normal_like_self(mf_meta_call *call) {
    MF_TRY(check_deviation(call, &call->args[2]));
    return sample_like_self(call, false);
}

// The result has the dtype of `mean` if that is a tensor, and else of `std`. Eager multiplies it by
// `std` in place, so `std` must be castable to it (normal_out_impl).
static mf_status normal(mf_meta_call *call) {
    const mf_fake_tensor *mean = mf_meta_tensor(call, 0), *std = mf_meta_tensor(call, 1);
    mf_dtype dtype = (mean ? mean : std)->dtype;
    MF_TRY(check_deviation(call, &call->args[1]));
    MF_TRY(mf_meta_check_fill(call, &call->args[0], dtype, mf_int(1)));
    mf_meta_shape shape = mf_meta_shape_of(mean ? mean : std);
    if (mean && std) {
        MF_TRY(mf_meta_broadcast(call, &shape, std->sizes, std->rank));
        MF_TRY(mf_meta_expect_castable(call, "std", std, dtype));
    }
    MF_TRY(mf_meta_check_dtype_unless_empty(call, dtype, mf_meta_product(shape.sizes, shape.rank)));
    return mf_meta_return(call, mf_meta_new(call, dtype, shape));
}

// Checks `result.bernoulli_(p)`.
static mf_status draw_bernoulli(mf_meta_call *call, mf_fake_tensor *result, const mf_value *p) {
    if (p->kind == MF_VALUE_FLOAT && !(p->real >= 0 && p->real <= 1))
        return mf_meta_invalid(call, "p is %g, outside [0, 1]", p->real);
    mf_meta_return(call, result);
    if (mf_meta_skips_if_empty(call, result))
        return MF_OK;
    MF_TRY(mf_meta_check_dtype(call, result->dtype));
    MF_TRY(mf_meta_check_no_self_overlap(call, result));
    if (p->kind == MF_VALUE_FLOAT)
        return MF_OK;
    MF_TRY(mf_meta_expect_dtype_in(call, "p", p->fake, MF_META_FLOATS));
    return mf_meta_expect_expandable(call, "p", p->fake, mf_meta_shape_of(result));
}

// Without `p`, `self` holds the probabilities. The overloads that torchgen derives from the
// in-place ones draw into a clone, and the others into a contiguous tensor.
static mf_status bernoulli(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_fake_tensor *result = call->out;
    if (result)
        mf_meta_resize(result, self->sizes, self->rank);
    else if (mf_meta_tensor(call, 1))
        result = mf_meta_new_like(call, self->dtype, self);
    else
        result = mf_meta_new(call, self->dtype, mf_meta_shape_of(self));
    return draw_bernoulli(call, result, &call->args[mf_meta_given(call, 1) ? 1 : 0]);
}

// native_dropout_cpu returns an empty input itself, with a mask of the input's dtype, not bool.
static mf_status native_dropout(mf_meta_call *call) {
    mf_fake_tensor *input = mf_meta_tensor(call, 0), *output;
    if (mf_meta_decide_empty(input))
        return mf_meta_return_pair(call, input, mf_meta_new_like(call, input->dtype, input));
    mf_fake_tensor *mask = mf_meta_new_like(call, MF_B8, input);
    if (mf_meta_given(call, 2) && !mf_meta_flag(call, 2))
        return mf_meta_return_pair(call, mf_meta_new_like(call, input->dtype, input), mask);
    double kept = 1 - real_argument(call, 1);
    if (!(kept >= 0 && kept <= 1))
        return mf_meta_invalid(call, "p is %g, outside [0, 1]", real_argument(call, 1));
    MF_TRY(mf_meta_check_dtype(call, input->dtype));
    MF_TRY(mf_meta_binary(call, input->dtype, input, mask, &output));
    return mf_meta_return_pair(call, output, mask);
}

// Eager computes grad_output * mask * scale.
static mf_status native_dropout_backward(mf_meta_call *call) {
    const mf_fake_tensor *factors[] = {mf_meta_tensor(call, 0), mf_meta_tensor(call, 1)};
    mf_dtype dtype;
    MF_TRY(mf_meta_common_dtype(call, factors, 2, &dtype));
    mf_fake_tensor *masked, *result;
    MF_TRY(mf_meta_binary(call, dtype, factors[0], factors[1], &masked));
    MF_TRY(mf_meta_binary(call, mf_meta_to_inexact(dtype), masked, mf_meta_operand(&call->args[2]),
                          &result));
    return mf_meta_return(call, result);
}

static mf_status inductor_seeds(mf_meta_call *call) {
    MF_TRY(mf_meta_expect_at_least(call, "count", mf_meta_size(call, 0), 0));
    return mf_meta_return(call, mf_meta_new_vector(call, MF_I64, mf_meta_size(call, 0)));
}

static mf_status inductor_lookup_seed(mf_meta_call *call) {
    mf_fake_tensor *seed = mf_meta_alias(call, mf_meta_tensor(call, 0));
    MF_TRY(mf_meta_apply_select(call, seed, (mf_value[]){mf_value_int(0), call->args[1]}));
    return mf_meta_return(call, mf_meta_new_like(call, seed->dtype, seed));
}

static mf_status inductor_random(mf_meta_call *call) {
    const char *mode = call->args[1].string;
    if (strcmp(mode, "rand") != 0 && strcmp(mode, "randn") != 0)
        return mf_meta_invalid(call, "mode is '%s', not 'rand' or 'randn'", mode);
    mf_meta_shape shape;
    MF_TRY(mf_meta_read_shape(call, &call->args[0], &shape));
    return mf_meta_return(call, mf_meta_new(call, MF_F32, shape));
}

const mf_meta_op mf_meta_random_ops[] = {
    {"bernoulli", "self p", bernoulli, MF_META_REALS_AND_BOOL,
     .copied_out = "Tensor_out float_out"},
    {"cauchy", "self median sigma", cauchy, MF_META_FLOATS},
    {"exponential", "self lambd", exponential, MF_META_FLOATS},
    {"geometric", "self p", geometric, MF_META_REALS},
    {"inductor_lookup_seed", "seeds index", inductor_lookup_seed},
    {"inductor_random", "size mode seed align_dtype", inductor_random},
    {"inductor_seeds", "count", inductor_seeds},
    {"log_normal", "self mean std", log_normal, MF_META_FLOATS},
    {"native_dropout", "input p train", native_dropout, MF_META_INEXACT_AND_C32},
    {"native_dropout_backward", "grad_output mask scale", native_dropout_backward},
    {"normal", "mean std", normal, MF_META_INEXACT_AND_C32},
    {"normal", "self mean std", normal_like_self, MF_META_INEXACT_AND_C32},
    {"normal_functional", "self mean std", normal_like_self, MF_META_INEXACT_AND_C32},
    {"uniform", "self from to", uniform, MF_META_INEXACT_AND_C32},
    {0},
};
