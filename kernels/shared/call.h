// A row of an op table, and the call that its kernel receives.
#pragma once

#include "core/tensor/kernel_library.h"

typedef struct mf_meta_call mf_meta_call;
typedef mf_status mf_meta_kernel(mf_meta_call *call);

enum {
    MF_META_TAKES_NUMBERS = 1 << 0,  // a number may stand for a Tensor argument
    MF_META_DEVICE_OF_SELF = 1 << 1, // or that of `out`; the others may be anywhere
};

// One row serves the functional, in-place and out= overloads of a base op. A table ends in {0}.
typedef struct mf_meta_op {
    const char *name; // as mf_op's `base`
    // The arguments that the kernel reads, in the order of mf_meta_call's `args`: "self dim|dims".
    // An overload takes the first row that names all of its arguments, but for its out= tensors and
    // these, which the dispatcher handles: layout, device, pin_memory, non_blocking and generator.
    const char *parameters;
    mf_meta_kernel *kernel;
    mf_dtype_set dtypes; // those that eager computes in, for mf_meta_check_dtype
    unsigned flags;
    // The out= overloads that eager runs as the functional op and a copy. They hide `out` from the
    // kernel.
    const char *copied_out;
    const char *inner; // the name of a row that the kernel runs in its turn
} mf_meta_op;

enum { MF_META_MAX_PARAMETERS = 20 };

struct mf_meta_call {
    mf_frame *frame;
    const mf_meta_op *op, *inner;
    // None where the overload has no such argument. Only a SymInt or a Scalar can be symbolic, and
    // only a Scalar can be unknown.
    mf_value args[MF_META_MAX_PARAMETERS];
    int arg_count;
    // The out= tensor, or `self` when in place. A kernel may write to it and return it. If it
    // returns another tensor, the dispatcher resizes `out` and copies that in.
    mf_fake_tensor *out;
    bool in_place;
    mf_device device; // of the tensors that the call makes
    mf_value *results;
    const char *skip_condition; // a condition on data under which eager skips the later checks
    int facts_before_skip;
};

// Should the kernel go on to refuse the call or to assert anything, the call is data-dependent.
static inline void mf_meta_note_skip_condition(mf_meta_call *call, const char *condition) {
    if (call->skip_condition)
        return;
    call->skip_condition = condition;
    call->facts_before_skip = call->frame->shapes->fact_count;
}

// The first row for a base op, or NULL. Too slow to ask on every call.
const mf_meta_op *mf_meta_find(const char *name);
// Sets `device` to the one that the call's tensors share.
mf_status mf_meta_infer_device(mf_meta_call *call);

mf_status mf_meta_expect_device(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                                mf_device device);

// Each sets the message and returns the status of its name.
mf_status mf_meta_invalid(mf_meta_call *call, const char *format, ...) MF_PRINTF(2);
mf_status mf_meta_unsupported(mf_meta_call *call, const char *format, ...) MF_PRINTF(2);
// `what` is a plural. A formula can overflow though its value would not, so with sizes from data
// this gives up.
mf_status mf_meta_refuse_overflow(mf_meta_call *call, const char *what);
const char *mf_meta_size_text(mf_meta_call *call, mf_size size);

static inline bool mf_meta_given(const mf_meta_call *call, int index) {
    return call->args[index].kind != MF_VALUE_NONE;
}

// NULL unless the argument is a tensor.
static inline mf_fake_tensor *mf_meta_tensor(const mf_meta_call *call, int index) {
    return call->args[index].kind == MF_VALUE_FAKE ? call->args[index].fake : NULL;
}

// Of an `int` argument.
static inline int64_t mf_meta_int(const mf_meta_call *call, int index) {
    return call->args[index].integer.value;
}

// Of a `SymInt` argument.
static inline mf_size mf_meta_size(const mf_meta_call *call, int index) {
    return call->args[index].integer;
}

static inline mf_size mf_meta_size_or(const mf_meta_call *call, int index, mf_size absent) {
    return mf_meta_given(call, index) ? call->args[index].integer : absent;
}

// False for None.
static inline bool mf_meta_flag(const mf_meta_call *call, int index) {
    return mf_meta_given(call, index) && call->args[index].boolean;
}

static inline mf_dtype mf_meta_dtype_or(const mf_meta_call *call, int index, mf_dtype absent) {
    return mf_meta_given(call, index) ? call->args[index].dtype : absent;
}

static inline mf_memory_format mf_meta_format_or(const mf_meta_call *call, int index,
                                                 mf_memory_format absent) {
    return mf_meta_given(call, index) ? call->args[index].memory_format : absent;
}

static inline mf_status mf_meta_return_value(mf_meta_call *call, mf_value value) {
    call->results[0] = value;
    return MF_OK;
}

static inline mf_status mf_meta_return(mf_meta_call *call, mf_fake_tensor *tensor) {
    return mf_meta_return_value(call, mf_value_fake(tensor));
}

static inline mf_status mf_meta_return_pair(mf_meta_call *call, mf_fake_tensor *first,
                                            mf_fake_tensor *second) {
    call->results[1] = mf_value_fake(second);
    return mf_meta_return(call, first);
}

// That a backward op's list of wanted gradients has one flag for each of its results.
mf_status mf_meta_check_output_mask(mf_meta_call *call, int index);
// Where the schema says `int` and not `SymInt`, replaces formulas in `value` with their values.
mf_status mf_meta_pin_plain_integers(mf_meta_call *call, const mf_parameter *parameter,
                                     mf_value *value);
// Makes the result a list of `count` items, which the kernel then sets.
mf_status mf_meta_return_list(mf_meta_call *call, mf_size count, mf_value **items);
