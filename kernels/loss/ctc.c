// The loss of connectionist temporal classification, and its gradient (LossCTC.cpp).
#include "kernels/kernel.h"

static const char parameters[] = "log_probs targets input_lengths target_lengths blank grad "
                                 "neg_log_likelihood log_alpha zero_infinity";
enum { LOG_PROBS, TARGETS, INPUT_LENGTHS, TARGET_LENGTHS, BLANK, GRAD, LOG_ALPHA = GRAD + 2 };
enum { TIME, BATCH, CLASSES };

// Checks that there is a length for each sample, in a list or in a tensor. The backward op does not
// check their number.
static mf_status check_length_count(mf_meta_call *call, int index) {
    const mf_fake_tensor *log_probs = mf_meta_tensor(call, LOG_PROBS);
    const mf_fake_tensor *lengths = mf_meta_tensor(call, index);
    if (lengths)
        MF_TRY(mf_meta_expect_dtype_in(call, "the lengths", lengths, MF_META_INTS));
    if (mf_meta_given(call, GRAD))
        return MF_OK;
    return mf_meta_expect_size(call, "log_probs, which needs a sample for each length,", log_probs,
                               BATCH,
                               lengths ? mf_meta_numel(lengths) : mf_int(call->args[index].count));
}

static mf_status check_arguments(mf_meta_call *call) {
    const mf_fake_tensor *log_probs = mf_meta_tensor(call, LOG_PROBS);
    const mf_fake_tensor *targets = mf_meta_tensor(call, TARGETS);
    MF_TRY(mf_meta_check_dtype(call, log_probs->dtype));
    MF_TRY(mf_meta_expect_rank(call, "log_probs", log_probs, 3));
    MF_TRY(mf_meta_expect_dtype_in(call, "targets", targets, MF_META_INDICES));
    MF_TRY(mf_meta_expect_either_rank(call, "targets", targets, 1, 2));
    MF_TRY(check_length_count(call, INPUT_LENGTHS));
    return check_length_count(call, TARGET_LENGTHS);
}

// Sets the largest and the sum of a list of lengths.
static mf_status read_lengths(mf_meta_call *call, int index, mf_size *longest, mf_size *total) {
    *longest = *total = mf_int(0);
    for (int i = 0; i < call->args[index].count; i++) {
        mf_size length = call->args[index].items[i].integer;
        MF_TRY(mf_meta_expect_at_least(call, "a length", length, 0));
        *longest = mf_size_max(*longest, length);
        *total = mf_size_add(*total, length);
    }
    return MF_OK;
}

// The targets are padded rows, or else all in one vector. Lengths in a tensor make the longest an
// unbacked size.
static mf_status longest_target(mf_meta_call *call, mf_size *longest) {
    const mf_fake_tensor *targets = mf_meta_tensor(call, TARGETS);
    mf_size room = targets->sizes[targets->rank - 1], total;
    if (mf_meta_tensor(call, TARGET_LENGTHS)) {
        *longest = mf_new_unbacked(call->frame->shapes, NULL, mf_int(0), room);
        return MF_OK;
    }
    MF_TRY(read_lengths(call, INPUT_LENGTHS, longest, &total));
    if (!mf_require(mf_le(*longest, mf_meta_tensor(call, LOG_PROBS)->sizes[TIME])))
        return mf_meta_invalid(call, "an input length is above the number of time steps");
    MF_TRY(read_lengths(call, TARGET_LENGTHS, longest, &total));
    if (targets->rank == 1)
        return mf_meta_expect_size(call, "targets", targets, 0, total);
    MF_TRY(
        mf_meta_expect_size(call, "targets", targets, 0, mf_int(call->args[TARGET_LENGTHS].count)));
    if (!mf_require(mf_le(*longest, room)))
        return mf_meta_invalid(call, "a target length is above the length of a row of targets");
    return MF_OK;
}

// The second result has a state for each label of the longest target, and for a blank around each.
static mf_status ctc_loss(mf_meta_call *call) {
    const mf_fake_tensor *log_probs = mf_meta_tensor(call, LOG_PROBS);
    mf_size blank = mf_meta_size(call, BLANK), longest;
    MF_TRY(check_arguments(call));
    MF_TRY(mf_meta_expect_nonempty_from(call, "log_probs", log_probs, 0));
    MF_TRY(mf_meta_expect_at_least(call, "blank", blank, 0));
    if (!mf_require(mf_lt(blank, log_probs->sizes[CLASSES])))
        return mf_meta_invalid(call, "blank must be below the number of classes");
    MF_TRY(longest_target(call, &longest));
    mf_size states = mf_size_add(mf_size_mul(longest, mf_int(2)), mf_int(1));
    mf_meta_shape alpha = {3, {log_probs->sizes[BATCH], log_probs->sizes[TIME], states}};
    return mf_meta_return_pair(call, mf_meta_new_vector(call, log_probs->dtype, alpha.sizes[0]),
                               mf_meta_new(call, log_probs->dtype, alpha));
}

static mf_status ctc_loss_backward(mf_meta_call *call) {
    const mf_fake_tensor *log_probs = mf_meta_tensor(call, LOG_PROBS);
    MF_TRY(check_arguments(call));
    for (int i = GRAD; i <= LOG_ALPHA; i++) {
        const mf_fake_tensor *operand = mf_meta_tensor(call, i);
        MF_TRY(mf_meta_expect_dtype(call, "an operand", operand, log_probs->dtype));
        MF_TRY(mf_meta_expect_rank(call, "an operand", operand, i == LOG_ALPHA ? 3 : 1));
    }
    return mf_meta_return_like(call, log_probs->dtype, log_probs, MF_CONTIGUOUS_FORMAT);
}

const mf_meta_op mf_meta_ctc_ops[] = {
    {"_ctc_loss", parameters, ctc_loss, MF_META_F32_AND_F64, MF_META_DEVICE_OF_SELF},
    {"_ctc_loss_backward", parameters, ctc_loss_backward, MF_META_F32_AND_F64,
     MF_META_DEVICE_OF_SELF},
    {0},
};
