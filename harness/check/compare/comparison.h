// The state of comparing one case, shared by the checks in this folder.
#pragma once

#include "harness/check/judge.h"
#include "harness/check/schema_quirks.h"

typedef struct mf_comparison {
    const mf_pair *pair;
    mf_arena *arena;
    const mf_case *c;
    const mf_answer *fake, *real; // `fake` is NULL if it was not asked
    mf_verdict *verdict;
    int mismatch_capacity;
    int call; // the call being compared
    // Set if later calls cannot be compared: the sides differ here in a way that is allowed, so
    // their later results may differ too.
    bool stop_after_call;
    mf_binding *bindings;    // the real values of the fake side's symbols; NULL if it has none
    mf_shape_env *annotated; // the sizes that annotations have named so far, or NULL
    mf_mismatch device_note; // the first stride that may differ by device; no `detail` if none
    struct {
        unsigned char *items; // an mf_taint_level for each storage label
        int count;
    } tainted;
} mf_comparison;

// Where in a call a mismatch lies.
typedef struct mf_place {
    int output, operand;
    mf_side side;
    const mf_expectation *expectation;
} mf_place;

static inline const mf_backend *mf_backend_of(const mf_comparison *cmp, mf_side side) {
    return side == MF_SIDE_FAKE ? cmp->pair->fake : cmp->pair->real;
}

// The name of a side in messages. That is its backend's name, unless the same plugin runs both
// sides.
static inline const char *mf_side_label(const mf_comparison *cmp, mf_side side) {
    const char *fake = cmp->pair->fake->name, *real = cmp->pair->real->name;
    if (strcmp(fake, real) == 0)
        return side == MF_SIDE_FAKE ? "the fake side" : "the real side";
    return side == MF_SIDE_FAKE ? fake : real;
}

static inline mf_place mf_whole_call(mf_side side) {
    return (mf_place){MF_NONE, MF_NONE, side, NULL};
}

static inline mf_place mf_at_output(int output, mf_side side) {
    return (mf_place){output, MF_NONE, side, NULL};
}

static inline mf_place mf_at_operand(int operand, mf_side side) {
    return (mf_place){MF_NONE, operand, side, NULL};
}

static inline const mf_answer *mf_answer_of(const mf_comparison *cmp, mf_side side) {
    return side == MF_SIDE_FAKE ? cmp->fake : cmp->real;
}

static inline const mf_step *mf_step_of(const mf_comparison *cmp, mf_side side) {
    return &mf_answer_of(cmp, side)->steps[cmp->call];
}

// Whether an earlier operand is the same tensor. A tensor that is passed twice is reported once.
static inline bool mf_is_repeated_operand(const mf_step *step, int operand) {
    for (int k = 0; k < operand; k++) {
        if (mf_ref_equal(step->operands[k].ref, step->operands[operand].ref))
            return true;
    }
    return false;
}

// The first operand whose storage before the call is that of `tensor`, or NULL.
static inline const mf_operand *mf_operand_sharing(const mf_step *step, const mf_observed *tensor) {
    for (int k = 0; k < step->operand_count; k++) {
        if (step->operands[k].before->storage == tensor->storage)
            return &step->operands[k];
    }
    return NULL;
}

// The schema's return that holds an output.
static inline int mf_return_of(const mf_op *op, const mf_observed *output) {
    // A kernel in Python may return more items than its schema has.
    return (int)mf_max(0, mf_min(output->item, op->schema.return_count - 1));
}

// Adds a mismatch on the current call to the verdict, and returns it. Returns NULL if the fake
// side's conventions, the device or the PyTorch build explain it, or the verdict has one of the
// same kind and slot.
mf_mismatch *mf_report(mf_comparison *cmp, mf_kind kind, mf_place place, const char *format, ...)
    MF_PRINTF(4);
// Formats sizes as "[3, u0]".
const char *mf_sizes_string(mf_arena *arena, const mf_size *sizes, int count);

// fields.c: the outputs and the changed operands of a call that both sides accepted.
void mf_compare_fields(mf_comparison *cmp);
// Reports that a field differs. On an operand that is a `mutation`, whichever field it is.
void mf_report_difference(mf_comparison *cmp, mf_kind kind, mf_place place, const char *field,
                          const char *fake, const char *real);

// contract.c: one side against the aliasing and the writes that the schema declares.
void mf_check_contract(mf_comparison *cmp, mf_side side);
// `torch.library.custom_op` raises an error when a kernel returns an undeclared alias. If the real
// side raised that error, this reports an `alias` mismatch and returns true.
bool mf_report_refused_alias(mf_comparison *cmp);
// annotations.c: one side against the annotations of the call.
void mf_check_annotations(mf_comparison *cmp, mf_side side);

