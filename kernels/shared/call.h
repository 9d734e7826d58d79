// A row of an op table, the call that its kernel receives, and helpers that read the call's
// arguments and set its results.
#pragma once

#include "core/tensor/kernel_library.h"

typedef struct mf_meta_call mf_meta_call;
typedef mf_status mf_meta_kernel(mf_meta_call *call);

enum {
    // A number may stand for a Tensor argument.
    MF_META_TAKES_NUMBERS = 1 << 0,
    // Results go on the device of `out`, or else of `self`. Other tensors may be on any device.
    MF_META_DEVICE_OF_SELF = 1 << 1,
};

// One row serves the functional, in-place and out= overloads of a base op. A table ends in {0}.
typedef struct mf_meta_op {
    // The op's name without overload or trailing underscore: "add" for aten.add_.Tensor.
    const char *name;
    // The schema arguments that the kernel reads, in the order of mf_meta_call's `args`. For
    // example, with "self dim|dims", args[1] is whichever of `dim` and `dims` the overload has. An
    // overload binds to the first row that names all of its arguments, apart from those that the
    // dispatcher handles: out= tensors, layout, device, pin_memory, non_blocking and generator.
    const char *parameters;
    mf_meta_kernel *kernel;
    // The dtypes in the AT_DISPATCH macro of eager's CPU kernel, for mf_meta_check_dtype.
    mf_dtype_set dtypes;
    unsigned flags;
    // The names of the out= overloads that eager runs as the functional op followed by a copy. For
    // these, the kernel sees no `out`.
    const char *copied_out;
    const char *inner; // for a foreach op, the name of the op that it applies to each item
} mf_meta_op;

enum { MF_META_MAX_PARAMETERS = 20 };

struct mf_meta_call {
    mf_frame *frame;
    const mf_meta_op *op, *inner;
    // An argument that the overload lacks is None. Only a SymInt or a Scalar can be symbolic, and
    // only a Scalar can be `unknown` (a bool, float or complex that depends on data).
    mf_value args[MF_META_MAX_PARAMETERS];
    int arg_count;
    // The out= tensor, or `self` when in place. A kernel may write to it and return it. If it
    // returns another tensor, the dispatcher resizes `out` and copies that in.
    mf_fake_tensor *out;
    bool in_place;
    mf_device device; // of the tensors that the call makes
    mf_value *results;
    // The text of a condition on data, such as "u0 == 0", under which eager skips the checks that
    // follow; or NULL.
    const char *skip_condition;
    int facts_before_skip;
};

// Notes that eager skips its remaining checks if `condition` holds, which only data can tell. If
// the kernel then refuses the call or adds a runtime assertion, the call is data-dependent.
static inline void mf_meta_note_skip_condition(mf_meta_call *call, const char *condition) {
    if (call->skip_condition)
        return;
    call->skip_condition = condition;
    call->facts_before_skip = call->frame->shapes->fact_count;
}

// Returns the position of `word` among the space-separated `words` of a table, or -1. "a|b" share a
// position.
int mf_meta_find_word(const char *words, const char *word);

// Sets `call->device` to the device of the call's tensors, and refuses a mix of devices.
mf_status mf_meta_infer_device(mf_meta_call *call);

mf_status mf_meta_expect_device(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                                mf_device device);

// These set the message, and return MF_INVALID and MF_UNSUPPORTED.
mf_status mf_meta_invalid(mf_meta_call *call, const char *format, ...) MF_PRINTF(2);
mf_status mf_meta_unsupported(mf_meta_call *call, const char *format, ...) MF_PRINTF(2);
// Refuses the call with the message "`what` overflow". If there are unbacked symbols, the call is
// data-dependent instead, since a formula's coefficients can overflow where its value would not.
mf_status mf_meta_refuse_overflow(mf_meta_call *call, const char *what);
const char *mf_meta_size_text(mf_meta_call *call, mf_size size);

static inline bool mf_meta_given(const mf_meta_call *call, int index) {
    return call->args[index].kind != MF_VALUE_NONE;
}

// Returns NULL unless the argument is a tensor.
static inline mf_fake_tensor *mf_meta_tensor(const mf_meta_call *call, int index) {
    return call->args[index].kind == MF_VALUE_FAKE ? call->args[index].fake : NULL;
}

// Reads an `int` argument.
static inline int64_t mf_meta_int(const mf_meta_call *call, int index) {
    return call->args[index].integer.value;
}

// Reads a `SymInt` argument.
static inline mf_size mf_meta_size(const mf_meta_call *call, int index) {
    return call->args[index].integer;
}

static inline mf_size mf_meta_size_or(const mf_meta_call *call, int index, mf_size absent) {
    return mf_meta_given(call, index) ? call->args[index].integer : absent;
}

// Reads a `bool` argument. None counts as false.
static inline bool mf_meta_flag(const mf_meta_call *call, int index) {
    return mf_meta_given(call, index) && call->args[index].boolean;
}

static inline mf_dtype mf_meta_dtype_or(const mf_meta_call *call, int index, mf_dtype absent) {
    return mf_meta_given(call, index) ? call->args[index].dtype : absent;
}

static inline mf_layout mf_meta_layout_or(const mf_meta_call *call, int index, mf_layout absent) {
    return mf_meta_given(call, index) ? call->args[index].layout : absent;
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

// Checks that a backward op's `output_mask` has one flag for each of its results.
mf_status mf_meta_check_output_mask(mf_meta_call *call, int index);
// Where the schema says `int` and not `SymInt`, specializes symbolic integers in `value` to their
// values, as SymInt::guard_int does.
mf_status mf_meta_pin_plain_integers(mf_meta_call *call, const mf_parameter *parameter,
                                     mf_value *value);
// Makes the result a list of `count` items, which the kernel then sets.
mf_status mf_meta_return_list(mf_meta_call *call, mf_size count, mf_value **items);