// symbols.c: the fake side's data-dependent sizes against the real ones.
void mf_start_bindings(mf_comparison *cmp);
// Binds the unbacked symbols in this call's outputs to the real sizes, and checks their ranges,
// bounds and assertions.
void mf_bind_symbols(mf_comparison *cmp);
// Whether the real sizes are known, and meet all that this call asserts about them.
bool mf_assertions_pass(const mf_comparison *cmp);
// Evaluates a size with the bindings. Returns false if it has an unbound symbol.
bool mf_concrete_size(const mf_comparison *cmp, mf_size size, int64_t *value);
// Whether two snapshots have the same metadata, as far as the bindings can tell. It compares
// values, because a backend may rewrite a formula between the snapshots.
bool mf_may_have_same_metadata(const mf_comparison *cmp, const mf_observed *a,
                               const mf_observed *b);
// Whether a data-dependent symbol has been made, up to and including this call.
bool mf_has_unbacked_symbols(const mf_comparison *cmp);

// values.c: the contents of two tensors or numbers with equal metadata, from two real backends.
void mf_compare_values(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                       const mf_observed *real);

// The largest magnitude among the numbers and tensor elements that the call is given.
double mf_largest_operand(const mf_comparison *cmp);

// unsettled.c: results that change on the real side when the case is varied, as in rounding.h. Both
// functions return false if the verdict has no variations.
// Whether the real side's value of an element depends on rounding, or is undefined.
bool mf_is_unsettled(const mf_comparison *cmp, mf_place place, const mf_observed *real,
                     int64_t element, mf_scalar fake);
// Whether the real side accepts the call only because it does not check what it reads.
bool mf_reads_out_of_bounds(const mf_comparison *cmp);

// factors.c: the results of linear algebra, which need not be unique or well determined.
// Whether an output is one of several factors that only have to multiply to the same matrix.
bool mf_is_free_factor(const mf_comparison *cmp, int output);
// Whether the output is the last such factor. By then the metadata of all has been compared.
bool mf_is_last_factor(const mf_comparison *cmp, int output);
// The product of the factors as a c128 tensor. `last` is the last factor in one side's outputs.
mf_observed mf_multiply_factors(const mf_comparison *cmp, const mf_observed *last);
// Whether the call works on a matrix so close to singular that rounding decides its other results.
bool mf_is_nearly_singular(const mf_comparison *cmp, double largest_operand);

// taint.c: storage whose contents are uninitialised, random or written through overlap.
// Marks what this call wrote, from the real side's answer.
void mf_spread_taint(mf_comparison *cmp);
typedef enum mf_taint_level {
    MF_UNTAINTED,
    MF_ROUNDED,   // the two sides' contents are close, but not known to be identical
    MF_ARBITRARY, // they may be anything
} mf_taint_level;
void mf_taint(mf_comparison *cmp, const mf_observed *tensor, mf_taint_level level);
bool mf_is_tainted(const mf_comparison *cmp, const mf_observed *tensor);
bool mf_reads_taint(const mf_comparison *cmp);
bool mf_makes_arbitrary_contents(const mf_op *op);
// Whether what a call reads depends on the order of its writes. `step` is of a side that accepted
// it.
bool mf_writes_through_overlap(const mf_op *op, const mf_step *step);

// conventions.c: whether the fake side is allowed this difference.
bool mf_is_by_convention(const mf_comparison *cmp, mf_kind kind, mf_place place);

// devices.c: whether a difference comes from running an accelerator's case on the CPU.
typedef enum mf_device_effect {
    MF_DEVICE_IRRELEVANT,
    MF_DEVICE_EXPLAINS,    // the difference is not reported
    MF_DEVICE_MAY_EXPLAIN, // it is reported as a note, even with --strict
} mf_device_effect;

// Whether the case names an accelerator, so that the real side ran it on the CPU instead.
bool mf_was_moved_to_cpu(const mf_comparison *cmp);
mf_device_effect mf_effect_of_device(const mf_comparison *cmp, mf_kind kind, mf_place place);

// sparse.c: the formats of sparse tensors, and their numbers of stored elements.
// For two tensors of which one is sparse. Returns whether their sizes can be compared.
bool mf_compare_sparse_formats(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                               const mf_observed *real);
// Whether the two numbers are what each side says that a sparse operand stores, and the fake side
// says 0 because it does not know.
bool mf_counts_unknown_elements(const mf_comparison *cmp, mf_size predicted, mf_size real);
